/* The focus block: a cell for each thread, in rows by warp or as a tile, and what the cells stand for. */
#include <ctype.h>

#include "core/base/text.h"
#include "views/heat.h"
#include "views/view.h"

enum { LABEL_COLUMNS = 4, RULER_ROWS = 1, LEGEND_COLUMNS = 28, ROOMY_FROM = 64 };

/* A tile's rows are threadIdx.y, and its planes in z lie one below another. */
typedef struct {
    int across, down;  /* in threads */
    int cell, visible; /* a cell's width, and how many fit across */
} Shape;

static Shape shape_of(const Ui *ui, int width)
{
    const Grid *grid = ui->scene->grid;
    if (!grid)
        return (Shape){WARP_LANES, 0, 1, WARP_LANES};
    int across = ui->as_tile ? (int)grid->threads.x : WARP_LANES, room = MAX(width - LABEL_COLUMNS, 1);
    int cell = CLAMP(room / across, 1, ui->presenting ? 5 : 2);
    return (Shape){across, ((int)dim3_volume(grid->threads) + across - 1) / across, cell,
                   MIN(across, room / cell)};
}

/* A row wider than the pane turns a page when the cursor leaves it. */
static int first_column(const Ui *ui, Shape shape)
{
    int column = (int)ui->cursor.thread % shape.across;
    return column - column % MAX(shape.visible, 1);
}

static int line_count(const Scene *scene)
{
    int lines = 0;
    EACH (mark, &scene->marks)
        lines += mark->in_block > 0;
    return lines;
}

static int state_rows(const Ui *ui, int width)
{
    return ui->presenting && width >= ROOMY_FROM ? 1 : 2;
}

/* How many lines' entries stand side by side. */
static int legend_across(const Scene *scene, int width)
{
    int widest = 0;
    EACH (mark, &scene->marks)
        widest = MAX(widest, mark->in_block ? text_columns(mark->label) + LEGEND_COLUMNS - 10 : 0);
    return MAX(width / MAX(widest, LEGEND_COLUMNS), 1);
}

static int legend_rows(const Scene *scene, int width)
{
    const Colouring *colouring = &scene->colouring;
    int rows = colouring->column
                   ? draw_swatch_legend((Canvas){.width = width}, 0, colouring->column, &colouring->spread)
                   : (line_count(scene) + legend_across(scene, width) - 1) / legend_across(scene, width);
    return rows + (scene->marked.text != NULL);
}

static int rows(const Ui *ui, int width)
{
    if (!ui->scene->grid)
        return 1 + canvas_paragraph((Canvas){.width = width - 2}, 1, INK_PLAIN, ui->scene->advice);
    return RULER_ROWS + shape_of(ui, width).down + state_rows(ui, width) + legend_rows(ui->scene, width);
}

/* The map keeps two thirds of a pane that is too short for everything. */
static int map_rows(const Ui *ui)
{
    const Viewport *port = &ui->ports[PANE_BLOCK];
    int room = port->height - RULER_ROWS,
        below = state_rows(ui, port->width) + legend_rows(ui->scene, port->width);
    return CLAMP(MAX(room - below, room * 2 / 3), 1, shape_of(ui, port->width).down);
}

static Swatch swatch_at(const Scene *scene, ThreadId id)
{
    const Colouring *colouring = &scene->colouring;
    Thread thread = snapshot_thread(scene->snapshot, id);
    if (!thread.warp)
        return (Swatch){id.thread < dim3_volume(scene->grid->threads) ? U'·' : U' ', INK_DIM};
    if (scene->marked.lanes[id.thread])
        return (Swatch){U'◆', INK_FOUND};
    if (colouring->text)
        return colouring->column ? swatch_of(&colouring->spread, column_sample(colouring->column, id))
                                 : (Swatch){U'…', INK_DIM};
    const Mark *mark = &scene->marks.at[scene->lane_marks[id.thread]];
    bool running = thread.warp->active >> thread.lane & 1;
    return (Swatch){running ? mark->letter : tolower(mark->letter), mark_ink(mark, running)};
}

