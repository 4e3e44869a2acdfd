/* A fault, told. */
#include <inttypes.h>

#include "core/base/text.h"
#include "core/commands/findings.h"
#include "core/commands/json.h"
#include "core/eval/access.h"
#include "core/symbols/names.h"

enum { MOST_ROWS = 12 };

static void put_culprit(json_t *object, const Grid *grid, const Culprit *culprit)
{
    const Surroundings *near = &culprit->surroundings;
    put_thread(object, grid, culprit->thread);
    if (culprit->has_address)
        put_address(object, "address", culprit->address);
    if (near->text)
        put_text(object, "where", near->text);
    if (!near->measured)
        return;
    json_t *nearest = put_object(object, "nearest");
    if (near->name)
        put_text(nearest, "name", near->name);
    put_address(nearest, "start", near->start);
    put_number(nearest, "size", near->size);
    put_number(nearest, "outside", (uint64_t)near->outside);
}

static bool follows(const Culprit *next, const Culprit *last)
{
    return next->thread.block == last->thread.block && next->thread.thread == last->thread.thread + 1;
}

/* Neighbours go on one row, with the address of the first, when there are too many for a row each. */
static const Culprit *add_culprit_row(const Fault *fault, const Grid *grid, const Culprit *first,
                                      Findings *findings)
{
    const Culprit *last = first, *end = fault->culprits.at + fault->culprits.count;
    Buffer text = {0};
    while ((fault->culprits.count > MOST_ROWS || !first->surroundings.text) && last + 1 < end &&
           follows(last + 1, last))
        last++;
    describe_thread(&text, grid, first->thread);
    if (last > first)
        buffer_print(&text, " to %s", dim3_text(dim3_unflatten(last->thread.thread, grid->threads)).text);
    if (first->has_address && fault->evidence != EVIDENCE_NONE)
        buffer_print(&text, "%s 0x%" PRIx64, last > first ? "; the first at" : " at", first->address);
    if (first->surroundings.text)
        buffer_print(&text, ": %s", first->surroundings.text);
    add_row(findings, ROW_PLAIN, 2, "%s", buffer_text(&text))->visit =
        visit_thread(findings, grid, first->thread);
    list_free(&text);
    return last + 1;
}

void findings_of_culprits(Session *session, const Fault *fault, Findings *findings, json_t *json)
{
    json_t *array = put_array(json, "culprits");
    if (!fault->culprits.count)
        return;
    const Culprit *next = fault->culprits.at, *end = next + fault->culprits.count;
    const Grid *grid = snapshot_grid(session->target->snapshot, next->thread.device, next->thread.grid);
    EACH (culprit, &fault->culprits)
        put_culprit(append_object(array), grid, culprit);
    if (next->has_address && fault->evidence != EVIDENCE_NONE)
        put_address(json, "address", next->address);
    for (unsigned rows = 0; next < end && rows < MOST_ROWS; rows++)
        next = add_culprit_row(fault, grid, next, findings);
    if (next < end)
        add_row(findings, ROW_DIM, 2, "and %zu more", (size_t)(end - next));
}

static void put_facts(const Fault *fault, json_t *json)
{
    put_text(json, "kind", fault->kind);
    put_number(json, "exception", fault->exception);
    put_line(json, fault->spot.line);
    if (fault->spot.function)
        put_text(json, "function", fault->spot.function);
    if (fault->assertion)
        put_text(json, "assertion", fault->assertion);
    if (fault->op.kind)
        json_object_set_new(json, "access",
                            json_pack("{sssssi}", "kind", memory_kind_names[fault->op.kind], "space",
                                      space_name(fault->op.space), "size", (int)fault->op.size));
    put_flag(json, "certain", !fault->doubt);
    put_text(json, "advice", fault->advice);
}

void findings_of_fault(Session *session, const Fault *fault, Findings *findings, json_t *json)
{
    size_t count = fault->culprits.count;
    bool can_rerun = session->launch.path && fault->code.function;
    const char *place =
        !fault->spot.function ? "an unknown instruction" : spot_text(fault->spot, findings->arena);
    put_facts(fault, json);
    findings->summary = arena_format(findings->arena, "%s at %s", fault->kind, place);
    const char *verdict = !fault->doubt                      ? "Guilty"
                          : fault->evidence == EVIDENCE_NONE ? "Suspects"
                                                             : "Likely guilty";
    Buffer head = {0};
    buffer_add_text(&head, findings->summary);
    if (fault->spot.line.file)
        buffer_print(&head, ", in %s", name_shortened(fault->spot.function));
    if (fault->assertion)
        buffer_print(&head, ": `%s`", fault->assertion);
    if (count)
        buffer_print(&head, count == 1 ? ". %s:" : ". %s, %zu threads:", verdict, count);
    add_row(findings, ROW_ALERT, 0, "%s%s", buffer_text(&head), count ? "" : ".");
    list_free(&head);
    findings_of_culprits(session, fault, findings, json);
    add_row(findings, ROW_PLAIN, 0, "%s", fault->what);
    if (fault->doubt)
        add_row(findings, ROW_PLAIN, 0, "Not certain: %s", fault->doubt);
    if (fault->has_left)
        add_row(findings, ROW_PLAIN, 0,
                "The thread ran on before the GPU stopped it, so its backtrace begins further on.");
    if (fault->other_warps)
        add_row(findings, ROW_PLAIN, 0, "%zu more warp%s faulted too.", fault->other_warps,
                plural(fault->other_warps));
    add_row(findings, ROW_PLAIN, 0, "%s", fault->advice);
    Buffer all = {0};
    EACH (row, &findings->rows)
        buffer_print(&all, "%s%s%s", all.count ? " " : "", row->text, row->indent ? "." : "");
    put_text(json, "explanation", buffer_text(&all));
    list_free(&all);
    if (can_rerun)
        add_row(findings, ROW_DIM, 0, "`rerun` starts again and stops just before it.");
    else if (fault->doubt && fault->code.function)
        add_row(findings, ROW_DIM, 0, "To be sure, debug the program itself, and `rerun` at the fault.");
    EACH (row, &findings->rows)
        row->enter = can_rerun && (row->visit || (!count && row == findings->rows.at)) ? "rerun" : NULL;
}
