#include "core/commands/gather.h"

#include "core/base/clock.h"
#include "core/base/text.h"

/* Of the selected frame; if the focus thread is not alive, of the nearest that is. */
static Viewpoint gather_viewpoint(Session *session)
{
    Stack stack;
    Frame frame;
    uint32_t number = session_thread(session).warp ? session->frame : 0;
    stack_open(&stack, session->target, snapshot_nearest(session->target->snapshot, session->focus));
    while (!stack_frame(&stack, number, &frame))
        number--;
    stack_close(&stack);
    return viewpoint_of(&frame, number);
}

Column *gather_column(Session *session, Span span, Question question, Error *error)
{
    Snapshot *snapshot = session->target->snapshot;
    if (!session_need_kernel(session, error))
        return NULL;
    question.warps = span_warps(snapshot, session->focus, span);
    if (!question.warps.count) {
        (void)fail(error, "the %s in focus has no live thread: choose one that has", span_names[span]);
        return NULL;
    }
    if (!question.viewpoint.symbol)
        question.viewpoint = gather_viewpoint(session);
    return inspection_column(&session->inspection, snapshot, session->stops, question, error);
}

typedef struct {
    Session *session;
    int64_t told_at;
} Reading;

static bool report_progress(void *owner, uint64_t done, uint64_t total)
{
    enum { EVERY_MS = 100 };
    Reading *reading = owner;
    const Listener *listener = &reading->session->listener;
    if (clock_ms() - reading->told_at >= EVERY_MS) {
        listener->progress(listener->owner, "reading threads", done, total);
        reading->told_at = clock_ms();
    }
    return !bell_rings(&reading->session->interrupt);
}

bool gather_read(Session *session, const Columns *columns, Error *error)
{
    Reading reading = {session, clock_ms()};
    if (!columns_read(columns, session->target, (Overseer){report_progress, &reading}))
        return fail(error, "interrupted: the same command goes on from where this one stopped");
    EACH (column, columns)
        if (!(*column)->type && (*column)->mistake)
            return fail(error, "%s", (*column)->mistake);
    return true;
}

Column *gather_tried(Session *session, Span span, Question question, Error *error)
{
    if (span == SPAN_GRID && session_thread(session).warp) {
        Column *trial = gather(session, SPAN_BLOCK, question, error);
        if (!trial)
            return NULL;
        column_release(trial);
    }
    return gather_column(session, span, question, error);
}

Column *gather(Session *session, Span span, Question question, Error *error)
{
    Column *column = gather_tried(session, span, question, error);
    if (!column || gather_read(session, &(Columns){.at = &column, .count = 1}, error))
        return column;
    column_release(column);
    return NULL;
}

bool take_span(const char **arguments, Span *span)
{
    for (Span each = 0; each < SPAN_COUNT; each++) {
        if (take_word(arguments, span_names[each])) {
            *span = each;
            return true;
        }
    }
    return false;
}
