/* Shared by the files of the live back end.
 *
 * Each process that starts CUDA has an engine. One of them is current: the Target and the Machine hold its
 * modules, snapshot and temporary breakpoints, and the others' are parked. */
#pragma once

#include "core/target/live/host_symbols.h"
#include "core/target/live/machine.h"
#include "core/target/live/program.h"
#include "core/target/live/read_ahead.h"

typedef enum {
    PROCESS_SPARE, /* an engine that waits for the first process */
    PROCESS_RUNNING,
    PROCESS_ARRIVED, /* its GPU has stopped, and nobody has looked why */
    PROCESS_HELD,
    PROCESS_ENDED,
} ProcessState;

typedef struct {
    ProcessState state;
    Link link;
    ReadAhead ahead;
    Newcomer who;
    unsigned rank;
    uint32_t serial;
    bool attached;

    unsigned owed;          /* answers to the requests that set the engine up */
    bool resume;            /* the next request to wait must resume the GPU first */
    bool waiting;           /* the engine owes an event */
    int64_t interrupted_at; /* when it was told to stop the GPU; 0 if it was not */
    bool must_stop;         /* its next stop counts, even with no breakpoint */
    bool caught;            /* it arrived in a failed call */
    bool has_code;          /* of the program's own */

    Snapshot *told; /* the engine's latest, untouched; NULL before the first */
    Numbers planted;
    Numbers unloaded;   /* handles of modules that are kept for the sake of past stops */
    Numbers stopped_in; /* handles of those whose kernels were on the GPU at a stop */
    HostSymbols symbols;
    struct {
        uint64_t grid;
        uint32_t device;
        HostStack stack;
    } launch_site; /* the latest that was asked for */
    FaultedKernel fault;

    Modules modules;
    Snapshot *snapshot;
    Numbers temporary;
} Process;

typedef struct {
    Machine machine;
    Launch *launch;
    Program program;
    LIST(Process *) processes; /* in order of rank */
    Process *current;
    uint32_t serials;
    int64_t welcomed_at;   /* the latest newcomer */
    Error stranded;        /* why one could not be given an engine, and so waits for ever; else empty */
    Numbers missing_files; /* interned paths that the program's host lacks too */
    bool released;         /* in this move, the held processes have been let go */
} Live;

extern const MachineOps live_machine_ops;

/* processes.c */
Process *live_add_process(Live *live);
void live_select(Live *live, Process *process);
/* Does not wait for it. */
bool live_start_engine(Live *live, Process *process, const char *host, Error *error);
/* Gives a process that has just started CUDA an engine. */
bool live_welcome(Live *live, Newcomer who, Error *error);
/* Kills it if it lives. */
void live_drop_process(Live *live, Process *process);
/* Before new code may take their addresses. */
void live_purge_unloaded(Live *live);
/* Ends everything, but leaves an attached process running. Returns the program's wait status. */
int live_end(Live *live);
/* Leaves no process current. */
void live_forget_processes(Live *live);
/* It is held at a fault. */
bool process_cannot_go_on(const Live *live, const Process *process);
size_t live_count_processes(const Live *live);
void live_list_ranks(Target *target, Ranks *ranks);

/* events.c */
typedef enum { HEARD_FAILURE, HEARD_NOTHING, HEARD_SOMETHING, HEARD_END } Heard;

/* Sees to it that every running process is waited for. */
bool live_set_all_going(Live *live, Error *error);
/* Waits for things to happen, and sees to them. */
Heard live_listen(Live *live, int timeout_ms, Error *error);
/* `why` is NULL for one that a signal killed. */
void live_tell_of_loss(Live *live, const Process *process, const Error *why);
void process_interrupt(Process *process);

/* holding.c */
Resumed live_resume_all(Machine *machine, Outcome *outcome, Error *error);
bool live_gather(Target *target, int rank, Outcome *outcome);
bool live_select_rank(Target *target, unsigned rank, Error *error);

/* resume.c */
bool live_sync_breakpoints(Live *live, Error *error);

/* host_reads.c */
void live_list_regions(Target *target, Regions *regions);
void live_read_launch_site(Target *target, const Grid *grid, HostStack *stack);
bool live_read_file(Target *target, const char *path, Buffer *contents);
/* Returns whether the user wants to stop there. */
bool live_note_failed_call(Live *live, Reader event);
void live_note_fault(Live *live);

Request live_request(RequestKind kind, Thread thread);

static inline bool process_lives(const Process *process)
{
    return process->state != PROCESS_SPARE && process->state != PROCESS_ENDED;
}

/* Its engine may be asked about its GPU. */
static inline bool process_is_stopped(const Process *process)
{
    return process->state == PROCESS_ARRIVED || process->state == PROCESS_HELD;
}
