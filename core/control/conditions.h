/* A breakpoint's condition among many arriving threads, with as few reads of the GPU as can be. */
#pragma once

#include "core/eval/syntax.h"
#include "core/target/target.h"

typedef struct {
    Target *target;
    const Expression *expression;
    Line line; /* whose frame it is tested in */
} Condition;

/* As in gdb, one that cannot be tested holds. `trouble` then says why. */
bool condition_holds(Condition condition, Thread thread, char *trouble, size_t size);
/* Whether a part of it that is the same for a whole block, such as `blockIdx.x == 7`, is false there. */
bool condition_rules_out(Condition condition, Thread thread);
/* For `X == N`, where X climbs steadily with the thread's place in its grid: the arrival that is likely to
 * match. It is only a guess at what to test first. */
Thread condition_guess(Condition condition, const Arrivals *arrivals);
