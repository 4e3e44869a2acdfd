/* The page that lists every key, with the map's legend. */
#pragma once

#include "tui/screen.h"

void draw_help(Screen *screen, Canvas canvas);
void help_press(Screen *screen, int32_t key);
