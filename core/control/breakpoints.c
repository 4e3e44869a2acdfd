#include "core/control/breakpoints.h"

#include "core/control/conditions.h"

#include "core/symbols/names.h"

Breakpoint *breakpoints_add(Breakpoints *breakpoints, Spec spec, const char *text, Expression *condition)
{
    Breakpoint *breakpoint = *list_push(&breakpoints->all, NEW(Breakpoint));
    *breakpoint = (Breakpoint){.number = spec.kind == SPEC_ANY_KERNEL ? 0 : ++breakpoints->numbered,
                               .text = formatted("%s", text),
                               .spec = spec,
                               .enabled = true,
                               .condition = condition};
    breakpoints_bind(breakpoints);
    return breakpoint;
}

Breakpoint *breakpoints_find(const Breakpoints *breakpoints, uint64_t number)
{
    EACH (breakpoint, &breakpoints->all)
        if ((*breakpoint)->number == number)
            return *breakpoint;
    return NULL;
}

static void forget_matches(Breakpoint *breakpoint)
{
    EACH (module, &breakpoint->modules)
        list_free(&module->matches);
    list_free(&breakpoint->modules);
}

void breakpoint_ignore(Breakpoint *breakpoint, uint64_t stops)
{
    breakpoint->ignore = stops;
    EACH (visit, &breakpoint->visits)
        visit->ignored = 0;
}

uint64_t breakpoint_left_to_ignore(const Breakpoint *breakpoint)
{
    uint64_t ignored = 0;
    EACH (visit, &breakpoint->visits)
        ignored = MAX(ignored, visit->ignored);
    return breakpoint->ignore - ignored;
}

static void forget_visits(Breakpoint *breakpoint)
{
    breakpoint->ignore = breakpoint_left_to_ignore(breakpoint);
    EACH (visit, &breakpoint->visits)
        list_free(&visit->launch_blocks);
    list_free(&breakpoint->visits);
}

static Visit *visit_of(Breakpoint *breakpoint, const Target *target)
{
    EACH (visit, &breakpoint->visits)
        if (visit->process == target->process)
            return visit;
    return list_push(&breakpoint->visits, {.process = target->process});
}

static void breakpoint_free(Breakpoint *breakpoint)
{
    forget_matches(breakpoint);
    forget_visits(breakpoint);
    list_free(&breakpoint->addresses);
    list_free(&breakpoint->ranks);
    expression_free(breakpoint->condition);
    spec_free(&breakpoint->spec);
    free(breakpoint->text);
    free(breakpoint->why);
    free(breakpoint);
}

void breakpoints_delete(Breakpoints *breakpoints, Breakpoint *breakpoint)
{
    for (size_t i = breakpoints->all.count; i--;)
        if (breakpoints->all.at[i] == breakpoint)
            list_remove(&breakpoints->all, &breakpoints->all.at[i]);
    breakpoints_bind(breakpoints);
    breakpoint_free(breakpoint);
}

void breakpoints_drop_spent(Breakpoints *breakpoints)
{
    for (size_t i = breakpoints->all.count; i--;) {
        bool spent = false;
        EACH (visit, &breakpoints->all.at[i]->visits)
            spent |= visit->spent;
        if (spent)
            breakpoints_delete(breakpoints, breakpoints->all.at[i]);
    }
}

void breakpoints_free(Breakpoints *breakpoints)
{
    EACH (breakpoint, &breakpoints->all)
        breakpoint_free(*breakpoint);
    list_free(&breakpoints->all);
}

/* An image is searched once. Later loads of its functions only give the matches their addresses. */
static void search_modules(Breakpoint *breakpoint, Target *target)
{
    Modules *modules = &target->modules;
    Table loaded = {0}, searched = {0};
    EACH (module, &modules->all)
        table_put(&loaded, (*module)->handle, *module);
    for (size_t i = breakpoint->modules.count; i--;) {
        ModuleMatches *known = &breakpoint->modules.at[i];
        if (known->process != target->process)
            continue;
        if (table_get(&loaded, known->handle)) {
            table_put(&searched, known->handle, breakpoint);
        } else {
            list_free(&known->matches);
            list_remove(&breakpoint->modules, known);
        }
    }
    EACH (module, &modules->all) {
        Image *image = (*module)->is_drivers || table_get(&searched, (*module)->handle)
                           ? NULL
                           : module_image(modules, *module);
        if (!image)
            continue;
        Matches *matches =
            &list_push(&breakpoint->modules, {.process = target->process, .handle = (*module)->handle})
                 ->matches;
        spec_resolve(&breakpoint->spec, image, matches);
        if (!matches->count)
            spec_gather_clues(&breakpoint->spec, image, &breakpoint->clues);
    }
    table_free(&loaded);
    table_free(&searched);
}

