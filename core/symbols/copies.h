/* The optimiser copies code: it unrolls loops, and makes one version of them for each case. A breakpoint on
 * the first copy alone would be passed by the threads that run another. */
#pragma once

#include "core/symbols/sites.h"

/* The offsets where a thread can first come to the line in this frame, on each path through the function. A
 * line with no file stands for the whole of an inlined call. Free the list. */
Numbers ways_into(Function *function, const Inlined *frame, Line line);
