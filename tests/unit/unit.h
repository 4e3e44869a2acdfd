/* cmocka, with what it needs included first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The name is core/base/error.h's. */
#undef fail

#include "core/base/bytes.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define BYTES(...) reader_of((const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

/* An assertion for use in a loop: its message says which case failed. */
#define check(condition, ...)                                                                                \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            print_error(__VA_ARGS__);                                                                        \
            print_error(": not %s\n", #condition);                                                           \
            _fail(__FILE__, __LINE__);                                                                       \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)
