/* Keys that come together, pasted or over a stalled link, do what they would have done one by one: each acts
 * on the screen that the one before it leaves. They wait for that only a moment, and Ctrl-C not at all. */
#pragma once

#include "tui/screen.h"

/* Reads the keys that have come, and obeys those whose turn it is. Returns the milliseconds that the rest may
 * yet wait, or -1 if there are none. */
int typeahead_obey(Screen *screen);
