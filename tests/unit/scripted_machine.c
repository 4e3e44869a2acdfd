#include "tests/unit/unit.h"

#include "core/symbols/flow.h"
#include "tests/unit/cubins.h"
#include "tests/unit/scripted_machine.h"

enum {
    DEEPEST = 8,
    LONGEST_FUNCTION = 512,
    TURN = 7,            /* instructions that a warp runs before the next has its turn */
    ENDLESS_TURNS = 3000 /* after which a resume is taken never to end */
};

typedef struct {
    Code code, returns[DEEPEST];
    Code loop; /* the first branch of its line, which is what going round again leads to */
    uint32_t depth;
    uint16_t visits[LONGEST_FUNCTION];
} Lane;

typedef struct ScriptedWarp {
    Warp shown;
    Lane lanes[WARP_LANES];
    bool waiting, running, steps_over;
    bool remembered; /* it trapped on a breakpoint that has stayed planted since */
    bool at_until;   /* it is broken, but not on a breakpoint */
    int last_turn;   /* that it took in this resume */
} ScriptedWarp;

static Lane *leader(ScriptedWarp *warp)
{
    return &warp->lanes[warp_leader(&warp->shown).lane];
}

static SassKind kind_at(Code code)
{
    return flow_at(code)->instruction.kind;
}

static bool has_come(const Fork *fork, Code loop, Code code, uint32_t line)
{
    if (!line)
        return kind_at(code) == SASS_EXIT || kind_at(code) == SASS_RETURN;
    return line == fork->line ? code.offset == loop.offset : site_at(code)->line.number == line;
}

/* Searches breadth first, each instruction remembering which way from the branch led to it. */
static uint32_t choose_way(const Fork *fork, Code branch, Code loop, uint32_t line)
{
    uint32_t way[LONGEST_FUNCTION] = {0}, queue[LONGEST_FUNCTION + 1] = {branch.offset};
    for (size_t first = 0, end = 1; first < end; first++) {
        Code code = {branch.function, queue[first]};
        if (first && has_come(fork, loop, code, line))
            return way[code.offset / INSTRUCTION_BYTES];
        EACH (next, &flow_at(code)->next) {
            if (!way[*next / INSTRUCTION_BYTES]) {
                way[*next / INSTRUCTION_BYTES] = first ? way[code.offset / INSTRUCTION_BYTES] : *next;
                queue[end++] = *next;
            }
        }
    }
    check(line, "a way out of line %u", fork->line);
    return choose_way(fork, branch, loop, 0);
}

static Code function_with_line(Image *image, uint32_t line)
{
    EACH (function, &image->functions)
        EACH (row, &function->rows)
            if (row->line.number == line)
                return (Code){function, 0};
    return (Code){0};
}

static void execute_lane(Scripted *gpu, ScriptedWarp *warp, uint32_t number)
{
    Lane *lane = &warp->lanes[number];
    const Code code = lane->code;
    const FlowNode *node = flow_at(code);
    assert_true(code.function->size <= LONGEST_FUNCTION * INSTRUCTION_BYTES && lane->depth < DEEPEST);
    Fork fork = {gpu,
                 (uint32_t)warp->shown.block,
                 warp->shown.number * WARP_LANES + number,
                 site_at(code)->line.number,
                 lane->depth,
                 lane->visits[code.offset / INSTRUCTION_BYTES]};
    numbers_add(&gpu->lines_run, fork.line);
    if (node->next.count > 1) {
        lane->visits[code.offset / INSTRUCTION_BYTES]++;
        if (site_at(lane->loop)->line.number != fork.line)
            lane->loop = code;
        lane->code.offset = choose_way(&fork, code, lane->loop, gpu->script(&fork));
    } else if (node->next.count) {
        lane->code.offset = node->next.at[0];
    }
    SassKind kind = node->instruction.kind;
    if (kind == SASS_CALL || kind == SASS_INDIRECT_CALL) {
        lane->returns[lane->depth++] = lane->code;
        lane->code = kind == SASS_CALL ? node->instruction.callee
                                       : function_with_line(code.function->image, gpu->script(&fork));
        check(lane->code.function, "a callee on line %u", fork.line);
    } else if (kind == SASS_RETURN) {
        lane->code = lane->returns[--lane->depth];
    } else if (kind == SASS_EXIT) {
        warp->shown.valid &= ~(1u << number);
    }
}

static bool gathers(const Lane *lane)
{
    return kind_at(lane->code) == SASS_REJOIN || kind_at(lane->code) == SASS_BARRIER;
}

/* Lanes run until they must wait for the others; when all wait, the innermost go on. */
static bool goes_before(const Lane *a, const Lane *b)
{
    if (gathers(a) != gathers(b))
        return gathers(b);
    return gathers(a) && (a->depth != b->depth ? a->depth > b->depth : a->code.offset < b->code.offset);
}