static void bind(Breakpoints *breakpoints, Breakpoint *breakpoint)
{
    Target *target = breakpoints->target;
    const Match *first = NULL;
    breakpoint->addresses.count = 0;
    if (breakpoint->ranks.count && !numbers_has(&breakpoint->ranks, target->rank)) {
        free(breakpoint->why);
        breakpoint->why = formatted(target->started ? "it is for other ranks" : "the program is not running");
        return;
    }
    search_modules(breakpoint, target);
    EACH (module, &breakpoint->modules) {
        if (module->process != target->process)
            continue;
        EACH (match, &module->matches) {
            first = first ? first : match;
            if (code_address(match->code))
                numbers_add(&breakpoint->addresses, code_address(match->code));
        }
    }
    Code code =
        breakpoint->spec.kind == SPEC_ADDRESS ? target_code(target, breakpoint->spec.number) : (Code){0};
    if (code.function)
        numbers_add(&breakpoint->addresses, breakpoint->spec.number);
    if (first || code.function)
        breakpoint->line = first ? first->line : site_at(code)->line;
    breakpoint->ever_bound |= breakpoint->addresses.count > 0;
    /* As the program ends its images go, and the reason that was true while they were there should stay. */
    if (breakpoint->why && !breakpoint->addresses.count && !first &&
        (!breakpoint->modules.count || breakpoint->was_matched))
        return;
    breakpoint->was_matched = first;
    free(breakpoint->why);
    if (breakpoint->addresses.count)
        breakpoint->why = NULL;
    else if (first && breakpoint->spec.kind == SPEC_ANY_KERNEL)
        breakpoint->why = formatted("%s launched no kernel that has line information", breakpoints->program);
    else if (first)
        breakpoint->why = formatted("%s has not been launched or called, so the driver has not loaded it",
                                    name_shortened(name_for_display(first->code.function->symbol)));
    else if (breakpoint->ever_bound)
        breakpoint->why = formatted("its code has been unloaded");
    else
        breakpoint->why = target->started
                              ? spec_explain(&breakpoint->spec, &breakpoint->clues, breakpoints->program)
                              : formatted("the program is not running");
}

void breakpoints_bind(Breakpoints *breakpoints)
{
    breakpoints->target->breakpoints.count = 0;
    EACH (breakpoint, &breakpoints->all) {
        bind(breakpoints, *breakpoint);
        if ((*breakpoint)->enabled)
            numbers_add_all(&breakpoints->target->breakpoints, &(*breakpoint)->addresses);
    }
}

Numbers breakpoints_rest(Breakpoints *breakpoints)
{
    Numbers resting = {0};
    EACH (each, &breakpoints->all) {
        if ((*each)->enabled)
            numbers_add(&resting, (*each)->number);
        (*each)->enabled = false;
    }
    return resting;
}

void breakpoints_wake(Breakpoints *breakpoints, Numbers *resting)
{
    EACH (each, &breakpoints->all)
        (*each)->enabled = numbers_has(resting, (*each)->number);
    breakpoints_bind(breakpoints);
    list_free(resting);
}

void breakpoints_forget_launches(Breakpoints *breakpoints)
{
    EACH (breakpoint, &breakpoints->all)
        forget_visits(*breakpoint);
}

void breakpoints_new_run(Breakpoints *breakpoints)
{
    EACH (each, &breakpoints->all) {
        Breakpoint *breakpoint = *each;
        forget_matches(breakpoint);
        breakpoint->hits = 0;
        breakpoint->ever_bound = breakpoint->was_matched = false;
        breakpoint->clues = (Clues){0};
        free(breakpoint->why);
        breakpoint->why = spec_explain(&breakpoint->spec, &breakpoint->clues, breakpoints->program);
    }
}

static Condition condition_of(const Breakpoints *breakpoints, const Breakpoint *breakpoint)
{
    return (Condition){breakpoints->target, breakpoint->condition, breakpoint->line};
}

static bool is_entry_stop(Target *target, const Breakpoint *breakpoint, Thread thread)
{
    Code code = target_code(target, thread_pc(thread));
    return !breakpoint->condition && !breakpoint->test && code.function && code.function->is_kernel &&
           code.offset == function_body(code.function);
}

static bool stops(Breakpoints *breakpoints, Breakpoint *breakpoint, Thread thread, Hit *hit)
{
    Target *target = breakpoints->target;
    const Warp *warp = thread.warp;
    if (!breakpoint->enabled || !numbers_has(&breakpoint->addresses, thread_pc(thread)))
        return false;
    if ((breakpoint->condition || breakpoint->test) && bell_rings(target->hooks.interrupt)) {
        breakpoints->cut_short = true;
        return false;
    }
    const Visit *visit = visit_of(breakpoint, target);
    bool seen = visit->launch_blocks.count && warp->grid == visit->launch.grid &&
                warp->device == visit->launch.device &&
                (breakpoint->spec.kind == SPEC_LAUNCH || numbers_has(&visit->launch_blocks, warp->block));
    if (visit->spent || (!breakpoints->reviewing && seen && is_entry_stop(target, breakpoint, thread)))
        return false;
    return (!breakpoint->test || breakpoint->test(breakpoint->owner, thread)) &&
           (!breakpoint->condition || condition_holds(condition_of(breakpoints, breakpoint), thread,
                                                      hit->trouble, sizeof hit->trouble));
}

