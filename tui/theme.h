/* How each ink looks in each theme, with 256 colours, 16, 8 or none. */
#pragma once

#include <curses.h>

#include "tui/settings.h"

typedef struct {
    attr_t attributes;
    short pair;
} Look;

void theme_start(Theme theme, ColourDepth depth);
Look theme_look(Ink ink, Shade shade);
/* Whether the ink leaves the background as it is. */
bool theme_is_text(Ink ink);
