/* The source, with each line's letter and count of threads in the gutter. */
#include <inttypes.h>

#include "core/base/text.h"
#include "core/control/listing.h"
#include "views/highlight.h"
#include "views/search.h"

enum { MARGIN = 3 };

int source_line_count(const Ui *ui)
{
    return ui->scene->source ? (int)ui->scene->source->lines.count : 0;
}

static Line line_at(const Ui *ui, int row)
{
    return (Line){ui->scene->source->path, (uint32_t)row + 1};
}

void source_show_row(Ui *ui, int row)
{
    Viewport *port = &ui->ports[PANE_SOURCE];
    port->cursor = row;
    port->left = 0;
    if (row < port->top || row >= port->top + port->height)
        port->top = row - port->height / 2;
    port->top = scroll_to(port->top, row, port->height, source_line_count(ui), MARGIN);
}

/* Both sides of a branch, if they fit: then moving between them scrolls nothing. */
static void show_other_lines(Ui *ui)
{
    Viewport *port = &ui->ports[PANE_SOURCE];
    int first = port->cursor, last = port->cursor;
    EACH (mark, &ui->scene->marks) {
        int row = (int)MIN(mark->line.number, (uint32_t)source_line_count(ui)) - 1;
        if (mark->in_block && mark->line.file == ui->scene->source->path &&
            MAX(last, row) - MIN(first, row) < port->height) {
            first = MIN(first, row);
            last = MAX(last, row);
        }
    }
    port->top = CLAMP(port->top, last - port->height + 1, first);
}

void source_open(Ui *ui, Line line)
{
    if (ui->scene->source && ui->scene->source->path == line.file)
        source_show_row(ui, (int)MIN(line.number, (uint32_t)source_line_count(ui)) - 1);
    worker_submit(ui->worker, (Job){.kind = JOB_LIST, .line = listing_after(line)});
}

/* The cursor goes wherever the focus or `list` goes, and is the user's in between. */
static void follow(Ui *ui, int height)
{
    const Scene *scene = ui->scene;
    Viewport *port = &ui->ports[PANE_SOURCE];
    Line wanted = scene->line;
    if (scene->listed.file && (scene->grid || !same_line(scene->listed, scene->line)))
        wanted = listing_before(scene->listed);
    if (wanted.file && (!same_line(wanted, ui->followed) || scene->stops != ui->followed_stops)) {
        int row = (int)MIN(wanted.number, (uint32_t)source_line_count(ui)) - 1;
        bool in_view = wanted.file == ui->followed.file && row >= port->top && row < port->top + height;
        port->cursor = row;
        port->top = in_view ? port->top : row - height / 2;
        if (!in_view || scene->stops != ui->followed_stops) {
            port->top = scroll_to(port->top, row, height, source_line_count(ui), MARGIN);
            port->left = in_view ? port->left : 0;
            show_other_lines(ui);
        }
        ui->followed = wanted;
        ui->followed_stops = scene->stops;
    }
    port->cursor = CLAMP(port->cursor, 0, source_line_count(ui) - 1);
    if (height != ui->followed_height) {
        port->top = scroll_to(port->top, port->cursor, height, source_line_count(ui), MARGIN);
        show_other_lines(ui);
        ui->followed_height = height;
    }
    port->top = scroll_to(port->top, port->cursor, height, source_line_count(ui), 0);
}

static void scan_passages(Ui *ui)
{
    uint8_t open = 0;
    if (ui->coloured == ui->scene->source)
        return;
    ui->coloured = ui->scene->source;
    ui->open_before.count = 0;
    const Language *language = language_of(ui->coloured->path);
    EACH (line, &ui->coloured->lines) {
        list_push(&ui->open_before, open);
        open = highlight(language, *line, open, NULL);
    }
}

static const BreakpointRow *breakpoint_on(const Scene *scene, Line line)
{
    const BreakpointRow *found = NULL;
    EACH (breakpoint, &scene->breakpoints)
        if (same_line(breakpoint->line, line) && (!found || breakpoint->enabled))
            found = breakpoint;
    return found;
}

static int count_columns(const Scene *scene)
{
    return scene->grid ? decimal_digits(MIN(dim3_volume(scene->grid->threads) * scene->blocks.count, 999999))
                       : 1;
}

int source_code_columns(const Ui *ui)
{
    return ui->ports[PANE_SOURCE].width - count_columns(ui->scene) -
           decimal_digits((uint64_t)source_line_count(ui)) - 5;
}

/* Returns where the code begins. */
static int draw_gutter(const Ui *ui, Canvas canvas, int y, Line line)
{
    const Scene *scene = ui->scene;
    int x = 2 + count_columns(scene);
    EACH (mark, &scene->marks) {
        if (same_line(mark->line, line)) {
            canvas_put(canvas, 0, y, mark->letter, mark_ink(mark, true));
            canvas_print(canvas, 1, y, mark_ink(mark, false), "%*" PRIu64, x - 1, mark->in_grid);
        }
    }
    const BreakpointRow *breakpoint = breakpoint_on(scene, line);
    if (breakpoint)
        canvas_put(canvas, x, y,
                   !breakpoint->enabled ? (int32_t)U'○'
                   : breakpoint->bound  ? (int32_t)U'●'
                                        : (int32_t)U'◌',
                   INK_BREAKPOINT);
    bool is_focus = same_line(line, scene->line);
    if (is_focus)
        canvas_put(canvas, x + 1, y, U'▸', INK_BOLD);
    return canvas_print(canvas, x + 2, y, is_focus ? INK_BOLD : INK_DIM, "%*u ",
                        decimal_digits((uint64_t)source_line_count(ui)), line.number);
}

