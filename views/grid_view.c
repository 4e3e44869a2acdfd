/* The grid: a cell for each block, or for many when they would not fit. */
#include <inttypes.h>

#include "core/base/text.h"
#include "views/heat.h"
#include "views/view.h"

enum { MOST_ROWS = 8, LEGEND_ROWS = 1 };

/* The grid as a sheet of cells. A 1-D grid wraps; otherwise x runs across, and y then z down. */
typedef struct {
    bool wraps;
    uint64_t blocks, across, down; /* in blocks */
    uint64_t scale_x, scale_y;     /* blocks in a cell */
    uint64_t columns, rows;        /* of the whole sheet */
    int cell_width, visible_columns, visible_rows;
} Sheet;

typedef struct {
    uint64_t column, row;
} Spot;

static uint64_t divide_up(uint64_t a, uint64_t b)
{
    return a / b + (a % b != 0);
}

static uint64_t scale_for(uint64_t blocks, uint64_t cells, unsigned zoom)
{
    uint64_t scale = 1;
    while (divide_up(blocks, scale) > cells)
        scale *= 2;
    return MAX(scale >> zoom, 1);
}

static Sheet sheet_of(const Ui *ui, int width, int height)
{
    Dim3 size = ui->scene->grid->blocks;
    Sheet sheet = {.blocks = dim3_volume(size),
                   .across = size.x,
                   .down = (uint64_t)size.y * size.z,
                   .visible_rows = MAX(height - LEGEND_ROWS, 1)};
    sheet.wraps = sheet.down == 1 || sheet.across == 1;
    uint64_t rows = (uint64_t)sheet.visible_rows, roomy = (uint64_t)MAX(width, 3) / 3;
    sheet.cell_width =
        (sheet.wraps ? sheet.blocks <= 2 * roomy && sheet.blocks <= rows * roomy : sheet.across <= roomy) ? 3
                                                                                                          : 1;
    sheet.visible_columns = MAX(width / sheet.cell_width, 1);
    if (sheet.wraps && sheet.visible_columns >= 16) /* so that a row begins at a round number */
        sheet.visible_columns -= sheet.visible_columns % 16;
    uint64_t columns = (uint64_t)sheet.visible_columns;
    sheet.scale_x = sheet.wraps ? scale_for(sheet.blocks, columns * rows, ui->zoom)
                                : scale_for(sheet.across, columns, ui->zoom);
    sheet.scale_y = sheet.wraps ? 1 : scale_for(sheet.down, rows, ui->zoom);
    sheet.columns = sheet.wraps ? columns : divide_up(sheet.across, sheet.scale_x);
    sheet.rows = sheet.wraps ? divide_up(divide_up(sheet.blocks, sheet.scale_x), columns)
                             : divide_up(sheet.down, sheet.scale_y);
    return sheet;
}

static Sheet current_sheet(const Ui *ui)
{
    return sheet_of(ui, ui->ports[PANE_GRID].width, ui->ports[PANE_GRID].height);
}

static Spot spot_of(const Sheet *sheet, uint64_t block)
{
    if (sheet->wraps)
        return (Spot){block / sheet->scale_x % sheet->columns, block / sheet->scale_x / sheet->columns};
    return (Spot){block % sheet->across / sheet->scale_x, block / sheet->across / sheet->scale_y};
}

/* Past the last block when the spot is off the sheet. */
static uint64_t first_block(const Sheet *sheet, Spot spot)
{
    if (spot.column >= sheet->columns || spot.row >= sheet->rows)
        return sheet->blocks;
    if (sheet->wraps)
        return (spot.row * sheet->columns + spot.column) * sheet->scale_x;
    return spot.row * sheet->scale_y * sheet->across + spot.column * sheet->scale_x;
}

/* A sheet larger than the pane turns a page when the cursor leaves it. */
static Spot corner_of(const Ui *ui, const Sheet *sheet)
{
    Spot cursor = spot_of(sheet, ui->cursor.block);
    return (Spot){cursor.column - cursor.column % (uint64_t)sheet->visible_columns,
                  cursor.row - cursor.row % (uint64_t)sheet->visible_rows};
}

static int rows(const Ui *ui, int width)
{
    if (!ui->scene->grid)
        return 1 + LEGEND_ROWS;
    return (int)MIN(sheet_of(ui, width, MOST_ROWS + LEGEND_ROWS).rows, MOST_ROWS) + LEGEND_ROWS;
}

/* After the states of absent blocks come resident ones, by how many of their warps are split. */
enum { SYMBOL_WHOLE = BLOCK_RESIDENT, SYMBOL_SOME_SPLIT = BLOCK_NOT_RECORDED + 1, SYMBOL_MOST_SPLIT };