static void schedule(ScriptedWarp *warp)
{
    Warp *shown = &warp->shown;
    shown->active &= shown->valid;
    if (!shown->valid)
        return;
    const Lane *first = leader(warp);
    EACH_LANE (lane, shown->valid)
        if (goes_before(&warp->lanes[lane], first))
            first = &warp->lanes[lane];
    uint32_t candidates =
        gathers(first) || !(shown->active >> (first - warp->lanes) & 1) ? shown->valid : shown->active;
    shown->active = 0;
    EACH_LANE (lane, candidates)
        if (code_address(warp->lanes[lane].code) == code_address(first->code) &&
            warp->lanes[lane].depth == first->depth)
            shown->active |= 1u << lane;
}

static void release_barrier(Scripted *gpu, uint64_t block)
{
    EACH (warp, &gpu->warps)
        if (warp->shown.block == block && warp->shown.valid && !warp->waiting)
            return;
    EACH (warp, &gpu->warps)
        warp->waiting &= warp->shown.block != block;
}

static void execute(Scripted *gpu, ScriptedWarp *warp)
{
    warp->waiting = kind_at(leader(warp)->code) == SASS_BARRIER;
    EACH_LANE (lane, warp->shown.active)
        execute_lane(gpu, warp, lane);
    schedule(warp);
    release_barrier(gpu, warp->shown.block);
}

static bool can_run(const ScriptedWarp *warp)
{
    return warp->running && warp->shown.valid && !warp->waiting && !warp->shown.broken;
}

static void take_turn(Scripted *gpu, ScriptedWarp *warp, uint64_t until)
{
    for (int i = 0; i < TURN && can_run(warp); i++) {
        uint64_t pc = code_address(leader(warp)->code);
        warp->shown.broken =
            pc == until || (!warp->steps_over && (numbers_has(&gpu->temporary, pc) ||
                                                  numbers_has(&gpu->machine.target.breakpoints, pc)));
        warp->steps_over = false;
        warp->at_until = pc == until;
        warp->remembered = warp->shown.broken && !warp->at_until;
        if (!warp->shown.broken)
            execute(gpu, warp);
    }
}

/* False if it would never end. */
static bool run(Scripted *gpu, uint64_t until, bool first_trap_stops_all)
{
    for (int turn = 0; turn < ENDLESS_TURNS; turn++) {
        bool going = false, trapped = false;
        EACH (warp, &gpu->warps) {
            going |= can_run(warp);
            warp->last_turn = can_run(warp) ? turn : warp->last_turn;
            take_turn(gpu, warp, until);
            trapped |= warp->running && warp->shown.broken;
        }
        if (!going || (trapped && first_trap_stops_all))
            return true;
    }
    return false;
}

static void start(ScriptedWarp *warp, bool on_the_sm, bool in_the_mask)
{
    warp->running = on_the_sm && in_the_mask;
    warp->last_turn = 0;
    warp->steps_over = (warp->shown.broken && !warp->at_until) || warp->remembered;
    warp->shown.broken &= !on_the_sm;
}

static void leave_only_the_last_broken(Scripted *gpu)
{
    int last = 0;
    EACH (warp, &gpu->warps)
        if (warp->shown.broken)
            last = MAX(last, warp->last_turn);
    EACH (warp, &gpu->warps)
        if (warp->running && warp->last_turn != last)
            warp->shown.broken = warp->remembered = false;
}

static bool plant(Machine *machine, Error *error)
{
    Scripted *gpu = (Scripted *)machine;
    (void)error;
    gpu->temporary.count = 0;
    numbers_add_all(&gpu->temporary, &machine->temporary);
    EACH (warp, &gpu->warps)
        if (warp->remembered && warp->shown.valid)
            warp->remembered = numbers_has(&gpu->temporary, code_address(leader(warp)->code)) ||
                               numbers_has(&machine->target.breakpoints, code_address(leader(warp)->code));
    return true;
}

static Resumed resume_warps(Machine *machine, const Warp *first, uint64_t slots, uint64_t until, Error *error)
{
    Scripted *gpu = (Scripted *)machine;
    bool has_waiting = false, lacks_some = false, is_first = true;
    (void)error;
    check(++gpu->resumes < 1000, "the step ends");
    EACH (warp, &gpu->warps) {
        bool alive_here = warp->shown.sm == first->sm && warp->shown.valid,
             in_mask = slots >> warp->shown.slot & 1;
        has_waiting |= alive_here && in_mask && warp->waiting;
        lacks_some |= alive_here && (!in_mask || (is_first && warp->waiting));
        is_first &= !alive_here;
    }
    gpu->just_refused = (has_waiting && lacks_some) || gpu->refuses_all;
    if (gpu->just_refused)
        return RESUME_REFUSED;
    bool steps_off = false;
    EACH (warp, &gpu->warps) {
        start(warp, warp->shown.sm == first->sm, slots >> warp->shown.slot & 1);
        steps_off |= warp->running && warp->steps_over;
    }
    gpu->double_resumes += steps_off;
    bool ended = run(gpu, until, gpu->hasty), waits = false, trapped = false;
    EACH (warp, &gpu->warps) {
        waits |= warp->running && warp->waiting;
        trapped |= warp->running && warp->shown.broken;
    }
    gpu->slow_resumes += !ended || (waits && !(gpu->hasty && trapped));
    leave_only_the_last_broken(gpu);
    return ended ? RESUME_STOPPED : RESUME_CUT_SHORT;
}

