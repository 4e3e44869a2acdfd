#include "core/scene/scene.h"

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/outcome.h"
#include "core/symbols/names.h"
#include "core/symbols/sass.h"

static const char *describe_wait(Scene *scene, Target *target, Thread thread)
{
    const Warp *warp = thread.warp;
    Code code = target_code(target, thread_pc(thread));
    if (warp->exception)
        return warp->faulted >> thread.lane & 1 ? "is in a warp that has faulted" : NULL;
    if (warp->active >> thread.lane & 1)
        return NULL;
    if (code.function && sass_decode(code).kind == SASS_REJOIN)
        return "waits for the rest of its warp to catch up";
    Line running = target_site(target, warp_pc(warp)).line;
    return running.file ? arena_format(&scene->arena, "waits while its warp runs line %u", running.number)
                        : "waits while other lanes run";
}

static void add_frames(Scene *scene, Stack *stack)
{
    enum { MOST_FRAMES = 1000 };
    Frame frame;
    for (size_t number = 0; number < MOST_FRAMES && stack_frame(stack, number, &frame); number++)
        list_push(&scene->frames, {name_shortened(frame_function(&frame)), frame.line, frame.inlined});
}

static void add_focus(Scene *scene, SceneMaker *maker, Session *session)
{
    Stack stack;
    Context context;
    Error why;
    scene->alive = session_context(session, &stack, &context, &why);
    if (!scene->alive) {
        scene->focus_state = snapshot_why_absent(scene->snapshot, scene->focus);
        return;
    }
    scene->focus_state = describe_wait(scene, session->target, stack.thread);
    scene->frame = session->frame;
    scene->line = context.frame.line;
    if (!scene->line.file)
        scene->no_source = arena_format(
            &scene->arena,
            "no line information for %s: %s; `sass` shows the machine code, and `up` selects the caller.",
            name_shortened(frame_function(&context.frame)),
            code_remedy(context.frame.code, REBUILD_FOR_LINES));
    else
        scene->stale = source_staleness(&session->sources, sources_get(&session->sources, scene->line.file),
                                        context.frame.code.function->image);
    add_frames(scene, &stack);
    scene_add_variables(scene, maker, session, &context);
    stack_close(&stack);
}

static void add_launch_site(Scene *scene, Session *session)
{
    HostStack stack = session_launch_site(session);
    HostFrame caller = host_stack_caller(&stack);
    Buffer text = {0};
    if (caller.module) {
        describe_host_frame(&caller, &text);
        scene->launched_from = buffer_finish(&text, &scene->arena);
    }
    list_free(&stack);
}

static void add_ranks(Scene *scene, const Session *session)
{
    RankStatuses ranks = ranks_survey(session);
    for (size_t i = 0; ranks.count > 1 && i < ranks.count; i++) {
        const RankStatus *each = &ranks.at[i];
        list_push(&scene->ranks, {each->rank.number, each->state, each->rank.number == session->target->rank,
                                  each->rank.state == RANK_STOPPED, each->failed, each->differs});
    }
    list_free(&ranks);
}

static const char *advise(Scene *scene, const Session *session)
{
    Error why;
    session_need_kernel(session, &why);
    return arena_format(&scene->arena, "%s", why.text);
}

static void forget_wanted(SceneMaker *maker)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        columns_release(&maker->wanted[stage]);
}

Scene *scene_make(SceneMaker *maker, Session *session)
{
    Target *target = session->target;
    Scene *scene = NEW(Scene);
    Buffer text = {0};
    forget_wanted(maker);
    *scene = (Scene){.name = session->name,
                     .kind = target->kind,
                     .can_move = target->ops->move,
                     .faulted = session->has_outcome && session->outcome.reason == STOP_FAULT,
                     .is_recording = target->history && !target->history->back_end && target->ops->move,
                     .under_way = target->started && session->outcome.reason != STOP_EXITED,
                     .reach = session->reach,
                     .stops = session->stops,
                     .snapshot = snapshot_hold(target->snapshot),
                     .grid = session_grid(session),
                     .focus = session->focus,
                     .spread_span = session->inspection.spread_span,
                     .listed = session->listed};
    scene->device = arena_format(&scene->arena, "%s",
                                 target->device_name +
                                     (starts_with(target->device_name, "NVIDIA ") ? strlen("NVIDIA ") : 0));
    describe_outcome(&text, session);
    scene->status = buffer_finish(&text, &scene->arena);
    if (scene->grid) {
        describe_launch(&text, target, scene->grid);
        scene->launch = buffer_finish(&text, &scene->arena);
        add_focus(scene, maker, session);
        add_launch_site(scene, session);
        scene_add_map(scene, maker, session);
    } else {
        scene->advice = advise(scene, session);
        if (session_failed_call(session))
            scene->line = session_failed_call(session)->caller.line;
    }
    add_ranks(scene, session);
    scene_add_panels(scene, maker, session);
    const char *file = scene->listed.file ? scene->listed.file
                       : scene->line.file ? scene->line.file
                       : maker->source    ? maker->source->path
                                          : NULL;
    scene->source = maker->source = file ? sources_get(&session->sources, file) : NULL;
    EACH (each, &session->breakpoints.all) {
        const Breakpoint *breakpoint = *each;
        Line line = breakpoint->line;
        if (!line.file && file && breakpoint->spec.kind == SPEC_LINE &&
            (!breakpoint->spec.file || path_matches(file, breakpoint->spec.file)))
            line = (Line){file, (uint32_t)breakpoint->spec.number};
        list_push(&scene->breakpoints,
                  {breakpoint->number, line, breakpoint->enabled, breakpoint->addresses.count});
    }
    scene_add_timeline(scene, session);
    session_tell_damage(session);
    return scene;
}

void scene_free(Scene *scene)
{
    if (!scene)
        return;
    snapshot_release(scene->snapshot);
    list_free(&scene->ranks);
    list_free(&scene->marks);
    list_free(&scene->blocks);
    list_free(&scene->breakpoints);
    list_free(&scene->frames);
    list_free(&scene->variables);
    list_free(&scene->panels.table.columns);
    list_free(&scene->panels.registers);
    columns_release(&scene->held);
    list_free(&scene->timeline.moments);
    arena_free(&scene->arena);
    free(scene);
}

void scene_toggle_expanded(SceneMaker *maker, const char *path)
{
    EACH (known, &maker->expanded) {
        if (strcmp(*known, path) == 0) {
            free(*known);
            list_remove(&maker->expanded, known);
            return;
        }
    }
    list_push(&maker->expanded, formatted("%s", path));
}

void scene_maker_free(SceneMaker *maker)
{
    texts_free(&maker->expanded);
    grid_survey_free(maker->survey);
    seen_values_free(maker->before);
    seen_values_free(maker->latest);
    free(maker->registers_before);
    free(maker->latest_registers);
    forget_wanted(maker);
}
