/* A frame's registers, and the variables that they hold. */
#pragma once

#include "core/eval/value.h"

typedef struct {
    const char *name; /* without its `$` */
    uint64_t value;
    Absence absent;
    bool is_predicate;
    const char *holds; /* a variable's name, or NULL */
} RegisterRow;

typedef LIST(RegisterRow) RegisterRows;

/* The PC, then the general registers and predicates; with `uniform`, the warp's too. The texts go in the
 * arena.
 */
RegisterRows registers_list(const Context *context, bool uniform, Arena *arena);
