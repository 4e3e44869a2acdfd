/* The results of CUDA's runtime and driver calls, which share one numbering, and what each usually means. */
#pragma once

#include <stdbool.h>

typedef struct {

    const char *runtime_name, *driver_name; /* one is NULL when only the other API has this code */
    const char *meaning;
    int code;
    bool sticky;   /* every later call of the process fails with it too */
    bool expected; /* an answer that a correct program gets, such as cudaErrorNotReady */
} ApiErrorKind;

/* In order of code. Ends in one without a meaning. */
extern const ApiErrorKind api_error_kinds[];

/* NULL if unknown. */
const ApiErrorKind *api_error_kind(int code);
/* The error that a program's message names, or gives in the runtime's words; NULL if none. */
const ApiErrorKind *api_error_in_message(const char *message);
