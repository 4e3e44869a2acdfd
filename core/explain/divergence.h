/* A grid's threads in groups: by line, by call stack, or by what they wait for. */
#pragma once

#include "core/eval/stack.h"
#include "core/explain/rule.h"
#include "core/explain/waits.h"

typedef enum { BY_LINE, BY_STACK, BY_WAIT } Grouping;

typedef struct {
    const char *function;
    Line line;
    uint32_t offset; /* only where there is no line */
} Spot;

typedef struct {
    LIST(Spot) spots; /* innermost first; just one unless grouped by stack */
    uint64_t threads;
    ThreadId first;
    ThreadRule rule;
    /* When grouped by wait: */
    LaneState state;
    LoopKind loop;
    bool awaited; /* others of its block are at a barrier, and it is not */
    uint32_t number;
} Party;

typedef struct {
    Grouping grouping;
    const Grid *grid;
    LIST(Party) parties; /* largest first; by wait, those at barriers come before the rest */
    uint64_t threads, warps, split_warps;
    Arena arena;
} Divergence;

/* False, with nothing to free, if it was interrupted. */
bool divergence_study(Divergence *divergence, Target *target, const Grid *grid, Grouping grouping);
void divergence_free(Divergence *divergence);

/* The innermost frame that is not in a header of the toolkit or in the driver, else the innermost. */
uint32_t users_frame(Stack *stack, Frame *frame);
Spot spot_of(const Frame *frame);
/* Where a lane runs or waits, in the user's code. */
Spot lane_spot(Target *target, Thread thread, LaneWait wait);
/* `tour.cu:28`, or `tour+0x1a0` */
const char *spot_text(Spot spot, Arena *arena);
