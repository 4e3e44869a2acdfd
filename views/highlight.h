/* Syntax colours for CUDA C++ and Python, a line at a time. */
#pragma once

#include "views/canvas.h"

typedef struct Language Language;

const Language *language_of(const char *path);
/* Fills in an ink for each byte, unless `inks` is NULL. `open` is what the line before returned, or 0: it
 * tells of a comment or string that runs on. */
uint8_t highlight(const Language *language, const char *line, uint8_t open, uint8_t *inks);
