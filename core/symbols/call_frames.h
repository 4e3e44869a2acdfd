/* .debug_frame: where a function's frame is, and what it did with its caller's registers. No library reads
 * NVIDIA's, whose register numbers are Places. */
#pragma once

#include "core/symbols/sites.h"

enum { MOST_REGISTERS = 256, DEEPEST_STACK = 20000 };

typedef enum { RULE_LOST, RULE_SAME, RULE_SAVED } RuleKind;

typedef struct {
    RuleKind kind;
    int32_t offset; /* from the CFA, in local memory */
} Rule;

typedef struct {
    uint32_t cfa_register;
    int32_t cfa_offset;
    Rule general[MOST_REGISTERS];
    bool uniform_kept[MOST_REGISTERS];
} FrameRules;

bool frame_rules_at(Code code, FrameRules *rules);
