/* MOVE_TICK, which recordings are made of: with a breakpoint on every line, each warp of the chosen blocks
 * goes on to its next. No lane can then pass a line unseen. */
#include "core/symbols/flow.h"
#include "core/symbols/sources.h"
#include "core/target/live/machine.h"
#include "core/target/live/plan.h"

static bool is_users(Code code)
{
    const char *file = site_at(code)->line.file;
    return file && !path_is_toolkit(file);
}

/* Besides lines: where a call returns, for `finish`; and each poll, so that a wait cannot block the tick. */
static void add_stops(Numbers *stops, Function *function)
{
    uint32_t body = function_body(function);
    for (Code code = {function, 0}; code.offset < function->size; code.offset += INSTRUCTION_BYTES) {
        const Instruction *instruction = &flow_at(code)->instruction;
        bool begins = code.offset == body || (code.offset > body && site_at(code)->begins_line);
        if ((begins && is_users(code)) || instruction->kind == SASS_POLL)
            numbers_add(stops, code_address(code));
        if (instruction->kind == SASS_INDIRECT_CALL ||
            (instruction->kind == SASS_CALL && is_users(instruction->callee)))
            numbers_add(stops, code_address(code) + INSTRUCTION_BYTES);
    }
}

static bool is_whole(const Warp *warp)
{
    return warp->active == warp->valid;
}

/* Whether the warp would meet a barrier before the next stop. */
static bool faces_barrier(Target *target, const Warp *warp, const Numbers *stops)
{
    Goal goal;
    Error ignored;
    Plan plan;
    if (target_may_wait_at_barrier(target, warp))
        return true;
    if (!is_whole(warp) ||
        !goal_set(&goal, target, warp_leader(warp), &(Move){.kind = MOVE_TICK}, 0, &ignored))
        return false;
    goal.until = stops;
    plan_step(&plan, target, warp_leader(warp), &goal);
    bool faces = plan.has_barrier;
    plan_free(&plan);
    return faces;
}

typedef struct {
    Machine *machine;
    ThreadId block;
    Numbers stops;

    Error *error;
} Tick;

/* A warp that is not broken would trap on the breakpoint under it. That one can simply be left out, unless
 * other lanes of the warp may come to it, or it keeps a wait from blocking. */
static bool can_lift(Target *target, const Warp *warp)
{
    const FlowNode *node = flow_at(target_code(target, warp_pc(warp)));
    return is_whole(warp) && node && node->instruction.kind != SASS_POLL &&
           !target_may_wait_at_barrier(target, warp);
}

/* `numbers` has a bit for each warp of the block that is to go. */
static bool resume(Tick *tick, uint32_t numbers)
{
    Machine *machine = tick->machine;
    Warps block = snapshot_block_warps(machine->target.snapshot, tick->block);
    Numbers planted = {0}, moved = {0};
    uint64_t slots = 0;
    numbers_add_all(&planted, &tick->stops);
    EACH (warp, &block) {
        uint64_t pc = warp_pc(warp);
        if (!(numbers >> warp->number & 1))
            continue;
        slots |= 1ull << warp->slot;
        numbers_add(&moved, warp_key(warp));
        if (!warp->broken && can_lift(&machine->target, warp) && numbers_has(&planted, pc))
            list_remove(&planted, &planted.at[numbers_rank(&planted, pc)]);
    }
    Resumed resumed = !slots ? RESUME_STOPPED
                      : machine_plant(machine, &planted, tick->error)
                          ? machine_resume_warps(machine, block.at, slots, 0, tick->error)
                          : RESUME_FAILED;
    bool done = resumed != RESUME_FAILED && resumed != RESUME_REFUSED &&
                machine_refresh_arrivals(machine, &moved, 0, tick->error);
    list_free(&planted);
    list_free(&moved);
    if (resumed == RESUME_REFUSED || (resumed == RESUME_CUT_SHORT && !machine_interrupted(machine)))
        return fail(tick->error,
                    "a block waits for others that are not being recorded, or one of its lines never ends");
    return done;
}

/* Takes the first of the warps off the list, with those that stand at the same place, and moves them. */
static bool resume_alike(Tick *tick, uint32_t *numbers)
{
    Target *target = &tick->machine->target;
    ThreadId id = tick->block;
    id.thread = (uint32_t)__builtin_ctz(*numbers) * WARP_LANES;
    const Warp *first = snapshot_warp(target->snapshot, id);
    Warps block = snapshot_block_warps(target->snapshot, id);
    uint32_t alike = 1u << id.thread / WARP_LANES;
    EACH (warp, &block)
        if (first && can_lift(target, first) && is_whole(warp) && warp_pc(warp) == warp_pc(first))
            alike |= *numbers & 1u << warp->number;
    *numbers &= ~alike;
    bool traps_at_once =
        first && !first->broken && !can_lift(target, first) && numbers_has(&tick->stops, warp_pc(first));
    return (!traps_at_once || resume(tick, alike)) && resume(tick, alike);
}

/* Warps wait in front of a barrier for the rest of their block: waiting inside it costs a quarter of a
 * second. */
static bool tick_block(Tick *tick)
{
    Target *target = &tick->machine->target;
    Warps block = snapshot_block_warps(target->snapshot, tick->block);
    uint32_t free_to_go = 0;
    EACH (warp, &block)
        free_to_go |= (uint32_t)!faces_barrier(target, warp, &tick->stops) << warp->number;
    bool ticked = free_to_go || resume(tick, UINT32_MAX);
    while (ticked && free_to_go && !snapshot_exception(target->snapshot))
        ticked = resume_alike(tick, &free_to_go);
    return ticked;
}

bool machine_tick(Machine *machine, const Move *move, Outcome *outcome, Error *error)
{
    Target *target = &machine->target;
    const Grid *grid = snapshot_grid(target->snapshot, move->thread.device, move->thread.grid);
    Function *kernel = grid ? target_code(target, grid->entry).function : NULL;
    if (!kernel)
        return fail(error, "the kernel's code cannot be read");
    Tick tick = {machine, move->thread, {0}, error};
    EACH (function, &kernel->image->functions)
        if (function->address && (function == kernel || !function->is_kernel))
            add_stops(&tick.stops, function);
    bool ticked = true;

    for (size_t i = 0; ticked && i < move->blocks.count && !machine_faulted(machine, outcome); i++) {
        tick.block.block = move->blocks.at[i];
        ticked = tick_block(&tick);
    }
    if (!machine_faulted(machine, outcome) && machine_interrupted(machine))
        outcome->reason = STOP_INTERRUPT;

    list_free(&tick.stops);
    return ticked;
}
