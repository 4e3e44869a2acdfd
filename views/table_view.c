/* Threads by expressions. Its cursor is the focus; the viewport's `left` is the selected column. */
#include "core/base/text.h"
#include "views/view.h"

enum { HEADER_ROWS = 1, GAP = 2, WIDEST_COLUMN = 48 };

static const TablePanel *table_of(const Ui *ui)
{
    return &ui->scene->panels.table;
}

static ThreadId thread_at(const TablePanel *table, int row)
{
    return thread_id(column_thread(table->columns.at[0], table_row_index(&table->rows, (size_t)row)));
}

static int focus_row(const Ui *ui)
{
    const TablePanel *table = table_of(ui);
    for (int row = 0; row < (int)table->rows.count; row++)
        if (same_thread(thread_at(table, row), ui->cursor))
            return row;
    return -1;
}

static const char *cell_text(const Ui *ui, size_t column, int row, Ink *ink, Arena *arena)
{
    const TablePanel *table = table_of(ui);
    if (column) {
        const Sample *sample =
            &table->columns.at[column - 1]->samples[table_row_index(&table->rows, (size_t)row)];
        *ink = sample->absent                                   ? INK_DIM
               : sample->is_number && !sample_is_finite(sample) ? INK_ERROR
                                                                : INK_PLAIN;
        return sample->absent ? arena_format(arena, "<%s>", sample->text) : sample->text;
    }
    const Grid *grid = ui->scene->grid;
    ThreadId id = thread_at(table, row);
    *ink = INK_NAME;
    return arena_format(
        arena, "%s%s%s",
        table->span == SPAN_GRID ? dim3_text(dim3_unflatten(id.block, grid->blocks)).text : "",
        table->span == SPAN_GRID ? " " : "", dim3_text(dim3_unflatten(id.thread, grid->threads)).text);
}

static const char *heading(const TablePanel *table, size_t column, Arena *arena)
{
    const char *name = column                     ? table->columns.at[column - 1]->question.text
                       : table->span == SPAN_GRID ? "block, thread"
                                                  : "thread";
    return arena_format(arena, "%s%s", name,
                        column != table->sorted_by ? ""
                        : table->descending        ? " ↓"
                                                   : " ↑");
}

static int column_width(const Ui *ui, size_t column, Arena *arena)
{
    const Viewport *port = &ui->ports[PANE_TABLE];
    int width = text_columns(heading(table_of(ui), column, arena));
    Ink ink;
    for (int row = port->top;
         row < MIN(port->top + port->height - HEADER_ROWS, (int)table_of(ui)->rows.count); row++)
        width = MAX(width, text_columns(cell_text(ui, column, row, &ink, arena)));
    return MIN(width, WIDEST_COLUMN);
}

/* The threads stay at the left; expressions scroll away behind them to bring the selected one into view. */
static size_t first_expression(const Ui *ui, Arena *arena)
{
    const Viewport *port = &ui->ports[PANE_TABLE];
    size_t first = (size_t)MAX(port->left, 1);
    int used = 1 + column_width(ui, 0, arena) + GAP + column_width(ui, first, arena);
    while (first > 1 && (used += GAP + column_width(ui, first - 1, arena)) <= port->width)
        first--;
    return first;
}

static void draw_column(const Ui *ui, Canvas canvas, size_t column, Arena *arena)
{
    const TablePanel *table = table_of(ui);
    const Viewport *port = &ui->ports[PANE_TABLE];
    bool selected = ui->active == PANE_TABLE && (int)column == port->left;
    canvas_fit(canvas, 0, 0, selected ? INK_ACTIVE_TITLE : INK_BOLD, heading(table, column, arena));
    for (int y = HEADER_ROWS, row = port->top; y < canvas.height && row < (int)table->rows.count;
         y++, row++) {
        Ink ink;
        const char *text = cell_text(ui, column, row, &ink, arena);
        canvas_fit(canvas, 0, y, ink, text);
    }
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const TablePanel *table = table_of(ui);
    Viewport *port = &ui->ports[PANE_TABLE];
    buffer_print(title, "across %s", span_names[table->span]);
    if (draw_panel_trouble(ui, canvas))
        return;
    int focus = focus_row(ui);
    Arena arena = {0};
    port->cursor = focus < 0 ? MIN(port->cursor, (int)table->rows.count - 1) : focus;
    port->left = MIN(port->left, (int)table->columns.count);
    port->top = scroll_to(port->top, port->cursor, canvas.height - HEADER_ROWS, (int)table->rows.count, 1);
    buffer_print(title, ": %zu thread%s", table->rows.count, plural(table->rows.count));
    size_t first = first_expression(ui, &arena);
    for (size_t column = 0, x = 1; column <= table->columns.count; column = column ? column + 1 : first) {
        int width = column_width(ui, column, &arena);
        draw_column(ui, canvas_part(canvas, (Box){(int)x, 0, width, canvas.height}), column, &arena);
        x += (size_t)width + GAP;
    }
    if (focus >= 0) {
        canvas_put(canvas, 0, HEADER_ROWS + focus - port->top, U'▸', INK_BOLD);
        canvas_shade_row(canvas, HEADER_ROWS + focus - port->top, SHADE_CURSOR);
    }
    arena_free(&arena);
}

static void move(Ui *ui, Motion motion)
{
    const TablePanel *table = table_of(ui);
    Viewport *port = &ui->ports[PANE_TABLE];
    if (!table->rows.count)
        return;
    if (motion == GO_ENTER) {
        ui_command(ui, "table sort %d", port->left);
    } else if (motion == GO_LEFT || motion == GO_RIGHT) {
        port->left = CLAMP(port->left + (motion == GO_LEFT ? -1 : 1), 0, (int)table->columns.count);
    } else {
        port->cursor = motion_row(motion, port->cursor, (int)table->rows.count, port->height - HEADER_ROWS);
        ui_focus(ui, thread_at(table, port->cursor));
    }
}

/* On a heading, sorts by it. */
static void click(Ui *ui, int x, int y)
{
    const TablePanel *table = table_of(ui);
    Viewport *port = &ui->ports[PANE_TABLE];
    int row = port->top + y - HEADER_ROWS;
    if (!table->rows.count || row >= (int)table->rows.count)
        return;
    if (y >= HEADER_ROWS) {
        ui_focus(ui, thread_at(table, row));
        return;
    }
    Arena arena = {0};
    size_t column = 0, first = first_expression(ui, &arena);
    while (column < table->columns.count && (x -= column_width(ui, column, &arena) + GAP) > 0)
        column = column ? column + 1 : first;
    arena_free(&arena);
    port->left = (int)column;
    move(ui, GO_ENTER);
}

static int rows(const Ui *ui, int width)
{
    (void)width;
    /* While it is being read, it keeps its height. */
    return table_of(ui)->rows.count ? HEADER_ROWS + (int)table_of(ui)->rows.count : HEADER_ROWS + WARP_LANES;
}

const View table_view = {
    .name = "table",
    .draw = draw,
    .move = move,
    .click = click,
    .rows = rows,
    .seat = SEAT_PANEL,
    .panel = PANEL_TABLE,
    .takes_keyboard = true,
};
