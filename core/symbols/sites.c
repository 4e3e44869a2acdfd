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

static bool is_from(Line line, Line first)
{
    return line.file == first.file && line.number >= first.number;
}

static Line first_line_of(const Function *function, const Inlined *frame)
{
    return frame ? frame->scope->declared : function->rows.at[0].line;
}

/* A line between a caller's first and its call is the caller's, unless the callee is written there too. */
static const Inlined *settle_outwards(const Function *function, const Inlined *stated, Line line)
{
    for (const Inlined *frame = stated; frame; frame = frame->caller) {
        Line caller = first_line_of(function, frame->caller), own = frame->scope->declared;
        bool may_be_own = is_from(line, own) && (!is_from(line, caller) || own.number >= caller.number);
        if (may_be_own)
            break;
        if (is_from(line, caller) && is_from(frame->call, line))
            return frame->caller;
    }
    return stated;
}

/* A line that cannot be the frame's own is of the call that comes next, or of one that this makes first. */
static const Inlined *settle_inwards(const Function *function, const Inlined *stated, const Inlined *next,
                                     Line line)
{
    Line own = first_line_of(function, stated);
    const Inlined *owner = NULL;
    for (const Inlined *frame = next; frame && !is_from(line, own); frame = frame->caller) {
        Line first = frame->scope->declared;
        if (is_from(line, first) && (!owner || first.number > owner->scope->declared.number))
            owner = frame;
        /* `own` may be a mere declaration, in another file than the body. */
        if (frame->caller == stated)
            return owner && is_from(frame->call, own) ? owner : stated;
    }
    return stated;
}

/* The range of an inlined call may begin some instructions before or after its lines do. The lines are right.
 */
static void settle_frames(const Function *function, size_t count)
{
    Site *sites = function->sites;
    for (size_t first = 0, end; first < count; first = end) {
        const Inlined *stated = sites[first].inlined;
        for (end = first; end < count && sites[end].inlined == stated;)
            end++;
        for (Site *site = sites + first; site < sites + end; site++) {
            if (site->line.file)
                site->inlined = settle_outwards(function, stated, site->line);
            if (site->line.file && site->inlined == stated && end < count)
                site->inlined = settle_inwards(function, stated, sites[end].inlined, site->line);
        }
    }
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
    if (scope) {
        mark_inlined(function, scope);
        settle_frames(function, count);
    }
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
