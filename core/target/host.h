/* What a live program's CPU side has done: its calls that failed, its memory, and where it called from. */
#pragma once

#include "core/base/list.h"
#include "core/symbols/lines.h"

/* The texts are interned. */
typedef struct {
    const char *function, *module; /* `function` is NULL in a stripped module */
    Line line;                     /* no file without host debug information */
    bool is_users;                 /* not the driver's, the runtime's, the C library's or a launch stub */
} HostFrame;

/* Innermost first. */
typedef LIST(HostFrame) HostStack;

typedef enum {
    REGION_CHUNK, /* mapped, and all that a dump knows: it may hold many allocations, and gaps */
    REGION_ALLOCATED,
    REGION_FREED, /* and not given out again since */
} RegionKind;

/* Of global memory. */
typedef struct {
    uint64_t address, size;
    RegionKind kind;
    HostFrame made, freed; /* the user's calls; zeroed when not known */
} Region;

/* In order of address. */
typedef LIST(Region) Regions;

/* The user's innermost frame, one with a line if there is any; zeroed if there is none. */
static inline HostFrame host_stack_caller(const HostStack *stack)
{
    HostFrame caller = {0};
    EACH (frame, stack)
        if (frame->is_users && !caller.line.file && (frame->line.file || !caller.module))
            caller = *frame;
    return caller;
}

/* The first of a process's kernels to fault. */
typedef struct {
    const char *kernel; /* NULL while none has */
    HostFrame launched;
    bool can_go_on;
} FaultedKernel;

/* A call of the runtime or the driver that failed. The texts are interned, but for `detail`. */
typedef struct {
    int code;
    const char *function, *name, *text;
    const char *detail; /* the driver's log of it; may be empty */
    HostStack stack;
    unsigned rank;
    FaultedKernel after;
    bool can_stop; /* not in the middle of a step */
} ApiError;
