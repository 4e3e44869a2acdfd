/* The C++ runtime's demangler, with a bound: each back-reference in a symbol can double the name. */
#pragma once

/* NULL if the symbol is refused, or its name is too long. Free it. */
char *demangle(const char *symbol);
