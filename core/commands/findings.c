#include "core/commands/findings.h"

#include <stdarg.h>

FindingRow *add_row(Findings *findings, RowTone tone, unsigned indent, const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return list_push(&findings->rows,
                     {.text = arena_format(findings->arena, "%s", text), .tone = tone, .indent = indent});
}

const char *visit_thread(Findings *findings, const Grid *grid, ThreadId thread)
{
    return arena_format(findings->arena, "cuda block %s thread %s",
                        dim3_text(dim3_unflatten(thread.block, grid->blocks)).text,
                        dim3_text(dim3_unflatten(thread.thread, grid->threads)).text);
}

static bool need_fault(Session *session, Error *error)
{
    if (diagnosis_fault(session))
        return true;
    if (!session->target->snapshot && session->target->ops->move && !session->has_outcome)
        return session_need_kernel(session, error);
    return fail(error, "no kernel has faulted%s",
                session->launch.path ? ": `check` finds bad accesses that the hardware lets pass" : "");
}

bool findings_build(Session *session, Subject subject, Findings *findings, json_t *json, Error *error)
{
    static const Grouping groupings[] = {
        [SUBJECT_LINES] = BY_LINE, [SUBJECT_STACKS] = BY_STACK, [SUBJECT_HANG] = BY_WAIT};
    static const char *const titles[] = {"divergence", "divergence by stack", "who waits", "fault",
                                         "findings"};
    findings->subject = subject;
    findings->title = titles[subject];
    if (subject == SUBJECT_FAULT) {
        if (!need_fault(session, error))
            return false;
        findings_of_fault(session, diagnosis_fault(session), findings, json);
    } else if (subject == SUBJECT_REPORT) {
        if (!session->diagnosis->report)
            return fail(error, "nothing has been checked: `check` runs compute-sanitizer, and `check from "
                               "FILE` reads its report");
        findings_of_report(session, session->diagnosis->report, findings, json);
    } else {
        const Divergence *divergence = diagnosis_divergence(session, groupings[subject], error);
        if (!divergence)
            return false;
        if (subject == SUBJECT_HANG)
            findings_of_hang(divergence, findings, json);
        else
            findings_of_divergence(session, divergence, findings, json);
    }
    return true;
}

void findings_print(const Findings *findings, Buffer *out)
{
    EACH (row, &findings->rows)
        buffer_print(out, "%*s%s\n", (int)row->indent, "", row->text);
}
