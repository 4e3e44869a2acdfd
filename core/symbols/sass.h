/* The little of a machine instruction that stepping and variables depend on, for sm_75 to sm_120.
 * NVIDIA does not publish the encoding; tests/unit/sass_test.c holds this against nvdisasm. */
#pragma once

#include "core/symbols/sites.h"

typedef enum {
    SASS_PLAIN,
    SASS_BRANCH,       /* to `target` */
    SASS_TABLE_BRANCH, /* through a register */
    SASS_CALL,         /* of `callee`, which is empty for a function of the driver's */
    SASS_INDIRECT_CALL,
    SASS_RETURN,
    SASS_EXIT,
    SASS_BARRIER, /* waits for other warps of the block or cluster */
    SASS_POLL,    /* what a loop that waits for another thread is made of */
    SASS_REJOIN,  /* where the lanes of a split warp wait for each other */
} SassKind;

enum { REGISTER_ZERO = 255 };

typedef struct {
    SassKind kind;
    bool conditional;
    uint32_t target;
    Code callee;
    /* It writes no general register outside these. `writes_unknown` when we cannot tell even that. */
    uint8_t destination, width;
    bool writes_unknown;
    bool is_copy; /* an unconditional move from the register `source` */
    uint8_t source;
    bool is_literal; /* it always puts `literal` in each register that it writes */
    uint32_t literal;
} Instruction;

Instruction sass_decode(Code code);
/* `count` bits of the instruction's 128, at most 64. */
uint64_t sass_bits(Code code, unsigned first, unsigned count);
