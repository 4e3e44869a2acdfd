/* One round of a line step: some warps are resumed towards some stops, with one call for each SM. */
#pragma once

#include "core/target/live/machine.h"

typedef LIST(const Warp *) WarpList;

typedef struct {
    uint64_t until;      /* the stop that was left to the call's own address, or 0 */
    Numbers passed_over; /* warps that the driver refused, or whose turn an interrupt came before */
    Numbers reached;     /* SMs on which a warp came to a stop, which may have left others on their way */
    bool cut_short;
} Round;

/* Replaces what the round held, and the target's snapshot. */
bool round_run(Round *round, Machine *machine, WarpList *warps, const Numbers *stops, Error *error);
void round_forget(Round *round);
bool round_passed_over(const Round *round, const Warp *warp);
/* Whether a warp that was in it seems to need others before it can go on. */
bool round_left_waiting(const Round *round, Target *target, const Warp *warp);
