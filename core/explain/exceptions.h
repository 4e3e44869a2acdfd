/* The hardware's exceptions, by their CUDBGException_t, in plain words. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    EXCEPTION_ILLEGAL_INSTRUCTION = 4,
    EXCEPTION_OUT_OF_RANGE = 5,
    EXCEPTION_MISALIGNED = 6,
    EXCEPTION_WRONG_SPACE = 7,
    EXCEPTION_ILLEGAL_ADDRESS = 14,
    EXCEPTION_STACK_OVERFLOW = 35,
};

typedef struct {
    const char *name;
    const char *meaning, *advice; /* sentences */
    bool per_lane;                /* the hardware names the lanes */
    bool of_address;              /* a memory instruction raises it for a bad address */
} ExceptionKind;

/* Never NULL. */
const ExceptionKind *exception_kind(uint32_t exception);
const char *exception_name(uint32_t exception);
