#include "core/explain/divergence.h"

#include "core/base/text.h"
#include "core/explain/census.h"
#include "core/symbols/names.h"
#include "core/symbols/sources.h"

enum {
    MOST_RULES = 32,         /* each takes a pass over the grid */
    MOST_UNWOUND_WARPS = 256 /* unless stacks were asked for: each lane's takes a call of the driver */
};

typedef struct {
    Divergence *divergence;
    Target *target;
    bool unwinds;
    Table by_key, by_pc, loops; /* a party's number, or a LoopKind, plus one */
    Positions positions;
    Waits waits;
} Sorter;

uint32_t users_frame(Stack *stack, Frame *frame)
{
    for (uint32_t number = 0; stack_frame(stack, number, frame); number++)
        if (frame->line.file ? !path_is_toolkit(frame->line.file)
                             : frame->code.function && frame->code.function->is_kernel)
            return number;
    stack_frame(stack, 0, frame);
    return 0;
}

Spot spot_of(const Frame *frame)
{
    return (Spot){intern(frame_function(frame)), frame->line, frame->line.file ? 0 : frame->code.offset};
}

const char *spot_text(Spot spot, Arena *arena)
{
    return spot.line.file ? arena_format(arena, "%s:%u", base_name(spot.line.file), spot.line.number)
                          : arena_format(arena, "%s+0x%x", name_shortened(spot.function), spot.offset);
}

/* As if the lane stood in the instruction that it waits in. Its real caller then merely comes twice. */
static void open_stack_in(Stack *stack, Target *target, Thread thread, LaneWait wait)
{
    Warp moved = *thread.warp;
    moved.pc[thread.lane] = wait.pc;
    stack_open(stack, target, (Thread){&moved, thread.lane});
    stack->thread = thread; /* a target knows only the snapshot's own warps */
}

