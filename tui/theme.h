/* How each ink looks, with 256 colours, 8, or none. */
#pragma once

#include <curses.h>

#include "views/canvas.h"

typedef struct {
    attr_t attributes;
    short pair;
} Look;

void theme_start(void);
Look theme_look(Ink ink, Shade shade);
