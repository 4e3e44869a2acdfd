/* What each instruction of a function belongs to in the source: its line, and the inlined calls around it. */
#pragma once

#include "core/symbols/lines.h"

/* An instruction. `function` is NULL for an address in no known image. */
typedef struct {
    Function *function;
    uint32_t offset;
} Code;

typedef struct Site {
    Line line;
    const Inlined *inlined; /* the innermost */
    bool begins_line;
} Site;

/* An empty Site where nothing is known. */
const Site *site_at(Code code);
/* The line as seen from a frame that encloses the site: the call's line when the site is inlined deeper.
 * False when the site is outside that frame. */
bool site_line_in(const Site *site, const Inlined *frame, Line *line);
unsigned inlined_depth(const Inlined *inlined);

bool function_has_lines(Function *function);
/* Where the first line after the prologue begins. */
uint32_t function_body(Function *function);

/* What to say of code that lacks lines or variables: how to rebuild it, unless that is not the cause. */
static inline const char *code_remedy(Code code, const char *rebuild)
{
    return code.function && code.function->image->damage ? "its code image is damaged" : rebuild;
}

static inline uint64_t code_address(Code code)
{
    return code.function && code.function->address ? code.function->address + code.offset : 0;
}
