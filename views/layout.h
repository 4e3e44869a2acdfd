/* Where the panes go, and the drawing of all of them with the top line. */
#pragma once

#include "views/view.h"

typedef enum { AXIS_WIDTH, AXIS_HEIGHT, AXIS_COUNT } Axis;
typedef enum { FORM_AUTO, FORM_STACKED, FORM_COLUMNS } Form;

/* What the user has asked of the layout. A zeroed one asks nothing. */
typedef struct {
    Form form;
    Panes hidden;
    int grown[PANE_COUNT][AXIS_COUNT]; /* beyond the size that the layout would choose */
    bool tall_console;                 /* make room for the latest answer */
} Arrangement;

/* A border that can move, and so sets a pane's size. */
typedef struct {
    Pane pane;
    Axis axis;
    Box line;
    int outward; /* 1 if the pane grows as the line moves right or down, else -1 */
    int natural, size;
} Divider;

/* Each box includes its border, which neighbours share. A pane that is not shown has no width. */
typedef struct {
    Box boxes[PANE_COUNT];
    Panes wanted; /* those without a box stand behind another, until they get the keyboard */
    Divider dividers[PANE_COUNT];
    size_t divider_count;
} Layout;

Layout layout_for(const Ui *ui, const Arrangement *arrangement, Box area);
/* Each is NULL when there is none. */
const Divider *layout_divider_at(const Layout *layout, int x, int y);
/* Sets `outward` to the direction in which moving it makes this pane larger. */
const Divider *layout_divider_beside(const Layout *layout, Pane pane, Axis axis, int *outward);
void arrangement_move(Arrangement *arrangement, const Divider *divider, int distance);

void draw_panes(Ui *ui, const Layout *layout, Canvas canvas);
void draw_top_line(const Ui *ui, Canvas canvas);

static inline Box box_inside(Box box)
{
    return (Box){box.x + 1, box.y + 1, box.width - 2, box.height - 2};
}
