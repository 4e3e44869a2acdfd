#include "core/explain/waits.h"

#include "core/explain/memory_op.h"
#include "core/symbols/flow.h"

const char *const lane_state_names[LANE_STATES] = {
    [LANE_RUNS] = "running",           [LANE_AWAITS_TURN] = "other-branch", [LANE_AWAITS_REJOIN] = "rejoin",
    [LANE_AT_WARP_SYNC] = "warp-sync", [LANE_AT_BARRIER] = "barrier",       [LANE_SLEEPS] = "sleep"};

/* The values of CUDBGCbuThreadState, and the operations that wait. */
enum { CBU_SLEEP = 3, CBU_SLEEP_YIELD, CBU_BLOCKED_PLUS = 6, CBU_BLOCKED_B0 = 9, CBU_BLOCKED_B15 = 24 };
enum { OP_BAR = 0x11d, OP_WARPSYNC = 0x148, BAR_ARRIVES = 1, CLUSTER_WAITS = 6 };

static bool leads_to(Code from, uint32_t goal)
{
    bool *seen = allocate(from.function->size / INSTRUCTION_BYTES, sizeof *seen), found = false;
    LIST(uint32_t) ahead = {0};
    list_push(&ahead, from.offset);
    while (ahead.count && !found) {
        const FlowNode *node = flow_at((Code){from.function, ahead.at[--ahead.count]});
        EACH (next, &node->next) {
            found |= *next == goal;
            if (!seen[*next / INSTRUCTION_BYTES])
                list_push(&ahead, *next);
            seen[*next / INSTRUCTION_BYTES] = true;
        }
    }
    list_free(&ahead);
    free(seen);
    return found;
}

/* A warp that comes to a barrier need not stop there: it runs on until it would touch memory. So each
 * instruction may be in the shadow of a barrier, or of the function's entry. */
typedef struct {
    uint32_t barrier; /* its offset plus one, or 0 */
    bool of_entry;
} Shadow;

typedef struct {
    bool covers_return; /* so a call of the function is as good as a barrier */
    Shadow at[];
} Shadows;

static const Shadows *shadows_of(Waits *waits, Function *function, unsigned depth);

static bool is_barrier(Waits *waits, Code code, unsigned depth)
{
    enum { DEEPEST = 8 };
    const Instruction *instruction = &flow_at(code)->instruction;
    Function *callee = instruction->callee.function;
    if (instruction->kind == SASS_BARRIER)
        return sass_bits(code, 0, 9) == OP_BAR ? sass_bits(code, 77, 2) != BAR_ARRIVES
                                               : sass_bits(code, 9, 3) == CLUSTER_WAITS;
    return callee && callee != code.function && callee->size && depth < DEEPEST &&
           shadows_of(waits, callee, depth + 1)->covers_return;
}

static void cast_shadow(Shadows *shadows, Code from, Shadow shadow)
{
    LIST(uint32_t) ahead = {0};
    if (shadow.of_entry)
        list_push(&ahead, 0);
    else
        EACH (next, &flow_at(from)->next)
            list_push(&ahead, *next);
    while (ahead.count) {
        Code code = {from.function, ahead.at[--ahead.count]};
        const FlowNode *node = flow_at(code);
        Shadow *here = &shadows->at[code.offset / INSTRUCTION_BYTES];
        if (shadow.of_entry ? here->of_entry : here->barrier)
            continue;
        *here = (Shadow){here->barrier | shadow.barrier, here->of_entry || shadow.of_entry};
        shadows->covers_return |= shadow.barrier && node->instruction.kind == SASS_RETURN;
        if (!memory_op_decode(code).kind && node->instruction.kind != SASS_BARRIER)
            EACH (next, &node->next)
                list_push(&ahead, *next);
    }
    list_free(&ahead);
}

static const Shadows *shadows_of(Waits *waits, Function *function, unsigned depth)
{
    Shadows *shadows = table_get(&waits->shadows, (uintptr_t)function);
    if (shadows)
        return shadows;
    shadows = arena_allocate(&waits->arena, 1,
                             sizeof *shadows + function->size / INSTRUCTION_BYTES * sizeof(Shadow));
    table_put(&waits->shadows, (uintptr_t)function, shadows);
    if (!function->is_kernel)
        cast_shadow(shadows, (Code){function, 0}, (Shadow){.of_entry = true});
    for (Code code = {function, 0}; code.offset < function->size; code.offset += INSTRUCTION_BYTES)
        if (is_barrier(waits, code, depth))
            cast_shadow(shadows, code, (Shadow){.barrier = code.offset + 1});
    return shadows;
}

static Shadow shadow_at(Waits *waits, Code code)
{
    return flow_at(code) ? shadows_of(waits, code.function, 0)->at[code.offset / INSTRUCTION_BYTES]
                         : (Shadow){0};
}

/* The barrier that the lane would be waiting at, if that is not complete. */
static LaneWait barrier_behind(Waits *waits, Thread thread)
{
    Code code = target_code(waits->target, thread_pc(thread));
    Shadow shadow = shadow_at(waits, code);
    Returns returns = {0};
    bool in_caller = !shadow.barrier && shadow.of_entry && waits->unwinds &&
                     !target_returns(waits->target, thread, &returns) && returns.count;
    if (in_caller)
        shadow = shadow_at(waits, code = target_code(waits->target, returns.at[0] - INSTRUCTION_BYTES));
    list_free(&returns);
    if (!shadow.barrier)
        return (LaneWait){LANE_RUNS, thread_pc(thread)};
    return (LaneWait){LANE_AT_BARRIER, code_address((Code){code.function, shadow.barrier - 1})};
}