static void draw_label(const Ui *ui, Canvas canvas, int y, Shape shape, int row)
{
    ThreadId id = ui->scene->focus;
    id.thread = (uint32_t)(row * shape.across);
    const Warp *warp = ui->as_tile ? NULL : snapshot_warp(ui->scene->snapshot, id);
    Dim3 index = dim3_unflatten(id.thread, ui->scene->grid->threads);
    Ink ink = warp && warp->exception                        ? INK_ERROR
              : row == (int)ui->cursor.thread / shape.across ? INK_BOLD
                                                             : INK_DIM;
    if (!ui->as_tile)
        canvas_print(canvas, 0, y, ink, "w%d%s", row, warp && warp->exception ? "!" : "");
    else if (index.y || ui->scene->grid->threads.z == 1)
        canvas_print(canvas, 0, y, ink, "y%u", index.y);
    else
        canvas_print(canvas, 0, y, ink, "z%u", index.z);
}

static void draw_row(const Ui *ui, Canvas canvas, int y, Shape shape, int row)
{
    ThreadId id = ui->scene->focus;
    int first = first_column(ui, shape);
    draw_label(ui, canvas, y, shape, row);
    for (int column = first; column < MIN(first + shape.visible, shape.across); column++) {
        id.thread = (uint32_t)(row * shape.across + column);
        bool is_cursor = id.thread == ui->cursor.thread;
        Swatch swatch = is_cursor ? (Swatch){U'█', INK_PLAIN} : swatch_at(ui->scene, id);
        for (int i = 0; i < shape.cell; i++)
            canvas_put(canvas, LABEL_COLUMNS + (column - first) * shape.cell + i, y,
                       i != (shape.cell - 1) / 2 && !is_cursor ? ' ' : swatch.character, swatch.ink);
    }
}

/* The cursor hides its own cell, so this says what the cell would. */
static int draw_state(const Scene *scene, Canvas canvas, int y, int rows)
{
    const Sample *sample =
        scene->colouring.column ? column_sample(scene->colouring.column, scene->focus) : NULL;
    Buffer text = {0};
    if (scene->focus.thread < dim3_volume(scene->grid->threads))
        buffer_print(&text, "thread %s",
                     dim3_text(dim3_unflatten(scene->focus.thread, scene->grid->threads)).text);
    else
        buffer_print(&text, "lane %u", scene->focus.thread % WARP_LANES);
    if (sample)
        buffer_print(&text, sample->absent ? " has none: %s" : " has %s", sample->text);
    else if (scene->focus_state)
        buffer_print(&text, " %s", scene->focus_state);
    else
        buffer_print(&text, " is at %s", scene->marks.at[scene->lane_marks[scene->focus.thread]].label);
    if (sample)
        canvas = canvas_part(canvas, (Box){0, 0, canvas.width, y + rows});
    int end = canvas_paragraph(canvas, y, scene->alive ? INK_PLAIN : INK_BOLD, buffer_text(&text));
    list_free(&text);
    return MIN(end, canvas.height);
}

static void draw_line_legend(const Scene *scene, Canvas canvas, int y)
{
    int left = line_count(scene), across = legend_across(scene, canvas.width), column = 0;
    EACH (mark, &scene->marks) {
        int x = column * (canvas.width / across);
        if (!mark->in_block)
            continue;
        if (y == canvas.height - 1 && column == across - 1 && left > 1) {
            canvas_print(canvas, x, y, INK_DIM, "and %d more lines", left);
            break;
        }
        canvas_put(canvas, x, y, mark->letter, mark_ink(mark, true));
        canvas_print(canvas, x + 2, y, INK_PLAIN, "%-10s %4u thread%s", mark->label, mark->in_block,
                     plural(mark->in_block));
        left--;
        column = (column + 1) % across;
        y += !column;
    }
}

