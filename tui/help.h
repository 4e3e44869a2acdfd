/* The bottom line, which teaches the keys that apply now, and the page that lists them all. */
#pragma once

#include "tui/screen.h"

void draw_key_hints(const Screen *screen, Canvas canvas);
void draw_help(Screen *screen, Canvas canvas);
void help_press(Screen *screen, int32_t key);
