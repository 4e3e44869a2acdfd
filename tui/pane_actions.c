/* Choosing, sizing and hiding panes, and changing the settings. */
#include "tui/actions.h"

static void cycle_pane(Screen *screen, const Action *action, const char *arguments)
{
    (void)arguments;
    Pane pane = screen->ui.active;
    for (int tries = 0; tries < PANE_COUNT; tries++) {
        pane = (Pane)(((int)pane + action->variant + PANE_COUNT) % PANE_COUNT);
        if (screen->ui.maximized ? pane_is_open(&screen->ui, pane) : screen->layout.wanted & ONLY(pane))
            break;
    }
    screen_visit(screen, pane);
}

static void maximize(Screen *screen, const Action *action, const char *arguments)
{
    (void)action;
    (void)arguments;
    screen->ui.maximized = !screen->ui.maximized;
}

static void resize(Screen *screen, const Action *action, const char *arguments)
{
    (void)arguments;
    enum { COLUMNS_A_STEP = 4 };
    int outward;
    const Divider *divider =
        layout_divider_beside(&screen->layout, screen->ui.active, (Axis)action->variant, &outward);
    if (divider)
        arrangement_move(&screen->arrangement, divider,
                         (*action->text == '+' ? outward : -outward) *
                             (divider->axis == AXIS_WIDTH ? COLUMNS_A_STEP : 1));
}

enum { HIDE, SHOW, TOGGLE, VISIT };

static void change_panes(Screen *screen, const Action *action, const char *arguments)
{
    unsigned *hidden = &screen->settings.values[SETTING_HIDDEN];
    Panes named = action->variant == SHOW ? *hidden : ONLY(screen->ui.active);
    Error why;
    if (*arguments && !panes_parse(arguments, &named, &why)) {
        screen_flash(screen, INK_ERROR, "%s", why.text);
        return;
    }
    *hidden = action->variant == HIDE     ? *hidden | named
              : action->variant == TOGGLE ? *hidden ^ named
                                          : *hidden & ~named;
    screen->ui.maximized &= action->variant == VISIT;
    screen->arrangement.tall_console = false;
    const char *key = keymap_key_name(&screen->keymap, PANE_COUNT, "reset-panes");
    if (action->variant == HIDE)
        screen_flash(screen, INK_BOLD, "%s brings hidden panes back", key ? key : "show-pane");
    if (action->variant == VISIT && named && pane_is_open(&screen->ui, (Pane)__builtin_ctz(named)))
        screen_visit(screen, (Pane)__builtin_ctz(named));
}

static void reset_panes(Screen *screen, const Action *action, const char *arguments)
{
    (void)action;
    (void)arguments;
    screen->arrangement = (Arrangement){0};
    screen->settings.values[SETTING_HIDDEN] = 0;
    screen->ui.maximized = false;
}

const Action pane_actions[] = {
    {"next-pane", "", "give the keyboard to the next pane", cycle_pane, 1, NULL},
    {"previous-pane", "", "to the previous one", cycle_pane, -1, NULL},
    {"goto-pane", "PANE", "to that one", change_panes, VISIT, NULL},
    {"maximize", "", "give this pane the whole screen, or take it back", maximize, 0, NULL},
    {"wider", "", "widen this pane; or drag its border", resize, AXIS_WIDTH, "+"},
    {"narrower", "", "narrow it", resize, AXIS_WIDTH, "-"},
    {"taller", "", "make it taller", resize, AXIS_HEIGHT, "+"},
    {"shorter", "", "make it shorter", resize, AXIS_HEIGHT, "-"},
    {"hide-pane", "[PANE...]", "hide this pane, or those", change_panes, HIDE, NULL},
    {"show-pane", "[PANE...]", "show hidden panes again", change_panes, SHOW, NULL},
    {"toggle-pane", "PANE", "hide it, or show it again", change_panes, TOGGLE, NULL},
    {"reset-panes", "", "show every pane, at its usual size", reset_panes, 0, NULL},
    {0},
};

/* The variant is the setting, or SETTING_COUNT when the arguments name it. */
static void change_setting(Screen *screen, const Action *action, const char *arguments)
{
    Setting setting = (Setting)action->variant;
    Settings changed = screen->settings;
    Error why;
    if (!*arguments && setting != SETTING_COUNT && setting != SETTING_KEYMAP) {
        settings_cycle(&changed, setting);
    } else if (setting == SETTING_COUNT ? !settings_assign(&changed, arguments, &why)
                                        : *arguments && !settings_set(&changed, setting, arguments, &why)) {
        screen_flash(screen, INK_ERROR, "%s", why.text);
        return;
    }
    bool new_keys = setting != SETTING_THEME && setting != SETTING_LAYOUT;
    if (screen_adopt(screen, &changed, new_keys) && setting != SETTING_COUNT && setting != SETTING_PRESENT) {
        Buffer value = {0};
        settings_spell(&value, &changed, setting);
        screen_flash(screen, INK_BOLD, "%s = %s", setting_rows[setting].name, buffer_text(&value));
        list_free(&value);
    }
}

const Action look_actions[] = {
    {"theme", "[THEME]", "change the colours; alone, to the next theme", change_setting, SETTING_THEME, NULL},
    {"layout", "[auto|stacked|columns]", "put panes side by side, or one above another", change_setting,
     SETTING_LAYOUT, NULL},
    {"present", "[on|off]", "switch to the projector's screen, or back", change_setting, SETTING_PRESENT,
     NULL},
    {"keymap", "[KEYMAP]", "change the keys; alone, read the keymaps again", change_setting, SETTING_KEYMAP,
     NULL},
    {"setting", "SETTING VALUE", "change any setting, until you quit", change_setting, SETTING_COUNT, NULL},
    {0},
};
