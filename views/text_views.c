/* The console and the program's output: the end of a transcript, with long lines wrapped. The viewport's
 * `top` counts the rows scrolled back from the end. */
#include "views/view.h"

static int wrapped_rows(const char *text, int width)
{
    int rows = 0;
    do {
        text += text_wrap(text, width);
        rows++;
    } while (*text);
    return rows;
}

static void draw_transcript(const Transcript *transcript, Viewport *port, Canvas canvas, Buffer *title)
{
    static const Ink inks[] = {[TONE_PLAIN] = INK_PLAIN, [TONE_ECHO] = INK_BOLD, [TONE_ERROR] = INK_ERROR};
    size_t first = transcript->lines.count;
    int rows = 0;
    while (first && rows < canvas.height + port->top)
        rows += wrapped_rows(buffer_text(&transcript->lines.at[--first].text), canvas.width);
    port->top = CLAMP(port->top, 0, rows - canvas.height);
    int y = MIN(canvas.height + port->top - rows, 0);
    for (; first < transcript->lines.count && y < canvas.height; first++) {
        const TranscriptLine *line = &transcript->lines.at[first];
        y = MAX(canvas_paragraph(canvas, y, inks[line->tone], buffer_text(&line->text)), y + 1);
    }
    if (port->top)
        buffer_print(title, ", %d more below", port->top);
}

static void scroll_transcript(Viewport *port, Motion motion)
{
    enum { FAR = 1 << 20 };
    port->top = FAR - 1 - motion_row(motion, FAR - 1 - port->top, FAR, port->height);
}

static void draw_console(Ui *ui, Canvas canvas, Buffer *title)
{
    buffer_add_text(title, "console");
    draw_transcript(&ui->worker->console, &ui->ports[PANE_CONSOLE], canvas, title);
}

static void move_console(Ui *ui, Motion motion)
{
    scroll_transcript(&ui->ports[PANE_CONSOLE], motion);
}

/* The latest command and its answer. */
static int console_rows(const Ui *ui, int width)
{
    const Transcript *console = &ui->worker->console;
    int rows = 0;
    for (size_t i = console->lines.count; i-- && rows < 1000;) {
        rows += wrapped_rows(buffer_text(&console->lines.at[i].text), width);
        if (console->lines.at[i].tone == TONE_ECHO)
            break;
    }
    return rows;
}

static void draw_output(Ui *ui, Canvas canvas, Buffer *title)
{
    buffer_add_text(title, "program output");
    draw_transcript(&ui->worker->output, &ui->ports[PANE_OUTPUT], canvas, title);
}

static void move_output(Ui *ui, Motion motion)
{
    scroll_transcript(&ui->ports[PANE_OUTPUT], motion);
}

const View console_view = {
    .name = "console",
    .draw = draw_console,
    .move = move_console,
    .rows = console_rows,
    .seat = SEAT_ARRANGED,
};
const View output_view = {
    .name = "output",
    .draw = draw_output,
    .move = move_output,
    .seat = SEAT_ARRANGED,
};
