/* A line step: breakpoints on every way out of the line, then one resume. It takes further rounds only when
 * other lanes or a deeper call reach a breakpoint first, or the thread turns out to need other warps. */
#include "core/target/live/machine.h"
#include "core/target/live/plan.h"
#include "core/target/live/round.h"

/* How often a thread may come back to a polling instruction before we take it to wait for another warp. */
enum { PATIENCE = 16 };

/* One warp on its way, led by one of its threads. */
typedef struct {
    ThreadId thread;
    Goal goal;
    const Plan *plan;
    bool done;
} Walker;

typedef struct {
    Machine *machine;
    Target *target;
    const Move *move;
    Outcome *outcome;
    Error *error;
    Walker focus;
    LIST(Walker) others;
    LIST(Plan *) plans;
    Table kernel_plans; /* by address: warps at one place in a kernel share a plan */
    bool whole_block;   /* the rest of the focus block follows the focus thread */
    bool focus_waits, whole_device;
    Round round; /* the latest */
    unsigned polls;
} Step;

static Thread thread_of(const Step *step, const Walker *walker)
{
    return snapshot_thread(step->target->snapshot, walker->thread);
}

static bool aim(Step *step, Walker *walker, uint32_t frame)
{
    Thread thread = thread_of(step, walker);
    if (!goal_set(&walker->goal, step->target, thread, step->move, frame, step->error))
        return false;
    bool shareable = !walker->goal.depth && step->move->kind != MOVE_FINISH;
    walker->plan = shareable ? table_get(&step->kernel_plans, thread_pc(thread)) : NULL;
    if (!walker->plan) {
        Plan *plan = *list_push(&step->plans, NEW(Plan));
        plan_step(plan, step->target, thread, &walker->goal);
        walker->plan = plan;
        if (shareable)
            table_put(&step->kernel_plans, thread_pc(thread), plan);
    }
    return true;
}

/* A lane where the focus thread is, so that all warps take the same step; else one that runs. */
static Thread leader_beside(const Warp *warp, Thread focus)
{
    EACH_LANE (lane, warp->valid)
        if (warp->pc[lane] == thread_pc(focus))
            return (Thread){warp, lane};
    return warp_leader(warp);
}

/* Warps cross a barrier all together. If only some of a block have come to one, they stay in front of it. */
static void hold_back_at_barriers(Walker *walkers, size_t count, size_t block_warps)
{
    size_t at_barrier = 0;
    for (size_t i = 0; i < count; i++)
        at_barrier += walkers[i].plan->has_barrier;
    for (size_t i = 0; i < count; i++)
        walkers[i].done = walkers[i].plan->has_barrier && at_barrier < block_warps;
}

static void enlist_block(Step *step, Warps block, Thread focus)
{
    size_t first = step->others.count;
    EACH (warp, &block) {
        Thread leader = leader_beside(warp, focus);
        Walker walker = {.thread = thread_id(leader)};
        bool beside = thread_pc(leader) == thread_pc(focus);
        if (warp != focus.warp && site_at(target_code(step->target, thread_pc(leader)))->line.file &&
            aim(step, &walker, beside ? step->move->frame : 0))
            list_push(&step->others, walker);
    }
    if (step->others.count > first)
        hold_back_at_barriers(step->others.at + first, step->others.count - first, block.count);
}

static void enlist_others(Step *step)
{
    Thread focus = thread_of(step, &step->focus);
    Warps warps = machine_reach(step->machine, step->move);
    for (size_t i = 0; step->move->reach != REACH_WARP && i < warps.count;) {
        Warps block = snapshot_block_warps(step->target->snapshot, thread_id((Thread){&warps.at[i], 0}));
        if (!step->whole_block ||
            block.at != snapshot_block_warps(step->target->snapshot, step->focus.thread).at)
            enlist_block(step, block, focus);
        i += block.count;
    }
}

static bool stands_at(const Warp *warp, const Numbers *addresses)
{
    return numbers_has(addresses, warp_pc(warp));
}

static bool resume_listed(Step *step, WarpList *warps, const Numbers *stops)
{
    bool resumed = round_run(&step->round, step->machine, warps, stops, step->error);
    step->whole_device |= step->round.cut_short;
    return resumed;
}

static bool would_trap_at_once(const Warp *warp, const Numbers *stops)
{
    return !warp->remembered && stands_at(warp, stops);
}

/* In a loop, warps often stand on the very stop that they must come round to, and would trap there at once. A
 * walker would seem to have arrived, and followers would leave the focus thread waiting in the barrier. So
 * they trap first, alone. */
