/* Divergence and hangs, told. */
#include <inttypes.h>

#include "core/base/text.h"
#include "core/commands/findings.h"
#include "core/commands/json.h"
#include "core/eval/assembly.h"
#include "core/explain/census.h"
#include "core/symbols/names.h"

static json_t *put_party(json_t *array, const Divergence *divergence, const Party *party)
{
    json_t *object = append_object(array);
    put_line(object, party->spots.at->line);
    put_text(object, "function", party->spots.at->function);
    put_number(object, "threads", party->threads);
    if (party->rule.expression) {
        put_text(object, "rule", party->rule.expression);
        put_text(object, "description", party->rule.words);
    }
    put_thread(put_object(object, "first"), divergence->grid, party->first);
    return object;
}

static void add_party_row(Findings *findings, const Divergence *divergence, const Party *party,
                          const char *doing)
{
    int width = decimal_digits(divergence->threads);
    FindingRow *row =
        add_row(findings, ROW_PLAIN, 0, "%*" PRIu64 " thread%-1s %s %s%s%s", width, party->threads,
                plural(party->threads), doing, spot_text(party->spots.at[0], findings->arena),
                party->rule.words ? ": " : "", party->rule.words ? party->rule.words : "");
    row->line = party->state == LANE_AT_BARRIER ? (Line){0} : party->spots.at->line;
    row->visit = visit_thread(findings, divergence->grid, party->first);
}

static void add_stack(Findings *findings, const Party *party, json_t *object)
{
    enum { MOST_CALLERS = 8 };
    json_t *frames = put_array(object, "frames");
    EACH (spot, &party->spots) {
        json_t *frame = append_object(frames);
        size_t depth = (size_t)(spot - party->spots.at);
        put_text(frame, "function", spot->function);
        put_line(frame, spot->line);
        if (depth && depth <= MOST_CALLERS)
            add_row(findings, ROW_DIM, 4, "from %s at %s", name_shortened(spot->function),
                    spot_text(*spot, findings->arena));
        else if (depth == MOST_CALLERS + 1)
            add_row(findings, ROW_DIM, 4, "and %zu more", party->spots.count - depth);
    }
}

static const char *lanes_text(Findings *findings, uint32_t lanes, uint32_t among)
{
    const uint32_t even = 0x55555555;
    Buffer text = {0};
    if (__builtin_popcount(lanes) > 3 && (lanes == (among & even) || lanes == (among & ~even)))
        return lanes & even ? "even lanes" : "odd lanes";
    buffer_add_text(&text, lanes & (lanes - 1) ? "lanes " : "lane ");
    describe_lanes(&text, lanes);
    return buffer_finish(&text, findings->arena);
}

static json_t *put_lanes(json_t *array, const char *state, uint32_t lanes)
{
    json_t *object = append_object(array), *numbers = put_array(object, "lanes");
    put_text(object, "state", state);
    EACH_LANE (lane, lanes)
        json_array_append_new(numbers, json_integer(lane));
    return object;
}

static void add_warp(Session *session, const Warp *warp, Findings *findings, json_t *json)
{
    static const char *const doings[LANE_STATES] = {
        [LANE_RUNS] = "running",
        [LANE_AWAITS_TURN] = "waiting for the other branch to run first",
        [LANE_AWAITS_REJOIN] = "waiting for the other branch to catch up",
        [LANE_AT_WARP_SYNC] = "waiting in a warp sync",
        [LANE_AT_BARRIER] = "waiting at the barrier",
        [LANE_SLEEPS] = "sleeping"};
    Target *target = session->target;
    const Grid *grid = session_grid(session);
    uint64_t born = dim3_volume(grid->threads) - (uint64_t)warp->number * WARP_LANES;
    uint32_t exited = (born >= WARP_LANES ? UINT32_MAX : (1u << born) - 1) & ~warp->valid;
    Waits known = {.target = target, .unwinds = true};
    BlockWaits block;
    const LaneWait *waits = &block.of[(size_t)warp->number * WARP_LANES];
    json_t *array = put_array(json, "warp");
    waits_of_block(&known, snapshot_block_warps(target->snapshot, session->focus), &block);
    waits_free(&known);
    bool told = warp_is_split(warp) || exited;
    if (told)
        add_row(findings, ROW_DIM, 0, "warp %u of block %s:", warp->number,
                dim3_text(dim3_unflatten(warp->block, grid->blocks)).text);
    for (uint32_t left = warp->valid; left;) {
        Thread first = {warp, (uint32_t)__builtin_ctz(left & warp->active ? left & warp->active : left)};
        LaneState state = waits[first.lane].state;
        uint32_t lanes = 0;
        EACH_LANE (lane, left)
            lanes |= (uint32_t)(warp->pc[lane] == thread_pc(first) && waits[lane].state == state) << lane;
        left &= ~lanes;
        Spot spot = lane_spot(target, first, waits[first.lane]);
        put_line(put_lanes(array, lane_state_names[state], lanes), spot.line);
        if (told)
            add_row(findings, ROW_PLAIN, 2, "%s at %s: %s", doings[state], spot_text(spot, findings->arena),
                    lanes_text(findings, lanes, warp->valid))
                ->visit = visit_thread(findings, grid, thread_id(first));
    }
    if (exited) {
        put_lanes(array, "exited", exited);
        add_row(findings, ROW_PLAIN, 2, "exited: %s", lanes_text(findings, exited, exited | warp->valid));
    }
}