/* Only as much of a line is coloured as can show. */
static void draw_code(const Ui *ui, Canvas canvas, int row)
{
    enum { BYTES_A_COLUMN = 8 };
    int left = ui->ports[PANE_SOURCE].left;
    const char *line = ui->scene->source->lines.at[row];
    size_t length = strnlen(line, (size_t)(left + canvas.width + 1) * BYTES_A_COLUMN);
    char *text = memcpy(allocate(length + 1, 1), line, length);
    uint8_t *inks = allocate(length, 1);
    highlight(language_of(ui->scene->source->path), text, ui->open_before.at[row], inks);
    search_mark(ui, text, inks);
    if (canvas_inked(canvas, -left, 0, inks, text) > canvas.width)
        canvas_fit(canvas, canvas.width - 1, 0, INK_DIM, "  ");
    free(inks);
    free(text);
}

static void write_note(Ui *ui)
{
    const Scene *scene = ui->scene;
    Viewport *port = &ui->ports[PANE_SOURCE];
    if (scene->line.file == scene->source->path && scene->line.number > scene->source->lines.count)
        snprintf(port->note, sizeof port->note, "no line %u here, so edited since the build",
                 scene->line.number);
    else if (port->left)
        snprintf(port->note, sizeof port->note, "line %d, from column %d", port->cursor + 1, port->left + 1);
    else if (ui->active == PANE_SOURCE)
        snprintf(port->note, sizeof port->note, "line %d of %d", port->cursor + 1, source_line_count(ui));
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const Scene *scene = ui->scene;
    const Viewport *port = &ui->ports[PANE_SOURCE];
    const char *trouble = scene->no_source && !scene->listed.file ? scene->no_source
                          : !scene->source                        ? scene->advice
                                                                  : scene->source->missing;
    if (!trouble && scene->source && !source_line_count(ui))
        trouble = "this source file is empty: name the right folder with `directory DIR`";
    buffer_add_text(title, scene->source && (!scene->no_source || scene->listed.file)
                               ? base_name(scene->source->path)
                               : "source");
    if (trouble || !scene->source) {
        if (scene->line.file)
            buffer_print(title, ":%u", scene->line.number);
        canvas_paragraph(canvas_part(canvas, (Box){1, 1, canvas.width - 2, canvas.height}), 0, INK_PLAIN,
                         trouble && !*ui->worker->progress ? trouble : "");
        return;
    }
    follow(ui, canvas.height);
    scan_passages(ui);
    write_note(ui);
    if (scene->stale && scene->line.file == scene->source->path && ui->active != PANE_SOURCE)
        buffer_print(title, " %s", scene->stale);
    for (int y = 0, row = port->top; y < canvas.height && row < source_line_count(ui); y++, row++) {
        int x = draw_gutter(ui, canvas, y, line_at(ui, row));
        Canvas code = canvas_part(canvas, (Box){x, y, canvas.width - x, 1});
        draw_code(ui, code, row);
        if (same_line(line_at(ui, row), scene->line))
            canvas_shade_row(code, 0, SHADE_FOCUS_LINE);
        else if (row == port->cursor && (ui->active == PANE_SOURCE || ui->search.shown))
            canvas_shade_row(code, 0, SHADE_CURSOR);
    }
}

void source_toggle_breakpoint(Ui *ui)
{
    if (!source_line_count(ui))
        return;
    Line line = line_at(ui, ui->ports[PANE_SOURCE].cursor);
    const BreakpointRow *breakpoint = breakpoint_on(ui->scene, line);
    if (breakpoint)
        ui_command(ui, "delete %u", breakpoint->number);
    else
        ui_command(ui, "break \"%s\":%u", line.file, line.number);
}

void source_run_to_cursor(Ui *ui)
{
    if (source_line_count(ui))
        ui_command(ui, "until \"%s\":%d", ui->scene->source->path, ui->ports[PANE_SOURCE].cursor + 1);
}

/* How far left the widest line in view can usefully go. */
static int furthest_left(const Ui *ui)
{
    const Viewport *port = &ui->ports[PANE_SOURCE];
    int widest = 0;
    for (int row = MAX(port->top, 0); row < MIN(port->top + port->height, source_line_count(ui)); row++)
        widest = MAX(widest, text_columns(ui->scene->source->lines.at[row]));
    return widest - source_code_columns(ui);
}

static void move(Ui *ui, Motion motion)
{
    enum { SIDEWAYS = 8 };
    Viewport *port = &ui->ports[PANE_SOURCE];
    if (motion == GO_LEFT || motion == GO_RIGHT)
        port->left = CLAMP(port->left + (motion == GO_LEFT ? -SIDEWAYS : SIDEWAYS), 0, furthest_left(ui));
    else if (motion == GO_ENTER)
        source_run_to_cursor(ui);
    else
        port->cursor = motion_row(motion, port->cursor, source_line_count(ui), port->height);
    port->top = scroll_to(port->top, port->cursor, port->height, source_line_count(ui), MARGIN);
}

static void click(Ui *ui, int x, int y)
{
    Viewport *port = &ui->ports[PANE_SOURCE];
    if (port->top + y >= source_line_count(ui))
        return;
    port->cursor = port->top + y;
    int first = 2 + count_columns(ui->scene);
    if (x >= first && x < first + 2 + decimal_digits((uint64_t)source_line_count(ui)))
        source_toggle_breakpoint(ui);
}

const View source_view = {
    .name = "source",
    .draw = draw,
    .move = move,
    .click = click,
    .seat = SEAT_ARRANGED,
};
