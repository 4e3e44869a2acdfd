/* The terminal, through ncurses: showing a canvas, reading keys, and leaving things as they were found. */
#pragma once

#include "core/base/error.h"
#include "views/canvas.h"

/* A key is a Unicode character, or one of these. */
enum {
    KEYS_SPECIAL = 0x110000,
    PRESS_UP,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_BACK_TAB,
    PRESS_DELETE,
    PRESS_CLICK,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
    PRESS_NOTHING, /* a resize, or a key that we have no use for */
    PRESS_F1,
    PRESS_ENTER = '\r',
    PRESS_ESCAPE = 033,
    PRESS_BACKSPACE = 0177,
};

#define CONTROL(letter) ((letter)&0x1f)

typedef struct {
    int32_t key;
    int x, y; /* of the mouse */
} Press;

typedef struct {
    int descriptor; /* readable when there may be a key */
    FILE *input;
    void *screen;
    bool unicode;
    Cell *cells;
} Terminal;

bool terminal_open(Terminal *terminal, Error *error);
void terminal_close(Terminal *terminal);
/* False when no key is waiting. */
bool terminal_read(Press *press);
/* Blank, and of the terminal's present size. */
Canvas terminal_canvas(Terminal *terminal);
/* The cursor is hidden unless `cursor_x` is 0 or more; it is on the last row. */
void terminal_show(const Terminal *terminal, Canvas canvas, int cursor_x);
void terminal_repaint(void);
void terminal_suspend(void);
