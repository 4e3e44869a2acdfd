/* The focus thread's frames. Moving the cursor selects one. */
#include "core/base/text.h"
#include "views/view.h"

static int frame_count(const Ui *ui)
{
    return (int)ui->scene->frames.count;
}

static int rows(const Ui *ui, int width)
{
    (void)width;
    return frame_count(ui) + (ui->scene->launched_from != NULL);
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const Scene *scene = ui->scene;
    Viewport *port = &ui->ports[PANE_STACK];
    buffer_add_text(title, "stack");
    if (!ui->worker->busy)
        port->cursor = (int)scene->frame;
    port->top = scroll_to(port->top, port->cursor, canvas.height, rows(ui, 0), 1);
    if (scene->launched_from)
        canvas_print(canvas, 1, frame_count(ui) - port->top, INK_DIM, "launched from %s",
                     scene->launched_from);
    for (int y = 0, row = port->top; y < canvas.height && row < frame_count(ui); y++, row++) {
        const FrameRow *frame = &scene->frames.at[row];
        bool selected = row == (int)scene->frame;
        int x = canvas_print(canvas, 0, y, selected ? INK_BOLD : INK_PLAIN, "%s#%d %s", selected ? "▸" : " ",
                             row, frame->function);
        if (frame->line.file)
            canvas_print(canvas, x + 1, y, INK_DIM, "%s:%u%s", base_name(frame->line.file),
                         frame->line.number, frame->inlined ? " inlined" : "");
        if (selected && ui->active == PANE_STACK)
            canvas_shade_row(canvas, y, SHADE_CURSOR);
    }
}

static void select_frame(Ui *ui, int row)
{
    if (row < frame_count(ui))
        ui_command(ui, "frame %d", ui->ports[PANE_STACK].cursor = row);
}

static void move(Ui *ui, Motion motion)
{
    const Viewport *port = &ui->ports[PANE_STACK];
    select_frame(ui, motion_row(motion, port->cursor, frame_count(ui), port->height));
}

static void click(Ui *ui, int x, int y)
{
    (void)x;
    select_frame(ui, ui->ports[PANE_STACK].top + y);
}

const View stack_view = {
    .name = "stack",
    .draw = draw,
    .move = move,
    .click = click,
    .rows = rows,
    .seat = SEAT_ARRANGED,
    .wheel_by_one = true,
};