static const struct {
    int32_t character;
    Ink ink;
    const char *meaning;
} symbols[] = {
    [SYMBOL_WHOLE] = {U'░', INK_NAME, "several lines"},
    [BLOCK_FINISHED] = {U'-', INK_DIM, "finished"},
    [BLOCK_NOT_STARTED] = {U'·', INK_DIM, "not started"},
    [BLOCK_AWAY] = {U'?', INK_DIM, "finished or not started"},
    [BLOCK_NOT_RECORDED] = {U'?', INK_DIM, "not kept"},
    [SYMBOL_SOME_SPLIT] = {U'▒', INK_NUMBER, "some warps split"},
    [SYMBOL_MOST_SPLIT] = {U'▓', INK_CHANGED, "most warps split"},
};

/* The resident blocks of one cell. */
typedef struct {
    bool resident, found;
    uint32_t mark;
    uint64_t warps, split_warps;
} Bin;

static Bin *bin_blocks(const Scene *scene, const Sheet *sheet, Spot corner)
{
    Bin *bins = allocate((size_t)sheet->visible_columns * (size_t)sheet->visible_rows, sizeof *bins);
    EACH (block, &scene->blocks) {
        Spot spot = spot_of(sheet, block->index);
        uint64_t column = spot.column - corner.column, row = spot.row - corner.row;
        if (column >= (uint64_t)sheet->visible_columns || row >= (uint64_t)sheet->visible_rows)
            continue;
        Bin *bin = &bins[row * (uint64_t)sheet->visible_columns + column];
        *bin = (Bin){true, bin->found || block->marked,
                     !bin->resident || bin->mark == block->mark ? block->mark : NO_MARK,
                     bin->warps + block->warps, bin->split_warps + block->split_warps};
    }
    return bins;
}

/* Adds its symbol, if it has one, to those `used`. */
static Swatch swatch_for(const Scene *scene, const Bin *bin, uint64_t block, unsigned *used)
{
    if (bin->found)
        return (Swatch){U'◆', INK_FOUND};
    if (bin->resident && bin->mark != NO_MARK && !bin->split_warps)
        return (Swatch){scene->marks.at[bin->mark].letter, mark_ink(&scene->marks.at[bin->mark], true)};
    unsigned symbol = !bin->resident      ? snapshot_absent_block(scene->snapshot, scene->grid, block)
                      : !bin->split_warps ? SYMBOL_WHOLE
                      : 2 * bin->split_warps > bin->warps ? SYMBOL_MOST_SPLIT
                                                          : SYMBOL_SOME_SPLIT;
    *used |= 1u << symbol;
    return (Swatch){symbols[symbol].character, symbols[symbol].ink};
}

static void draw_title(const Scene *scene, const Sheet *sheet, Buffer *title)
{
    if (scene->snapshot->grids.count > 1)
        buffer_print(title, " %zu of %zu", (size_t)(scene->grid - scene->snapshot->grids.at) + 1,
                     scene->snapshot->grids.count);
    buffer_print(title, ": %" PRIu64 " block%s", sheet->blocks, plural(sheet->blocks));
    if (sheet->scale_x * sheet->scale_y > 1)
        buffer_print(title, ", %" PRIu64 " a cell", sheet->scale_x * sheet->scale_y);
}

/* The most telling symbols come first, and those that do not fit are left to the help. */
static void draw_legend(const Scene *scene, const Sheet *sheet, Canvas canvas, unsigned used)
{
    static const unsigned order[] = {SYMBOL_MOST_SPLIT, SYMBOL_SOME_SPLIT, SYMBOL_WHOLE,      BLOCK_FINISHED,
                                     BLOCK_NOT_STARTED, BLOCK_AWAY,        BLOCK_NOT_RECORDED};
    int x = 0, y = canvas.height - 1;
    if (canvas.height <= LEGEND_ROWS)
        return;
    if (scene->blocks.count < sheet->blocks && !(used >> BLOCK_AWAY) && __builtin_popcount(used) < 2)
        x = canvas_print(canvas, x, y, INK_DIM, "%zu resident  ", scene->blocks.count);
    for (size_t i = 0; i < COUNT(order); i++) {
        const char *meaning = symbols[order[i]].meaning;
        if (used >> order[i] & 1 && (!x || x + 2 + text_columns(meaning) <= canvas.width)) {
            canvas_put(canvas, x, y, symbols[order[i]].character, symbols[order[i]].ink);
            x = canvas_fit(canvas, x + 2, y, INK_DIM, meaning) + 2;
        }
    }
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const Scene *scene = ui->scene;
    buffer_add_text(title, "grid");
    if (!scene->grid)
        return;
    Sheet sheet = sheet_of(ui, canvas.width, canvas.height);
    Spot corner = corner_of(ui, &sheet), cursor = spot_of(&sheet, ui->cursor.block);
    Bin *bins = bin_blocks(scene, &sheet, corner);
    unsigned used = 0;
    for (int i = 0; i < sheet.visible_rows * sheet.visible_columns; i++) {
        int column = i % sheet.visible_columns, y = i / sheet.visible_columns,
            x = column * sheet.cell_width + sheet.cell_width / 2;
        Spot spot = {corner.column + (uint64_t)column, corner.row + (uint64_t)y};
        uint64_t block = first_block(&sheet, spot);
        if (block >= sheet.blocks)
            continue;
        Swatch swatch = swatch_for(scene, &bins[i], block, &used);
        canvas_put(canvas, x, y, swatch.character, swatch.ink);
        if (spot.column != cursor.column || spot.row != cursor.row)
            continue;
        if (sheet.cell_width == 1) {
            canvas_put(canvas, x, y, U'█', INK_PLAIN);
        } else {
            canvas_put(canvas, x - 1, y, '[', INK_BOLD);
            canvas_put(canvas, x + 1, y, ']', INK_BOLD);
        }
    }
    free(bins);
    draw_title(scene, &sheet, title);
    if (scene->launched_from)
        snprintf(ui->ports[PANE_GRID].note, sizeof ui->ports[PANE_GRID].note, "%sfrom %s",
                 canvas.width >= 60 ? "launched " : "", scene->launched_from);
    draw_legend(scene, &sheet, canvas, used);
}

