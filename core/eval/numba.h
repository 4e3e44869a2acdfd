/* Numba's arrays. The debug information describes one as the struct that implements it: a pointer, and a
 * length and a stride in bytes for each axis. */
#pragma once

#include "core/eval/value.h"

bool is_numba_array(const Type *type);
/* As Python indexes it: an element, or an array of one axis less. A negative index counts from the end. */
Value numba_element(const Context *context, Value array, int64_t index);
/* The C array that has the same elements; the value as it is if they are not laid out as C's are. */
Value numba_as_c_array(const Context *context, Value array);
