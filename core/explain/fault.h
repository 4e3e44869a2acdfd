/* A device fault: what happened, where, and which threads did it. */
#pragma once

#include "core/explain/divergence.h"
#include "core/explain/surroundings.h"
#include "core/explain/suspects.h"

typedef struct {
    ThreadId thread;
    bool has_address;
    uint64_t address;
    Surroundings surroundings; /* of the first few */
} Culprit;

typedef struct {
    uint32_t exception;
    const char *kind; /* not always the exception's name */
    Code code;        /* the instruction; no function when the hardware does not tell */
    MemoryOp op;
    bool out_of_stack;
    bool meant_global; /* other lanes used global memory there */
    Spot spot;         /* in the user's code; no function when nothing is known */
    uint32_t frame;    /* that `spot` is in, in `blamed` */
    bool has_left;     /* that thread has gone on to another function, so none of its frames is there */
    const char *assertion;

    LIST(Culprit) culprits; /* of one grid, in order; none when the warp has exited */
    ThreadId blamed;        /* the first of them in a warp that the hardware blames */
    Evidence evidence;      /* the weakest among them */
    size_t other_warps;     /* that faulted elsewhere, or are too many to look at */
    /* Sentences. `doubt` is NULL when the culprits are certain. */
    const char *what, *doubt, *advice;
    Arena arena;
} Fault;

/* Of the target's snapshot, which must have one. */
Fault *fault_study(Target *target);
/* Of a warp that stands before a memory instruction: only the culprits, who would raise this exception. */
Fault *fault_foresee(Target *target, const Warp *warp, uint32_t exception);
void fault_free(Fault *fault);
