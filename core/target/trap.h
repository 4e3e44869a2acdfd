/* __trap() raises no exception: the warp stops just after it, as it would at a breakpoint. */
#pragma once

#include "core/target/target.h"

/* Not one of the debugger API's. */
enum { EXCEPTION_TRAP = 1000 };

/* Gives that exception to the warp, of the target's snapshot, if this is what stopped it. */
void warp_note_trap(Target *target, Warp *warp);
