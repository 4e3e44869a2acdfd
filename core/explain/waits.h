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

/* For each live lane. Asks the target only about a split warp, and goes by the code where it cannot tell. */
void warp_lane_states(Target *target, const Warp *warp, LaneState states[WARP_LANES]);
/* The instruction that it waits in: a lane in a barrier shows the address after it. */
uint64_t lane_state_pc(Thread thread, LaneState state);

typedef enum { LOOP_NONE, LOOP_PLAIN, LOOP_POLLS } LoopKind;

/* Of the innermost loop around the instruction. */
LoopKind loop_around(Code code);
