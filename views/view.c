#include "views/view.h"

#include <stdarg.h>

const View *const views[PANE_COUNT] = {
    [PANE_SOURCE] = &source_view,       [PANE_GRID] = &grid_view,         [PANE_BLOCK] = &block_view,
    [PANE_VARIABLES] = &variables_view, [PANE_STACK] = &stack_view,       [PANE_CONSOLE] = &console_view,
    [PANE_TABLE] = &table_view,         [PANE_MEMORY] = &memory_view,     [PANE_ACCESS] = &access_view,
    [PANE_REGISTERS] = &registers_view, [PANE_TIMELINE] = &timeline_view, [PANE_OUTPUT] = &output_view,
    [PANE_FINDINGS] = &findings_view,   [PANE_SASS] = &sass_view,         [PANE_RANKS] = &ranks_view,
};

void ui_focus(Ui *ui, ThreadId thread)
{
    ui->cursor = thread;
    worker_submit(ui->worker, (Job){.kind = JOB_FOCUS, .thread = thread, .stops = ui->scene->stops});
}

void ui_focus_block(Ui *ui, uint64_t block)
{
    ThreadId thread = ui->cursor;
    thread.block = block;
    if (snapshot_block_warps(ui->scene->snapshot, thread).count)
        thread = thread_id(snapshot_nearest(ui->scene->snapshot, thread));
    ui_focus(ui, thread);
}

void ui_command(Ui *ui, const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    worker_submit(ui->worker, (Job){.kind = JOB_COMMAND, .text = text, .quiet = true});
}

int motion_row(Motion motion, int row, int rows, int page)
{
    switch (motion) {
    case GO_UP: row--; break;
    case GO_DOWN: row++; break;
    case GO_PAGE_UP: row -= MAX(page - 1, 1); break;
    case GO_PAGE_DOWN: row += MAX(page - 1, 1); break;
    case GO_HOME: row = 0; break;
    case GO_END: row = rows; break;
    default: break;
    }
    return CLAMP(row, 0, rows - 1);
}

Pane panel_pane(const Scene *scene)
{
    static const Pane panes[] = {
        [PANEL_NONE] = PANE_COUNT,         [PANEL_TABLE] = PANE_TABLE,       [PANEL_MEMORY] = PANE_MEMORY,
        [PANEL_ACCESS] = PANE_ACCESS,      [PANEL_FINDINGS] = PANE_FINDINGS, [PANEL_SASS] = PANE_SASS,
        [PANEL_REGISTERS] = PANE_REGISTERS};
    return panes[scene->panels.which];
}

Pane pane_named(const char *name, size_t length)
{
    Pane pane = 0;
    while (pane < PANE_COUNT &&
           (strlen(views[pane]->name) != length || strncasecmp(views[pane]->name, name, length) != 0))
        pane++;
    return pane;
}

bool pane_is_open(const Ui *ui, Pane pane)
{
    if (pane == PANE_RANKS)
        return ui->scene->ranks.count;
    if (pane == PANE_GRID || pane == PANE_VARIABLES)
        return ui->scene->grid;
    if (pane == PANE_TIMELINE)
        return views[pane]->rows(ui, ui->ports[pane].width) > 0;
    return pane < PANE_TABLE || pane > PANE_REGISTERS || pane == panel_pane(ui->scene);
}

bool draw_panel_trouble(const Ui *ui, Canvas canvas)
{
    const char *trouble = ui->scene->panels.trouble;
    if (trouble)
        canvas_paragraph(canvas, 0, INK_DIM, trouble);
    return trouble;
}

Ink mark_ink(const Mark *mark, bool running)
{
    return (Ink)((running ? INK_MARK : INK_MARK_TEXT) + mark->colour % MARK_COLOURS);
}
