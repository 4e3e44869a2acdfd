/* C++ names: demangling, and matching what a user types against a symbol. */
#pragma once

#include <stdbool.h>

/* Demangled, with parameters; a name that is not mangled comes back as it is. Interned. */
const char *name_in_full(const char *symbol);
/* Qualified, with template arguments, without return type and parameters: `math::scale<int, 2>`. Interned. */
const char *name_for_display(const char *symbol);
/* A long name with `…` for its innermost template arguments, unless full names were asked for. It is for
 * people: JSON has the whole name. Interned. */
const char *name_shortened(const char *name);
void names_set_full(bool full);
bool names_are_full(void);
/* Accepts the symbol itself, or any tail of its qualified name, with or without template arguments and
 * parameters. */
bool name_matches(const char *symbol, const char *typed);
