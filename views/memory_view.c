/* What a pointer or an array holds, as a list or a matrix, coloured by heat. */
#include <inttypes.h>

#include "core/base/text.h"
#include "views/heat.h"
#include "views/view.h"

enum { HEADER_ROWS = 1, FOOTER_ROWS = 1, WIDEST_CELL = 14, MOST_COLUMNS = 64, OPEN_WIDTH = 16 };

static const Matrix *matrix_of(const Ui *ui)
{
    return &ui->scene->panels.matrix;
}

static int header_rows(const Matrix *matrix)
{
    return matrix->columns > 1 ? HEADER_ROWS : 0;
}

static int body_rows(const Ui *ui)
{
    return MAX(ui->ports[PANE_MEMORY].height - header_rows(matrix_of(ui)) - FOOTER_ROWS, 1);
}

static int cell_width(const Matrix *matrix)
{
    int width = decimal_digits(matrix->window.left + matrix->window.columns - 1);
    for (size_t i = 0; i < (size_t)matrix->window.rows * matrix->window.columns; i++)
        if (matrix->cells[i].text && !matrix->cells[i].absent)
            width = MAX(width, text_columns(matrix->cells[i].text));
    return MIN(width, WIDEST_CELL);
}

static void draw_list_row(const Matrix *matrix, Canvas canvas, int x, int y, uint64_t row)
{
    const Sample *cell = matrix_cell(matrix, row, 0);
    x = canvas_print(canvas, x, y, INK_DIM, "0x%" PRIx64, matrix_address(matrix, row, 0)) + 1;
    if (!cell)
        return;
    if (sample_is_finite(cell))
        canvas_put(canvas, x, y, (int32_t)U'▁' + (int32_t)extent_level(&matrix->extent, cell->number),
                   heat_ink(&matrix->extent, cell));
    else if (cell->is_number)
        canvas_put(canvas, x, y, '!', INK_ALARM);
    canvas_print(canvas, x + 2, y, cell->absent ? INK_DIM : INK_PLAIN, cell->absent ? "<%s>" : "%s",
                 cell->text);
}

static void draw_cell(const Matrix *matrix, Canvas canvas, const Sample *cell)
{
    Ink ink = heat_ink(&matrix->extent, cell);
    const char *text = cell->absent ? "?" : cell->text;
    canvas_fill(canvas, ink);
    canvas_fit(canvas, MAX(canvas.width - text_columns(text), 1), 0, ink, text);
}

/* Returns the last column that fits. */
static uint64_t draw_cells(const Ui *ui, Canvas canvas, int left)
{
    const Matrix *matrix = matrix_of(ui);
    const Viewport *port = &ui->ports[PANE_MEMORY];
    int width = cell_width(matrix) + 1;
    uint64_t column = (uint64_t)port->left;
    for (int x = left; column < matrix->columns && x + width <= canvas.width; column++, x += width) {
        canvas_print(canvas, x, 0, INK_DIM, "%*" PRIu64, width, column);
        for (int y = 0; y < body_rows(ui); y++) {
            const Sample *cell = matrix_cell(matrix, (uint64_t)port->top + (uint64_t)y, column);
            if (cell)
                draw_cell(matrix, canvas_part(canvas, (Box){x, HEADER_ROWS + y, width, 1}), cell);
        }
    }
    return column - 1;
}

static void draw_footer(const Matrix *matrix, Canvas canvas)
{
    int y = canvas.height - 1,
        x = matrix->extent.least ? draw_heat_scale(canvas, 0, y, &matrix->extent) + 2 : 0;
    if (matrix->extent.nans + matrix->extent.infinities)
        x = canvas_print(canvas, x, y, INK_ERROR, "%zu NaN or Inf",
                         matrix->extent.nans + matrix->extent.infinities) +
            2;
    for (size_t i = 0; matrix->columns > 1 && i < (size_t)matrix->window.rows * matrix->window.columns; i++) {
        if (matrix->cells[i].absent) {
            canvas_print(canvas, x, y, INK_DIM, "? %s", matrix->cells[i].text);
            break;
        }
    }
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const Matrix *matrix = matrix_of(ui);
    Viewport *port = &ui->ports[PANE_MEMORY];
    buffer_print(title, "memory %s", ui->scene->panels.expression);
    if (draw_panel_trouble(ui, canvas))
        return;
    if (port->subject != ui->scene->panels.opened)
        port->top = port->left = 0;
    port->subject = ui->scene->panels.opened;
    port->top = CLAMP(port->top, 0, (int)matrix->rows - body_rows(ui));
    port->left = CLAMP(port->left, 0, (int)MIN(matrix->columns, INT32_MAX) - 1);
    ui->sight.memory = (Window){(uint64_t)port->top, (uint64_t)port->left, (uint32_t)body_rows(ui),
                                (uint32_t)MIN(canvas.width / 2, MOST_COLUMNS)};
    buffer_print(title, ": %s, %s 0x%" PRIx64, matrix->type, space_name(matrix->space), matrix->address);
    uint64_t end = MIN((uint64_t)port->top + (uint64_t)body_rows(ui), matrix->rows);
    int label = decimal_digits(end - 1) + 3;
    for (uint64_t row = (uint64_t)port->top; row < end; row++) {
        int y = header_rows(matrix) + (int)row - port->top;
        canvas_print(canvas, label - decimal_digits(row) - 3, y, INK_NAME, "[%" PRIu64 "]", row);
        if (matrix->columns == 1)
            draw_list_row(matrix, canvas, label, y, row);
    }
    uint64_t last = matrix->columns > 1 ? draw_cells(ui, canvas, label) : 0;
    if (port->left || last + 1 < matrix->columns)
        buffer_print(title, ", columns %d-%" PRIu64 " of %" PRIu64, port->left, last, matrix->columns);
    draw_footer(matrix, canvas);
}

/* Between a list and a matrix: of the array's own shape, else as wide as a 2-D block. */
static void reshape(Ui *ui)
{
    const Panels *panels = &ui->scene->panels;
    Dim3 block = ui->scene->grid->threads;
    uint64_t columns = panels->matrix.columns > 1       ? 1
                       : panels->matrix.own_columns > 1 ? panels->matrix.own_columns
                       : block.y > 1                    ? block.x
                                                        : OPEN_WIDTH;
    ui_command(ui, "memory %s, %" PRIu64, panels->expression, columns);
}

static void move(Ui *ui, Motion motion)
{
    const Matrix *matrix = matrix_of(ui);
    Viewport *port = &ui->ports[PANE_MEMORY];
    if (ui->scene->panels.trouble)
        return;
    if (motion == GO_ENTER)
        reshape(ui);
    else if (motion == GO_LEFT || motion == GO_RIGHT)
        port->left = MAX(port->left + (motion == GO_LEFT ? -1 : 1), 0);
    else if (motion != GO_END || matrix->length)
        port->top = motion_row(motion, port->top, (int)matrix->rows, body_rows(ui));
}

static int rows(const Ui *ui, int width)
{
    (void)width;
    return header_rows(matrix_of(ui)) + (int)matrix_of(ui)->rows + FOOTER_ROWS;
}

const View memory_view = {
    .name = "memory",
    .draw = draw,
    .move = move,
    .rows = rows,
    .seat = SEAT_PANEL,
    .panel = PANEL_MEMORY,
    .takes_keyboard = true,
};
