#include "core/target/live/machine.h"

#include "core/symbols/sass.h"

/* The same warp in an earlier snapshot, if the same lanes stood ready at the same place. */
static const Warp *unmoved_from(const Snapshot *before, const Snapshot *now, const Warp *warp)
{
    const Warp *old = snapshot_twin(before, warp, (size_t)(warp - now->warps.at));
    return old && old->active == warp->active && warp_pc(old) == warp_pc(warp) ? old : NULL;
}

/* A lane that has lost its turn often stands on the jump to its side of a branch, or on the wait where the
 * sides meet, and the compiler counts those to whatever line came before. They change nothing in the lane, so
 * it is put where it will next do work. */
static uint64_t settled_pc(Target *target, uint64_t pc)
{
    enum { MOST_HOPS = 8 };
    Code code = target_code(target, pc);
    for (int hops = 0;
         code.function && hops < MOST_HOPS && site_at(code)->line.file && !site_at(code)->begins_line;
         hops++) {
        Instruction instruction = sass_decode(code);
        if (instruction.conditional || (instruction.kind != SASS_BRANCH && instruction.kind != SASS_REJOIN))
            return pc;
        code.offset = instruction.kind == SASS_BRANCH ? instruction.target : code.offset + INSTRUCTION_BYTES;
    }
    return site_at(code)->begins_line ? code_address(code) : pc;
}

static void settle_waiting_lanes(Target *target, Warp *warp)
{
    uint64_t from = 0, to = 0;
    EACH_LANE (lane, warp->valid & ~warp->active) {
        if (warp->pc[lane] != from)
            to = settled_pc(target, from = warp->pc[lane]);
        warp->pc[lane] = to;
    }
}

static bool same_places(const Warp *a, const Warp *b)
{
    EACH_LANE (lane, memcmp(a->pc, b->pc, sizeof a->pc) != 0 ? a->valid : 0)
        if (a->pc[lane] != b->pc[lane])
            return false;
    return a->valid == b->valid;
}

bool machine_plant(Machine *machine, const Numbers *temporary, Error *error)
{
    machine->temporary.count = 0;
    numbers_add_all(&machine->temporary, temporary);
    return machine->ops->plant(machine, error);
}

bool machine_has_planted(const Machine *machine, const Warp *warp)
{
    return numbers_has(&machine->temporary, warp_pc(warp)) ||
           numbers_has(&machine->target.breakpoints, warp_pc(warp));
}

/* The call needs an address to run to: the padding at the kernel's end is never reached. */
Resumed machine_resume_warps(Machine *machine, const Warp *first, uint64_t slots, uint64_t until,
                             Error *error)
{
    const Grid *grid = thread_grid(machine->target.snapshot, (Thread){first, 0});
    const Function *kernel = target_code(&machine->target, grid->entry).function;
    uint64_t nowhere = grid->entry + (kernel ? kernel->size - INSTRUCTION_BYTES : 0);
    Resumed resumed = machine->ops->resume_warps(machine, first, slots, until ? until : nowhere, error);
    machine->cut_short |= resumed == RESUME_CUT_SHORT;
    machine->stale |= resumed != RESUME_REFUSED;
    return resumed;
}

Resumed machine_resume_all(Machine *machine, Outcome *outcome, Error *error)
{
    machine->stale = true;
    return machine->ops->resume_all(machine, outcome, error);
}

