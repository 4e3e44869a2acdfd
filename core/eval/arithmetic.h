/* C's conversions and operators on scalars. An absent operand makes an absent result of the right type. */
#pragma once

#include "core/eval/value.h"

/* Loaded, with a reference followed and an array turned into a pointer. */
Value value_decay(const Context *context, Value value);
bool value_is_scalar(Value value);
/* Of a decayed scalar that is present. */
bool value_truth(Value value);
Value value_convert(const Context *context, Value value, const Type *type);
/* After the usual arithmetic conversions. */
const Type *common_type(const Type *a, const Type *b);
/* The address as a pointer that the thread itself could use, where that is possible. */
Value value_address(const Context *context, Value value);

/* Operands are decayed. Each returns a complaint, or NULL. */
const char *apply_unary(const Context *context, int operation, Value operand, Value *result);
const char *apply_binary(const Context *context, int operation, Value left, Value right, Value *result);
