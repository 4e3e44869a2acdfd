/* The source, with each line's letter and count of threads in the gutter. */
#include <inttypes.h>

#include "core/base/text.h"
#include "views/highlight.h"
#include "views/view.h"

static int line_count(const Ui *ui)
{
    return ui->scene->source ? (int)ui->scene->source->lines.count : 0;
}

static Line line_at(const Ui *ui, int row)
{
    return (Line){ui->scene->source->path, (uint32_t)row + 1};
}

static int digits(uint64_t number)
{
    return snprintf(NULL, 0, "%" PRIu64, number);
}

/* The cursor goes wherever the focus or `list` goes, and is the user's in between. */
static void follow(Ui *ui, int height)
{
    const Scene *scene = ui->scene;
    Viewport *port = &ui->ports[PANE_SOURCE];
    Line wanted =
        scene->listed.file ? (Line){scene->listed.file, MAX(scene->listed.number, 6) - 5} : scene->line;
    if (wanted.file && (!same_line(wanted, ui->followed) || scene->stops != ui->followed_stops)) {
        port->cursor = (int)MIN(wanted.number, (uint32_t)line_count(ui)) - 1;
        if (wanted.file != ui->followed.file || port->cursor < port->top ||
            port->cursor >= port->top + height)
            port->top = port->cursor - height / 2;
        ui->followed = wanted;
        ui->followed_stops = scene->stops;
    }
    port->cursor = CLAMP(port->cursor, 0, line_count(ui) - 1);
    port->top = scroll_to(port->top, port->cursor, height, line_count(ui), 3);
}

static void scan_comments(Ui *ui)
{
    bool in_comment = false;
    if (ui->coloured == ui->scene->source)
        return;
    ui->coloured = ui->scene->source;
    ui->in_comment.count = 0;
    EACH (line, &ui->coloured->lines) {
        list_push(&ui->in_comment, in_comment);
        in_comment = highlight(*line, in_comment, NULL);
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
    return scene->grid ? digits(MIN(dim3_volume(scene->grid->threads) * scene->blocks.count, 999999)) : 1;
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
                        digits((uint64_t)line_count(ui)), line.number);
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const Scene *scene = ui->scene;
    const Viewport *port = &ui->ports[PANE_SOURCE];
    const char *trouble = scene->no_source && !scene->listed.file ? scene->no_source
                          : !scene->source                        ? scene->advice
                                                                  : scene->source->missing;
    buffer_add_text(title, scene->source && !scene->no_source ? base_name(scene->source->path) : "source");
    if (trouble || !scene->source) {
        if (scene->line.file)
            buffer_print(title, ":%u", scene->line.number);
        canvas_paragraph(canvas_part(canvas, (Box){1, 1, canvas.width - 2, canvas.height}), 0, INK_PLAIN,
                         trouble && !*ui->worker->progress ? trouble : "");
        return;
    }
    follow(ui, canvas.height);
    scan_comments(ui);
    for (int y = 0, row = port->top; y < canvas.height && row < line_count(ui); y++, row++) {
        const char *text = scene->source->lines.at[row];
        int x = draw_gutter(ui, canvas, y, line_at(ui, row));
        Canvas code = canvas_part(canvas, (Box){x, y, canvas.width - x, 1});
        uint8_t *inks = allocate(strlen(text), 1);
        highlight(text, ui->in_comment.at[row], inks);
        if (canvas_inked(code, -port->left, 0, inks, text) > code.width)
            canvas_fit(code, code.width - 1, 0, INK_DIM, "  ");
        free(inks);
        if (same_line(line_at(ui, row), scene->line))
            canvas_shade_row(code, 0, SHADE_FOCUS_LINE);
        else if (row == port->cursor && ui->active == PANE_SOURCE)
            canvas_shade_row(code, 0, SHADE_CURSOR);
    }
}

void source_toggle_breakpoint(Ui *ui)
{
    if (!line_count(ui))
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
    if (line_count(ui))
        ui_command(ui, "until \"%s\":%d", ui->scene->source->path, ui->ports[PANE_SOURCE].cursor + 1);
}

static void move(Ui *ui, Motion motion)
{
    enum { SIDEWAYS = 8, FURTHEST = 4000 };
    Viewport *port = &ui->ports[PANE_SOURCE];
    if (motion == GO_LEFT || motion == GO_RIGHT)
        port->left = CLAMP(port->left + (motion == GO_LEFT ? -SIDEWAYS : SIDEWAYS), 0, FURTHEST);
    else if (motion == GO_ENTER)
        source_run_to_cursor(ui);
    else
        port->cursor = motion_row(motion, port->cursor, line_count(ui), port->height);
}

static void click(Ui *ui, int x, int y)
{
    Viewport *port = &ui->ports[PANE_SOURCE];
    if (port->top + y >= line_count(ui))
        return;
    port->cursor = port->top + y;
    int first = 2 + count_columns(ui->scene);
    if (x >= first && x < first + 2 + digits((uint64_t)line_count(ui)))
        source_toggle_breakpoint(ui);
}

const View source_view = {"source", draw, move, click, NULL};