static Thread first_stopped(Breakpoints *breakpoints, Breakpoint *breakpoint, const Arrivals *arrivals,
                            ThreadId preferred, Hit *hit)
{
    Condition condition = condition_of(breakpoints, breakpoint);
    bool is_live = breakpoints->target->ops->gather && !breakpoints->reviewing;
    bool guesses = is_live && arrivals->count && breakpoint->condition && breakpoint->enabled &&
                   numbers_has(&breakpoint->addresses, warp_pc(arrivals->at->warp));
    const Thread favourites[] = {snapshot_thread(breakpoints->target->snapshot, preferred),
                                 guesses ? condition_guess(condition, arrivals) : (Thread){0}};
    for (const Thread *favourite = favourites; favourite < favourites + COUNT(favourites); favourite++)
        EACH (arrival, arrivals)
            if (arrival->warp == favourite->warp && arrival->lanes >> favourite->lane & 1 &&
                stops(breakpoints, breakpoint, *favourite, hit))
                return *favourite;
    EACH (arrival, arrivals) {
        if (breakpoint->condition && condition_rules_out(condition, warp_leader(arrival->warp)))
            continue;
        EACH_LANE (lane, arrival->lanes)
            if (stops(breakpoints, breakpoint, (Thread){arrival->warp, lane}, hit))
                return (Thread){arrival->warp, lane};
    }
    return (Thread){0};
}

static void note_launch(Target *target, Breakpoint *breakpoint, Thread thread)
{
    Visit *visit = visit_of(breakpoint, target);
    visit->launch = thread_id(thread);
    visit->launch_blocks.count = 0;
    Warps warps = snapshot_grid_warps(target->snapshot, visit->launch);
    EACH (warp, &warps)
        numbers_add(&visit->launch_blocks, warp->block);
}

/* False while the breakpoint is being ignored. */
static bool count_hit(Target *target, Breakpoint *breakpoint, Thread thread)
{
    breakpoint->hits++;
    if (is_entry_stop(target, breakpoint, thread))
        note_launch(target, breakpoint, thread);
    Visit *visit = visit_of(breakpoint, target);
    if (visit->ignored == breakpoint->ignore)
        return true;
    visit->ignored++;
    return false;
}

static void name_other(Buffer *others, const Snapshot *snapshot, unsigned number, ThreadId id)
{
    if (!number)
        return;
    buffer_print(others, "%sbreakpoint %u in ", others->count ? "; " : "also reached: ", number);
    describe_thread(others, snapshot_grid(snapshot, id.device, id.grid), id);
}

bool breakpoints_choose(Breakpoints *breakpoints, const Arrivals *arrivals, ThreadId preferred,
                        ThreadId *chosen, Hit *hit)
{
    Target *target = breakpoints->target;
    Buffer others = {0};

    bool stopping = false;
    for (size_t i = 0; i < breakpoints->all.count; i++) {
        Breakpoint *breakpoint = breakpoints->all.at[i];
        Hit candidate = {
            .number = breakpoint->number, .temporary = breakpoint->temporary, .line = breakpoint->line};
        Thread thread =
            first_stopped(breakpoints, breakpoint, arrivals, stopping ? *chosen : preferred, &candidate);
        if (!thread.warp || (!breakpoints->reviewing && !count_hit(target, breakpoint, thread)))
            continue;
        bool elsewhere = stopping && !same_thread(thread_id(thread), *chosen);
        /* A condition picks out a thread, which says more than a plain breakpoint's first comer. */
        bool takes_focus = !stopping || !hit->number || (breakpoint->condition && elsewhere);
        if (elsewhere)
            name_other(&others, target->snapshot, takes_focus ? hit->number : breakpoint->number,
                       takes_focus ? *chosen : thread_id(thread));
        if (takes_focus) {
            *chosen = thread_id(thread);
            *hit = candidate;
        }
        stopping = true;
        if (breakpoint->temporary && !breakpoints->reviewing)
            visit_of(breakpoint, target)->spent = true;
    }
    snprintf(hit->others, sizeof hit->others, "%s", buffer_text(&others));
    list_free(&others);
    return stopping;
}

bool breakpoints_choose_again(Breakpoints *breakpoints, ThreadId preferred, ThreadId *chosen, Hit *hit)
{
    Arrivals arrivals = {0};
    EACH (warp, &breakpoints->target->snapshot->warps)
        if (warp->broken)
            list_push(&arrivals, {warp, warp->active});
    bool stopping = breakpoints_choose(breakpoints, &arrivals, preferred, chosen, hit);
    list_free(&arrivals);
    return stopping;
}

Numbers spec_addresses(const Spec *spec, Target *target)
{
    Numbers addresses = {0};
    Matches matches = {0};
    EACH (module, &target->modules.all)
        if (!(*module)->is_drivers && module_image(&target->modules, *module))
            spec_resolve(spec, (*module)->image, &matches);
    EACH (match, &matches)
        if (code_address(match->code))
            numbers_add(&addresses, code_address(match->code));
    if (spec->kind == SPEC_ADDRESS && target_code(target, spec->number).function)
        numbers_add(&addresses, spec->number);
    list_free(&matches);
    return addresses;
}
