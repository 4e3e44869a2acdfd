/* Machine code among its source lines. Each instruction has its count of threads, and the focus warp's lanes
 * that stand on it. */
#include <inttypes.h>

#include "core/base/text.h"
#include "core/scene/sass.h"
#include "views/view.h"

enum { OFFSET_COLUMNS = 6, LEAST_TEXT_COLUMNS = 34, MOST_TEXT_COLUMNS = 48 };

static int rows(const Ui *ui, int width)
{
    (void)width;
    return ui->scene->panels.sass ? ui->scene->panels.sass->count : 2;
}

static int count_columns(const struct SassPanel *panel)
{
    uint64_t most = 0;
    for (int i = 0; i < panel->count; i++)
        most = MAX(most, panel->rows[i].instruction->threads);
    return decimal_digits(most);
}

/* As in the map, lanes that wait are in lower case. */
static void draw_lanes(Canvas canvas, int x, const AssemblyRow *row, const Mark *mark)
{
    char letter = (char)(!mark ? '*' : row->running ? mark->letter : mark->letter | 0x20);
    Ink ink = mark ? mark_ink(mark, row->running) : INK_BOLD;
    int strip = MIN(canvas.width - WARP_LANES, x + MOST_TEXT_COLUMNS);
    if (strip - x >= LEAST_TEXT_COLUMNS) {
        canvas_fit(canvas_part(canvas, (Box){0, 0, strip - 1, 1}), x, 0, INK_PLAIN, row->text);
        for (int lane = 0; lane < WARP_LANES; lane++) {
            bool here = row->lanes >> lane & 1;
            canvas_put(canvas, strip + lane, 0, here ? letter : (int32_t)U'·', here ? ink : INK_DIM);
        }
        return;
    }
    Buffer lanes = {0};
    buffer_add_text(&lanes, "lanes ");
    describe_lanes(&lanes, row->lanes);
    x = canvas_fit(canvas, x, 0, INK_PLAIN, row->text);
    canvas_fit(canvas, MAX(x + 2, canvas.width - text_columns(buffer_text(&lanes))), 0,
               mark ? mark_ink(mark, false) : INK_BOLD, buffer_text(&lanes));
    list_free(&lanes);
}

static void draw_instruction(const Scene *scene, Canvas canvas, int gutter, const SassRow *row)
{
    const AssemblyRow *instruction = row->instruction;
    const Mark *mark = row->mark == NO_MARK ? NULL : &scene->marks.at[row->mark];
    if (mark)
        canvas_put(canvas, 0, 0, mark->letter, mark_ink(mark, true));
    if (instruction->threads)
        canvas_print(canvas, 1, 0, mark ? mark_ink(mark, false) : INK_PLAIN, "%*" PRIu64, gutter - 1,
                     instruction->threads);
    canvas_print(canvas, gutter + 2, 0, INK_DIM, "%04x", instruction->offset);
    if (instruction->lanes)
        draw_lanes(canvas, gutter + 2 + OFFSET_COLUMNS, instruction, mark);
    else
        canvas_fit(canvas, gutter + 2 + OFFSET_COLUMNS, 0, INK_PLAIN, instruction->text);
}

static void draw_source(const Scene *scene, Canvas canvas, int x, const AssemblyRow *row)
{
    if (row->line.file != scene->line.file)
        x = canvas_print(canvas, x, 0, INK_NAME, "%s:", base_name(row->line.file));
    x = canvas_print(canvas, x, 0, INK_NAME, "%u", row->line.number);
    canvas_fit(canvas, x + 2, 0, INK_COMMENT, row->source);
}

/* The cursor goes wherever the frame goes, and is the user's in between. */
static void follow(Ui *ui, const struct SassPanel *panel, int height)
{
    Viewport *port = &ui->ports[PANE_SASS];
    uint64_t followed = panel->base + panel->rows[panel->current].instruction->offset;
    if (port->subject != followed) {
        port->subject = followed;
        port->cursor = panel->current;
        if (port->cursor < port->top || port->cursor >= port->top + height)
            port->top = port->cursor - height / 2;
    }
    port->cursor = CLAMP(port->cursor, 0, panel->count - 1);
    port->top = scroll_to(port->top, port->cursor, height, panel->count, 2);
}

