#include "tui/screen.h"

#include <stdarg.h>

void screen_flash(Screen *screen, Ink ink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(screen->flash, sizeof screen->flash, format, arguments);
    va_end(arguments);
    screen->flash_ink = ink;
}

bool screen_answer_is_cut(const Screen *screen)
{
    Box box = box_inside(screen->layout.boxes[PANE_CONSOLE]);
    bool pages_itself = screen->ui.active == panel_pane(screen->ui.scene);
    return screen->arrangement.tall_console && !pages_itself && box.width > 0 &&
           views[PANE_CONSOLE]->rows(&screen->ui, box.width) > box.height;
}

void screen_visit(Screen *screen, Pane pane)
{
    screen->ui.active = pane;
    screen->map_displaced = false;
}

void screen_interrupt(Screen *screen)
{
    screen->script_done = screen->script.count;
    worker_interrupt(screen->ui.worker);
}

static void report(Screen *screen, Texts *complaints)
{
    if (complaints->count)
        worker_say(screen->ui.worker, TONE_ECHO, "reading settings and keymaps");
    EACH (complaint, complaints)
        worker_say(screen->ui.worker, TONE_ERROR, *complaint);
    screen->arrangement.tall_console |= complaints->count > 0;
    texts_free(complaints);
}

static void apply_settings(Screen *screen)
{
    screen->ui.presenting = screen->settings.values[SETTING_PRESENT];
    text_set_tab_columns((int)screen->settings.values[SETTING_TAB_WIDTH]);
    terminal_configure(&screen->terminal, &screen->settings);
}

bool screen_adopt(Screen *screen, const Settings *settings, bool new_keys)
{
    Keymap keymap = {0};
    Texts complaints = {0};
    bool found = !new_keys || keymap_load(&keymap, settings, &complaints);
    if (found && new_keys) {
        keymap_free(&screen->keymap);
        screen->keymap = keymap;
    } else {
        keymap_free(&keymap);
    }
    if (found) {
        screen->settings = *settings;
        apply_settings(screen);
    }
    report(screen, &complaints);
    return found;
}

void screen_configure(Screen *screen, const Options *options)
{
    Texts complaints = {0};
    screen->settings = options_settings(options, &complaints);
    keymap_load(&screen->keymap, &screen->settings, &complaints);
    apply_settings(screen);
    if (complaints.count)
        screen_flash(screen, INK_ERROR, "%s", complaints.at[0]);
    report(screen, &complaints);
}

void screen_free(Screen *screen)
{
    scene_free(screen->ui.scene);
    list_free(&screen->ui.open_before);
    list_free(&screen->script);
    list_free(&screen->typeahead.presses);
    keymap_free(&screen->keymap);
    prompt_free(&screen->prompt);
    editor_free(&screen->picker.query);
    remembered_free(&screen->remembered);
}
