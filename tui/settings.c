#include "tui/settings.h"

#include <ctype.h>

#include "core/base/text.h"
#include "tui/user_files.h"

enum { WIDEST_TAB = 16 };

const SettingRow setting_rows[SETTING_COUNT] = {
    [SETTING_THEME] = {"theme", "dark|light|colour-blind|monochrome|projector", "dark", "the colours"},
    [SETTING_COLOURS] = {"colours", "auto|256|16|none", "auto",
                         "how many the terminal has; auto goes by TERM, and by NO_COLOR"},
    [SETTING_CHARACTERS] = {"characters", "auto|unicode|ascii", "auto",
                            "for borders and maps; auto goes by the locale"},
    [SETTING_KEYMAP] = {"keymap", "KEYMAP", "default",
                        "default, gdb, vim, vscode, presenter, one of your own, or a file's path"},
    [SETTING_LAYOUT] = {"layout", "auto|stacked|columns", "auto", "panes side by side, or one above another"},
    [SETTING_HIDDEN] = {"hidden", "PANES", "none", "panes to leave out, between commas"},
    [SETTING_PRESENT] = {"present", "off|on", "off", "for a projector: wide cells, few panes and a caption"},
    [SETTING_MOUSE] = {"mouse", "off|on", "on", "off leaves the mouse to the terminal, for selecting text"},
    [SETTING_TAB_WIDTH] = {"tab-width", "NUMBER", "4", "columns between tab stops, from 1 to 16"},
    [SETTING_REMEMBER] = {"remember", "off|on", "on",
                          "keep each program's breakpoints and displays, and the prompt's history"},
};

/* One spelling for each word: `Color_Blind` is `colorblind`, as is `colour-blind`. */
static void normalise(char out[64], const char *text, size_t length)
{
    static const char *const synonyms[][2] = {
        {"true", "on"},         {"yes", "on"},       {"1", "on"},
        {"false", "off"},       {"no", "off"},       {"0", "off"},
        {"mono", "monochrome"}, {"utf8", "unicode"}, {"colorblindsafe", "colorblind"}};
    size_t used = 0;
    for (size_t i = 0; i < length && used < 63; i++) {
        char letter = (char)tolower((unsigned char)text[i]);
        if (!strchr("-_ ", letter) && !(letter == 'u' && used >= 4 && memcmp(out + used - 4, "colo", 4) == 0))
            out[used++] = letter;
    }
    out[used] = '\0';
    for (size_t i = 0; i < COUNT(synonyms); i++)
        if (strcmp(out, synonyms[i][0]) == 0)
            snprintf(out, 64, "%s", synonyms[i][1]);
}

static bool same_word(const char *a, size_t a_length, const char *b)
{
    char first[64], second[64];
    normalise(first, a, a_length);
    normalise(second, b, strlen(b));
    return strcmp(first, second) == 0;
}

/* NULL past the last. It ends at a bar or with the text. */
static const char *choice_at(Setting setting, unsigned index)
{
    const char *at = setting_rows[setting].choices;
    while (at && index--)
        at = strchr(at, '|') ? strchr(at, '|') + 1 : NULL;
    return at;
}

bool panes_parse(const char *text, Panes *panes, Error *error)
{
    Panes named = 0;
    for (size_t length; *text && strcasecmp(text, "none") != 0; text = skip_space(text + (*text == ','))) {
        length = strcspn(text, ", \t\xc2");
        if (pane_named(text, length) == PANE_COUNT) {
            Buffer all = {0};
            for (Pane pane = 0; pane < PANE_COUNT; pane++)
                buffer_print(&all, "%s%s", pane ? ", " : "", views[pane]->name);
            (void)fail(error, "no pane `%.*s`; there are: %s", (int)MIN(length, 60), text, buffer_text(&all));
            list_free(&all);
            return false;
        }
        named |= ONLY(pane_named(text, length));
        text = skip_space(text + length);
    }
    *panes = named;
    return true;
}

