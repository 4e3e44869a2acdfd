#include "core/control/breakpoints.h"

#include "core/eval/arithmetic.h"
#include "core/eval/evaluate.h"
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

static void breakpoint_free(Breakpoint *breakpoint)
{
    EACH (module, &breakpoint->modules)
        list_free(&module->matches);
    list_free(&breakpoint->modules);
    list_free(&breakpoint->addresses);
    list_free(&breakpoint->launch_blocks);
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

void breakpoints_free(Breakpoints *breakpoints)
{
    EACH (breakpoint, &breakpoints->all)
        breakpoint_free(*breakpoint);
    list_free(&breakpoints->all);
}

/* An image is searched once. Later loads of its functions only give the matches their addresses. */
static void search_modules(Breakpoint *breakpoint, Modules *modules)
{
    for (size_t i = breakpoint->modules.count; i--;) {
        ModuleMatches *known = &breakpoint->modules.at[i];
        if (!modules_find(modules, known->handle)) {
            list_free(&known->matches);
            list_remove(&breakpoint->modules, known);
        }
    }
    EACH (module, &modules->all) {
        bool searched = (*module)->is_drivers;
        EACH (known, &breakpoint->modules)
            searched |= known->handle == (*module)->handle;
        Image *image = searched ? NULL : module_image(modules, *module);
        if (!image)
            continue;
        Matches *matches = &list_push(&breakpoint->modules, {.handle = (*module)->handle})->matches;
        spec_resolve(&breakpoint->spec, image, matches);
        if (!matches->count)
            spec_gather_clues(&breakpoint->spec, image, &breakpoint->clues);
    }
}

static void bind(Breakpoints *breakpoints, Breakpoint *breakpoint)
{
    Target *target = breakpoints->target;
    const Match *first = NULL;
    search_modules(breakpoint, &target->modules);
    breakpoint->addresses.count = 0;
    EACH (module, &breakpoint->modules) {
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
                                    name_for_display(first->code.function->symbol));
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

void breakpoints_forget_launches(Breakpoints *breakpoints)
{
    EACH (breakpoint, &breakpoints->all)
        list_free(&(*breakpoint)->launch_blocks);
}

void breakpoints_new_run(Breakpoints *breakpoints)
{
    EACH (each, &breakpoints->all) {
        Breakpoint *breakpoint = *each;
        breakpoint->hits = 0;
        breakpoint->ever_bound = breakpoint->was_matched = false;
        breakpoint->clues = (Clues){0};
        free(breakpoint->why);
        breakpoint->why = spec_explain(&breakpoint->spec, &breakpoint->clues, breakpoints->program);
    }
}

/* As in gdb, a condition that cannot be tested stops the program. */
static bool condition_holds(Target *target, const Breakpoint *breakpoint, Thread thread, Hit *hit)
{
    if (!breakpoint->condition)
        return true;
    Stack stack;
    stack_open(&stack, target, thread);
    Context context = {&stack, stack.frames.at[0]};
    EACH (frame, &stack.frames)
        if (same_line(frame->line, breakpoint->line))
            context.frame = *frame;
    Value value;
    Error error;
    bool evaluated = evaluate_truth(&context, breakpoint->condition, &value, &error);
    bool holds = !evaluated || value.absent || value_truth(value);
    if (!evaluated || value.absent)
        snprintf(hit->trouble, sizeof hit->trouble, "its condition could not be tested: %.*s",
                 (int)MIN(strcspn(evaluated ? value.absent : error.text, "\n"), 200),
                 evaluated ? value.absent : error.text);
    stack_close(&stack);
    return holds;
}

static bool is_entry_stop(Target *target, const Breakpoint *breakpoint, Thread thread)
{
    Code code = target_code(target, thread_pc(thread));
    return !breakpoint->condition && !breakpoint->test && code.function && code.function->is_kernel &&
           code.offset == function_body(code.function);
}

static bool stops(Breakpoints *breakpoints, const Breakpoint *breakpoint, Thread thread, Hit *hit)
{
    Target *target = breakpoints->target;
    const Warp *warp = thread.warp;
    if (!breakpoint->enabled || !numbers_has(&breakpoint->addresses, thread_pc(thread)))
        return false;
    if ((breakpoint->condition || breakpoint->test) && bell_rings(target->hooks.interrupt)) {
        breakpoints->cut_short = true;
        return false;
    }
    if (!breakpoints->reviewing && warp->grid == breakpoint->launch.grid &&
        warp->device == breakpoint->launch.device && numbers_has(&breakpoint->launch_blocks, warp->block) &&
        is_entry_stop(target, breakpoint, thread))
        return false;
    return (!breakpoint->test || breakpoint->test(breakpoint->owner, thread)) &&
           condition_holds(target, breakpoint, thread, hit);
}

static Thread first_stopped(Breakpoints *breakpoints, const Breakpoint *breakpoint, const Arrivals *arrivals,
                            ThreadId preferred, Hit *hit)
{
    Thread favourite = snapshot_thread(breakpoints->target->snapshot, preferred);
    EACH (arrival, arrivals)
        if (arrival->warp == favourite.warp && arrival->lanes >> favourite.lane & 1 &&
            stops(breakpoints, breakpoint, favourite, hit))
            return favourite;
    EACH (arrival, arrivals)
        EACH_LANE (lane, arrival->lanes)
            if (stops(breakpoints, breakpoint, (Thread){arrival->warp, lane}, hit))
                return (Thread){arrival->warp, lane};
    return (Thread){0};
}

static void note_launch(Target *target, Breakpoint *breakpoint, Thread thread)
{
    breakpoint->launch = thread_id(thread);
    breakpoint->launch_blocks.count = 0;
    Warps warps = snapshot_grid_warps(target->snapshot, breakpoint->launch);
    EACH (warp, &warps)
        numbers_add(&breakpoint->launch_blocks, warp->block);
}

/* False while the breakpoint is being ignored. */
static bool count_hit(Target *target, Breakpoint *breakpoint, Thread thread)
{
    breakpoint->hits++;
    if (is_entry_stop(target, breakpoint, thread))
        note_launch(target, breakpoint, thread);
    if (!breakpoint->ignore)
        return true;
    breakpoint->ignore--;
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
    LIST(Breakpoint *) spent = {0};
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
            list_push(&spent, breakpoint);
    }
    EACH (breakpoint, &spent)
        breakpoints_delete(breakpoints, *breakpoint);
    list_free(&spent);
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
