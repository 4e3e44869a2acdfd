/* The debugged process's CPU side, as its engine sees it. A thread of its own listens to the agent, because
 * the host runs on while the GPU is stopped and while the driver blocks. */
#pragma once

#include <pthread.h>

#include "core/base/table.h"
#include "core/engine/protocol.h"

typedef struct {
    uint64_t address, size, order;
    const struct KeptStack *made, *freed; /* `freed` is NULL while it is allocated */
    uint64_t freed_at;                    /* counts frees */
} Allocation;

typedef struct {
    pid_t pid;
    int reports; /* the agent's line; in an attached process, which has no agent, a pidfd */
    int wakeup;
    bool attached;

    pthread_mutex_t lock; /* guards the rest */
    AgentReport error;
    bool has_error, error_told;
    LIST(Allocation) allocations; /* in order of address */
    uint64_t frees;
    Table stacks;
} HostSide;

/* Starts the thread. When the process ends, that tells the debugger. */
bool host_watch(HostSide *host);
/* The failed call that the process waits in, once. */
bool host_take_error(HostSide *host, AgentReport *error);
/* Lets that call return. */
void host_release_error(HostSide *host);
/* The lock is held for these two. */
void allocations_note(HostSide *host, const AgentReport *report);
void allocations_describe(const HostSide *host, Buffer *out);

/* The process's mappings of files. */
typedef struct {
    uint64_t start, end;
    uint64_t bias; /* what was added to the file's addresses */
    const char *path;
} Mapping;
typedef LIST(Mapping) Mappings;

Mappings mappings_read(pid_t pid);
/* Appends a stack as protocol.h describes it. */
void describe_stack(const Mappings *mappings, const uint64_t *frames, size_t depth, Buffer *out);

struct KeptStack {
    size_t depth;
    uint64_t frames[];
};