bool settings_set(Settings *settings, Setting setting, const char *value, Error *error)
{
    const SettingRow *row = &setting_rows[setting];
    uint64_t number = 0;
    if (setting == SETTING_HIDDEN)
        return panes_parse(value, &settings->values[setting], error);
    if (setting == SETTING_KEYMAP) {
        if (!*value || strlen(value) >= sizeof settings->keymap)
            return fail(error, "`keymap` is %s", row->summary);
        snprintf(settings->keymap, sizeof settings->keymap, "%s", value);
        return true;
    }
    if (setting == SETTING_TAB_WIDTH) {
        if (!take_number(&value, &number) || *value || !number || number > WIDEST_TAB)
            return fail(error, "`tab-width` is a number from 1 to %d", WIDEST_TAB);
    } else {
        const char *choice;
        while ((choice = choice_at(setting, (unsigned)number)) &&
               !same_word(choice, strcspn(choice, "|"), value))
            number++;
        if (!choice)
            return fail(error, "`%s` is one of %s, not `%.60s`", row->name, row->choices, value);
    }
    settings->values[setting] = (unsigned)number;
    if (setting == SETTING_THEME || setting == SETTING_PRESENT)
        settings->theme_chosen = setting == SETTING_THEME;
    return true;
}

static size_t name_length(const char *assignment)
{
    return strcspn(assignment, "=: \t\xc2");
}

Setting setting_named(const char *assignment)
{
    Setting setting = 0;
    while (setting < SETTING_COUNT &&
           !same_word(assignment, name_length(assignment), setting_rows[setting].name))
        setting++;
    return setting;
}

bool settings_assign(Settings *settings, const char *assignment, Error *error)
{
    size_t length = name_length(assignment);
    const char *rest = skip_space(assignment + length);
    Setting setting = setting_named(assignment);
    if (setting == SETTING_COUNT)
        return fail(error, "no setting `%.*s`: `warpsight --print-config` lists them", (int)MIN(length, 60),
                    assignment);
    rest += *rest == '=' || *rest == ':';
    char *value = trimmed(rest, strlen(rest)), *last = value + strlen(value) - 1;
    bool quoted = last > value && (*value == '"' || *value == '\'') && *last == *value;
    if (quoted)
        *last = '\0';
    bool set = settings_set(settings, setting, value + quoted, error);
    free(value);
    return set;
}

static bool take_line(void *settings, const char *line, const char *comment, Error *error)
{
    (void)comment;
    return settings_assign(settings, line, error);
}

Settings settings_load(Texts *complaints)
{
    Settings settings = {0};
    Error ignored;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        settings_set(&settings, setting, setting_rows[setting].usual, &ignored);
    char *path = config_path("settings");
    take_user_file(path, take_line, &settings, complaints);
    free(path);
    settings.theme_chosen = false;
    return settings;
}

void settings_cycle(Settings *settings, Setting setting)
{
    unsigned next = (setting == SETTING_THEME ? settings_theme(settings) : settings->values[setting]) + 1;
    settings->values[setting] = choice_at(setting, next) ? next : 0;
    if (setting == SETTING_THEME || setting == SETTING_PRESENT)
        settings->theme_chosen = setting == SETTING_THEME;
}

void settings_spell(Buffer *out, const Settings *settings, Setting setting)
{
    unsigned value = setting == SETTING_THEME ? settings_theme(settings) : settings->values[setting];
    if (setting == SETTING_KEYMAP) {
        buffer_add_text(out, settings->keymap);
    } else if (setting == SETTING_TAB_WIDTH) {
        buffer_print(out, "%u", value);
    } else if (setting != SETTING_HIDDEN) {
        const char *choice = choice_at(setting, value);
        buffer_add(out, choice, strcspn(choice, "|"));
    } else {
        for (Pane pane = 0; pane < PANE_COUNT; pane++)
            if (value & ONLY(pane))
                buffer_print(out, "%s%s", value & (ONLY(pane) - 1) ? ", " : "", views[pane]->name);
        buffer_add_text(out, value ? "" : "none");
    }
}

Theme settings_theme(const Settings *settings)
{
    return settings->values[SETTING_PRESENT] && !settings->theme_chosen ? THEME_PROJECTOR
                                                                        : settings->values[SETTING_THEME];
}
