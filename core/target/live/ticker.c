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

/* Warps wait in front of a barrier for the rest of their block: waiting inside it costs a quarter of a
 * second. */
static bool tick_block(Machine *machine, Warps block, const Numbers *stops, uint64_t nowhere, Numbers *moved,
                       Error *error)
{
    Target *target = &machine->target;
    uint64_t all = 0, free_to_go = 0;
    EACH (warp, &block) {
        all |= 1ull << warp->slot;
        free_to_go |= (uint64_t)!faces_barrier(target, warp, stops) << warp->slot;
    }
    uint64_t going = free_to_go ? free_to_go : all;
    Numbers planted = {0};
    numbers_add_all(&planted, stops);
    EACH (warp, &block) {
        uint64_t pc = thread_pc(warp_leader(warp));
        if (going >> warp->slot & 1)
            numbers_add(moved, warp_key(warp));
        /* One that has waited would trap where it stands, and leave the others in the barrier. */
        if (!free_to_go && warp->trapped && !warp->broken && numbers_has(&planted, pc))
            list_remove(&planted, &planted.at[numbers_rank(&planted, pc)]);
    }
    Resumed resumed = machine->ops->plant(machine, &planted, error)
                          ? machine->ops->resume_warps(machine, block.at, going, nowhere, error)
                          : RESUME_FAILED;
    list_free(&planted);
    if (resumed == RESUME_REFUSED || (resumed == RESUME_CUT_SHORT && !machine_interrupted(machine)))
        return fail(error,
                    "a block waits for others that are not being recorded, or one of its lines never ends");
    return resumed != RESUME_FAILED;
}

bool machine_tick(Machine *machine, const Move *move, Outcome *outcome, Error *error)
{
    Target *target = &machine->target;
    const Grid *grid = snapshot_grid(target->snapshot, move->thread.device, move->thread.grid);
    Function *kernel = grid ? target_code(target, grid->entry).function : NULL;
    if (!kernel)
        return fail(error, "the kernel's code cannot be read");
    Numbers stops = {0}, moved = {0};
    EACH (function, &kernel->image->functions)
        if (function->address && (function == kernel || !function->is_kernel))
            add_stops(&stops, function);
    uint64_t nowhere = kernel->address + kernel->size - INSTRUCTION_BYTES;
    bool ticked = true;
    /* Resuming a block changes which warps of its SM count as broken, so each begins from a fresh snapshot.
     */
    for (size_t i = 0; ticked && i < move->blocks.count && !machine_interrupted(machine); i++) {
        ThreadId id = move->thread;
        id.block = move->blocks.at[i];
        Warps block = snapshot_block_warps(target->snapshot, id);
        moved.count = 0;
        ticked = !block.count || (tick_block(machine, block, &stops, nowhere, &moved, error) &&
                                  machine_refresh(machine, &moved, error));
        if (ticked && machine_faulted(machine, outcome))
            break;
    }
    if (outcome->reason != STOP_FAULT && machine_interrupted(machine))
        outcome->reason = STOP_INTERRUPT;
    list_free(&stops);
    list_free(&moved);
    return ticked;
}
