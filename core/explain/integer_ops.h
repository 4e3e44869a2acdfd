/* What the integer instructions that addresses are made of compute. */
#pragma once

#include "core/explain/definitions.h"

/* Which inputs it needs, as a mask; 0 for an instruction that we cannot work out. */
unsigned integer_op_needs(Code code);
/* A second word, a carry or a predicate is in the high half. */
uint64_t integer_op_compute(Code code, const uint32_t in[INPUTS]);
/* Whether it only adds a constant to its first input, so that it can be undone. */
bool integer_op_adds_constant(Code code);
