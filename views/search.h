/* Finding text in the source pane. Letter case counts only when the pattern has a capital. */
#pragma once

#include "views/view.h"

/* Moves the cursor to the nearest matching line from `row` on, round the ends. False when no line matches. */
bool search_from(Ui *ui, int row, int direction);
/* Gives the matches an ink of their own. */
void search_mark(const Ui *ui, const char *line, uint8_t *inks);
