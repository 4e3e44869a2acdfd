/* Values as text, in gdb's notation. */
#pragma once

#include "core/eval/value.h"

/* `letter` is one of gdb's formats (xduotcfaz), or 0 for the natural one. Returns why there is no text, if
 * the value as a whole is absent. */
Absence value_format(const Context *context, Value value, char letter, Buffer *out);
bool is_format_letter(char letter);
