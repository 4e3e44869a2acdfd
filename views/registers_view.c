/* The selected frame's registers, each with the variable that it holds. */
#include <inttypes.h>

#include "views/view.h"

enum { ENTRY_COLUMNS = 22, NAME_COLUMNS = 5 };

static bool is_entry(const RegisterRow *row)
{
    return !row->is_predicate && strcmp(row->name, "pc") != 0;
}

static int entries_across(int width)
{
    return MAX(width / ENTRY_COLUMNS, 1);
}

/* The first is for the PC and the predicates. */
static int rows(const Ui *ui, int width)
{
    int entries = 0;
    EACH (row, &ui->scene->panels.registers)
        entries += is_entry(row);
    return 1 + (entries + entries_across(width) - 1) / entries_across(width);
}

static void draw_entry(Canvas canvas, const RegisterRow *row, bool changed)
{
    canvas_text(canvas, 0, 0, INK_NAME, row->name);
    if (row->absent) {
        canvas_text(canvas, NAME_COLUMNS, 0, INK_DIM, "not saved");
        return;
    }
    if (changed)
        canvas_put(canvas, NAME_COLUMNS - 1, 0, '*', INK_CHANGED);
    int x =
        canvas_print(canvas, NAME_COLUMNS, 0, changed ? INK_CHANGED : INK_PLAIN, "%08" PRIx64, row->value);
    if (row->holds)
        canvas_fit(canvas, x + 1, 0, INK_TYPE, row->holds);
}

static void draw_first_row(const Panels *panels, Canvas canvas)
{
    int x = canvas_text(canvas, 0, 0, INK_NAME, "pc");
    x = canvas_print(canvas, MAX(x, NAME_COLUMNS), 0, INK_PLAIN, "0x%" PRIx64, panels->registers.at[0].value);
    x = canvas_text(canvas, x + 3, 0, INK_DIM, "true:");
    for (size_t i = 0; i < panels->registers.count; i++) {
        const RegisterRow *row = &panels->registers.at[i];
        if (row->is_predicate && row->value)
            x = canvas_print(canvas, x + 1, 0, panels->registers_changed[i] ? INK_CHANGED : INK_NAME, "%s%s",
                             panels->registers_changed[i] ? "*" : "", row->name);
    }
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const Panels *panels = &ui->scene->panels;
    Viewport *port = &ui->ports[PANE_REGISTERS];
    int across = entries_across(canvas.width), entry = 0, total = rows(ui, canvas.width);
    buffer_add_text(title, "registers");
    if (draw_panel_trouble(ui, canvas))
        return;
    port->top = CLAMP(port->top, 0, total - canvas.height);
    if (port->top + canvas.height < total)
        buffer_print(title, ", %d more below", total - port->top - canvas.height);
    draw_first_row(panels, canvas);
    for (size_t i = 0; i < panels->registers.count; i++) {
        if (!is_entry(&panels->registers.at[i]))
            continue;
        Box box = {entry % across * ENTRY_COLUMNS, 1 + entry / across - port->top, ENTRY_COLUMNS - 1, 1};
        if (box.y > 0)
            draw_entry(canvas_part(canvas, box), &panels->registers.at[i], panels->registers_changed[i]);
        entry++;
    }
}

static void move(Ui *ui, Motion motion)
{
    Viewport *port = &ui->ports[PANE_REGISTERS];
    port->top = motion_row(motion, port->top, rows(ui, port->width), port->height);
}

const View registers_view = {
    .name = "registers",
    .draw = draw,
    .move = move,
    .rows = rows,
    .seat = SEAT_PANEL,
    .panel = PANEL_REGISTERS,
};