/* `reported` is 0 when the target did not say. */
static LaneWait wait_of(Waits *waits, Thread thread, uint32_t reported)
{
    Code code = target_code(waits->target, thread_pc(thread));
    LaneWait wait = {LANE_RUNS, thread_pc(thread)};
    bool at_rejoin = flow_at(code) && flow_at(code)->instruction.kind == SASS_REJOIN;
    if (thread.warp->active >> thread.lane & 1)
        return thread.warp->trapped || thread.warp->exception ? wait : barrier_behind(waits, thread);
    if (reported == CBU_SLEEP || reported == CBU_SLEEP_YIELD)
        wait.state = LANE_SLEEPS;
    else if (reported >= CBU_BLOCKED_PLUS && reported <= CBU_BLOCKED_B15)
        wait.state = reported >= CBU_BLOCKED_B0 ? LANE_AWAITS_REJOIN : LANE_AT_WARP_SYNC;
    else if (!reported && at_rejoin)
        wait.state = sass_bits(code, 0, 9) == OP_WARPSYNC ? LANE_AT_WARP_SYNC : LANE_AWAITS_REJOIN;
    else
        wait.state = LANE_AWAITS_TURN;
    /* __syncthreads() gathers the warp first. */
    code.offset += INSTRUCTION_BYTES;
    if (wait.state == LANE_AT_WARP_SYNC && at_rejoin && flow_at(code) &&
        flow_at(code)->instruction.kind == SASS_BARRIER)
        wait = (LaneWait){LANE_AT_BARRIER, code_address(code)};
    return wait;
}

static bool is_past(Waits *waits, Code barrier, uint64_t pc)
{
    uint64_t key = pc * 0x9e3779b97f4a7c15 + code_address(barrier);
    bool *past = table_get(&waits->ahead, key);
    if (!past) {
        Code code = target_code(waits->target, pc);
        past = ARENA_NEW(&waits->arena, bool);
        *past = code.function == barrier.function && leads_to(barrier, code.offset) &&
                !leads_to(code, barrier.offset);
        table_put(&waits->ahead, key, past);
    }
    return *past;
}

/* A barrier of the whole block holds nobody once all have come, or gone on. */
static bool still_holds(Waits *waits, Warps block, const BlockWaits *found, uint64_t address)
{
    Code barrier = target_code(waits->target, address);
    bool of_others = sass_decode(barrier).kind == SASS_BARRIER &&
                     (sass_bits(barrier, 0, 9) != OP_BAR || sass_bits(barrier, 90, 1));
    bool missing = false;
    EACH (warp, &block) {
        EACH_LANE (lane, warp->valid) {
            const LaneWait *wait = &found->of[warp->number * WARP_LANES + lane];
            missing |= wait->state == LANE_AT_BARRIER ? wait->pc != address || !(warp->active >> lane & 1)
                                                      : !is_past(waits, barrier, wait->pc);
        }
    }
    return of_others || missing;
}

static void waits_of_warp(Waits *waits, const Warp *warp, LaneWait found[WARP_LANES])
{
    Target *target = waits->target;
    uint32_t reported[WARP_LANES] = {0}, latest = WARP_LANES;
    if (warp->active != warp->valid && target->ops->read_waits &&
        target->ops->read_waits(target, warp, reported))
        memset(reported, 0, sizeof reported);
    EACH_LANE (lane, warp->valid) {
        bool alike = latest < WARP_LANES && warp->active == warp->valid && warp->pc[lane] == warp->pc[latest];
        found[lane] = alike ? found[latest] : wait_of(waits, (Thread){warp, lane}, reported[lane]);
        latest = lane;
    }
}

void waits_of_block(Waits *waits, Warps block, BlockWaits *found)
{
    Numbers barriers = {0}, complete = {0};
    EACH (warp, &block) {
        LaneWait *own = &found->of[(size_t)warp->number * WARP_LANES];
        waits_of_warp(waits, warp, own);
        EACH_LANE (lane, warp->valid)
            if (own[lane].state == LANE_AT_BARRIER)
                numbers_add(&barriers, own[lane].pc);
    }
    EACH (barrier, &barriers)
        if (!still_holds(waits, block, found, *barrier))
            numbers_add(&complete, *barrier);
    EACH (warp, &block) {
        EACH_LANE (lane, warp->active & warp->valid) {
            LaneWait *wait = &found->of[warp->number * WARP_LANES + lane];
            if (wait->state == LANE_AT_BARRIER && numbers_has(&complete, wait->pc))
                *wait = (LaneWait){LANE_RUNS, warp->pc[lane]};
        }
    }
    list_free(&barriers);
    list_free(&complete);
}

void waits_free(Waits *waits)
{
    table_free(&waits->shadows);
    table_free(&waits->ahead);
    arena_free(&waits->arena);
}

/* With -G, an atomic is a call or two away. */
static bool polls(Code code, uint32_t last, unsigned calls)
{
    for (; code.offset <= last && flow_at(code); code.offset += INSTRUCTION_BYTES) {
        const Instruction *instruction = &flow_at(code)->instruction;
        Code callee = instruction->callee;
        if (instruction->kind == SASS_POLL || (calls && callee.function && callee.function != code.function &&
                                               polls(callee, UINT32_MAX, calls - 1)))
            return true;
    }
    return false;
}

LoopKind loop_around(Code code)
{
    if (!flow_at(code) || !leads_to(code, code.offset))
        return LOOP_NONE;
    for (Code end = code; flow_at(end); end.offset += INSTRUCTION_BYTES)
        EACH (head, &flow_at(end)->next)
            if (*head <= code.offset)
                return polls((Code){code.function, *head}, end.offset, 2) ? LOOP_POLLS : LOOP_PLAIN;
    return LOOP_PLAIN;
}
