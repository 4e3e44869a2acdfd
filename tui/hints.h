/* The bottom line, which teaches the keys that apply now. */
#pragma once

#include "tui/screen.h"

void draw_hints(const Screen *screen, Canvas canvas);
/* The action that is hinted at in this column, or NULL. */
const char *hint_at(const Screen *screen, int width, int x);
