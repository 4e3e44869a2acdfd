/* What keys do with the selected variable. Where none is selected, they ask for an expression. */
#pragma once

#include "tui/screen.h"

typedef enum { VALUE_COLOUR, VALUE_TABULATE, VALUE_MEMORY, VALUE_EDIT, VALUE_REMOVE } ValueAction;

void act_on_value(Screen *screen, int action);