static bool wake_sleepers(Step *step, const Numbers *stops, bool first_round, bool everyone)
{
    WarpList sleepers = {0};
    const Warp *focus = thread_of(step, &step->focus).warp;
    Warps block = snapshot_block_warps(step->target->snapshot, step->focus.thread);
    EACH (warp, &block)
        if (warp == focus ? first_round && would_trap_at_once(warp, &step->focus.plan->stops)
                          : everyone && (would_trap_at_once(warp, stops) ||
                                         would_trap_at_once(warp, &step->target->breakpoints)))
            list_push(&sleepers, warp);
    EACH (walker, &step->others)
        if (first_round && !walker->done &&
            would_trap_at_once(thread_of(step, walker).warp, &walker->plan->stops))
            list_push(&sleepers, thread_of(step, walker).warp);
    bool woken = !sleepers.count || resume_listed(step, &sleepers, stops);
    list_free(&sleepers);
    return woken;
}

static Numbers all_stops(const Step *step)
{
    Numbers stops = {0};
    if (!step->focus.done) {
        numbers_add_all(&stops, &step->focus.plan->stops);
        numbers_add_all(&stops, &step->focus.plan->polls);
    }
    const Plan *latest = NULL;
    EACH (walker, &step->others) {
        if (!walker->done && walker->plan != latest)
            numbers_add_all(&stops, &(latest = walker->plan)->stops);
    }
    return stops;
}

static bool resume_some(Step *step, bool first_round)
{
    Numbers stops = all_stops(step), listed = {0};
    WarpList warps = {0};
    bool everyone = step->whole_block && !step->focus.done && (first_round || step->focus_waits);
    bool resumed = wake_sleepers(step, &stops, first_round, everyone);
    Warps block = snapshot_block_warps(step->target->snapshot, step->focus.thread);
    EACH (warp, &block) {
        bool follows = step->whole_block && (everyone || !stands_at(warp, &step->focus.plan->stops));
        if (!step->focus.done && (follows || warp->number == step->focus.thread.thread / WARP_LANES)) {
            list_push(&warps, warp);
            numbers_add(&listed, warp_key(warp));
        }
    }
    EACH (walker, &step->others) {
        const Warp *warp = walker->done ? NULL : thread_of(step, walker).warp;
        if (warp && !numbers_has(&listed, warp_key(warp)))
            list_push(&warps, warp);
    }
    resumed = resumed && resume_listed(step, &warps, &stops);
    list_free(&listed);
    list_free(&stops);
    list_free(&warps);
    return resumed;
}

static Verdict judge(Step *step, const Walker *walker, Thread thread, uint32_t *unentered)
{
    Returns returns;
    if (target_returns(step->target, thread, &returns))
        return GOAL_AHEAD;
    Code code = target_code(step->target, thread_pc(thread));
    uint32_t depth = (uint32_t)returns.count;
    list_free(&returns);
    *unentered = goal_unentered(&walker->goal, code, depth);
    return goal_judge(&walker->goal, code, depth);
}

static void judge_others(Step *step)
{
    EACH (walker, &step->others) {
        if (walker->done)
            continue;
        Thread thread = thread_of(step, walker);
        uint32_t unentered;
        Verdict verdict = !thread.warp || round_left_waiting(&step->round, step->target, thread.warp)
                              ? GOAL_REACHED
                              : judge(step, walker, thread, &unentered);
        walker->done = step->whole_device || verdict == GOAL_REACHED ||
                       (verdict == GOAL_RETURNED && !aim(step, walker, 0));
    }
}

static bool block_changed(const Step *step, const Snapshot *before)
{
    Warps old = snapshot_block_warps(before, step->focus.thread),
          now = snapshot_block_warps(step->target->snapshot, step->focus.thread);
    for (size_t i = 0; i < MIN(old.count, now.count); i++)
        if ((now.at[i].broken && !round_passed_over(&step->round, &now.at[i])) ||
            memcmp(old.at[i].pc, now.at[i].pc, sizeof old.at[i].pc) != 0)
            return true;
    return old.count != now.count;
}

/* The focus thread is not there yet: does it need more company? */
static void widen(Step *step, Thread thread, const Snapshot *before)
{
    step->focus_waits = round_left_waiting(&step->round, step->target, thread.warp);
    if (step->focus_waits && step->whole_block && !block_changed(step, before))
        step->whole_device = true;
    step->whole_block |= step->focus_waits;
    if (stands_at(thread.warp, &step->focus.plan->polls) && ++step->polls > PATIENCE)
        step->whole_device = true;
    /* At a grid's barrier one thread polls for its block, and the rest wait for it. Such rounds are slow. */
    Warps block = snapshot_block_warps(step->target->snapshot, step->focus.thread);
    EACH (warp, &block)
        if (!thread.warp->trapped && stands_at(warp, &step->focus.plan->polls) &&
            (step->polls += PATIENCE / 2) > PATIENCE)
            step->whole_device = true;
}

