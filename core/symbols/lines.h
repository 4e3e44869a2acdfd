/* Reads .debug_line into each function's rows. libdwarf cannot: a -lineinfo cubin has no unit to start from,
 * and NVIDIA's tables carry inlining in opcodes of their own. */
#pragma once

#include "core/symbols/image.h"

typedef struct {
    const char *file; /* interned; NULL when unknown */
    uint32_t number;
} Line;

static inline bool same_line(Line a, Line b)
{
    return a.file == b.file && a.number == b.number;
}

enum { DEEPEST_NESTING = 500 }; /* of inlined calls, and of scopes */

/* One place where a function was inlined. */
typedef struct Inlined {
    const char *symbol;
    Line call;
    const struct Inlined *caller; /* NULL: called by the real function */
    const struct Scope *scope;    /* NULL without -G */
} Inlined;

typedef struct LineRow {
    uint32_t offset;
    Line line;
    const Inlined *inlined; /* with -G the scopes tell this instead */
} LineRow;

/* When a file was last written, in seconds since 1970, and its size. */
typedef struct {
    uint64_t time, size;
} Stamp;

void lines_read(Image *image);
/* As the compiler found the file; NULL where it does not say. */
const Stamp *lines_stamp(Image *image, const char *file);
/* A file by its number in the table that starts at `table`, as DW_AT_call_file gives it. */
const char *lines_file(Image *image, uint64_t table, uint64_t number);
