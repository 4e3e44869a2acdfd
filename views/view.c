#include "views/view.h"

#include <stdarg.h>

#define DECLARE_VIEW(pane, view) extern const View view;
#define VIEW_ADDRESS(pane, view) &(view),
EACH_PANE(DECLARE_VIEW)
const View *const views[PANE_COUNT] = {EACH_PANE(VIEW_ADDRESS)};

bool ui_has_kernel(const Ui *ui)
{
    return ui->scene->grid;
}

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
    Pane pane = 0;
    while (pane < PANE_COUNT && (!views[pane]->panel || views[pane]->panel != scene->panels.which))
        pane++;
    return pane;
}

Pane pane_named(const char *name, size_t length)
{
    Pane pane = 0;
    while (pane < PANE_COUNT &&
           (strlen(views[pane]->name) != length || strncasecmp(views[pane]->name, name, length) != 0))
        pane++;
    return pane;
}

void pane_move(Ui *ui, Pane pane, Motion motion)
{
    if (views[pane]->move)
        views[pane]->move(ui, motion);
}

Panes panes_seated(Seat seat)
{
    Panes panes = 0;
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        panes |= views[pane]->seat == seat ? ONLY(pane) : 0;
    return panes;
}

bool pane_is_open(const Ui *ui, Pane pane)
{
    const View *view = views[pane];
    return view->panel ? view->panel == ui->scene->panels.which : !view->is_open || view->is_open(ui);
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
