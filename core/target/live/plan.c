#include "core/target/live/plan.h"

#include "core/symbols/flow.h"

typedef struct {
    Code code;
    bool in_callee;
} Visit;

typedef struct {
    Plan *plan;
    const Goal *goal;
    LIST(Visit) pending;
    Table visited;
    bool has_exit, has_loop, called_everything;
} Walk;

static void visit(Walk *walk, Code code, bool in_callee)
{
    uint64_t address = code_address(code), key = address | in_callee;
    if (!address || !flow_at(code) || table_get(&walk->visited, key))
        return;
    table_put(&walk->visited, key, walk);
    if (goal_judge(walk->goal, code, walk->goal->depth + in_callee) == GOAL_REACHED)
        numbers_add(&walk->plan->stops, address);
    else
        list_push(&walk->pending, {code, in_callee});
}

/* A pointer may lead to any function that the program has loaded with this one. */
static void visit_every_callee(Walk *walk, Image *image)
{
    if (walk->called_everything)
        return;
    walk->called_everything = true;
    EACH (function, &image->functions) {
        if (!function->is_kernel)
            visit(walk, (Code){function, 0}, true);
        EACH (subroutine, &function->subroutines)
            visit(walk, (Code){function, subroutine->offset}, true);
    }
}

static void expand(Walk *walk, Visit at)
{
    const FlowNode *node = flow_at(at.code);
    switch (node->instruction.kind) {
    case SASS_BARRIER: walk->plan->has_barrier = true; break;
    case SASS_POLL: numbers_add(&walk->plan->polls, code_address(at.code)); break;
    case SASS_EXIT: walk->has_exit = true; break;
    case SASS_CALL: visit(walk, node->instruction.callee, true); break;
    case SASS_INDIRECT_CALL: visit_every_callee(walk, at.code.function->image); break;
    default: break;
    }
    EACH (next, &node->next) {
        walk->has_loop |= *next <= at.code.offset;
        visit(walk, (Code){at.code.function, *next}, at.in_callee);
    }
}

static void walk_from(Walk *walk, Code code, bool in_callee, uint64_t return_address)
{
    if (code.function && flow_at(code))
        list_push(&walk->pending, {code, in_callee});
    while (walk->pending.count) {
        Visit at = walk->pending.at[--walk->pending.count];
        if (!at.in_callee && return_address && flow_at(at.code)->instruction.kind == SASS_RETURN)
            numbers_add(&walk->plan->stops, return_address);
        expand(walk, at);
    }
}

void plan_step(Plan *plan, Target *target, Thread thread, const Goal *goal)
{
    *plan = (Plan){0};
    Walk walk = {.plan = plan, .goal = goal};
    Returns returns;
    target_returns(target, thread, &returns);
    size_t inner = returns.count - MIN(returns.count, goal->depth); /* calls that must return first */
    uint64_t caller = inner < returns.count ? returns.at[inner] : 0;
    Code code = target_code(target, thread_pc(thread));
    for (size_t i = 0; i < inner; i++)
        visit(&walk, target_code(target, returns.at[i]), i + 1 < inner);
    walk_from(&walk, code, inner > 0, caller);
    if (!code.function) { /* code that we cannot read: assume the worst */
        plan->has_barrier = true;
        if (caller)
            numbers_add(&plan->stops, caller);
    }
    /* The warp's other lanes may have to run first, and one of them may be the one that waits. */
    bool may_exit = walk.has_exit;
    Plan others = {0};
    walk.plan = &others;
    EACH_LANE (lane, thread.warp->valid)
        if (thread.warp->pc[lane] != thread_pc(thread))
            visit(&walk, target_code(target, thread.warp->pc[lane]), false);
    walk_from(&walk, (Code){0}, false, 0);
    numbers_add_all(&plan->polls, &others.polls);
    if (may_exit) /* else they would run on to the end of the kernel */
        numbers_add_all(&plan->stops, &others.stops);
    if (!walk.has_loop)
        list_free(&plan->polls);
    plan_free(&others);
    list_free(&returns);
    list_free(&walk.pending);
    table_free(&walk.visited);
}

void plan_free(Plan *plan)
{
    list_free(&plan->stops);
    list_free(&plan->polls);
}

void plan_add_loop_heads(Numbers *heads, Image *image)
{
    EACH (function, &image->functions) {
        for (Code code = {function, 0}; function->address && code.offset < function->size;
             code.offset += INSTRUCTION_BYTES)
            EACH (next, &flow_at(code)->next)
                if (*next < code.offset)
                    numbers_add(heads, function->address + *next);
    }
}
