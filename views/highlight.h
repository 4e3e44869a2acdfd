/* Syntax colours for CUDA C++, one line at a time. */
#pragma once

#include "views/canvas.h"

/* Gives each byte of the line an ink, unless `inks` is NULL. Takes and returns whether a comment is open. */
bool highlight(const char *line, bool in_comment, uint8_t *inks);
