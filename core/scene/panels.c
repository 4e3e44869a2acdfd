/* The colouring, the marked threads, and whichever panel is open. */
#include "core/base/text.h"
#include "core/commands/gather.h"
#include "core/scene/scene.h"

Column *scene_want(Scene *scene, SceneMaker *maker, Session *session, Stage stage, Span span,
                   Question question)
{
    Error ignored;
    Column *column = gather_column(session, span, question, &ignored);
    if (!column)
        return NULL;
    list_push(&scene->held, column);
    if (column_complete(column))
        return column;
    list_push(&maker->wanted[stage], column_hold(column));
    return NULL;
}

bool scene_read_wanted(SceneMaker *maker, Session *session, Overseer overseer)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (maker->wanted[stage].count)
            return columns_read(&maker->wanted[stage], session->target, overseer);
    return false;
}

static void add_colouring(Scene *scene, SceneMaker *maker, Session *session)
{
    Colouring *colouring = &scene->colouring;
    if (!session->inspection.colour)
        return;
    colouring->text = arena_format(&scene->arena, "%s", session->inspection.colour);
    colouring->column =
        scene_want(scene, maker, session, STAGE_COLOUR, SPAN_BLOCK, (Question){.text = colouring->text});
    if (colouring->column)
        colouring->spread = spread_of(colouring->column, &scene->arena);
}

/* The blocks and the threads are both in order. */
static void add_marked(Scene *scene, const FoundThreads *found)
{
    Marked *marked = &scene->marked;
    const ThreadId *first = found->threads.at;
    if (!found->threads.count || first->grid != scene->focus.grid || first->device != scene->focus.device)
        return;
    marked->text = arena_format(&scene->arena, "%s", found->text);
    marked->is_old = found->stops != scene->stops;
    marked->in_grid = found->threads.count;
    size_t block = 0;
    EACH (thread, &found->threads) {
        while (block < scene->blocks.count && scene->blocks.at[block].index < thread->block)
            block++;
        if (block < scene->blocks.count && scene->blocks.at[block].index == thread->block)
            scene->blocks.at[block].marked = true;
        if (thread->block == scene->focus.block) {
            marked->lanes[thread->thread] = true;
            marked->in_block++;
        }
    }
}

static void add_table(Scene *scene, SceneMaker *maker, Session *session)
{
    const ThreadTable *wanted = &session->inspection.table;
    TablePanel *table = &scene->panels.table;
    *table =
        (TablePanel){.span = wanted->span, .sorted_by = wanted->sorted_by, .descending = wanted->descending};
    EACH (text, &wanted->expressions) {
        Column *column =
            scene_want(scene, maker, session, wanted->span == SPAN_GRID ? STAGE_GRID_TABLE : STAGE_TABLE,
                       wanted->span, (Question){.text = *text, .letter = wanted->letter});
        if (column)
            list_push(&table->columns, column);
    }
    if (table->columns.count == wanted->expressions.count)
        table->rows = table_rows(wanted, &table->columns);
    else if (span_warps(scene->snapshot, scene->focus, wanted->span).count)
        scene->panels.trouble = "reading…";
    else
        scene->panels.trouble = "no thread lives here";
}

/* One thread's registers at one stop, to tell what a step changed. */
struct SeenRegisters {
    uint64_t stops;
    ThreadId thread;
    uint32_t frame;
    size_t count;
    uint64_t values[];
};

static void add_registers(Scene *scene, SceneMaker *maker, const Context *context)
{
    RegisterRows rows = scene->panels.registers = registers_list(context, true, &scene->arena);
    if (maker->latest_registers && maker->latest_registers->stops != scene->stops) {
        free(maker->registers_before);
        maker->registers_before = maker->latest_registers;
    } else {
        free(maker->latest_registers);
    }
    const struct SeenRegisters *before = maker->registers_before;
    struct SeenRegisters *now = maker->latest_registers =
        allocate(1, sizeof *now + rows.count * sizeof(uint64_t));
    *now = (struct SeenRegisters){scene->stops, scene->focus, scene->frame, rows.count};
    bool comparable = before && same_thread(before->thread, now->thread) && before->frame == now->frame &&
                      before->count == now->count;
    bool *changed = arena_allocate(&scene->arena, rows.count, sizeof *changed);
    for (size_t i = 0; i < rows.count; i++) {
        now->values[i] = rows.at[i].value;
        changed[i] = comparable && before->values[i] != now->values[i];
    }
    scene->panels.registers_changed = changed;
}

static bool add_thread_panel(Scene *scene, SceneMaker *maker, Session *session, Error *error)
{
    const Inspection *inspection = &session->inspection;
    Panels *panels = &scene->panels;
    Stack stack;
    Context context;
    bool added = true;
    if (!session_context(session, &stack, &context, error))
        return false;
    if (panels->which == PANEL_MEMORY)
        added = matrix_read(&context, inspection->memory, inspection->memory_columns, maker->sight.memory,
                            &panels->matrix, &scene->arena, error);
    else if (panels->which == PANEL_ACCESS)
        added = access_study(&context, viewpoint_of(&context.frame, session->frame), inspection->access,
                             &panels->access, &scene->arena, error);
    else
        add_registers(scene, maker, &context);
    stack_close(&stack);
    return added;
}

void scene_add_panels(Scene *scene, SceneMaker *maker, Session *session)
{
    const Inspection *inspection = &session->inspection;
    Panels *panels = &scene->panels;
    Error why;
    panels->opened = inspection->panels_opened;
    if (inspection->panel == PANEL_FINDINGS)
        scene_add_findings(scene, session);
    if (!scene->grid)
        return;
    add_colouring(scene, maker, session);
    add_marked(scene, &inspection->found);
    panels->which = inspection->panel;
    if (panels->which == PANEL_MEMORY || panels->which == PANEL_ACCESS)
        panels->expression =
            arena_format(&scene->arena, "%s",
                         (panels->which == PANEL_MEMORY ? inspection->memory : inspection->access)->text);
    if (panels->which == PANEL_TABLE)
        add_table(scene, maker, session);
    else if (panels->which == PANEL_SASS)
        scene_add_sass(scene, session);
    else if (panels->which != PANEL_NONE && panels->which != PANEL_FINDINGS &&
             !add_thread_panel(scene, maker, session, &why))
        panels->trouble = first_line(why.text, &scene->arena);
}
