/* Evaluates a parsed expression in one frame of one thread. */
#pragma once

#include "core/eval/syntax.h"
#include "core/eval/value.h"

/* Fails for a mistake in the expression. A value that merely cannot be had succeeds, as an absent one. */
bool evaluate(const Context *context, const Expression *expression, Value *value, Error *error);
/* For a condition: a bool, or an absent one. */
bool evaluate_truth(const Context *context, const Expression *expression, Value *value, Error *error);
