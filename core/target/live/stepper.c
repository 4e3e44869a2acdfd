/* A line step: breakpoints on every way out of the line, then one resume. It takes further rounds only when
 * other lanes or a deeper call reach a breakpoint first, or the thread turns out to need other warps. */
#include "core/target/live/machine.h"
#include "core/target/live/plan.h"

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
    bool refused; /* in this round */
    unsigned polls;
} Step;

typedef LIST(const Warp *) WarpList;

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

static int compare_hardware(const void *a, const void *b)
{
    return ORDER(warp_key(*(const Warp *const *)a), warp_key(*(const Warp *const *)b));
}

/* One SM's warps. A refusal may be due to a warp that waits at a barrier, so try again without those.
 */
static Resumed resume_sm(Step *step, const Warp *const *warps, size_t count)
{
    uint64_t all = 0, free_to_go = 0;
    for (size_t i = 0; i < count; i++) {
        all |= 1ull << warps[i]->slot;
        if (!target_may_wait_at_barrier(step->target, warps[i]))
            free_to_go |= 1ull << warps[i]->slot;
    }
    Resumed resumed = machine_resume_warps(step->machine, warps[0], all, step->error);
    if (resumed == RESUME_REFUSED && free_to_go && free_to_go != all)
        resumed = machine_resume_warps(step->machine, warps[0], free_to_go, step->error);
    return resumed;
}

static bool resume_listed(Step *step, WarpList *warps, const Numbers *stops)
{
    Numbers moved = {0};
    Resumed resumed = machine_plant(step->machine, stops, step->error) ? RESUME_STOPPED : RESUME_FAILED;
    list_sort(warps, compare_hardware);
    for (size_t first = 0, end = 0;
         first < warps->count && resumed != RESUME_FAILED && !machine_interrupted(step->machine);
         first = end) {
        while (end < warps->count && warp_key(warps->at[end]) >> 8 == warp_key(warps->at[first]) >> 8)
            end++;
        resumed = resume_sm(step, warps->at + first, end - first);
        for (size_t i = first; i < end && resumed != RESUME_REFUSED; i++)
            numbers_add(&moved, warp_key(warps->at[i]));
        step->whole_device |= resumed == RESUME_CUT_SHORT;
        step->refused |= resumed == RESUME_REFUSED;
    }
    bool refreshed = resumed != RESUME_FAILED &&
                     (!moved.count || machine_refresh_arrivals(step->machine, &moved, step->error));
    list_free(&moved);
    return refreshed;
}

static bool stands_at(const Warp *warp, const Numbers *addresses)
{
    return numbers_has(addresses, warp_pc(warp));
}

/* In a loop the followers often stand on the very stop that they must come round to. They would trap there at
 * once, and leave the focus thread waiting in the barrier. Letting them trap first, alone, costs less. */
static bool wake_followers(Step *step, const Numbers *stops)
{
    WarpList sleepers = {0};
    Warps block = snapshot_block_warps(step->target->snapshot, step->focus.thread);
    EACH (warp, &block)
        if (!warp->remembered && warp->number != step->focus.thread.thread / WARP_LANES &&
            (stands_at(warp, stops) || stands_at(warp, &step->target->breakpoints)))
            list_push(&sleepers, warp);
    bool woken = !sleepers.count || resume_listed(step, &sleepers, stops);
    step->refused = false;
    list_free(&sleepers);
    return woken;
}

static bool resume_some(Step *step, bool first_round)
{
    Numbers stops = {0};
    WarpList warps = {0};
    if (!step->focus.done) {
        numbers_add_all(&stops, &step->focus.plan->stops);
        numbers_add_all(&stops, &step->focus.plan->polls);
    }
    const Plan *latest = NULL;
    EACH (walker, &step->others) {
        if (!walker->done && walker->plan != latest)
            numbers_add_all(&stops, &(latest = walker->plan)->stops);
    }
    bool everyone = step->whole_block && !step->focus.done && (first_round || step->focus_waits);
    bool resumed = !everyone || wake_followers(step, &stops);
    Numbers listed = {0};
    Warps block = snapshot_block_warps(step->target->snapshot, step->focus.thread);
    EACH (warp, &block) {
        bool follows = step->whole_block && (everyone || !stands_at(warp, &step->focus.plan->stops));
        if (!step->focus.done && (follows || warp->number == step->focus.thread.thread / WARP_LANES)) {
            list_push(&warps, warp);
            numbers_add(&listed, warp_key(warp));
        }
    }
    EACH (walker, &step->others)
        if (!walker->done && !numbers_has(&listed, warp_key(thread_of(step, walker).warp)))
            list_push(&warps, thread_of(step, walker).warp);
    resumed = resumed && (!warps.count || resume_listed(step, &warps, &stops));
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
        Verdict verdict = thread.warp && thread.warp->trapped && !step->refused
                              ? judge(step, walker, thread, &unentered)
                              : GOAL_REACHED;
        walker->done = step->whole_device || verdict == GOAL_REACHED ||
                       (verdict == GOAL_RETURNED && !aim(step, walker, 0));
    }
}

static bool block_changed(const Step *step, const Snapshot *before)
{
    Warps old = snapshot_block_warps(before, step->focus.thread),
          now = snapshot_block_warps(step->target->snapshot, step->focus.thread);
    for (size_t i = 0; i < MIN(old.count, now.count); i++)
        if ((now.at[i].broken && !step->refused) ||
            memcmp(old.at[i].pc, now.at[i].pc, sizeof old.at[i].pc) != 0)
            return true;
    return old.count != now.count;
}

/* The focus thread is not there yet: does it need more company? */
static void widen(Step *step, Thread thread, const Snapshot *before)
{
    step->focus_waits = !thread.warp->trapped || step->refused;
    if (step->focus_waits && step->whole_block && !block_changed(step, before))
        step->whole_device = true;
    step->whole_block |= step->focus_waits;
    if (stands_at(thread.warp, &step->focus.plan->polls) && ++step->polls > PATIENCE)
        step->whole_device = true;
    /* At a grid's barrier one thread polls for its block, and the rest wait for it. Such rounds are slow. */
    Warps block = snapshot_block_warps(step->target->snapshot, step->focus.thread);
    EACH (warp, &block)
        if (step->focus_waits && stands_at(warp, &step->focus.plan->polls) &&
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
    if (!warp || step->refused || !target_may_wait_at_barrier(step->target, warp) ||
        !machine_has_planted(step->machine, warp))
        return true;
    uint64_t key = warp_key(warp);
    Resumed resumed = machine_resume_warps(step->machine, warp, 1ull << warp->slot, step->error);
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
        thread.warp->active >> thread.lane & 1 && target_may_wait_at_barrier(step->target, thread.warp);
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
    if (!machine_plant(machine, &step->focus.plan->stops, step->error))
        return false;
    Resumed resumed = machine->ops->resume_all(machine, step->outcome, step->error);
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
        step->refused = false;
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
    list_free(&step.plans);
    list_free(&step.others);
    table_free(&step.kernel_plans);
    return done;
}
