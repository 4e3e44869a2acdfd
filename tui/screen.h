/* The full screen: its state, and the loop that runs it. */
#pragma once

#include "tui/keymap.h"
#include "tui/options.h"
#include "tui/prompt.h"
#include "tui/terminal.h"
#include "views/layout.h"

typedef struct {
    Ui ui;
    Terminal terminal;
    Keymap keymap;
    Prompt prompt;
    Layout layout; /* as last drawn */
    bool tall_console, leaving;
    bool showing_help;
    int help_top;
} Screen;

/* Runs the commands first; with none, a program runs to its first kernel. Returns when the user leaves. */
bool screen_run(Worker *worker, const Options *options, const Texts *commands, Error *error);
/* The signal that ended it, or 0. */
int screen_fatal_signal(void);
