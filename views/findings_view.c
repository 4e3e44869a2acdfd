/* A list of what was found: groups of threads, a fault, a hang, or the sanitizer's report. Rows wrap, and the
 * cursor stops only on those that lead somewhere. */
#include "core/commands/findings.h"
#include "views/view.h"

enum { MARGIN = 2 };

static const Findings *findings_of(const Ui *ui)
{
    return ui->scene->panels.findings;
}

static bool leads_somewhere(const Findings *findings, int row)
{
    return row >= 0 && row < (int)findings->rows.count &&
           (findings->rows.at[row].visit || findings->rows.at[row].enter);
}

/* Returns the screen row after it. With no cells in the canvas it only measures. */
static int draw_row(Canvas canvas, int y, const FindingRow *row)
{
    static const Ink inks[] = {[ROW_PLAIN] = INK_PLAIN, [ROW_ALERT] = INK_ERROR, [ROW_DIM] = INK_DIM};
    int x = MARGIN + (int)row->indent;
    for (const char *at = row->text; *at; y++) {
        size_t length = text_wrap(at, MAX(canvas.width - x, 10));
        if (canvas.cells)
            canvas_print(canvas, x, y, inks[row->tone], "%.*s", (int)length - (at[length - 1] == ' '), at);
        at += length;
        at += strspn(at, " \n");
        x = MARGIN + (int)row->indent + (row->visit ? 2 : 0);
    }
    return y;
}

static int screen_row(const Findings *findings, int width, int row)
{
    int y = 0;
    for (int i = 0; i < MIN(row, (int)findings->rows.count); i++)
        y = draw_row((Canvas){.width = width}, y, &findings->rows.at[i]);
    return y;
}

static int rows(const Ui *ui, int width)
{
    return MAX(screen_row(findings_of(ui), width, INT32_MAX), 1);
}

/* The first row that leads somewhere from this one on, or -1. */
static int seek(const Findings *findings, int row, int direction)
{
    while (row >= 0 && row < (int)findings->rows.count && !leads_somewhere(findings, row))
        row += direction;
    return leads_somewhere(findings, row) ? row : -1;
}

static void draw_letter(const Scene *scene, Canvas canvas, int y, Line line)
{
    EACH (mark, &scene->marks)
        if (line.file && same_line(mark->line, line))
            canvas_put(canvas, 0, y, mark->letter, mark_ink(mark, true));
}

/* A new subject starts at the top. */
static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const Findings *findings = findings_of(ui);
    Viewport *port = &ui->ports[PANE_FINDINGS];
    buffer_add_text(title, findings->title);
    if (draw_panel_trouble(ui, canvas))
        return;
    if (port->subject != findings->subject || !leads_somewhere(findings, port->cursor)) {
        port->top = port->subject != findings->subject ? 0 : port->top;
        port->subject = findings->subject;
        port->cursor = seek(findings, 0, 1);
    }
    int total = rows(ui, canvas.width);
    port->top = CLAMP(port->top, 0, total - canvas.height);
    const char *summary = findings->subject == SUBJECT_FAULT ? "" : findings->summary;
    bool has_more = port->top + canvas.height < total;
    snprintf(port->note, sizeof port->note, "%s%s%s", summary, has_more && *summary ? ", " : "",
             has_more ? "more ↓" : "");
    for (int i = 0, y = -port->top; i < (int)findings->rows.count && y < canvas.height; i++) {
        int first = y;
        y = draw_row(canvas, y, &findings->rows.at[i]);
        draw_letter(ui->scene, canvas, first, findings->rows.at[i].line);
        if (i != port->cursor || ui->active != PANE_FINDINGS)
            continue;
        canvas_put(canvas, 1, first, U'▸', INK_BOLD);
        for (; first < y; first++)
            canvas_shade_row(canvas_part(canvas, (Box){1, 0, canvas.width - 1, canvas.height}), first,
                             SHADE_CURSOR);
    }
}

/* Shows the rows that belong to it too, as far as they fit. */
static void go_to(Ui *ui, int row)
{
    const Findings *findings = findings_of(ui);
    Viewport *port = &ui->ports[PANE_FINDINGS];
    int next = seek(findings, row + 1, 1);
    int end = screen_row(findings, port->width, next < 0 ? INT32_MAX : next);
    port->top = MIN(MAX(port->top, end - port->height), screen_row(findings, port->width, row));
    port->cursor = row;
    if (findings->rows.at[row].visit)
        ui_command(ui, "%s", findings->rows.at[row].visit);
}

static void move(Ui *ui, Motion motion)
{
    const Findings *findings = findings_of(ui);
    Viewport *port = &ui->ports[PANE_FINDINGS];
    if (motion == GO_ENTER && leads_somewhere(findings, port->cursor)) {
        const FindingRow *row = &findings->rows.at[port->cursor];
        if (row->enter)
            worker_submit(ui->worker, (Job){.kind = JOB_COMMAND, .text = (char *)row->enter});
        else
            go_to(ui, port->cursor);
    }
    if (motion == GO_ENTER || motion == GO_LEFT || motion == GO_RIGHT)
        return;
    int direction = motion == GO_UP || motion == GO_PAGE_UP || motion == GO_HOME ? -1 : 1;
    int wanted = motion_row(motion, port->cursor, (int)findings->rows.count, port->height / 2);
    int row = seek(findings, wanted, direction);
    row = row < 0 ? seek(findings, wanted, -direction) : row;
    if (row >= 0 && row != port->cursor)
        go_to(ui, row);
    else /* past the last of them there may still be text */
        port->top = motion_row(motion, port->top, rows(ui, port->width), port->height);
}

static void click(Ui *ui, int x, int y)
{
    (void)x;
    const Findings *findings = findings_of(ui);
    const Viewport *port = &ui->ports[PANE_FINDINGS];
    int end = -port->top;
    for (int row = 0; row < (int)findings->rows.count && end <= y; row++) {
        end = draw_row((Canvas){.width = port->width}, end, &findings->rows.at[row]);
        if (end > y && leads_somewhere(findings, row))
            go_to(ui, row);
    }
}

const View findings_view = {
    .name = "findings",
    .draw = draw,
    .move = move,
    .click = click,
    .rows = rows,
    .seat = SEAT_TALL_PANEL,
    .panel = PANEL_FINDINGS,
    .takes_keyboard = true,
};