static void draw_legend(const Scene *scene, Canvas canvas, int y)
{
    const Marked *marked = &scene->marked;
    if (marked->text) {
        canvas_put(canvas, 0, y, U'◆', INK_FOUND);
        canvas_print(canvas, 2, y++, INK_PLAIN, "%zu of %zu%s: %s", marked->in_block, marked->in_grid,
                     marked->is_old ? ", earlier" : "", marked->text);
    }
    if (scene->colouring.column)
        draw_swatch_legend(canvas, y, scene->colouring.column, &scene->colouring.spread);
    else if (!scene->colouring.text)
        draw_line_legend(scene, canvas, y);
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const Scene *scene = ui->scene;
    Viewport *port = &ui->ports[PANE_BLOCK];
    buffer_add_text(title, scene->grid ? "block" : "no kernel is stopped");
    if (!scene->grid) {
        canvas_paragraph(canvas_part(canvas, (Box){1, 1, canvas.width - 2, canvas.height}), 0, INK_PLAIN,
                         *ui->worker->progress ? "" : scene->advice);
        return;
    }
    Shape shape = shape_of(ui, canvas.width);
    int shown = map_rows(ui), y = RULER_ROWS, first = first_column(ui, shape);
    port->top = scroll_to(port->top, (int)ui->cursor.thread / shape.across, shown, shape.down, 1);
    buffer_print(title, " %s", dim3_text(dim3_unflatten(scene->focus.block, scene->grid->blocks)).text);
    if (shown < shape.down && !scene->colouring.text)
        buffer_print(title, ": %s %d-%d of %d", ui->as_tile ? "rows" : "warps", port->top,
                     port->top + shown - 1, shape.down);
    else
        buffer_print(title, ": by %s", scene->colouring.text ? scene->colouring.text : "line");
    int ruler_step = shape.across > 8 ? 8 : 4;
    for (int column = 0; column < MIN(shape.visible, shape.across - first); column += ruler_step)
        canvas_print(canvas, LABEL_COLUMNS + column * shape.cell, 0, INK_DIM, "%s%d", ui->as_tile ? "x" : "",
                     first + column);
    for (int row = 0; row < shown; row++)
        draw_row(ui, canvas, y++, shape, port->top + row);
    int state = state_rows(ui, canvas.width), after_state = draw_state(scene, canvas, y, state);
    draw_legend(scene, canvas,
                MAX(after_state, MIN(y + state, canvas.height - legend_rows(scene, canvas.width))));
}

static void focus_on(Ui *ui, int thread)
{
    ThreadId id = ui->cursor;
    id.thread = (uint32_t)thread;
    ui_focus(ui, id);
}

static void move(Ui *ui, Motion motion)
{
    const Viewport *port = &ui->ports[PANE_BLOCK];
    Shape shape = shape_of(ui, port->width);
    int thread = (int)ui->cursor.thread, column = thread % shape.across;
    if (!shape.down)
        return;
    if (motion == GO_ENTER)
        grid_await_block(ui);
    else if (motion == GO_LEFT || motion == GO_RIGHT)
        focus_on(ui, CLAMP(thread + (motion == GO_LEFT ? -1 : 1), 0, shape.down * shape.across - 1));
    else if (motion == GO_HOME || motion == GO_END)
        focus_on(ui, thread - column + (motion == GO_END ? shape.across - 1 : 0));
    else
        focus_on(ui,
                 motion_row(motion, thread / shape.across, shape.down, port->height) * shape.across + column);
}

static void click(Ui *ui, int x, int y)
{
    const Viewport *port = &ui->ports[PANE_BLOCK];
    Shape shape = shape_of(ui, port->width);
    int column = (x - LABEL_COLUMNS) / shape.cell, row = y - RULER_ROWS, first = first_column(ui, shape);
    if (ui->scene->grid && x >= LABEL_COLUMNS && column < MIN(shape.visible, shape.across - first) &&
        row >= 0 && row < map_rows(ui))
        focus_on(ui, (port->top + row) * shape.across + first + column);
}

const View block_view = {
    .name = "block",
    .draw = draw,
    .move = move,
    .click = click,
    .rows = rows,
    .seat = SEAT_ARRANGED,
    .wheel_by_one = true,
};
