#include "tui/frame.h"

#include "tui/help.h"
#include "tui/hints.h"
#include "views/caption.h"

enum { SMALLEST_WIDTH = 50, SMALLEST_HEIGHT = 12 };

static Canvas row_of(Canvas canvas, int y)
{
    return canvas_part(canvas, (Box){0, y, canvas.width, 1});
}

/* The keyboard never stays with a pane that is not there. */
static void arrange(Screen *screen, Box area)
{
    Ui *ui = &screen->ui;
    screen->arrangement.form = screen->settings.values[SETTING_LAYOUT];
    screen->arrangement.hidden = screen->settings.values[SETTING_HIDDEN];
    if (screen->map_displaced && !ui->maximized)
        ui->active = PANE_BLOCK;
    screen->layout = layout_for(ui, &screen->arrangement, area);
    const Box *boxes = screen->layout.boxes;
    Pane panel = panel_pane(ui->scene), heir = panel == PANE_FINDINGS && boxes[panel].width ? panel : 0;
    while (heir < PANE_COUNT - 1 && !boxes[heir].width)
        heir++;
    if (!boxes[ui->active].width) {
        screen->map_displaced = !boxes[PANE_BLOCK].width;
        ui->active = screen->map_displaced ? heir : PANE_BLOCK;
    } else if (ui->active == PANE_BLOCK) {
        screen->map_displaced = false;
    }
    if (!boxes[PANE_VARIABLES].width)
        ui->sight.variables = 0;
}

static void draw_caption(const Screen *screen, Canvas canvas)
{
    Buffer caption = {0}, key = {0};
    const Chord *chord = &screen->last_chord;
    canvas_fill(canvas, INK_CAPTION);
    if (chord->first) {
        chord_spell(&key, *chord);
        canvas.width -= text_columns(buffer_text(&key)) + 2;
        canvas_print((Canvas){canvas.cells, canvas.stride, canvas.stride, 1}, canvas.width, 0, INK_BAR_ALERT,
                     " %s ", buffer_text(&key));
    }
    describe_moment(&caption, screen->ui.scene);
    canvas_fit(canvas, 1, 0, INK_CAPTION, buffer_text(&caption));
    list_free(&caption);
    list_free(&key);
}

static int draw_bottom_line(Screen *screen, Canvas canvas, Canvas above)
{
    const char *complaint = screen->ui.worker->complaint;
    if (screen->picker.kind)
        return picker_draw(&screen->picker, &screen->ui, &screen->prompt.history, above, canvas);
    if (screen->prompt.open)
        return prompt_draw(&screen->prompt, above, canvas);
    if (*screen->flash)
        canvas_fit(canvas, 1, 0, screen->flash_ink, screen->flash);
    else if (*complaint && !screen->layout.boxes[PANE_CONSOLE].width && !screen->showing_help)
        canvas_fit(canvas, 1, 0, INK_ERROR, complaint);
    else
        draw_hints(screen, canvas);
    return -1;
}

int draw_frame(Screen *screen, Canvas canvas)
{
    Ui *ui = &screen->ui;
    Box middle = {0, 1, canvas.width, canvas.height - 2};
    screen->layout = (Layout){0};
    if (canvas.width < SMALLEST_WIDTH || canvas.height < SMALLEST_HEIGHT) {
        canvas_paragraph(canvas, 0, INK_PLAIN,
                         "The window is too small: make it 80x24, or at least 50x12. q quits.");
        return -1;
    }
    draw_top_line(ui, row_of(canvas, 0));
    if (screen->showing_help) {
        draw_help(screen, canvas_part(canvas, middle));
    } else {
        if (ui->presenting)
            draw_caption(screen, row_of(canvas, middle.height--));
        arrange(screen, middle);
        draw_panes(ui, &screen->layout, canvas);
        worker_look(ui->worker, ui->sight);
    }
    return draw_bottom_line(screen, row_of(canvas, canvas.height - 1), canvas_part(canvas, middle));
}
