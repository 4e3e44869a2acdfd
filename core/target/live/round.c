#include "core/target/live/round.h"

static uint64_t sm_key(const Warp *warp)
{
    return warp_key(warp) >> 8;
}

static int compare_hardware(const void *a, const void *b)
{
    return ORDER(warp_key(*(const Warp *const *)a), warp_key(*(const Warp *const *)b));
}

/* The likeliest stop is best left unplanted, as the next step then costs half. Code mostly runs straight on,
 * so that is the nearest one ahead. An address means nothing on another device. */
static uint64_t choose_until(Target *target, const WarpList *warps, const Numbers *stops)
{
    EACH (warp, warps)
        if ((*warp)->device != warps->at[0]->device || (*warp)->grid != warps->at[0]->grid)
            return 0;
    Numbers places = {0};
    EACH (warp, warps)
        numbers_add(&places, warp_pc(*warp));
    uint64_t until = 0;
    EACH (stop, stops)
        if (until < warp_pc(warps->at[0]) && !numbers_has(&places, *stop) &&
            !numbers_has(&target->breakpoints, *stop) && target_code(target, *stop).function)
            until = *stop;
    list_free(&places);
    return until;
}

static bool plant_all_but(Machine *machine, const Numbers *stops, uint64_t until, Error *error)
{
    Numbers others = {0};
    EACH (stop, stops)
        if (*stop != until)
            list_push(&others, *stop);
    bool planted = machine_plant(machine, &others, error);
    list_free(&others);
    return planted;
}

/* A refusal may be due to a warp that waits at a barrier, so try again without those. */
static Resumed resume_sm(Machine *machine, WarpList warps, uint64_t until, Error *error)
{
    uint64_t all = 0, free_to_go = 0;
    EACH (warp, &warps) {
        all |= 1ull << (*warp)->slot;
        if (!target_may_wait_at_barrier(&machine->target, *warp))
            free_to_go |= 1ull << (*warp)->slot;
    }
    Resumed resumed = machine_resume_warps(machine, warps.at[0], all, until, error);
    if (resumed == RESUME_REFUSED && free_to_go && free_to_go != all)
        resumed = machine_resume_warps(machine, warps.at[0], free_to_go, until, error);
    return resumed;
}

static bool resume_each_sm(Round *round, Machine *machine, WarpList *warps, Numbers *moved, Error *error)
{
    list_sort(warps, compare_hardware);
    for (size_t first = 0, end = 0; first < warps->count; first = end) {
        while (end < warps->count && sm_key(warps->at[end]) == sm_key(warps->at[first]))
            end++;
        WarpList here = {warps->at + first, end - first, 0};
        Resumed resumed =
            machine_interrupted(machine) ? RESUME_REFUSED : resume_sm(machine, here, round->until, error);
        if (resumed == RESUME_FAILED)
            return false;
        round->cut_short |= resumed == RESUME_CUT_SHORT;
        EACH (warp, &here)
            numbers_add(resumed == RESUME_REFUSED ? &round->passed_over : moved, warp_key(*warp));
    }
    return true;
}

bool round_run(Round *round, Machine *machine, WarpList *warps, const Numbers *stops, Error *error)
{
    Numbers moved = {0};
    round_forget(round);
    if (!warps->count)
        return true;
    round->until = choose_until(&machine->target, warps, stops);
    bool ran = plant_all_but(machine, stops, round->until, error) &&
               resume_each_sm(round, machine, warps, &moved, error) &&
               (!moved.count || machine_refresh_arrivals(machine, &moved, round->until, error));
    EACH (warp, &machine->target.snapshot->warps)
        if (warp->trapped && numbers_has(&moved, warp_key(warp)))
            numbers_add(&round->reached, sm_key(warp));
    list_free(&moved);
    return ran;
}

void round_forget(Round *round)
{
    list_free(&round->passed_over);
    list_free(&round->reached);
    round->until = 0;
    round->cut_short = false;
}

bool round_passed_over(const Round *round, const Warp *warp)
{
    return numbers_has(&round->passed_over, warp_key(warp));
}

bool round_left_waiting(const Round *round, Target *target, const Warp *warp)
{
    return round_passed_over(round, warp) || target_may_wait_at_barrier(target, warp) ||
           !(warp->trapped || numbers_has(&round->reached, sm_key(warp)));
}
