/* The user's moves, done by searching the kept stops. */
#include "core/target/goal.h"
#include "core/target/history/history.h"

static const Still *still_at(const Target *target, size_t index)
{
    return &target->history->stills.at[index];
}

/* Shows the stop as it was made. */
static bool revisit(Target *target, size_t index, Outcome *outcome)
{
    history_show(target, index);
    *outcome = still_at(target, index)->outcome;
    outcome->revisited = true;
    return true;
}

/* The lanes of the warp that have come to where they are since the stop before. */
static uint32_t lanes_arrived(const Target *target, size_t index, const Warp *warp, bool running)
{
    const Still *before = index ? still_at(target, index - 1) : NULL;
    const Warp *old = before ? snapshot_warp(before->snapshot, thread_id((Thread){warp, 0})) : NULL;
    uint32_t lanes = running ? warp->active : warp->valid;
    if (old && still_moved(before, old) == still_moved(still_at(target, index), warp))
        return 0;
    EACH_LANE (lane, old ? lanes & old->valid : 0) {
        bool went_round = (old->active & warp->active) >> lane & 1 && old->trapped && warp->trapped;
        bool takes_its_turn = running && !(old->active >> lane & 1);
        if (old->pc[lane] == warp->pc[lane] && !went_round && !takes_its_turn)
            lanes &= ~(1u << lane);
    }
    return lanes;
}

static bool has_arrived(const Target *target, size_t index, Thread thread)
{
    return lanes_arrived(target, index, thread.warp, false) >> thread.lane & 1;
}

static bool hits_breakpoint(Target *target, size_t index, Outcome *outcome)
{
    Arrivals arrivals = {0};
    EACH (warp, &still_at(target, index)->snapshot->warps) {
        uint32_t lanes =
            numbers_has(&target->breakpoints, warp_pc(warp)) ? lanes_arrived(target, index, warp, true) : 0;
        if (lanes)
            list_push(&arrivals, {warp, lanes});
    }
    if (arrivals.count)
        history_show(target, index);
    bool hit = arrivals.count && target->hooks.choose(target->hooks.owner, &arrivals, &outcome->thread);
    list_free(&arrivals);
    outcome->reason = STOP_BREAKPOINT;
    return hit;
}

/* Nothing on the way was a reason to stop. */
static bool reach_the_end(Target *target, const Move *move, Outcome *outcome)
{
    const History *history = target->history;
    revisit(target, move->backward ? 0 : history->stills.count - 1, outcome);
    bool over = outcome->reason == STOP_EXITED || outcome->reason == STOP_FAULT;
    if (history->every_line && !over)
        outcome->thread = move->thread;
    if (move->backward || !over) {
        outcome->reason = STOP_INTERRUPT;
        outcome->thread_exited = false;
        outcome->note = move->backward      ? "this is the first stop that was kept"
                        : history->back_end ? "this is the present"
                                            : "the recording ends here";
    }
    return true;
}

static bool seek_breakpoint(Target *target, const Move *move, size_t index, Outcome *outcome)
{
    for (; index < target->history->stills.count; index += move->backward ? (size_t)-1 : 1) {
        if (hits_breakpoint(target, index, outcome))
            return true;
        if (!move->backward && still_at(target, index)->outcome.reason == STOP_FAULT)
            return revisit(target, index, outcome);
    }
    return reach_the_end(target, move, outcome);
}

static bool lose_thread(Target *target, const Move *move, size_t index, Outcome *outcome)
{
    const Snapshot *snapshot = still_at(target, index)->snapshot;
    if (snapshot->warps.count) {
        history_show(target, index);
        outcome->thread = thread_id(snapshot_nearest(snapshot, move->thread));
    } else {
        reach_the_end(target, move, outcome);
    }
    outcome->thread_exited = true;
    return true;
}