static Resumed step_instruction(Machine *machine, Thread thread, Error *error)
{
    Scripted *gpu = (Scripted *)machine;
    (void)error;
    gpu->instruction_steps++;
    gpu->just_refused = false;
    EACH (warp, &gpu->warps)
        start(warp, warp->shown.sm == thread.warp->sm, false);
    execute(gpu, &gpu->warps.at[thread.warp->origin]);
    return RESUME_STOPPED;
}

static Resumed resume_all(Machine *machine, Outcome *outcome, Error *error)
{
    Scripted *gpu = (Scripted *)machine;
    (void)error;
    check(++gpu->device_resumes < 1000, "the move ends");
    gpu->just_refused = false;
    EACH (warp, &gpu->warps)
        start(warp, true, true);
    if (!run(gpu, 0, true))
        bell_ring(&gpu->interrupt);
    EACH (warp, &gpu->warps)
        if (warp->shown.valid)
            return RESUME_STOPPED;
    target_show(&machine->target, NULL);
    outcome->reason = STOP_EXITED;
    return RESUME_EXITED;
}

static Snapshot *take_snapshot(Machine *machine, Error *error)
{
    Scripted *gpu = (Scripted *)machine;
    if (gpu->failing_snapshots) {
        gpu->failing_snapshots--;
        (void)fail(error, "no snapshot");
        return NULL;
    }
    Snapshot *snapshot = snapshot_new();
    check(!gpu->just_refused, "no snapshot follows a refusal");
    list_push(&snapshot->grids, gpu->grid);
    EACH (warp, &gpu->warps) {
        EACH_LANE (lane, warp->shown.valid)
            warp->shown.pc[lane] = code_address(warp->lanes[lane].code);
        list_push(&snapshot->warps, warp->shown);
    }
    snapshot_seal(snapshot);
    return snapshot;
}

static Absence read_returns(Target *target, Thread thread, Returns *returns)
{
    const Lane *lane = &((Scripted *)target)->warps.at[thread.warp->origin].lanes[thread.lane];
    for (uint32_t depth = lane->depth; depth--;)
        list_push(returns, code_address(lane->returns[depth]));
    return NULL;
}

static void close_target(Target *target)
{
    free(target);
}

static bool choose_first(void *owner, const Arrivals *arrivals, ThreadId *chosen)
{
    (void)owner;
    *chosen = thread_id((Thread){arrivals->at->warp, (uint32_t)__builtin_ctz(arrivals->at->lanes)});
    return true;
}

static void add_warp(Scripted *gpu, uint32_t block, uint32_t number, Code start_at)
{
    uint32_t origin = (uint32_t)gpu->warps.count;
    /* Slots need not be in the order of warps. */
    ScriptedWarp *warp = list_push(&gpu->warps, {.shown = {.grid = gpu->grid.id,
                                                           .block = block,
                                                           .number = number,
                                                           .sm = block,
                                                           .slot = 40 - number,
                                                           .valid = UINT32_MAX,
                                                           .active = UINT32_MAX,
                                                           .origin = origin,
                                                           .broken = true}});
    EACH_LANE (lane, UINT32_MAX)
        warp->lanes[lane].code = start_at;
}

Scripted *scripted_open(unsigned sm, const char *kernel, uint32_t blocks, uint32_t threads, Script *script)
{
    static const TargetOps target_ops = {.read_returns = read_returns, .close = close_target};
    static const MachineOps machine_ops = {.plant = plant,
                                           .resume_warps = resume_warps,
                                           .step_instruction = step_instruction,
                                           .resume_all = resume_all,
                                           .take_snapshot = take_snapshot};
    Scripted *gpu = NEW(Scripted);
    Target *target = &gpu->machine.target;
    Error error;
    *target = (Target){
        .ops = &target_ops, .started = true, .hooks = {.choose = choose_first, .interrupt = &gpu->interrupt}};
    gpu->machine.ops = &machine_ops;
    gpu->script = script;
    bell_open(&gpu->interrupt);
    Module *module = modules_add(&target->modules, 1, 0, 0, false);
    module->image = cubin_open("steps-debug", sm);
    module->fetched = true;
    Function *function = function_named(module->image, kernel);
    gpu->grid =
        (Grid){.id = 1, .entry = function->address, .blocks = {blocks, 1, 1}, .threads = {threads, 1, 1}};
    for (uint32_t block = 0; block < blocks; block++)
        for (uint32_t number = 0; number < threads / WARP_LANES; number++)
            add_warp(gpu, block, number, (Code){function, function_body(function)});
    assert_true(machine_refresh(&gpu->machine, NULL, &error));
    return gpu;
}

void scripted_close(Scripted *gpu)
{
    bell_close(&gpu->interrupt);
    list_free(&gpu->temporary);
    list_free(&gpu->machine.temporary);
    list_free(&gpu->lines_run);
    list_free(&gpu->warps);
    target_close(&gpu->machine.target);
}
