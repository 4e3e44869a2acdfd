/* What lies between a thread and the end of its step, found by walking the code's control flow. */
#pragma once

#include "core/target/goal.h"

typedef struct {
    Numbers stops; /* a breakpoint on each of these catches every way out */
    Numbers polls; /* instructions that may wait for another warp, if there is a loop to repeat them */
    bool has_barrier;
} Plan;

void plan_step(Plan *plan, Target *target, Thread thread, const Goal *goal);
void plan_free(Plan *plan);

/* The head of every loop in the image's loaded functions: a breakpoint on each catches any warp that spins.
 */
void plan_add_loop_heads(Numbers *heads, Image *image);
