/* What the user can choose about the screen: in the settings file, on the command line, or at the prompt. */
#pragma once

#include "core/base/error.h"
#include "views/view.h"

typedef enum {
    SETTING_THEME,
    SETTING_COLOURS,
    SETTING_CHARACTERS,
    SETTING_KEYMAP,
    SETTING_LAYOUT,
    SETTING_HIDDEN,
    SETTING_PRESENT,
    SETTING_MOUSE,
    SETTING_TAB_WIDTH,
    SETTING_REMEMBER,
    SETTING_COUNT
} Setting;

/* In the order of the settings' choices. */
typedef enum {
    THEME_DARK,
    THEME_LIGHT,
    THEME_COLOUR_BLIND,
    THEME_MONOCHROME,
    THEME_PROJECTOR,
    THEME_COUNT
} Theme;
typedef enum { COLOURS_AUTO, COLOURS_256, COLOURS_16, COLOURS_NONE } ColourDepth;
typedef enum { CHARACTERS_AUTO, CHARACTERS_UNICODE, CHARACTERS_ASCII } Characters;

typedef struct {
    const char *name;
    const char *choices; /* `a|b|c`, or a word in capitals for what is not a choice */
    const char *usual, *summary;
} SettingRow;

extern const SettingRow setting_rows[SETTING_COUNT];

typedef struct {
    unsigned values[SETTING_COUNT]; /* the index of a choice; a number; a set of Panes */
    char keymap[1024];
    bool theme_chosen; /* since presenting began, which otherwise brings its own */
} Settings;

/* The one that an assignment begins with, or SETTING_COUNT. */
Setting setting_named(const char *assignment);
/* The usual values, changed by the user's file. */
Settings settings_load(Texts *complaints);
bool settings_set(Settings *settings, Setting setting, const char *value, Error *error);
/* `NAME = VALUE`, or without the equals sign. */
bool settings_assign(Settings *settings, const char *assignment, Error *error);
/* To the next choice, round the end. */
void settings_cycle(Settings *settings, Setting setting);
void settings_spell(Buffer *out, const Settings *settings, Setting setting);
Theme settings_theme(const Settings *settings);
/* Names between commas or spaces. */
bool panes_parse(const char *text, Panes *panes, Error *error);
