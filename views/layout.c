#include "views/layout.h"

#include "core/base/text.h"

enum { MAP_COLUMNS = 36, WIDE_MAP_COLUMNS = 68, THREE_COLUMNS_FROM = 110, WIDE_FROM = 190 };

/* Each takes a box with so much room inside it off one side, leaving their border shared. */
static Box take_right(Box *area, int columns)
{
    columns = CLAMP(columns, 0, area->width - 3);
    area->width -= columns + 1;
    return (Box){area->x + area->width - 1, area->y, columns + 2, area->height};
}

static Box take_bottom(Box *area, int rows)
{
    rows = CLAMP(rows, 0, area->height - 3);
    area->height -= rows + 1;
    return (Box){area->x, area->y + area->height - 1, area->width, rows + 2};
}

static Box take_top(Box *area, int rows)
{
    Box top = *area;
    *area = take_bottom(&top, area->height - 3 - rows);
    return top;
}

static int wanted_rows(const Ui *ui, Pane pane, Box box)
{
    return views[pane]->rows(ui, box.width - 2);
}

static void place_bottom(const Ui *ui, Layout *layout, Box *area, bool tall_console)
{
    bool has_output =
        ui->worker->output.lines.count ||
        (ui->scene->can_move && area->width >= THREE_COLUMNS_FROM && ui->worker->session->launch.path);
    int output_columns = has_output ? area->width * 2 / 5 : 0, rows = CLAMP(area->height / 7, 2, 8);
    if (tall_console)
        rows = CLAMP(views[PANE_CONSOLE]->rows(ui, area->width - output_columns - 3), rows, area->height / 2);
    Box *console = &layout->boxes[PANE_CONSOLE];
    *console = take_bottom(area, rows);
    if (has_output)
        layout->boxes[PANE_OUTPUT] = take_right(console, output_columns);
}

Layout layout_for(const Ui *ui, Box area, bool tall_console)
{
    Layout layout = {0};
    Box *boxes = layout.boxes;
    if (ui->maximized) {
        boxes[ui->active] = area;
        return layout;
    }
    place_bottom(ui, &layout, &area, tall_console);
    if (wanted_rows(ui, PANE_TIMELINE, area))
        boxes[PANE_TIMELINE] = take_bottom(&area, wanted_rows(ui, PANE_TIMELINE, area));
    int width = area.width;
    bool three = width >= THREE_COLUMNS_FROM;
    if (three)
        boxes[PANE_VARIABLES] = take_right(&area, CLAMP(width * 5 / 16, 30, 66));
    Pane panel = panel_pane(ui->scene);
    if (panel != PANE_COUNT)
        boxes[panel] = take_bottom(&area, CLAMP(wanted_rows(ui, panel, area), 2, area.height * 2 / 5));
    boxes[PANE_BLOCK] = take_right(&area, width >= WIDE_FROM ? WIDE_MAP_COLUMNS : MAP_COLUMNS);
    if (!three)
        boxes[PANE_VARIABLES] = take_bottom(&area, area.height * 2 / 5 + 1);
    boxes[PANE_SOURCE] = area;
    Box *block = &boxes[PANE_BLOCK];
    int spare = block->height - 3 - wanted_rows(ui, PANE_BLOCK, *block);
    boxes[PANE_GRID] =
        take_top(block, MIN(wanted_rows(ui, PANE_GRID, *block), MAX(spare, block->height / 5 + 1)));
    int frames = wanted_rows(ui, PANE_STACK, *block);
    spare = block->height - 3 - wanted_rows(ui, PANE_BLOCK, *block);
    if (frames > 1 && spare >= MIN(frames, 4))
        boxes[PANE_STACK] = take_bottom(block, MIN(frames, spare));
    else if (frames > 1 && three)
        boxes[PANE_STACK] = take_bottom(&boxes[PANE_VARIABLES], MIN(frames, area.height / 4));
    return layout;
}

/* All of it if there is room; else what comes before its last comma, or failing that what comes after. */
static void draw_note(Canvas border, int title_end, const char *note)
{
    const char *comma = strrchr(note, ',');
    char *head = trimmed(note, comma ? (size_t)(comma - note) : 0);
    const char *const choices[] = {note, head, comma ? skip_space(comma + 1) : ""};
    for (size_t i = 0; i < COUNT(choices); i++) {
        int x = border.width - text_columns(choices[i]) - 2;
        if (*choices[i] && x > title_end) {
            canvas_print(border, x, 0, INK_DIM, " %s ", choices[i]);
            break;
        }
    }
    free(head);
}

void draw_panes(Ui *ui, const Layout *layout, Canvas canvas)
{
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        if (layout->boxes[pane].width)
            canvas_border(canvas, layout->boxes[pane]);
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        Box box = layout->boxes[pane];
        Canvas inside = canvas_part(canvas, box_inside(box));
        Buffer title = {0};
        if (!inside.width || !inside.height)
            continue;
        ui->ports[pane].width = inside.width;
        ui->ports[pane].height = inside.height;
        ui->ports[pane].note[0] = '\0';
        views[pane]->draw(ui, inside, &title);
        bool active = pane == ui->active;
        Canvas border = canvas_part(canvas, (Box){box.x + 1, box.y, box.width - 2, 1});
        int end =
            canvas_print(border, 0, 0, active ? INK_ACTIVE_TITLE : INK_TITLE, " %s ", buffer_text(&title));
        draw_note(border, end, ui->ports[pane].note);
        list_free(&title);
    }
}