static bool hits_breakpoint(Step *step, Thread thread, const Snapshot *before)
{
    Thread old = snapshot_thread(before, step->focus.thread);
    bool went_round = old.warp->broken && thread.warp->trapped &&
                      (old.warp->active & thread.warp->active) >> thread.lane & 1;
    if (!numbers_has(&step->target->breakpoints, thread_pc(thread)) ||
        (thread_pc(old) == thread_pc(thread) && !went_round))
        return false;
    Arrival arrival = {thread.warp, 1u << thread.lane};
    return step->target->hooks.choose(step->target->hooks.owner, &(Arrivals){&arrival, 1, 1},
                                      &step->outcome->thread);
}

/* At a stop just after a barrier, a warp that has not trapped may be waiting in it, or be through. The driver
 * refuses to resume the first, and the second traps at once. */
static bool settle_barrier(Step *step)
{
    const Warp *warp = thread_of(step, &step->focus).warp;
    if (!warp || round_passed_over(&step->round, warp) || !target_may_wait_at_barrier(step->target, warp) ||
        !(machine_has_planted(step->machine, warp) || warp_pc(warp) == step->round.until))
        return true;
    uint64_t key = warp_key(warp);
    Numbers stops = all_stops(step);
    Resumed resumed = machine_plant(step->machine, &stops, step->error)
                          ? machine_resume_warps(step->machine, warp, 1ull << warp->slot, 0, step->error)
                          : RESUME_FAILED;
    list_free(&stops);
    return resumed == RESUME_REFUSED ||
           (resumed != RESUME_FAILED && machine_refresh(step->machine, &(Numbers){&key, 1, 1}, step->error));
}

static bool judge_focus(Step *step, const Snapshot *before)
{
    if (!settle_barrier(step))
        return false;
    Thread thread = thread_of(step, &step->focus);
    step->focus.done = step->outcome->thread_exited = !thread.warp;
    if (!thread.warp)
        return true;
    bool waits =
        round_passed_over(&step->round, thread.warp) ||
        (thread.warp->active >> thread.lane & 1 && target_may_wait_at_barrier(step->target, thread.warp));
    uint32_t unentered = 0;
    Verdict verdict = waits ? GOAL_AHEAD : judge(step, &step->focus, thread, &unentered);
    bool hit = !waits && hits_breakpoint(step, thread, before);
    if (hit || verdict == GOAL_REACHED) {
        step->outcome->reason = hit ? STOP_BREAKPOINT : STOP_STEP;
        step->outcome->unentered = hit ? 0 : unentered;
        return step->focus.done = true;
    }
    if (verdict == GOAL_RETURNED)
        return aim(step, &step->focus, 0);
    widen(step, thread, before);
    return true;
}

static bool is_done(const Step *step)
{
    EACH (walker, &step->others)
        if (!walker->done)
            return false;
    return step->focus.done || step->outcome->thread_exited;
}

static bool resume_device(Step *step)
{
    Machine *machine = step->machine;
    round_forget(&step->round);
    if (!machine_plant(machine, &step->focus.plan->stops, step->error))
        return false;
    Resumed resumed = machine_resume_all(machine, step->outcome, step->error);
    return resumed == RESUME_EXITED ||
           (resumed != RESUME_FAILED && machine_refresh(machine, NULL, step->error));
}

static bool run_rounds(Step *step)
{
    Outcome *outcome = step->outcome;
    for (bool first = true; !is_done(step); first = false) {
        if (machine_interrupted(step->machine)) {
            outcome->reason = STOP_INTERRUPT;
            return true;
        }
        if (step->whole_device)
            outcome->note = "the line seemed to wait for other warps, so the whole GPU ran";
        else if (step->whole_block && step->move->reach == REACH_WARP &&
                 snapshot_block_warps(step->target->snapshot, step->focus.thread).count > 1)
            outcome->note = "the whole block moved, because of a barrier";
        Snapshot *before = snapshot_hold(step->target->snapshot);
        bool going = step->whole_device ? resume_device(step) : resume_some(step, first);
        bool over = !going || outcome->reason == STOP_EXITED || machine_faulted(step->machine, outcome);
        if (!over) {
            going = step->focus.done || judge_focus(step, before);
            judge_others(step);
        }
        snapshot_release(before);
        if (over || !going)
            return going;
    }
    return true;
}

bool machine_step_line(Machine *machine, const Move *move, Outcome *outcome, Error *error)
{
    Step step = {.machine = machine,
                 .target = &machine->target,
                 .move = move,
                 .outcome = outcome,
                 .error = error,
                 .focus = {.thread = move->thread}};
    bool done = aim(&step, &step.focus, move->frame);
    if (done) {
        step.whole_block = step.focus.plan->has_barrier;
        enlist_others(&step);
        done = run_rounds(&step);
    }
    EACH (plan, &step.plans) {
        plan_free(*plan);
        free(*plan);
    }
    round_forget(&step.round);
    list_free(&step.plans);
    list_free(&step.others);
    table_free(&step.kernel_plans);
    return done;
}
