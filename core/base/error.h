/* Errors are returned values: a function that fails fills in an Error and returns false or NULL. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    char text[1024];
} Error;

/* `return fail(error, "...")`. The arguments must not point into the Error. */
#define fail(error, ...) (snprintf((error)->text, sizeof(error)->text, __VA_ARGS__), false)

/* Why a value cannot be had, in words that outlive the call; NULL when it can. */
typedef const char *Absence;
