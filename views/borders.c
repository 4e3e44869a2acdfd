/* Draws each pane in its box, with its title and note on the border. */
#include "core/base/text.h"
#include "views/layout.h"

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
