/* Where the panes go, and the drawing of all of them with the top line. */
#pragma once

#include "views/view.h"

/* Each box includes its border, which neighbours share. A hidden pane has no width. */
typedef struct {
    Box boxes[PANE_COUNT];
} Layout;

/* `tall_console` makes room for the latest answer. */
Layout layout_for(const Ui *ui, Box area, bool tall_console);
void draw_panes(Ui *ui, const Layout *layout, Canvas canvas);
void draw_top_line(const Ui *ui, Canvas canvas);

static inline Box box_inside(Box box)
{
    return (Box){box.x + 1, box.y + 1, box.width - 2, box.height - 2};
}
