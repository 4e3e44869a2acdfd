/* Keys: their names in keymaps, and the sequences that terminals send for them. */
#pragma once

#include "core/base/bytes.h"

/* A key is a Unicode character or one of these, with any of the modifiers. Ctrl and a letter is a character.
 */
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
    PRESS_INSERT,
    PRESS_DELETE,
    PRESS_CLICK,
    PRESS_DRAG,
    PRESS_RELEASE,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
    PRESS_NOTHING, /* a resize, or a key that we have no use for */
    PRESS_F1,
    PRESS_ENTER = '\r',
    PRESS_ESCAPE = 033,
    PRESS_BACKSPACE = 0177,
    WITH_SHIFT = 1 << 24,
    WITH_ALT = 1 << 25,
    WITH_CONTROL = 1 << 26,
};

#define CONTROL(letter) ((letter)&0x1f)

typedef struct {
    int32_t key;
    int x, y; /* of the mouse */
} Press;

static inline bool is_mouse(int32_t key)
{
    return key >= PRESS_CLICK && key <= PRESS_WHEEL_DOWN;
}

/* 0 for no key. */
int32_t key_named(const char *name, size_t length);
void key_spell(Buffer *out, int32_t key);
/* Decodes what follows `ESC [` or `ESC O` by xterm's conventions, which terminals share whatever TERM says.
 */
Press key_from_sequence(const char *sequence);
/* `code` is xterm's number for the button and what happened to it. Coordinates count from 1. */
Press key_from_mouse(int code, int x, int y, bool released);
