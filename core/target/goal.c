#include "core/target/goal.h"

#include "core/symbols/sources.h"

bool goal_set(Goal *goal, Target *target, Thread thread, const Move *move, uint32_t frame, Error *error)
{
    Returns returns;
    Absence absent = target_returns(target, thread, &returns);
    *goal = (Goal){.kind = move->kind,
                   .code = target_code(target, thread_pc(thread)),
                   .depth = (uint32_t)returns.count,
                   .until = &move->until};
    const Site *site = site_at(goal->code);
    goal->frame = site->inlined;
    goal->line = site->line;
    for (; frame && (goal->frame || goal->depth); frame--) {
        if (goal->frame) {
            goal->line = goal->frame->call;
            goal->frame = goal->frame->caller;
            continue;
        }
        goal->code = target_code(target, returns.at[returns.count - goal->depth--] - INSTRUCTION_BYTES);
        goal->frame = site_at(goal->code)->inlined;
        goal->line = site_at(goal->code)->line;
    }
    list_free(&returns);
    if (absent)
        return fail(error, "cannot step: %s", absent);
    if (move->kind == MOVE_FINISH && !goal->frame && !goal->depth)
        return fail(error, "the kernel has no caller to return to: use `%scontinue`",
                    move->backward ? "reverse-" : "");
    return true;
}

static bool is_users(const Site *site)
{
    return site->line.file && !path_is_toolkit(site->line.file);
}

/* A step that begins in a header of the toolkit may go on through others. */
static bool may_enter(const Goal *goal, const Site *site)
{
    return goal->kind == MOVE_STEP && site->begins_line &&
           (is_users(site) || (goal->line.file && path_is_toolkit(goal->line.file)));
}

static Verdict judge_in_frame(const Goal *goal, Code code, const Site *site)
{
    Line line;
    bool inside = site_line_in(site, goal->frame, &line);
    if (goal->kind == MOVE_FINISH || goal->until->count)
        return inside ? GOAL_AHEAD : GOAL_REACHED;
    if (!site->begins_line || code.offset < function_body(code.function))
        return GOAL_AHEAD;
    if (!inside)
        return GOAL_REACHED;
    if (goal->kind == MOVE_UNTIL)
        return line.file != goal->line.file || line.number > goal->line.number ? GOAL_REACHED : GOAL_AHEAD;
    bool enters = site->inlined != goal->frame && may_enter(goal, site);
    return enters || !same_line(line, goal->line) ? GOAL_REACHED : GOAL_AHEAD;
}

Verdict goal_judge(const Goal *goal, Code code, uint32_t depth)
{
    const Site *site = site_at(code);
    if (goal->kind == MOVE_TICK)
        return numbers_has(goal->until, code_address(code)) ? GOAL_REACHED : GOAL_AHEAD;
    if (depth < goal->depth)
        return goal->kind == MOVE_FINISH || goal->until->count || site->begins_line ? GOAL_REACHED
                                                                                    : GOAL_RETURNED;
    if (depth == goal->depth && numbers_has(goal->until, code_address(code)))
        return GOAL_REACHED;
    if (depth == goal->depth)
        return judge_in_frame(goal, code, site);
    if (goal->kind != MOVE_STEP || !site->line.file)
        return GOAL_AHEAD;
    Site entry = *site;
    uint32_t body = function_body(code.function);
    entry.begins_line |= code.offset == body;
    return code.offset >= body && may_enter(goal, &entry) ? GOAL_REACHED : GOAL_AHEAD;
}

uint32_t goal_unentered(const Goal *goal, Code code, uint32_t depth)
{
    const Site *site = site_at(code);
    if (depth > goal->depth)
        return inlined_depth(site->inlined);
    if (depth < goal->depth)
        return 0;
    Line line;
    const Inlined *common = goal->frame;
    while (!site_line_in(site, common, &line))
        common = common->caller;
    uint32_t deeper = inlined_depth(site->inlined) - inlined_depth(common);
    bool entered = goal->kind == MOVE_STEP && deeper && common == goal->frame && same_line(line, goal->line);
    return deeper - entered;
}
