/* Chooses what a stop keeps. The History keeps whatever is read, so this only reads. */
#pragma once

#include "core/target/target.h"

/* How much to keep of each kind of memory, in bytes. */
typedef struct {
    size_t local, shared;
    size_t pointed; /* behind each pointer among the kernel's parameters */
    bool thorough;  /* also all registers, global variables, and what other pointers lead to */
} Allowance;

/* Learns where a launch's memory is, and goes on keeping the same. A zeroed one with an allowance is ready.
 */
typedef struct {
    Allowance allowance;
    ThreadId launch;
    bool surveyed;
    uint32_t parameters, parameter_bytes;
    size_t shared_bytes;
    Numbers pages, tried; /* of global memory */
} Keeper;

extern const Allowance step_allowance, recording_allowance;

/* These lanes of these warps, which are of one grid, with their blocks' and their grid's memory. */
void keeper_keep(Keeper *keeper, Target *target, Warps warps, uint32_t lanes);
void keeper_free(Keeper *keeper);