static void note_unseen(Viewport *port, const struct SassPanel *panel, int height)
{
    uint64_t above = 0, below = 0;
    for (int i = 0; i < panel->count; i++)
        if (!panel->rows[i].is_source && (i < port->top || i >= port->top + height))
            *(i < port->top ? &above : &below) += panel->rows[i].instruction->threads;
    if (above || below)
        snprintf(port->note, sizeof port->note, "threads: %" PRIu64 " ↑ %" PRIu64 " ↓, ←→ go there", above,
                 below);
}

/* The focus warp's other instructions stay in view at the pane's edge, in the rows that the cursor leaves. */
static void draw_pinned(const Ui *ui, Canvas canvas, int gutter, int direction)
{
    const struct SassPanel *panel = ui->scene->panels.sass;
    const Viewport *port = &ui->ports[PANE_SASS];
    int y = direction < 0 ? 0 : canvas.height - 1, pinned = 0;
    for (int i = direction < 0 ? 0 : panel->count - 1;
         (i - port->top - y) * direction > 0 && port->top + y != port->cursor && pinned < canvas.height / 3;
         i -= direction) {
        if (panel->rows[i].is_source || !panel->rows[i].instruction->lanes)
            continue;
        Canvas line = canvas_part(canvas, (Box){0, y, canvas.width, 1});
        canvas_fill(line, INK_PLAIN);
        draw_instruction(ui->scene, line, gutter, &panel->rows[i]);
        canvas_put(line, gutter + 1, 0, direction < 0 ? U'↑' : U'↓', INK_BOLD);
        y -= direction;
        pinned++;
    }
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const struct SassPanel *panel = ui->scene->panels.sass;
    Viewport *port = &ui->ports[PANE_SASS];
    buffer_add_text(title, "sass");
    if (draw_panel_trouble(ui, canvas) || !panel->count)
        return;
    buffer_print(title, ": %s, lanes of warp %u", panel->function, ui->scene->focus.thread / WARP_LANES);
    follow(ui, panel, canvas.height);
    note_unseen(port, panel, canvas.height);
    int gutter = 2 + count_columns(panel);
    for (int y = 0, i = port->top; y < canvas.height && i < panel->count; y++, i++) {
        Canvas line = canvas_part(canvas, (Box){0, y, canvas.width, 1});
        if (panel->rows[i].is_source)
            draw_source(ui->scene, line, gutter + 2, panel->rows[i].instruction);
        else
            draw_instruction(ui->scene, line, gutter, &panel->rows[i]);
        if (i == panel->current)
            canvas_put(line, gutter + 1, 0, U'▸', INK_BOLD);
        if (i == panel->current || (i == port->cursor && ui->active == PANE_SASS))
            canvas_shade_row(canvas_part(line, (Box){gutter + 2, 0, line.width - gutter - 2, 1}), 0,
                             i == panel->current ? SHADE_FOCUS_LINE : SHADE_CURSOR);
    }
    draw_pinned(ui, canvas, gutter, -1);
    draw_pinned(ui, canvas, gutter, 1);
}

/* Left and right go to the nearest instruction with threads on it, and Enter runs to the cursor's. */
static void move(Ui *ui, Motion motion)
{
    const struct SassPanel *panel = ui->scene->panels.sass;
    Viewport *port = &ui->ports[PANE_SASS];
    if (!panel || port->cursor >= panel->count)
        return;
    if (motion == GO_ENTER)
        ui_command(ui, "until *0x%" PRIx64, panel->base + panel->rows[port->cursor].instruction->offset);
    int direction = (motion == GO_RIGHT) - (motion == GO_LEFT);
    for (int i = port->cursor + direction; direction && i >= 0 && i < panel->count; i += direction) {
        if (!panel->rows[i].is_source && panel->rows[i].instruction->threads) {
            port->cursor = i;
            return;
        }
    }
    port->cursor = motion_row(motion, port->cursor, panel->count, port->height);
}

static void click(Ui *ui, int x, int y)
{
    (void)x;
    ui->ports[PANE_SASS].cursor = ui->ports[PANE_SASS].top + y;
}

const View sass_view = {
    .name = "sass",
    .draw = draw,
    .move = move,
    .click = click,
    .rows = rows,
    .seat = SEAT_TALL_PANEL,
    .panel = PANEL_SASS,
};
