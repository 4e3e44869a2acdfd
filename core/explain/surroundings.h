/* What lies nearest to a bad address: an array, a pointer's target, an allocation. */
#pragma once

#include "core/explain/memory_op.h"
#include "core/target/target.h"

typedef struct {
    const char *text; /* `4 bytes past the end of tile[64]`; NULL when nothing is known */
    const char *name; /* of the array or the pointer, if there is one */
    bool is_null;
    bool measured; /* the rest is known */
    uint64_t start, size;
    int64_t outside; /* in bytes: negative before its start, else from its end; 0 inside too */
} Surroundings;

typedef struct {
    Target *target;
    Thread thread;
    MemoryOp op;
    uint64_t address;
    bool misaligned;
    const uint64_t *neighbour; /* another lane's good address at the same instruction, or NULL */
    const Regions *regions;
} Stray;

Surroundings surroundings_of(const Stray *stray, Arena *arena);
