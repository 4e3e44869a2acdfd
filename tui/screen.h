/* The full screen: its state, and the loop that runs it. */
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

/* Runs the commands first; with none, a program runs to its first kernel. Returns when the user leaves. */
bool screen_run(Worker *worker, const Options *options, const Texts *commands, Error *error);
/* The signal that ended it, or 0. */
int screen_fatal_signal(void);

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
