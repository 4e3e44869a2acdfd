/* Where Numba's debug information would give a wrong value, as of numba-cuda 0.30:
 * - it clears a variable before its first use and after its last, and describes those zeros as its value;
 * - it lays out a tuple's members without their padding. */
#pragma once

#include "core/symbols/debug_info.h"

/* How the name of an array's type begins. */
#define NUMBA_ARRAY "array("

/* Corrects the variables of a function whose scope has just been read. */
void numba_correct(Function *function, Scope *scope);
