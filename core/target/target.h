/* What is being debugged. Nothing above this header knows which back end it has. */
#pragma once

#include "core/base/bell.h"
#include "core/symbols/call_frames.h"
#include "core/symbols/modules.h"
#include "core/symbols/types.h"
#include "core/target/host.h"
#include "core/target/snapshot.h"

typedef enum { BANK_GENERAL, BANK_PREDICATE, BANK_UNIFORM, BANK_UNIFORM_PREDICATE, BANK_COUNT } Bank;

typedef struct {
    uint32_t count;
    uint32_t at[MOST_REGISTERS];
} Registers;

/* Return addresses, the direct caller's first. */
typedef LIST(uint64_t) Returns;

typedef enum {
    MOVE_START,
    MOVE_CONTINUE,
    MOVE_NEXT,
    MOVE_STEP,
    MOVE_UNTIL,
    MOVE_FINISH,
    MOVE_INSTRUCTION,
    MOVE_TICK,  /* every warp of `blocks` to its next line */
    MOVE_GO_TO, /* the kept `stop` */
} MoveKind;

/* What a step moves along with the focus thread. */
typedef enum { REACH_WARP, REACH_BLOCK, REACH_ALL } Reach;

typedef struct {
    MoveKind kind;
    Reach reach;
    ThreadId thread;
    uint32_t frame; /* that the step is in: 0 is the innermost, and inlined calls count */
    Numbers until;  /* for MOVE_UNTIL: addresses, or none for the next higher line */
    Numbers blocks; /* of the thread's grid */
    size_t stop;
    bool backward;
} Move;

typedef enum {
    STOP_BREAKPOINT,
    STOP_STEP,
    STOP_FAULT,
    STOP_INTERRUPT,
    STOP_EXITED,
    STOP_API_ERROR
} StopReason;

typedef struct {
    StopReason reason;
    ThreadId thread;
    /* How many inlined calls begin at the thread's instruction but count as not yet entered. */
    uint32_t unentered;
    bool thread_exited; /* the stepped thread did, so `thread` is another */
    const char *note;   /* what else had to move, and why */
    int status, signal; /* of a program that ended */
    bool revisited;     /* a kept stop, shown as it was made */
} Outcome;

typedef struct {
    const Warp *warp;
    uint32_t lanes;
} Arrival;

typedef LIST(Arrival) Arrivals;

typedef enum {
    RANK_RUNNING,
    RANK_STOPPED,
    RANK_ENDED,
    RANK_SILENT,    /* it would not stop */
    RANK_UNREADABLE /* a dump that cannot be opened */
} RankState;

/* One of the processes that use CUDA, or one of several dumps. */
typedef struct {
    unsigned number;
    RankState state;
    int pid;
    int status;              /* of one that has ended, as wait() gives it, or -1 */
    const char *host, *file; /* NULL for this host; of a dump */
    bool attached;
    uint64_t driver_us; /* the time that its engine has worked, and waited for the GPU */
} Rank;

/* In order of number. */
typedef LIST(Rank) Ranks;

/* How a target calls its owner back. */
typedef struct {
    void *owner;
    /* Code was loaded or unloaded. The owner updates `breakpoints`. */
    void (*code_changed)(void *owner);
    /* The old run's code is gone, and the program is about to start. */
    void (*new_run)(void *owner);
    /* These lanes have reached breakpoints: is it a stop, and in which thread? */
    bool (*choose)(void *owner, const Arrivals *arrivals, ThreadId *chosen);
    void (*notice)(void *owner, const char *text);
    Bell *interrupt;
    /* Returns whether to stop there. The error lasts only for the call. */
    bool (*failed_call)(void *owner, const ApiError *error);
} Hooks;

typedef struct Target Target;

/* Reads are of the current snapshot's threads. The first three operations and `close` are needed; any other
 * that a back end lacks is NULL. */
typedef struct {
    Absence (*read_registers)(Target *target, Thread thread, Bank bank, Registers *registers);
    Absence (*read_returns)(Target *target, Thread thread, Returns *returns);
    Absence (*read_memory)(Target *target, Thread thread, Space space, uint64_t address, void *bytes,
                           size_t size);
    /* Why each lane does not run, as a CUDBGCbuThreadState. */
    Absence (*read_waits)(Target *target, const Warp *warp, uint32_t states[WARP_LANES]);
    /* Appends the global memory that is known. Other memory may be valid too: module variables, for one. */
    void (*list_regions)(Target *target, Regions *regions);
    /* Appends the host's stack at the grid's launch. */
    void (*read_launch_site)(Target *target, const Grid *grid, HostStack *stack);
    /* From the host that the program runs on. */
    bool (*read_file)(Target *target, const char *path, Buffer *contents);
    /* Each returns why it could not be done. */
    Absence (*write_register)(Target *target, Thread thread, Bank bank, uint32_t number, uint32_t value);
    Absence (*write_memory)(Target *target, Thread thread, Space space, uint64_t address, const void *bytes,
                            size_t size);
    bool (*move)(Target *target, const Move *move, Outcome *outcome, Error *error);
    bool (*write_dump)(Target *target, const char *path, Error *error);
    void (*list_ranks)(Target *target, Ranks *ranks);
    /* Of one that is stopped. The snapshot, the modules and every other operation are then that rank's. */
    bool (*select_rank)(Target *target, unsigned rank, Error *error);
    /* Waits a moment for another rank to stop, and selects it. `rank` is one to interrupt, or -1. */
    bool (*gather)(Target *target, int rank, Outcome *outcome);
    /* Ends the program, if one runs; one that was attached to runs on. */
    void (*kill)(Target *target);
    void (*close)(Target *target);
} TargetOps;

struct Target {
    const TargetOps *ops;
    const char *kind; /* for the user: "live", "core dump" */
    char device_name[128];
    bool started;       /* there is a program, or its remains, to look at */
    bool used_cuda;     /* in the latest run */
    Snapshot *snapshot; /* NULL while no kernel is stopped */
    unsigned rank;
    uint32_t process; /* tells whose `modules` they are; never used twice */
    Modules modules;
    Numbers breakpoints;
    /* At this address, so many inlined calls are about to begin. Threads there are shown at the call. */
    struct Unentered {
        uint64_t pc;
        uint32_t calls;
    } unentered;
    Hooks hooks;
    Texts damage;            /* what is wrong with its file, until the user has been told */
    uint64_t code_epoch;     /* changes when code that threads stood in is gone for good */
    struct History *history; /* NULL when no stops are kept */
};

/* Takes over the caller's hold on the snapshot. */
void target_show(Target *target, Snapshot *snapshot);
void target_close(Target *target);
/* Turns a generic address into one of local, shared or global memory, if the grid's windows are known. */
Space target_resolve(const Target *target, Thread thread, Space space, uint64_t *address);
Absence target_read(Target *target, Thread thread, Space space, uint64_t address, void *bytes, size_t size);
/* Reads it and drops it, which is also how a History is made to keep it. */
bool target_can_read(Target *target, Thread thread, Space space, uint64_t address, size_t size);
/* Free the list afterwards. */
Absence target_returns(Target *target, Thread thread, Returns *returns);
Code target_code(Target *target, uint64_t address);
/* The thread's address, or that of its warp's fault: a faulting warp runs on for an instruction or two. */
uint64_t target_shown_pc(Target *target, Thread thread);
/* What a thread at this address is shown to be in. */
Site target_site(Target *target, uint64_t pc);
/* A warp that waits at a barrier shows the address after it, just as one that has crossed it does. */
bool target_may_wait_at_barrier(Target *target, const Warp *warp);
