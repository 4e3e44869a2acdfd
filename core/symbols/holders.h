/* Which hardware register holds a variable at an instruction.
 *
 * The compiler's answer cannot be taken as it stands. A location list names the assignment nearest in
 * address, which on the far side of a branch is one that the thread never ran; and the register map forgets a
 * value at its last use, although it may sit untouched for long after. So we follow each assignment along the
 * control flow, through copies, until its registers are overwritten, and report only what holds on every
 * path. */
#pragma once

#include "core/symbols/debug_info.h"
#include "core/symbols/register_map.h"
#include "core/symbols/sites.h"

enum { MOST_HOLDERS = 3, MOST_FOLLOWED = 32 << 20 };

/* Places that all hold the same 32 bits, best first, padded with PLACE_NONE. */
typedef struct Holding {
    Place at[MOST_HOLDERS];
    bool unwritten;           /* no path has assigned to the variable yet */
    bool by_chance;           /* a place may only equal the variable, and be some other value's */
    bool given_up;            /* the function's `followed` has reached its limit, so nothing is known */
    const Location *constant; /* that every path has assigned last, or NULL */
} Holding;

/* `word` is 0 for the variable's low 32 bits and 1 for the high. */
Holding holders_at(Variable *variable, Code code, uint32_t word);
/* The location that the debug information gives for the offset. */
Location variable_location(const Variable *variable, uint32_t offset);
