/* What a live program's CPU side has done: its calls that failed, its memory, and where it called from. */
#pragma once

#include "core/base/list.h"
#include "core/symbols/lines.h"

/* The texts are interned. */
typedef struct {
    const char *function, *module; /* `function` is NULL in a stripped module */
    Line line;                     /* no file without host debug information */
    bool is_users;                 /* not the driver's, the runtime's, the C library's or a launch stub */
} HostFrame;

/* Innermost first. */
typedef LIST(HostFrame) HostStack;

typedef enum {
    REGION_CHUNK, /* mapped, and all that a dump knows: it may hold many allocations, and gaps */
    REGION_ALLOCATED,
    REGION_FREED, /* and not given out again since */
} RegionKind;

/* Of global memory. */
typedef struct {
    uint64_t address, size;
    RegionKind kind;
    HostFrame made, freed; /* the user's calls; zeroed when not known */
} Region;

/* In order of address. */
typedef LIST(Region) Regions;
