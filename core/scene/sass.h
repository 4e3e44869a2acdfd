/* The part of a scene that shows the machine code around the selected frame. */
#pragma once

#include "core/eval/assembly.h"

/* A source line, or one of the instructions that follow it. */
typedef struct {
    const AssemblyRow *instruction;
    bool is_source;
    uint32_t mark; /* of the threads that stand on it, or NO_MARK */
} SassRow;

struct SassPanel {
    const char *function;
    uint64_t base; /* the address that offsets count from */
    SassRow *rows;
    int count, current;
};
