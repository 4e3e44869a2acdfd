/* Reads keys and the mouse from the open terminal. */
#pragma once

#include "tui/keys.h"

/* False when nothing is waiting. */
bool keyboard_read(Press *press);