/* Sets the outcome if the thread's step ends at this stop, which is being shown. */
static bool ends_step(Target *target, const Move *move, Goal *goal, Thread thread, Outcome *outcome)
{
    Arrival arrival = {thread.warp, 1u << thread.lane};
    Returns returns;
    Error ignored;
    target_returns(target, thread, &returns);
    Code code = target_code(target, thread_pc(thread));
    uint32_t depth = (uint32_t)returns.count;
    list_free(&returns);
    if (numbers_has(&target->breakpoints, thread_pc(thread)) &&
        target->hooks.choose(target->hooks.owner, &(Arrivals){&arrival, 1, 1}, &outcome->thread)) {
        outcome->reason = STOP_BREAKPOINT;
        return true;
    }
    Verdict verdict = move->kind == MOVE_INSTRUCTION ? GOAL_REACHED : goal_judge(goal, code, depth);
    if (verdict == GOAL_RETURNED && !move->backward)
        goal_set(goal, target, thread, move, 0, &ignored);
    outcome->unentered = verdict == GOAL_REACHED ? goal_unentered(goal, code, depth) : 0;
    return verdict == GOAL_REACHED;
}

static bool seek_line(Target *target, const Move *move, Outcome *outcome, Error *error)
{
    const History *history = target->history;
    size_t index = history->current;
    Thread thread = snapshot_thread(target->snapshot, move->thread);
    Goal goal = {.until = &move->until};
    Move any_place = *move; /* back from a thread's exit, its last place will do */
    any_place.kind = MOVE_INSTRUCTION;
    if (!thread.warp)
        move = &any_place;
    else if (!goal_set(&goal, target, thread, move, move->frame, error))
        return false;
    while (move->backward && thread.warp && index && !has_arrived(target, index, thread))
        thread = snapshot_thread(still_at(target, --index)->snapshot, move->thread);
    while ((index += move->backward ? (size_t)-1 : 1) < history->stills.count) {
        const Still *still = still_at(target, index);
        thread = snapshot_thread(still->snapshot, move->thread);
        if (!move->backward && still->outcome.reason == STOP_FAULT)
            return revisit(target, index, outcome);
        if (!thread.warp && !move->backward)
            return lose_thread(target, move, index, outcome);
        if (!thread.warp || !has_arrived(target, index, thread))
            continue;
        history_show(target, index);
        if (ends_step(target, move, &goal, thread, outcome))
            return true;
    }
    return reach_the_end(target, move, outcome);
}

static bool go_to(Target *target, const Move *move, Outcome *outcome, Error *error)
{
    const History *history = target->history;
    if (move->stop >= history->stills.count)
        return fail(error, "no such stop: there are %zu", history->stills.count);
    revisit(target, move->stop, outcome);
    if (history->every_line && outcome->reason != STOP_FAULT)
        *outcome = (Outcome){.reason = outcome->reason == STOP_EXITED ? STOP_EXITED : STOP_STEP,
                             .thread = move->thread,
                             .status = outcome->status,
                             .signal = outcome->signal};
    return true;
}

bool history_seek(Target *target, const Move *move, Outcome *outcome, Error *error)
{
    const History *history = target->history;
    size_t neighbour = history->current + (move->backward ? (size_t)-1 : 1);
    *outcome = (Outcome){.reason = STOP_STEP, .thread = move->thread};
    if (!history->stills.count)
        return fail(error, "no stop has been kept yet: `run` to one first");
    if (move->kind == MOVE_GO_TO)
        return go_to(target, move, outcome, error);
    if (move->kind == MOVE_START)
        return seek_breakpoint(target, move, 0, outcome);
    if (neighbour >= history->stills.count)
        return fail(error,
                    move->backward
                        ? "this is the first stop that was kept"
                        : "the recording ends here: `reverse-next` goes back, and `start` to its beginning");
    if (move->kind == MOVE_CONTINUE)
        return seek_breakpoint(target, move, neighbour, outcome);
    return history->every_line ? seek_line(target, move, outcome, error)
                               : revisit(target, neighbour, outcome);
}
