/* How a load, store or atomic forms its address, for sm_75 to sm_120. NVIDIA does not publish the encoding;
 * tests/unit/memory_op_test.c holds this against nvdisasm. */
#pragma once

#include "core/symbols/sass.h"
#include "core/symbols/types.h"

typedef enum { MEMORY_NONE, MEMORY_LOAD, MEMORY_STORE, MEMORY_ATOMIC } MemoryKind;

extern const char *const memory_kind_names[];

/* A guard is a predicate's number, plus GUARD_NOT if it is negated. */
enum { GUARD_ALWAYS = 7, GUARD_NOT = 8, NO_UNIFORM = -1 };

/* The address is `base * scale + uniform + offset`. */
typedef struct {
    MemoryKind kind; /* MEMORY_NONE for any other instruction, textures and bulk copies among them */
    Space space;
    unsigned size, base, scale;
    int uniform;
    int32_t offset;
    bool wide;      /* the address has 64 bits, and so has `uniform` */
    bool wide_base; /* `base` is a pair of registers */
    bool is_copy;   /* to shared memory; this describes its source */
    unsigned guards[2];
} MemoryOp;

MemoryOp memory_op_decode(Code code);
/* The uniform register that always reads as 0. */
unsigned uniform_zero(Code code);
