/* A function's control flow: its instructions, decoded once, and where each can go next. */
#pragma once

#include "core/symbols/sass.h"

typedef struct {
    Instruction instruction;
    /* Offsets in the same function. A call goes on at the instruction after it. */
    struct {
        const uint32_t *at;
        size_t count;
    } next;
    bool begins_block;
} FlowNode;

/* NULL past the end of the function. */
const FlowNode *flow_at(Code code);