bool machine_refresh(Machine *machine, const Numbers *resumed, Error *error)
{
    const Snapshot *before = machine->target.snapshot;
    Snapshot *now = machine->ops->take_snapshot(machine, error);
    if (!now)
        return false;
    machine->refreshes++;
    EACH (warp, &now->warps) {
        settle_waiting_lanes(&machine->target, warp);
        const Warp *old = unmoved_from(before, now, warp);
        bool was_resumed = !resumed || numbers_has(resumed, warp_key(warp));
        if (old && !was_resumed && !old->broken) /* the driver's flag may be left from an `until` */
            warp->broken = false;
        warp->remembered =
            machine_has_planted(machine, warp) && (old && !was_resumed ? old->remembered : warp->broken);
        warp->broken |= warp->remembered;
        bool may_have_left = old && was_resumed && (old->broken || !machine_has_planted(machine, warp));
        warp->trapped = warp->broken || (old && old->trapped && !may_have_left);
        bool stood_still = old && same_places(old, warp) &&
                           (!was_resumed || (!old->broken && warp->broken && !machine->cut_short));
        warp->moves = stood_still ? old->moves : machine->refreshes;
    }
    machine->cut_short = machine->stale = false;

    EACH (grid, &now->grids) {
        const Grid *old = snapshot_grid(before, grid->device, grid->id);
        grid->blocks_begun = MAX(grid->blocks_begun, old ? old->blocks_begun : 0);
    }
    target_show(&machine->target, now);
    return true;
}

bool machine_refresh_arrivals(Machine *machine, const Numbers *resumed, uint64_t until, Error *error)
{
    if (!machine_refresh(machine, resumed, error))
        return false;
    EACH (warp, &machine->target.snapshot->warps) {
        if (!numbers_has(resumed, warp_key(warp)))
            continue;
        bool at_until = warp_pc(warp) == until;
        warp->trapped |= (at_until || machine_has_planted(machine, warp)) &&
                         !target_may_wait_at_barrier(&machine->target, warp);
        warp->broken &= !at_until;
    }
    return true;
}

bool machine_faulted(const Machine *machine, Outcome *outcome)
{
    const Snapshot *snapshot = machine->target.snapshot;
    Thread thread = snapshot_faulted(snapshot);
    if (!thread.warp && !snapshot->orphan.exception)
        return false;
    outcome->reason = STOP_FAULT;
    if (thread.warp)
        outcome->thread = thread_id(thread);
    return true;
}

Warps machine_reach(const Machine *machine, const Move *move)
{
    const Snapshot *snapshot = machine->target.snapshot;
    if (move->reach == REACH_WARP)
        return (Warps){snapshot_warp(snapshot, move->thread), 1};
    if (move->reach == REACH_BLOCK)
        return snapshot_block_warps(snapshot, move->thread);
    return (Warps){snapshot->warps.at, snapshot->warps.count};
}

/* A warp that merely trapped where it already stood has not arrived: that was reported, or judged, before. */
static bool has_arrived(Target *target, const Snapshot *before, const Warp *warp)
{
    if (!numbers_has(&target->breakpoints, warp_pc(warp)) || target_may_wait_at_barrier(target, warp))
        return false;
    const Warp *old = unmoved_from(before, target->snapshot, warp);
    return !old || old->broken || target_may_wait_at_barrier(target, old);
}

static bool hit_breakpoint(Machine *machine, const Snapshot *before, Outcome *outcome)
{
    Target *target = &machine->target;
    Arrivals arrivals = {0};
    const Warp *trap = NULL;
    EACH (warp, &target->snapshot->warps) {
        if (has_arrived(target, before, warp))
            list_push(&arrivals, {warp, warp->active});
        else if (warp->broken && !trap && !numbers_has(&target->breakpoints, warp_pc(warp)) &&
                 !(machine->planted && numbers_has(machine->planted, warp_pc(warp))))
            trap = warp;
    }
    bool stop = arrivals.count && target->hooks.choose(target->hooks.owner, &arrivals, &outcome->thread);
    list_free(&arrivals);
    if (!stop && trap) {
        outcome->thread = thread_id(warp_leader(trap));
        outcome->note = "the kernel itself asked to stop here, as __brkpt() does";
    }
    return stop || trap;
}

bool machine_judge(Machine *machine, Resumed resumed, Outcome *outcome, bool *stop, Error *error)
{
    StopReason caught = resumed == RESUME_CAUGHT ? outcome->reason : STOP_INTERRUPT;
    Snapshot *before = snapshot_hold(machine->target.snapshot);
    bool refreshed = machine_refresh(machine, NULL, error);
    outcome->reason = STOP_BREAKPOINT;
    *stop = refreshed && (machine_faulted(machine, outcome) || hit_breakpoint(machine, before, outcome));
    snapshot_release(before);
    if (refreshed && !*stop && (resumed == RESUME_CAUGHT || machine_interrupted(machine))) {
        outcome->reason = caught;
        *stop = true;
    }
    return refreshed;
}

