/* Shared by the files of the live back end. */
#pragma once

#include "core/target/live/link.h"
#include "core/target/live/machine.h"
#include "core/target/live/program.h"

typedef struct {
    Machine machine;
    Launch *launch;
    Program program;
    Link link;
    bool initializing;    /* the engine owes the answer to REQUEST_INITIALIZE */
    int agent;            /* the connection of the process being debugged, or -1 */
    LIST(int) bystanders; /* those of other processes that use CUDA */
    Numbers planted;
    Numbers unloaded;   /* handles of modules that are kept for the sake of past stops */
    Numbers stopped_in; /* handles of those whose kernels were on the GPU at a stop */
} Live;

extern const MachineOps live_machine_ops;

/* Starts an engine, whose slow initialisation then overlaps with the program's start. */
bool live_start_engine(Live *live, Error *error);
/* Forgets the process being debugged, and kills it if it lives. */
void live_drop_process(Live *live);
/* Before new code may take their addresses. */
void live_purge_unloaded(Live *live);
/* Ends everything. Returns the program's wait status. */
int live_end(Live *live);
/* The driver fails every call once the process is on its way out, a little before we can see that it is. */
bool live_process_is_ending(const Live *live);
Request live_request(RequestKind kind, Thread thread);
