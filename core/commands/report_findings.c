/* The sanitizer's report, told. */
#include <inttypes.h>

#include "core/base/text.h"
#include "core/commands/findings.h"
#include "core/commands/json.h"

static const char *place_text(Reported place, Arena *arena)
{
    return spot_text((Spot){place.function, place.line, (uint32_t)place.offset}, arena);
}

static void put_side(json_t *object, const Defect *defect, const Side *side)
{
    put_line(object, side->users.line);
    put_text(object, "function", side->users.function);
    if (side->verb)
        put_text(object, "access", side->verb);
    if (side->has_thread && defect->has_block)
        put_dim3(object, "block", defect->block);
    if (side->has_thread)
        put_dim3(object, "thread", side->thread);
}

static void put_defect(json_t *object, const Defect *defect)
{
    json_t *accesses = put_array(object, "accesses");
    put_text(object, "kind", defect->kind);
    put_text(object, "title", defect->title);
    if (defect->detail)
        put_text(object, "detail", defect->detail);
    put_number(object, "count", defect->count);
    put_number(object, "threads", defect->threads.count);
    if (defect->bytes)
        put_number(object, "bytes", defect->bytes);
    put_line(object, defect_line(defect));
    for (size_t i = 0; i < defect->side_count; i++)
        put_side(append_object(accesses), defect, &defect->sides[i]);
    if (defect->side_count)
        put_side(object, defect, &defect->sides[0]);
    if (defect->host.line.file)
        put_line(put_object(object, "host"), defect->host.line);
}

static void link_row(Session *session, Findings *findings, FindingRow *row, const char *number,
                     const Side *side)
{
    row->visit = arena_format(findings->arena, "check show %s", number);
    row->enter = side && session->launch.path ? arena_format(findings->arena, "rerun %s", number) : NULL;
}

static const char *side_text(const Defect *defect, const Side *side, Arena *arena)
{
    Buffer text = {0};
    buffer_print(&text, "at %s", place_text(side->users, arena));
    if (side->has_thread && defect->has_block)
        buffer_print(&text, ", block %s", dim3_text(defect->block).text);
    if (side->has_thread)
        buffer_print(&text, " thread %s", dim3_text(side->thread).text);
    return buffer_finish(&text, arena);
}

/* A report does not give the launch's shape, so this maps only threads whose lane is certain without it. */
static void add_map(Findings *findings, const Defect *defect)
{
    enum { MOST_ROWS = 4 };
    uint32_t lanes[MOST_BLOCK_THREADS / WARP_LANES] = {0};
    EACH (at, &defect->threads) {
        if (memcmp(&at->block, &defect->block, sizeof(Dim3)) != 0)
            continue;
        if (at->thread.y || at->thread.z || at->thread.x >= MOST_BLOCK_THREADS)
            return;
        lanes[at->thread.x / WARP_LANES] |= 1u << at->thread.x % WARP_LANES;
    }
    for (unsigned warp = 0, rows = 0; warp < COUNT(lanes) && rows <= MOST_ROWS; warp++) {
        Buffer row = {0};
        for (unsigned lane = 0; lanes[warp] && lane < WARP_LANES; lane++)
            buffer_add_text(&row, lanes[warp] >> lane & 1 ? "◆" : "·");
        if (row.count && rows++ < MOST_ROWS)
            add_row(findings, ROW_PLAIN, 3, "block %s w%-2u %s", dim3_text(defect->block).text, warp, row.at);
        else if (row.count)
            add_row(findings, ROW_DIM, 3, "and more warps");
        list_free(&row);
    }
}

static void add_defect(Session *session, Findings *findings, const Defect *defect, size_t number)
{
    Arena *arena = findings->arena;
    Buffer text = {0};
    if (defect->bytes)
        buffer_print(&text, "Leaked %" PRIu64 " bytes in %" PRIu64 " allocation%s", defect->bytes,
                     defect->count, plural(defect->count));
    else
        buffer_add_text(&text, defect->title);
    if (defect->side_count == 1)
        buffer_print(&text, " %s", side_text(defect, &defect->sides[0], arena));
    else if (!defect->side_count && defect->host.line.file)
        buffer_print(&text, " at %s", place_text(defect->host, arena));
    if (defect->count > 1 && !defect->bytes)
        buffer_print(&text, "; %" PRIu64 " times", defect->count);
    if (defect->count > 1 && defect->threads.count > 1)
        buffer_print(&text, ", in %zu threads", defect->threads.count);
    FindingRow *row = add_row(findings, ROW_PLAIN, 0, "%zu. %s", number, buffer_text(&text));
    list_free(&text);
    if (defect->side_count < 2)
        link_row(session, findings, row, arena_format(arena, "%zu", number),
                 defect->side_count ? defect->sides : NULL);
    for (size_t i = 0; defect->side_count == 2 && i < 2; i++) {
        const Side *side = &defect->sides[i];
        const char *own = arena_format(arena, "%zu.%zu", number, i + 1);
        link_row(session, findings,
                 add_row(findings, ROW_PLAIN, 3, "%s %s %s", own, side->verb ? side->verb : "access",
                         side_text(defect, side, arena)),
                 own, side);
    }
    if (session->inspection.on_screen)
        add_map(findings, defect);
    if (defect->detail)
        add_row(findings, ROW_DIM, 3, "%s", defect->detail);
    if (defect->side_count && defect->host.line.file)
        add_row(findings, ROW_DIM, 3, "launched at %s", place_text(defect->host, arena));
}

void findings_of_report(Session *session, const Report *report, Findings *findings, json_t *json)
{
    json_t *array = put_array(json, "findings");
    size_t count = report->defects.count;
    EACH (defect, &report->defects) {
        put_defect(append_object(array), defect);
        add_defect(session, findings, defect, json_array_size(array));
    }
    put_number(json, "unprinted", report->unprinted);
    put_flag(json, "complete", report->finished);
    findings->summary = arena_format(findings->arena, "%zu finding%s", count, plural(count));
    if (report->unprinted)
        add_row(findings, ROW_DIM, 0, "compute-sanitizer counted %" PRIu64 " more, past its --print-limit.",
                report->unprinted);
    if (!report->finished)
        add_row(findings, ROW_ALERT, 0, "The report is cut short: there may be more.");
    else if (!count)
        add_row(findings, ROW_PLAIN, 0, "compute-sanitizer found nothing.");
}
