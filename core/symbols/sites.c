#include "core/symbols/sites.h"

#include "core/symbols/debug_info.h"

static void mark_inlined(Function *function, const Scope *scope)
{
    if (scope->inlined)
        EACH (range, &scope->ranges)
            for (uint32_t at = range->start; at < MIN(range->end, function->size); at += INSTRUCTION_BYTES)
                function->sites[at / INSTRUCTION_BYTES].inlined = scope->inlined;
    for (const Scope *child = scope->first_child; child; child = child->next)
        mark_inlined(function, child);
}

static void build_sites(Function *function)
{
    lines_read(function->image);
    size_t count = function->size / INSTRUCTION_BYTES;
    Site *sites = function->sites = arena_allocate(&function->image->arena, count, sizeof *sites);
    const Scope *scope = function_scope(function);
    /* Rows that share an address go from the outermost call inwards, so the last one stands. */
    EACH (row, &function->rows)
        sites[row->offset / INSTRUCTION_BYTES] = (Site){row->line, scope ? NULL : row->inlined, true};
    for (size_t i = 1; i < count; i++)
        if (!sites[i].begins_line)
            sites[i] = (Site){sites[i - 1].line, sites[i - 1].inlined, false};
    if (scope)
        mark_inlined(function, scope);
    for (size_t i = 0; i < count; i++)
        sites[i].begins_line =
            sites[i].line.file && (i == 0 || !same_line(sites[i].line, sites[i - 1].line) ||
                                   (sites[i].begins_line && sites[i].inlined != sites[i - 1].inlined));
}

const Site *site_at(Code code)
{
    static const Site unknown;
    if (!code.function || code.offset >= code.function->size)
        return &unknown;
    if (!code.function->sites)
        build_sites(code.function);
    return &code.function->sites[code.offset / INSTRUCTION_BYTES];
}

bool site_line_in(const Site *site, const Inlined *frame, Line *line)
{
    *line = site->line;
    const Inlined *inlined = site->inlined;
    for (; inlined && inlined != frame; inlined = inlined->caller)
        *line = inlined->call;
    return inlined == frame;
}

unsigned inlined_depth(const Inlined *inlined)
{
    unsigned depth = 0;
    for (; inlined; inlined = inlined->caller)
        depth++;
    return depth;
}

bool function_has_lines(Function *function)
{
    lines_read(function->image);
    return function->rows.count > 0;
}

uint32_t function_body(Function *function)
{
    if (!function_has_lines(function))
        return 0;
    EACH (row, &function->rows)
        if (row->offset > function->rows.at[0].offset && row->line.file)
            return row->offset;
    /* A function on one line has one row, but its outermost block still begins after the prologue. */
    const Scope *scope = function_scope(function);
    return scope && scope->first_child && scope->first_child->ranges.count
               ? scope->first_child->ranges.at[0].start
               : 0;
}