/* A resident block of the cell, if it has one. */
static void go_to(Ui *ui, const Sheet *sheet, Spot spot)
{
    uint64_t first = first_block(sheet, spot);
    EACH (block, &ui->scene->blocks) {
        Spot own = spot_of(sheet, block->index);
        if (own.column == spot.column && own.row == spot.row) {
            first = block->index;
            break;
        }
    }
    if (first < sheet->blocks)
        ui_focus_block(ui, first);
}

static void move(Ui *ui, Motion motion)
{
    if (!ui->scene->grid)
        return;
    Sheet sheet = current_sheet(ui);
    Spot spot = spot_of(&sheet, ui->cursor.block);
    uint64_t page = (uint64_t)sheet.visible_rows, cell = spot.row * sheet.columns + spot.column;
    switch (motion) {
    case GO_LEFT: spot = (Spot){(cell - 1) % sheet.columns, (cell - 1) / sheet.columns}; break;
    case GO_RIGHT: spot = (Spot){(cell + 1) % sheet.columns, (cell + 1) / sheet.columns}; break;
    case GO_UP: spot.row--; break;
    case GO_DOWN: spot.row++; break;
    case GO_PAGE_UP: spot.row -= MIN(spot.row, page); break;
    case GO_PAGE_DOWN: spot.row = MIN(spot.row + page, sheet.rows - 1); break;
    case GO_HOME: spot = (Spot){0}; break;
    case GO_END: spot = spot_of(&sheet, sheet.blocks - 1); break;
    case GO_ENTER:
        ui->active = PANE_BLOCK;
        grid_await_block(ui);
        return;
    }
    go_to(ui, &sheet, spot);
}

static void click(Ui *ui, int x, int y)
{
    if (!ui->scene->grid)
        return;
    Sheet sheet = current_sheet(ui);
    Spot corner = corner_of(ui, &sheet);
    if (x / sheet.cell_width < sheet.visible_columns && y < sheet.visible_rows)
        go_to(ui, &sheet, (Spot){corner.column + (uint64_t)(x / sheet.cell_width), corner.row + (uint64_t)y});
}

bool grid_block_is_ahead(const Ui *ui)
{
    const Scene *scene = ui->scene;
    if (!scene->grid || !scene->can_move || snapshot_block_warps(scene->snapshot, ui->cursor).count)
        return false;
    BlockState state = snapshot_absent_block(scene->snapshot, scene->grid, ui->cursor.block);
    return state == BLOCK_NOT_STARTED || state == BLOCK_AWAY;
}

void grid_await_block(Ui *ui)
{
    if (grid_block_is_ahead(ui))
        ui_command(ui, "await block");
}

void grid_zoom(Ui *ui, int direction)
{
    if (!ui->scene->grid)
        return;
    Sheet sheet = current_sheet(ui);
    if (direction > 0 && sheet.scale_x * sheet.scale_y > 1)
        ui->zoom++;
    else if (direction < 0 && ui->zoom)
        ui->zoom--;
}

void grid_jump(Ui *ui, int direction)
{
    const BlockSummary *found = NULL;
    EACH (block, &ui->scene->blocks)
        if (direction < 0 ? block->index < ui->cursor.block : block->index > ui->cursor.block && !found)
            found = block;
    if (found)
        ui_focus_block(ui, found->index);
}

const View grid_view = {
    .name = "grid",
    .draw = draw,
    .move = move,
    .click = click,
    .rows = rows,
    .seat = SEAT_ARRANGED,
    .is_open = ui_has_kernel,
    .wheel_by_one = true,
};
