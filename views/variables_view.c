/* The selected frame's variables, as a tree. */
#include "views/view.h"

enum { INDENT = 2 };

static int row_count(const Ui *ui)
{
    return (int)ui->scene->variables.count;
}

/* A long display has its row to itself, and does not push every value aside. */
static int value_column(const Scene *scene, int width)
{
    int widest = 0;
    EACH (row, &scene->variables)
        widest = MAX(widest, row->display ? 0 : (int)row->depth * INDENT + text_columns(row->name));
    return MIN(widest + 3, width / 3 + 1);
}

/* The parts of a spread give way, least telling first, until it fits. Returns its first column. */
static int draw_spread(const Spread *spread, Canvas canvas, int y, int room)
{
    struct {
        const char *text;
        Ink ink;
    } parts[] = {{spread->plot, INK_SPREAD},
                 {spread->text, spread->kind == SPREAD_SAME ? INK_DIM : INK_SPREAD},
                 {spread->missing, INK_DIM},
                 {spread->alarm, INK_ERROR}};
    int columns = 0;
    for (size_t i = 0; i < COUNT(parts); i++)
        columns += *parts[i].text ? text_columns(parts[i].text) + 1 : 0;
    if (columns > room && spread->kind == SPREAD_SAME && columns == text_columns(spread->text) + 1)
        columns = text_columns(parts[1].text = "same") + 1;
    /* With no room for the range, the plot alone still says that the values differ. */
    bool plot_alone = columns - text_columns(spread->plot) - 1 > room;
    const size_t order[] = {plot_alone ? 1 : 0, plot_alone ? 0 : 1, 2};
    for (size_t i = 0; i < COUNT(order) && columns > room; i++) {
        columns -= *parts[order[i]].text ? text_columns(parts[order[i]].text) + 1 : 0;
        parts[order[i]].text = "";
    }
    if (!columns && spread->kind != SPREAD_SAME && room >= 2)
        columns = text_columns(parts[1].text = "≠") + 1;
    int x = canvas.width - columns;
    for (size_t i = 0; i < COUNT(parts); i++)
        if (*parts[i].text)
            x = canvas_text(canvas, x + 1, y, parts[i].ink, parts[i].text);
    return canvas.width - columns;
}

static void draw_row(const VariableRow *row, Canvas canvas, int y, int column, bool with_spread)
{
    enum { LEAST_OF_AGGREGATE = 10 };
    int x = (int)row->depth * INDENT;
    if (row->expandable)
        canvas_put(canvas, x, y, row->expanded ? U'▾' : U'▸', INK_DIM);
    Canvas name =
        canvas_part(canvas, (Box){0, 0, row->display ? canvas.width / 2 : canvas.width, canvas.height});
    x = canvas_fit(name, x + 2, y,
                   row->undeclared ? INK_DIM
                   : row->display  ? INK_KEYWORD
                                   : INK_NAME,
                   row->name);
    x = MAX(MIN(x, name.width) + 1 + row->changed, column); /* `stride*64` would read as a product */
    bool unset = row->undeclared && !row->expanded,
         may_cut = unset || row->absent || strpbrk(row->value, "{\"");
    int needed = may_cut ? MIN(text_columns(row->value), LEAST_OF_AGGREGATE) : text_columns(row->value);
    if (row->spread && with_spread)
        canvas.width = draw_spread(row->spread, canvas, y, canvas.width - x - needed - unset);
    if (unset) {
        canvas_fit(canvas, x, y, INK_DIM, "not set yet");
    } else if (row->absent) {
        canvas_print(canvas, x, y, INK_DIM, "<%s>", row->value);
    } else if (row->expanded && *row->value == '{') {
        canvas_fit(canvas, x, y, INK_TYPE, row->type);
    } else {
        if (row->changed)
            canvas_put(canvas, x - 1, y, '*', INK_CHANGED);
        canvas_fit(canvas, x, y, row->changed ? INK_CHANGED : INK_PLAIN, row->value);
    }
}

/* In whole pages, so that scrolling seldom asks for more. */
static void note_sight(Ui *ui, const Viewport *port)
{
    enum { PAGE = 4 };
    ui->sight.first_variable = (uint32_t)(port->top - port->top % PAGE);
    ui->sight.variables = (uint32_t)(port->height + PAGE - 1);
}

/* Until the user scrolls, a short pane follows the steps: to what changed, or else the newest local. */
static int resting_top(const Ui *ui, int height)
{
    const VariableRow *rows = ui->scene->variables.at;
    int wanted = 0;
    for (int row = 0;
         ui->scene->can_move && row < row_count(ui) && !rows[row].display && !rows[wanted].changed; row++)
        if (rows[row].is_local && !rows[row].undeclared && !rows[row].absent)
            wanted = row;
    return MAX(wanted + 1 - height, 0);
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
    port->top = cursor || ui->active == PANE_VARIABLES
                    ? scroll_to(port->top, cursor, canvas.height, row_count(ui), 1)
                    : resting_top(ui, canvas.height);
    note_sight(ui, port);
    for (int row = port->top; y < canvas.height && row < row_count(ui); y++, row++) {
        draw_row(&scene->variables.at[row], canvas, y, column, !ui->presenting || canvas.width >= 30);
        if (row == cursor && ui->active == PANE_VARIABLES)
            canvas_shade_row(canvas, y, SHADE_CURSOR);
    }
    if (port->top + canvas.height < row_count(ui))
        buffer_print(title, ", %d more below", row_count(ui) - port->top - canvas.height);
    const char *type = ui->active == PANE_VARIABLES && row_count(ui) ? scene->variables.at[cursor].type : "";
    snprintf(port->note, sizeof port->note, "%.80s%sin %s", type, *type ? ", " : "",
             span_names[scene->spread_span]);
    if (scene->no_variables)
        canvas_paragraph(canvas, y + 1, INK_DIM, scene->no_variables);
}

static void print_row(Ui *ui, const VariableRow *row)
{
    char *command = formatted("print %s", row->path);
    worker_submit(ui->worker, (Job){.kind = JOB_COMMAND, .text = command});
    free(command);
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
        print_row(ui, row);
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

const View variables_view = {
    .name = "variables",
    .draw = draw,
    .move = move,
    .click = click,
    .rows = rows,
    .seat = SEAT_ARRANGED,
    .is_open = ui_has_kernel,
};
