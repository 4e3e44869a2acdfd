/* A keymap's keys, gathered by what they do, for the help page and the manual. */
#pragma once

#include "tui/keymap.h"

typedef struct {
    const char *topic;
    const char *keys; /* between spaces */
    Pane pane;        /* PANE_COUNT for any */
    const char *action, *summary;
} KeyRow;

/* In the order of the keymap's files, but with each topic's rows together. */
typedef LIST(KeyRow) KeyRows;

KeyRows key_rows(const Keymap *keymap, Arena *arena);
