/* What a lane is doing at a stop: running, or waiting, and for what. */
#pragma once

#include "core/target/target.h"

typedef enum {
    LANE_RUNS,
    LANE_AWAITS_TURN,   /* its warp runs the other side of a branch first */
    LANE_AWAITS_REJOIN, /* it has finished its side */
    LANE_AT_WARP_SYNC,
    LANE_AT_BARRIER,
    LANE_SLEEPS,
    LANE_STATES
} LaneState;

/* For programs: `running`, `barrier`. */
extern const char *const lane_state_names[LANE_STATES];

typedef struct {
    LaneState state;
    uint64_t pc; /* the instruction that it waits in, which for a barrier is not the lane's own */

} LaneWait;

typedef struct {
    LaneWait of[MOST_BLOCK_THREADS];
} BlockWaits;

/* What has been learnt of the code, for the next block. A zeroed one with a target is ready. */
typedef struct {
    Target *target;
    bool unwinds; /* may ask for a warp's callers */
    Table shadows, ahead;
    Arena arena;
} Waits;

/* For each live thread of the block. Asks the target only about split warps, and goes by the code where it
 * cannot tell. */
void waits_of_block(Waits *waits, Warps block, BlockWaits *found);
void waits_free(Waits *waits);

typedef enum { LOOP_NONE, LOOP_PLAIN, LOOP_POLLS } LoopKind;

/* Of the innermost loop around the instruction. */
LoopKind loop_around(Code code);
