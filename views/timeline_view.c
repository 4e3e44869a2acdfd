/* The stops that were kept. */
#include "views/view.h"

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    buffer_add_text(title, "timeline");
    canvas_print(canvas, 0, 0, INK_PLAIN, "stop %zu of %zu", ui->scene->timeline.current + 1,
                 ui->scene->timeline.count);
}

static void move(Ui *ui, Motion motion)
{
    (void)ui;
    (void)motion;
}

static int rows(const Ui *ui, int width)
{
    (void)width;
    return ui->scene->timeline.count > 1;
}

const View timeline_view = {"timeline", draw, move, NULL, rows};