static bool run(Machine *machine, Outcome *outcome, Error *error)
{
    bool going = machine_plant(machine, &(Numbers){0}, error);
    machine->running_on = true;
    for (bool stop = false; going && !stop;) {
        Resumed resumed = machine_resume_all(machine, outcome, error);
        stop = resumed == RESUME_EXITED;
        going = resumed != RESUME_FAILED && (stop || machine_judge(machine, resumed, outcome, &stop, error));
    }
    machine->running_on = false;
    return going;
}

static bool step_instruction(Machine *machine, const Move *move, Outcome *outcome, Error *error)
{
    Target *target = &machine->target;
    Thread focus = snapshot_thread(target->snapshot, move->thread);
    Warps warps = machine_reach(machine, move);
    Numbers moved = {0};
    Resumed resumed = RESUME_STOPPED;
    for (size_t i = 0; i < warps.count && resumed == RESUME_STOPPED && !machine_interrupted(machine); i++) {
        const Warp *warp = &warps.at[i];
        if (numbers_has(&moved, warp_key(warp)) ||
            (warp != focus.warp && target_may_wait_at_barrier(target, warp)))
            continue;
        resumed =
            machine->ops->step_instruction(machine, warp == focus.warp ? focus : warp_leader(warp), error);
        if (resumed == RESUME_REFUSED)
            break;
        machine->stale = true;
        /* At a barrier the driver moves the rest of the block too. */
        Code code = target_code(target, warp_pc(warp));
        bool at_barrier = target_may_wait_at_barrier(target, warp) ||
                          (code.function && sass_decode(code).kind == SASS_BARRIER);
        Warps together = at_barrier ? snapshot_block_warps(target->snapshot, thread_id((Thread){warp, 0}))
                                    : (Warps){warp, 1};
        EACH (other, &together)
            numbers_add(&moved, warp_key(other));
    }
    bool done = resumed == RESUME_REFUSED && !moved.count
                    ? fail(error, "the driver will not step this warp by itself: try `next` or `continue`")
                    : resumed != RESUME_FAILED && machine_refresh(machine, &moved, error);
    list_free(&moved);
    outcome->reason = machine_interrupted(machine) ? STOP_INTERRUPT : STOP_STEP;
    if (resumed == RESUME_REFUSED)
        outcome->note = "the driver would not step every warp";
    if (done && !machine_faulted(machine, outcome))
        outcome->thread_exited = !snapshot_thread(target->snapshot, move->thread).warp;
    return done;
}

static bool make_move(Machine *machine, const Move *move, Outcome *outcome, Error *error)
{
    *outcome = (Outcome){.reason = STOP_STEP, .thread = move->thread};
    if (move->kind == MOVE_CONTINUE)
        return run(machine, outcome, error);
    if (move->kind == MOVE_TICK)
        return machine_tick(machine, move, outcome, error);
    if (!(move->kind == MOVE_INSTRUCTION ? step_instruction : machine_step_line)(machine, move, outcome,
                                                                                 error))
        return false;
    if (!outcome->thread_exited || outcome->reason == STOP_EXITED)
        return true;
    Thread survivor = snapshot_nearest(machine->target.snapshot, move->thread);
    if (!survivor.warp)
        return run(machine, outcome, error);
    outcome->thread = thread_id(survivor);
    return true;
}

bool machine_move(Machine *machine, const Move *move, Outcome *outcome, Error *error)
{
    Error ignored;
    machine->stale = false;
    if (make_move(machine, move, outcome, error))
        return true;
    if (machine->stale && !machine_refresh(machine, NULL, &ignored))
        target_show(&machine->target, NULL);
    return false;
}
