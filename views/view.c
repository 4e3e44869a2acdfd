#include "views/view.h"

#include <stdarg.h>

const View *const views[PANE_COUNT] = {
    [PANE_SOURCE] = &source_view,       [PANE_GRID] = &grid_view,     [PANE_BLOCK] = &block_view,
    [PANE_VARIABLES] = &variables_view, [PANE_STACK] = &stack_view,   [PANE_CONSOLE] = &console_view,
    [PANE_TIMELINE] = &timeline_view,   [PANE_OUTPUT] = &output_view,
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

Ink mark_ink(const Mark *mark, bool running)
{
    return (Ink)((running ? INK_MARK : INK_MARK_TEXT) + mark->colour % MARK_COLOURS);
}