Spot lane_spot(Target *target, Thread thread, LaneWait wait)
{
    Stack stack;
    Frame frame;
    open_stack_in(&stack, target, thread, wait);
    users_frame(&stack, &frame);
    stack_close(&stack);
    return spot_of(&frame);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static uint64_t key_of(const Party *party)
{
    uint64_t key = mix(mix(1, party->state), 2 * party->loop + party->awaited);
    EACH (spot, &party->spots)
        key = mix(mix(key, (uintptr_t)(spot->line.file ? spot->line.file : spot->function)),
                  spot->line.number + spot->offset);
    return key;
}

static void remember(Table *table, uint64_t key, uintptr_t number)
{
    table_put(table, key, (void *)(number + 1)); // NOLINT(performance-no-int-to-ptr)
}

static LoopKind loop_of(Sorter *sorter, Code code)
{
    uint64_t address = code_address(code);
    if (!table_get(&sorter->loops, address))
        remember(&sorter->loops, address, loop_around(code));
    return (LoopKind)((uintptr_t)table_get(&sorter->loops, address) - 1);
}

static void place_waiter(Sorter *sorter, Stack *stack, Party *party)
{
    Frame frame;
    stack->complete = !sorter->unwinds;
    users_frame(stack, &frame);
    list_push(&party->spots, spot_of(&frame));
    for (size_t number = 0; party->state == LANE_RUNS && !party->loop && stack_frame(stack, number, &frame);
         number++)
        party->loop = loop_of(sorter, frame.code);
}

/* Returns whether its address alone decided that. */
static bool place(Sorter *sorter, Thread thread, LaneWait wait, Party *party)
{
    Grouping grouping = sorter->divergence->grouping;
    Stack stack;
    Frame frame;
    open_stack_in(&stack, sorter->target, thread, wait);
    if (grouping == BY_WAIT)
        place_waiter(sorter, &stack, party);
    for (size_t number = 0;
         grouping != BY_WAIT && (!number || grouping == BY_STACK) && stack_frame(&stack, number, &frame);
         number++)
        list_push(&party->spots, spot_of(&frame));
    const Function *function = stack.frames.at[0].code.function;
    bool by_address = !sorter->unwinds || !stack.complete ||
                      (function && function->is_kernel && !function->subroutines.count);
    stack_close(&stack);
    return by_address;
}

static uint32_t party_of(Sorter *sorter, Thread thread, LaneWait wait, bool awaited)
{
    Divergence *divergence = sorter->divergence;
    uint64_t shortcut =
        mix(mix(mix(1, target_shown_pc(sorter->target, thread)), wait.pc), 2 * wait.state + awaited);
    uintptr_t known = (uintptr_t)table_get(&sorter->by_pc, shortcut);
    if (known)
        return (uint32_t)known - 1;
    Party party = {.first = thread_id(thread),
                   .state = wait.state,
                   .awaited = awaited,
                   .number = (uint32_t)divergence->parties.count};
    bool by_address = place(sorter, thread, wait, &party);
    known = (uintptr_t)table_get(&sorter->by_key, key_of(&party));
    uint32_t number = known ? (uint32_t)known - 1 : party.number;
    remember(&sorter->by_key, key_of(&party), number);
    if (by_address)
        remember(&sorter->by_pc, shortcut, number);
    if (known)
        list_free(&party.spots);
    else
        list_push(&divergence->parties, party);
    return number;
}

static void sort_block(Sorter *sorter, Warps warps)
{
    Divergence *divergence = sorter->divergence;
    BlockWaits waits;
    bool by_wait = divergence->grouping == BY_WAIT, has_waiters = false;
    if (by_wait)
        waits_of_block(&sorter->waits, warps, &waits);
    EACH (warp, &warps) {
        EACH_LANE (lane, by_wait ? warp->valid : 0)
            has_waiters |= waits.of[warp->number * WARP_LANES + lane].state == LANE_AT_BARRIER;
        divergence->split_warps += warp_is_split(warp);
    }
    Dim3 block = dim3_unflatten(warps.at->block, divergence->grid->blocks);
    EACH (warp, &warps) {
        EACH_LANE (lane, warp->valid) {
            LaneWait wait =
                by_wait ? waits.of[warp->number * WARP_LANES + lane] : (LaneWait){.pc = warp->pc[lane]};
            if (wait.state == LANE_AWAITS_TURN ||
                wait.state == LANE_SLEEPS) /* it is under way all the same */
                wait.state = LANE_RUNS;
            uint32_t number =
                party_of(sorter, (Thread){warp, lane}, wait, has_waiters && wait.state != LANE_AT_BARRIER);
            divergence->parties.at[number].threads++;
            list_push(
                &sorter->positions,
                {block, dim3_unflatten(warp->number * WARP_LANES + lane, divergence->grid->threads), number});
        }
    }
}

static int compare_parties(const void *left, const void *right)
{
    const Party *a = left, *b = right;
    if ((a->state == LANE_AT_BARRIER) != (b->state == LANE_AT_BARRIER))
        return a->state == LANE_AT_BARRIER ? -1 : 1;
    if (a->awaited != b->awaited)
        return a->awaited ? -1 : 1;
    if (a->threads != b->threads)
        return ORDER(b->threads, a->threads);
    uint32_t a_line = a->spots.at->line.number, b_line = b->spots.at->line.number;
    return a_line != b_line ? ORDER(a_line, b_line) : ORDER(a->number, b->number);
}

bool divergence_study(Divergence *divergence, Target *target, const Grid *grid, Grouping grouping)
{
    Warps warps = snapshot_grid_warps(target->snapshot, (ThreadId){.grid = grid->id, .device = grid->device});
    Sorter sorter = {.divergence = divergence,
                     .target = target,
                     .unwinds =
                         grouping == BY_STACK || (grouping == BY_WAIT && warps.count <= MOST_UNWOUND_WARPS)};
    *divergence = (Divergence){.grouping = grouping, .grid = grid, .warps = warps.count};
    sorter.waits = (Waits){.target = target, .unwinds = sorter.unwinds};
    size_t done = 0;
    while (done < warps.count && !(grouping == BY_STACK && bell_rings(target->hooks.interrupt))) {
        Warps block = snapshot_block_warps(target->snapshot, thread_id((Thread){&warps.at[done], 0}));
        sort_block(&sorter, block);
        done += block.count;
    }
    divergence->threads = sorter.positions.count;
    list_sort(&divergence->parties, compare_parties);
    for (size_t i = 0; done == warps.count && i < MIN(divergence->parties.count, MOST_RULES); i++)
        divergence->parties.at[i].rule =
            rule_for(grid, &sorter.positions, divergence->parties.at[i].number, &divergence->arena);
    table_free(&sorter.by_key);
    table_free(&sorter.by_pc);
    table_free(&sorter.loops);
    list_free(&sorter.positions);
    waits_free(&sorter.waits);
    if (done < warps.count)
        divergence_free(divergence);
    return done == warps.count;
}

void divergence_free(Divergence *divergence)
{
    EACH (party, &divergence->parties)
        list_free(&party->spots);
    list_free(&divergence->parties);
    arena_free(&divergence->arena);
    *divergence = (Divergence){0};
}
