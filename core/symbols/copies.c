#include "core/symbols/copies.h"

#include "core/symbols/flow.h"

/* Where paths join, the code may have no line of its own, and so seem to be more of the one before it. */
static bool begins_work(Code code)
{
    if (site_at(code)->begins_line || !code.offset)
        return true;
    EACH (next, &flow_at((Code){code.function, code.offset - INSTRUCTION_BYTES})->next)
        if (*next == code.offset)
            return false;
    return true;
}

static bool is_on(Code code, const Inlined *frame, Line line)
{
    Line here;
    return site_line_in(site_at(code), frame, &here) && (!line.file || same_line(here, line)) &&
           begins_work(code);
}

Numbers ways_into(Function *function, const Inlined *frame, Line line)
{
    Numbers found = {0};
    LIST(uint32_t) pending = {0};
    bool *seen = allocate(function->size / INSTRUCTION_BYTES, sizeof *seen);
    list_push(&pending, 0);
    EACH (subroutine, &function->subroutines)
        list_push(&pending, subroutine->offset);
    while (pending.count) {
        Code code = {function, pending.at[--pending.count] & ~(INSTRUCTION_BYTES - 1u)};
        const FlowNode *node = flow_at(code);
        if (!node || seen[code.offset / INSTRUCTION_BYTES])
            continue;
        seen[code.offset / INSTRUCTION_BYTES] = true;
        if (is_on(code, frame, line))
            numbers_add(&found, code.offset);
        else
            EACH (next, &node->next)
                list_push(&pending, *next);
    }
    list_free(&pending);
    free(seen);
    return found;
}
