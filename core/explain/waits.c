#include "core/explain/waits.h"

#include "core/symbols/flow.h"

const char *const lane_state_names[LANE_STATES] = {
    [LANE_RUNS] = "running",           [LANE_AWAITS_TURN] = "other-branch", [LANE_AWAITS_REJOIN] = "rejoin",
    [LANE_AT_WARP_SYNC] = "warp-sync", [LANE_AT_BARRIER] = "barrier",       [LANE_SLEEPS] = "sleep"};

/* The values of CUDBGCbuThreadState, and the operations that wait. */
enum { CBU_SLEEP = 3, CBU_SLEEP_YIELD, CBU_BLOCKED_PLUS = 6, CBU_BLOCKED_B0 = 9, CBU_BLOCKED_B15 = 24 };
enum { OP_BAR = 0x11d, OP_WARPSYNC = 0x148, BAR_ARRIVES = 1 };

static bool follows_barrier(Code code)
{
    if (!code.function || !code.offset)
        return false;
    code.offset -= INSTRUCTION_BYTES;
    bool only_arrives = sass_bits(code, 0, 9) == OP_BAR && sass_bits(code, 77, 2) == BAR_ARRIVES;
    return sass_decode(code).kind == SASS_BARRIER && !only_arrives;
}

/* `reported` is 0 when the target did not say. */
static LaneState state_of(Target *target, Thread thread, uint32_t reported)
{
    Code code = target_code(target, thread_pc(thread));
    bool active = thread.warp->active >> thread.lane & 1;
    if (follows_barrier(code) && !(active && (thread.warp->trapped || thread.warp->exception)))
        return LANE_AT_BARRIER;
    if (active)
        return LANE_RUNS;
    if (reported == CBU_SLEEP || reported == CBU_SLEEP_YIELD)
        return LANE_SLEEPS;
    if (reported >= CBU_BLOCKED_PLUS && reported <= CBU_BLOCKED_B15)
        return reported >= CBU_BLOCKED_B0 ? LANE_AWAITS_REJOIN : LANE_AT_WARP_SYNC;
    if (reported || !code.function || sass_decode(code).kind != SASS_REJOIN)
        return LANE_AWAITS_TURN;
    return sass_bits(code, 0, 9) == OP_WARPSYNC ? LANE_AT_WARP_SYNC : LANE_AWAITS_REJOIN;
}

void warp_lane_states(Target *target, const Warp *warp, LaneState states[WARP_LANES])
{
    uint32_t reported[WARP_LANES] = {0};
    if (warp->active != warp->valid && target->ops->read_waits &&
        target->ops->read_waits(target, warp, reported))
        memset(reported, 0, sizeof reported);
    uint32_t latest = WARP_LANES;
    EACH_LANE (lane, warp->valid) {
        bool alike = latest < WARP_LANES && warp->active == warp->valid && warp->pc[lane] == warp->pc[latest];
        states[lane] = alike ? states[latest] : state_of(target, (Thread){warp, lane}, reported[lane]);
        latest = lane;
    }
}

uint64_t lane_state_pc(Thread thread, LaneState state)
{
    return thread_pc(thread) - (state == LANE_AT_BARRIER ? INSTRUCTION_BYTES : 0);
}

/* The compiler also branches back from code that it has moved out of the way, which is no loop. */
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
