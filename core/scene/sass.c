#include "core/scene/sass.h"

#include "core/scene/scene.h"
#include "core/symbols/names.h"

/* A scene is made for every key, so a huge function is copied only around the frame. */
enum { REACH_BYTES = 2048 * INSTRUCTION_BYTES };

/* Without lines a mark is one address, which only the focus block tells. */
static uint32_t mark_of(const Scene *scene, Target *target, uint64_t address)
{
    Line line = target_site(target, address).line;
    for (uint32_t i = 0; line.file && i < scene->marks.count; i++)
        if (same_line(scene->marks.at[i].line, line))
            return i;
    Warps warps = snapshot_block_warps(scene->snapshot, scene->focus);
    EACH (warp, &warps)
        EACH_LANE (lane, warp->valid)
            if (target_shown_pc(target, (Thread){warp, lane}) == address)
                return scene->lane_marks[warp->number * WARP_LANES + lane];
    return NO_MARK;
}

static bool add_panel(Scene *scene, Session *session, Code code, Error *error)
{
    Assembly assembly;
    if (!code.function)
        return fail(error, "this code is in no image that can be read");
    uint32_t page = code.offset - code.offset % (REACH_BYTES / 2);
    Code first = {code.function, page - MIN(page, REACH_BYTES)};
    if (!assembly_read(session->target, &session->sources, session->focus, first,
                       (uint64_t)code.offset + REACH_BYTES, &assembly, &scene->arena, error))
        return false;
    struct SassPanel *panel = ARENA_NEW(&scene->arena, struct SassPanel);
    *panel = (struct SassPanel){
        .function = name_shortened(name_for_display(function_symbol_at(code.function, code.offset))),
        .base = code.function->address,
        .rows = arena_allocate(&scene->arena, 2 * assembly.count, sizeof(SassRow))};
    EACH (row, &assembly) {
        if (row->source)
            panel->rows[panel->count++] = (SassRow){row, true, NO_MARK};
        if (row->offset == code.offset)
            panel->current = panel->count;
        panel->rows[panel->count++] = (SassRow){
            row, false, row->threads ? mark_of(scene, session->target, panel->base + row->offset) : NO_MARK};
    }
    scene->panels.sass = panel;
    return true;
}

void scene_add_sass(Scene *scene, Session *session)
{
    Stack stack;
    Context context;
    Error why;
    bool added = session_context(session, &stack, &context, &why);
    if (added) {
        added = add_panel(scene, session, context.frame.code, &why);
        stack_close(&stack);
    }
    if (!added)
        scene->panels.trouble = arena_format(&scene->arena, "%s", why.text);
}