void findings_of_divergence(Session *session, const Divergence *divergence, Findings *findings, json_t *json)
{
    json_t *array = put_array(json, "groups");
    const Warp *warp = snapshot_warp(session->target->snapshot, session->focus);
    EACH (party, &divergence->parties) {
        json_t *object = put_party(array, divergence, party);
        add_party_row(findings, divergence, party, "at");
        if (divergence->grouping == BY_STACK)
            add_stack(findings, party, object);
    }
    put_number(json, "warps", divergence->warps);
    put_number(json, "split_warps", divergence->split_warps);
    findings->summary = arena_format(findings->arena, "%" PRIu64 " of %" PRIu64 " warp%s split",
                                     divergence->split_warps, divergence->warps, plural(divergence->warps));
    if (!session->inspection.on_screen)
        add_row(findings, ROW_DIM, 0, "%s", findings->summary);
    if (warp)
        add_warp(session, warp, findings, json);
}

static const char *activity(const Party *party)
{
    switch (party->state) {
    case LANE_AT_BARRIER: return "waiting at the barrier at";
    case LANE_AT_WARP_SYNC: return "waiting in a warp sync at";
    case LANE_AWAITS_REJOIN: return "waiting for the rest of their warp at";
    default: return party->loop == LOOP_POLLS ? "spinning at" : party->loop ? "in a loop at" : "running at";
    }
}

static const char *advise(size_t barriers, bool missed, bool polling, bool looping)
{
    if (barriers && missed)
        return "If the program hangs, check that nothing before the barrier waits for what is only done "
               "after it.";
    if (barriers > 1)
        return "If threads of one block stay at different barriers, each waits for the others: all must "
               "reach the same one.";
    if (barriers)
        return "If the program hangs, check the barrier's count, and that every block that it waits for can "
               "be on the GPU at once.";
    if (polling)
        return "If the program hangs, check who should write what the loop waits for: a thread that has "
               "exited, waits too, or cannot start.";
    return looping ? "If the program hangs, check that the loop's condition can become false."
                   : "No thread is in a loop or at a barrier.";
}

void findings_of_hang(const Divergence *divergence, Findings *findings, json_t *json)
{
    json_t *array = put_array(json, "groups");
    uint64_t waiting = 0, missing = 0;
    size_t barriers = 0;
    bool polling = false, looping = false;
    EACH (party, &divergence->parties) {
        json_t *object = put_party(array, divergence, party);
        put_text(object, "state",
                 party->loop == LOOP_POLLS ? "spinning"
                 : party->loop             ? "loop"
                                           : lane_state_names[party->state]);
        put_flag(object, "awaited", party->awaited);
        add_party_row(
            findings, divergence, party,
            arena_format(findings->arena, "%s%s", party->awaited ? "not come yet, " : "", activity(party)));
        barriers += party->state == LANE_AT_BARRIER;
        waiting += party->state == LANE_AT_BARRIER ? party->threads : 0;
        missing += party->awaited ? party->threads : 0;
        polling |= party->loop == LOOP_POLLS;
        looping |= party->loop;
    }
    findings->summary = waiting
                            ? arena_format(findings->arena, "%" PRIu64 " at a barrier, %" PRIu64 " not come",
                                           waiting, missing)
                            : "no thread is at a barrier";
    put_text(json, "advice",
             add_row(findings, ROW_DIM, 0, "%s", advise(barriers, missing, polling, looping))->text);
}
