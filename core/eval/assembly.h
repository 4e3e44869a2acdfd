/* A stretch of machine code with the source line of each instruction, and the threads that stand on it. */
#pragma once

#include "core/symbols/sources.h"
#include "core/target/target.h"

typedef struct {
    uint32_t offset;
    const char *text;
    Line line;
    const char *source; /* the line's text, where a run of its instructions begins; "" if it cannot be had */
    uint64_t threads;   /* of the focus grid */
    uint32_t lanes;     /* of the focus warp */
    bool running;       /* those lanes are the warp's active ones */
} AssemblyRow;

typedef struct {
    AssemblyRow *at;
    size_t count;
} Assembly;

/* From `first` up to the offset `end`, or that of the function's code. All of it is made in the arena. */
bool assembly_read(Target *target, Sources *sources, ThreadId focus, Code first, uint64_t end,
                   Assembly *assembly, Arena *arena, Error *error);
/* `0-3,8`, or `0,4…28` for a run at even steps. */
void describe_lanes(Buffer *out, uint32_t lanes);
