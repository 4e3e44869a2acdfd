/* What the screen does before any key: the commands of -ex and -x, what was remembered, and `start`. */
#pragma once

#include "tui/screen.h"

/* The commands must outlive the screen. */
void startup_begin(Screen *screen, const Options *options, const Texts *commands);
/* Goes on with them, as far as it can without waiting. */
void startup_follow(Screen *screen);
