/* Every floating-point format of a GPU, from double down to fp8, by way of double. */
#pragma once

#include "core/symbols/types.h"

double float_decode(const Type *type, uint64_t bits);
/* Rounds to nearest, ties to even. */
uint64_t float_encode(const Type *type, double number);
/* The shortest text that reads back as the same bits, in gdb's notation. */
void float_print(Buffer *out, const Type *type, uint64_t bits);
