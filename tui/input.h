/* What a key or the mouse does, given what is on the screen. */
#pragma once

#include "tui/screen.h"

void input_press(Screen *screen, Press press);
/* A line as typed at the prompt: an action, a command, or a line's number. */
void input_line(Screen *screen, const char *line);
bool input_is_for_screen(const char *line);
/* Whether the latest key is being held down. */
bool input_is_held(const Screen *screen);
