/* The state of the full screen. */
#pragma once

#include "tui/keymap.h"
#include "tui/options.h"
#include "tui/picker.h"
#include "tui/prompt.h"
#include "tui/remembered.h"
#include "tui/terminal.h"
#include "views/layout.h"

/* One key, coming again and again. */
typedef struct {
    int32_t key;
    int times;
    int64_t since, latest;
} Repeat;

/* Keys that wait to see what the one before them has asked for. */
typedef struct {
    LIST(Press) presses;
    int32_t awaited; /* that key */
    int64_t until;   /* when they go ahead all the same */
} Typeahead;

typedef struct {
    Ui ui;
    Terminal terminal;
    Settings settings;
    Keymap keymap;
    Prompt prompt;
    Picker picker;
    Remembered remembered;
    Arrangement arrangement;
    Layout layout; /* as last drawn */

    Texts script; /* of -ex and -x. NULL stands for restoring what was remembered */
    size_t script_done;

    Typeahead typeahead;
    int32_t first_key; /* of a pair, while the second is awaited */
    Chord last_chord;
    Repeat repeat;
    const Divider *dragged; /* points at `grip`, or is NULL */
    Divider grip;
    Viewport before_search;
    bool previewing; /* a search that is being typed */

    char flash[512]; /* on the bottom line until the next key */
    Ink flash_ink;
    bool map_displaced; /* it had the keyboard when it went, and gets it back */
    bool leaving, showing_help;
    int help_top;
} Screen;

/* Reads the settings and keymaps, once the terminal is open. */
void screen_configure(Screen *screen, const Options *options);
void screen_free(Screen *screen);

PRINTF(3) void screen_flash(Screen *screen, Ink ink, const char *format, ...);
/* Whether the console has grown for an answer, and still cannot show all of it. The page keys then scroll it.
 */
bool screen_answer_is_cut(const Screen *screen);
/* Gives the pane the keyboard. */
void screen_visit(Screen *screen, Pane pane);
/* Changes nothing, and says why, if `new_keys` are to be read and the keymap does not exist. */
bool screen_adopt(Screen *screen, const Settings *settings, bool new_keys);
/* Drops whatever is waiting to be done as well. */
void screen_interrupt(Screen *screen);
