/* Which address a lane gave to a memory instruction that it has since passed. A faulting load overwrites its
 * destination, often its own address, and the warp runs on a little. So the function's code is followed to
 * see which registers still hold which values, and the rest is worked out again from those. */
#pragma once

#include "core/explain/memory_op.h"
#include "core/target/target.h"

typedef struct {
    uint64_t address;
    bool has_low, has_high;
    bool skipped; /* its guard was false, or it went the other way at a branch */
    bool intact;  /* all of this was read from registers that the lane cannot have changed since */
} LaneAddress;

typedef struct Trace Trace;

/* For lanes that stand at `now`. If that is `access` itself, `executed` says whether it has been tried. */
Trace *trace_open(Code access, Code now, bool executed);

/* Whether lanes at `now` may have come from the access, going forwards, and whether they must have. */
bool trace_follows(const Trace *trace);
bool trace_is_straight(const Trace *trace);
LaneAddress trace_address(Trace *trace, Target *target, Thread thread);
/* What a call was given in a register, as far as the code alone tells. */
bool argument_of_call(Target *target, Thread thread, Code call, unsigned number, uint32_t *value);
void trace_close(Trace *trace);
