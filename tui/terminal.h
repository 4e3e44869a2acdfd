/* The terminal, through ncurses: showing a canvas, and leaving things as they were found. */
#pragma once

#include "tui/settings.h"

typedef struct {
    int descriptor; /* readable when there may be a key */
    FILE *input;
    void *screen;
    bool unicode, mouse;
    Cell *cells;
} Terminal;

bool terminal_open(Terminal *terminal, Error *error);
/* Before anything is shown, and whenever they change. */
void terminal_configure(Terminal *terminal, const Settings *settings);
void terminal_close(Terminal *terminal);
/* Blank, and of the terminal's present size. */
Canvas terminal_canvas(Terminal *terminal);
/* The cursor is hidden unless `cursor_x` is 0 or more; it is on the last row. */
void terminal_show(const Terminal *terminal, Canvas canvas, int cursor_x);
void terminal_repaint(void);
void terminal_suspend(const Terminal *terminal);
