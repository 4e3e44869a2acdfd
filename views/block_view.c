/* The focus block: a row for each warp and a cell for each lane, and what the letters stand for. */
#include <ctype.h>

#include "core/base/text.h"
#include "views/view.h"

enum { LABEL_COLUMNS = 4, RULER_ROWS = 1, STATE_ROWS = 2 };

static int warp_count(const Scene *scene)
{
    return scene->grid ? (int)(dim3_volume(scene->grid->threads) + WARP_LANES - 1) / WARP_LANES : 0;
}

static int cell_columns(int width)
{
    return width >= LABEL_COLUMNS + 2 * WARP_LANES ? 2 : 1;
}

static int legend_rows(const Scene *scene)
{
    int rows = 0;
    EACH (mark, &scene->marks)
        rows += mark->in_block > 0;
    return rows;
}

static int rows(const Ui *ui, int width)
{
    (void)width;
    return RULER_ROWS + warp_count(ui->scene) + STATE_ROWS + legend_rows(ui->scene);
}

/* The map keeps two thirds of a pane that is too short for everything. */
static int map_rows(const Scene *scene, int height)
{
    int room = height - RULER_ROWS;
    return CLAMP(MAX(room - STATE_ROWS - legend_rows(scene), room * 2 / 3), 1, warp_count(scene));
}

static void draw_warp(const Ui *ui, Canvas canvas, int y, uint32_t number)
{
    const Scene *scene = ui->scene;
    int columns = cell_columns(canvas.width);
    ThreadId id = scene->focus;
    id.thread = number * WARP_LANES;
    const Warp *warp = snapshot_warp(scene->snapshot, id);
    canvas_print(canvas, 0, y,
                 warp && warp->exception                    ? INK_ERROR
                 : number == ui->cursor.thread / WARP_LANES ? INK_BOLD
                                                            : INK_DIM,
                 "w%u%s", number, warp && warp->exception ? "!" : "");
    for (uint32_t lane = 0; lane < WARP_LANES; lane++, id.thread++) {
        int32_t character = id.thread < dim3_volume(scene->grid->threads) ? U'·' : U' ';
        Ink ink = INK_DIM;
        if (warp && warp->valid >> lane & 1) {
            const Mark *mark = &scene->marks.at[scene->lane_marks[id.thread]];
            bool running = warp->active >> lane & 1;
            character = running ? mark->letter : tolower(mark->letter);
            ink = mark_ink(mark, running);
        }
        bool is_cursor = id.thread == ui->cursor.thread;
        for (int i = 0; i < columns; i++)
            canvas_put(canvas, LABEL_COLUMNS + (int)lane * columns + i, y,
                       is_cursor ? (int32_t)U'█'
                       : i       ? ' '
                                 : character,
                       is_cursor ? INK_PLAIN : ink);
    }
}

static int draw_state(const Scene *scene, Canvas canvas, int y)
{
    const Mark *mark = scene->alive ? &scene->marks.at[scene->lane_marks[scene->focus.thread]] : NULL;
    char *name = scene->focus.thread < dim3_volume(scene->grid->threads)
                     ? formatted("thread %s",
                                 dim3_text(dim3_unflatten(scene->focus.thread, scene->grid->threads)).text)
                     : formatted("lane %u", scene->focus.thread % WARP_LANES);
    char *text = scene->focus_state || !mark ? formatted("%s %s", name, scene->focus_state)
                                             : formatted("%s is at %s", name, mark->label);
    int end = canvas_paragraph(canvas, y, scene->alive ? INK_PLAIN : INK_BOLD, text);
    free(name);
    free(text);
    return end;
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const Scene *scene = ui->scene;
    Viewport *port = &ui->ports[PANE_BLOCK];
    buffer_add_text(title, "block");
    if (!scene->grid)
        return;
    int shown = map_rows(scene, canvas.height), y = RULER_ROWS;
    port->top = scroll_to(port->top, (int)ui->cursor.thread / WARP_LANES, shown, warp_count(scene), 1);
    buffer_print(title, " %s", dim3_text(dim3_unflatten(scene->focus.block, scene->grid->blocks)).text);
    if (shown < warp_count(scene))
        buffer_print(title, ": warps %d-%d of %d", port->top, port->top + shown - 1, warp_count(scene));
    else
        buffer_add_text(title, ": by line");
    for (int lane = 0; lane < WARP_LANES; lane += 8)
        canvas_print(canvas, LABEL_COLUMNS + lane * cell_columns(canvas.width), 0, INK_DIM, "%d", lane);
    for (int row = 0; row < shown; row++)
        draw_warp(ui, canvas, y++, (uint32_t)(port->top + row));
    int after_state = draw_state(scene, canvas, y), left = legend_rows(scene);
    y = MAX(after_state, MIN(y + STATE_ROWS, canvas.height - left));
    EACH (mark, &scene->marks) {
        if (!mark->in_block)
            continue;
        if (y == canvas.height - 1 && left > 1) {
            canvas_print(canvas, 0, y, INK_DIM, "and %d more lines", left);
            break;
        }
        canvas_put(canvas, 0, y, mark->letter, mark_ink(mark, true));
        canvas_print(canvas, 2, y++, INK_PLAIN, "%-10s %4u thread%s", mark->label, mark->in_block,
                     plural(mark->in_block));
        left--;
    }
}

static void move(Ui *ui, Motion motion)
{
    int warps = warp_count(ui->scene), thread = (int)ui->cursor.thread, lane = thread % WARP_LANES;
    if (!warps)
        return;
    if (motion == GO_LEFT || motion == GO_RIGHT)
        thread = CLAMP(thread + (motion == GO_LEFT ? -1 : 1), 0, warps * WARP_LANES - 1);
    else if (motion == GO_HOME || motion == GO_END)
        thread += (motion == GO_END ? WARP_LANES - 1 : 0) - lane;
    else
        thread =
            motion_row(motion, thread / WARP_LANES, warps, ui->ports[PANE_BLOCK].height) * WARP_LANES + lane;
    ThreadId id = ui->cursor;
    id.thread = (uint32_t)thread;
    ui_focus(ui, id);
}

static void click(Ui *ui, int x, int y)
{
    const Viewport *port = &ui->ports[PANE_BLOCK];
    int lane = (x - LABEL_COLUMNS) / cell_columns(port->width), row = y - RULER_ROWS;
    if (!ui->scene->grid || x < LABEL_COLUMNS || lane >= WARP_LANES || row < 0 ||
        row >= map_rows(ui->scene, port->height))
        return;
    ThreadId id = ui->cursor;
    id.thread = (uint32_t)((port->top + row) * WARP_LANES + lane);
    ui_focus(ui, id);
}

const View block_view = {"block", draw, move, click, rows};
