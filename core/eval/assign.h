/* Writing a variable, a register or memory of a live thread. */
#pragma once

#include "core/eval/value.h"

/* Converts as C does. Refuses where the write would reach another variable or another thread as well, or
 * would miss a copy that the program goes on to use. */
bool value_assign(const Context *context, Value destination, Value source, Error *error);
