#include "views/view.h"

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    buffer_add_text(title, "findings");
    draw_panel_trouble(ui, canvas);
}

static void move(Ui *ui, Motion motion)
{
    (void)ui;
    (void)motion;
}

static int rows(const Ui *ui, int width)
{
    (void)ui;
    (void)width;
    return 1;
}

const View findings_view = {"findings", draw, move, NULL, rows};
