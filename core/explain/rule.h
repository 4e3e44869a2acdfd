/* A short condition on threadIdx and blockIdx that picks out a set of threads exactly. */
#pragma once

#include "core/target/snapshot.h"

typedef struct {
    Dim3 block, thread;
    uint32_t set;
} Position;

typedef LIST(Position) Positions;

typedef struct {
    const char *expression; /* in C; NULL when no simple rule fits */
    const char *words;      /* the same, or something plainer: `odd lanes` */
} ThreadRule;

/* True of every position in the set, and of no other of these. */
ThreadRule rule_for(const Grid *grid, const Positions *positions, uint32_t set, Arena *arena);
