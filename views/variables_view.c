/* The selected frame's variables, as a tree. */
#include "views/view.h"

enum { INDENT = 2 };

static int row_count(const Ui *ui)
{
    return (int)ui->scene->variables.count;
}

static int value_column(const Scene *scene, int width)
{
    int widest = 0;
    EACH (row, &scene->variables)
        widest = MAX(widest, (int)row->depth * INDENT + text_columns(row->name));
    return MIN(widest + 3, width / 2);
}

static void draw_row(const VariableRow *row, Canvas canvas, int y, int column)
{
    int x = (int)row->depth * INDENT;
    if (row->expandable)
        canvas_put(canvas, x, y, row->expanded ? U'▾' : U'▸', INK_DIM);
    x = canvas_fit(canvas, x + 2, y, row->undeclared ? INK_DIM : INK_NAME, row->name);
    x = MAX(x + 1, column);
    if (row->undeclared && !row->expanded) {
        canvas_fit(canvas, x, y, INK_DIM, "not set yet");
    } else if (row->absent) {
        canvas_print(canvas, x, y, INK_DIM, "<%s>", row->value);
    } else if (row->expanded && *row->value == '{') {
        canvas_fit(canvas, x, y, INK_TYPE, row->type);
    } else {
        if (row->changed)
            canvas_put(canvas, x - 1, y, '*', INK_CHANGED);
        x = canvas_fit(canvas, x, y, row->changed ? INK_CHANGED : INK_PLAIN, row->value);
        if (x + 2 + text_columns(row->type) <= canvas.width)
            canvas_text(canvas, canvas.width - text_columns(row->type), y, INK_DIM, row->type);
    }
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const Scene *scene = ui->scene;
    Viewport *port = &ui->ports[PANE_VARIABLES];
    buffer_add_text(title, "variables");
    if (scene->frame < scene->frames.count && scene->frames.count > 1)
        buffer_print(title, " of #%u %s", scene->frame, scene->frames.at[scene->frame].function);
    if (!scene->alive) {
        char *why = formatted("none: this thread %s", scene->grid ? scene->focus_state : "");
        canvas_paragraph(canvas, 0, INK_DIM, scene->grid ? why : "");
        free(why);
        return;
    }
    int cursor = CLAMP(port->cursor, 0, row_count(ui) - 1), column = value_column(scene, canvas.width), y = 0;
    port->top = scroll_to(port->top, cursor, canvas.height, row_count(ui), 1);
    for (int row = port->top; y < canvas.height && row < row_count(ui); y++, row++) {
        draw_row(&scene->variables.at[row], canvas, y, column);
        if (row == cursor && ui->active == PANE_VARIABLES)
            canvas_shade_row(canvas, y, SHADE_CURSOR);
    }
    if (port->top + canvas.height < row_count(ui))
        buffer_print(title, ", %d more below", row_count(ui) - port->top - canvas.height);
    if (scene->no_variables)
        canvas_paragraph(canvas, y + 1, INK_DIM, scene->no_variables);
}

static void move(Ui *ui, Motion motion)
{
    Viewport *port = &ui->ports[PANE_VARIABLES];
    if (!row_count(ui))
        return;
    port->cursor = motion_row(motion, MIN(port->cursor, row_count(ui) - 1), row_count(ui), port->height);
    const VariableRow *row = &ui->scene->variables.at[port->cursor];
    if (row->expandable && (motion == GO_ENTER || motion == (row->expanded ? GO_LEFT : GO_RIGHT)))
        worker_submit(ui->worker, (Job){.kind = JOB_EXPAND, .text = (char *)row->path});
    else if (motion == GO_ENTER)
        worker_submit(ui->worker, (Job){.kind = JOB_COMMAND,
                                        .text = arena_format(&ui->scene->arena, "print %s", row->path)});
    else if (motion == GO_LEFT)
        while (row->depth && ui->scene->variables.at[port->cursor].depth >= row->depth)
            port->cursor--;
}

static void click(Ui *ui, int x, int y)
{
    (void)x;
    Viewport *port = &ui->ports[PANE_VARIABLES];
    if (port->top + y >= row_count(ui))
        return;
    port->cursor = port->top + y;
    if (ui->scene->variables.at[port->cursor].expandable)
        move(ui, GO_ENTER);
}

static int rows(const Ui *ui, int width)
{
    (void)width;
    return row_count(ui);
}

const View variables_view = {"variables", draw, move, click, rows};
