/* Draws one whole picture of the screen: the top line, the panes, what lies over them, and the bottom line.
 */
#pragma once

#include "tui/screen.h"

/* Also settles the layout, and what the worker is to read. Returns the cursor's column on the last row, or
 * -1. */
int draw_frame(Screen *screen, Canvas canvas);
