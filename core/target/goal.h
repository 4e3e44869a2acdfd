/* Where a step ends, for one thread. A live target plans breakpoints from it; a recording searches with it.
 */
#pragma once

#include "core/target/target.h"

typedef struct {
    MoveKind kind;
    Code code;            /* where the stepping frame stands */
    const Inlined *frame; /* the inlined call that the step is in, if any */
    Line line;
    uint32_t depth; /* how many real calls enclose it */
    const Numbers *until;
} Goal;

typedef enum {
    GOAL_AHEAD,
    GOAL_REACHED,
    GOAL_RETURNED, /* into the middle of the caller's line: go on from there, with a new goal */
} Verdict;

/* `frame` counts as in Move. */
bool goal_set(Goal *goal, Target *target, Thread thread, const Move *move, uint32_t frame, Error *error);
Verdict goal_judge(const Goal *goal, Code code, uint32_t depth);
/* See Outcome. */
uint32_t goal_unentered(const Goal *goal, Code code, uint32_t depth);
