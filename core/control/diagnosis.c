#include "core/control/diagnosis.h"

#include "core/control/checker.h"
#include "core/control/listing.h"

static void forget_stop(Diagnosis *diagnosis)
{
    fault_free(diagnosis->fault);
    divergence_free(&diagnosis->divergence);
    snapshot_release(diagnosis->snapshot);
    diagnosis->fault = NULL;
    diagnosis->snapshot = NULL;
}

void diagnosis_free(Diagnosis *diagnosis)
{
    if (!diagnosis)
        return;
    forget_stop(diagnosis);
    report_free(diagnosis->report);
    free(diagnosis);
}

static Diagnosis *current(Session *session)
{
    Diagnosis *diagnosis = session->diagnosis;
    if (diagnosis->snapshot != session->target->snapshot || diagnosis->stops != session->stops) {
        forget_stop(diagnosis);
        diagnosis->snapshot = snapshot_hold(session->target->snapshot);
        diagnosis->stops = session->stops;
    }
    return diagnosis;
}

const Fault *diagnosis_fault(Session *session)
{
    Diagnosis *diagnosis = current(session);
    if (!diagnosis->fault && diagnosis->snapshot && snapshot_exception(diagnosis->snapshot))
        diagnosis->fault = fault_study(session->target);
    return diagnosis->fault;
}

const Divergence *diagnosis_divergence(Session *session, Grouping grouping, Error *error)
{
    Divergence *divergence = &current(session)->divergence;
    if (!session_need_kernel(session, error))
        return NULL;
    if (divergence->grid == session_grid(session) && divergence->grouping == grouping)
        return divergence;
    divergence_free(divergence);
    if (divergence_study(divergence, session->target, session_grid(session), grouping))
        return divergence;
    (void)fail(error, "interrupted while reading the threads' stacks");
    return NULL;
}

bool diagnosis_may_hang(Session *session)
{
    Error ignored;
    const Divergence *divergence = diagnosis_divergence(session, BY_WAIT, &ignored);
    for (size_t i = 0; divergence && i < divergence->parties.count; i++)
        if (divergence->parties.at[i].state == LANE_AT_BARRIER || divergence->parties.at[i].loop)
            return true;
    return false;
}

void diagnosis_show(Session *session, Subject subject)
{
    session->diagnosis->subject = subject;
    session->diagnosis->unasked = false;
    inspection_open_panel(&session->inspection, PANEL_FINDINGS);
}

void diagnosis_show_line(Session *session, Line line)
{
    session->diagnosis->shown = line;
    session->listed = line.file ? listing_after(line) : line;
}

void diagnosis_focus_on_fault(Session *session)
{
    const Fault *fault = diagnosis_fault(session);
    if (!fault->culprits.count) {
        diagnosis_show_line(session, fault->spot.line);
        return;
    }
    const char *verdict = !fault->doubt                      ? "guilty"
                          : fault->evidence == EVIDENCE_NONE ? "suspects"
                                                             : "likely guilty";
    FoundThreads *marks = found_threads_begin(&session->inspection.found, verdict, session->stops);
    EACH (culprit, &fault->culprits)
        list_push(&marks->threads, culprit->thread);
    session_focus(session, session->outcome.thread = fault->blamed);
    session->frame = fault->frame;
    if (fault->has_left)
        diagnosis_show_line(session, fault->spot.line);
}

/* It leaves the keyboard where it is, and does not push aside a pane of the user's. */
static void offer(Session *session, Subject subject)
{
    if (session->inspection.panel != PANEL_NONE && session->inspection.panel != PANEL_FINDINGS)
        return;
    session->diagnosis->subject = subject;
    session->diagnosis->unasked = true;
    session->inspection.panel = PANEL_FINDINGS;
}

void diagnosis_arrive(Session *session)
{
    Diagnosis *diagnosis = session->diagnosis;
    bool outdated = diagnosis->unasked || diagnosis->subject == SUBJECT_FAULT;
    if (outdated && session->inspection.panel == PANEL_FINDINGS)
        session->inspection.panel = PANEL_NONE;
    if (!session->has_outcome)
        return;
    diagnosis->shown = (Line){0};
    if (session->outcome.reason == STOP_FAULT && diagnosis_fault(session)) {
        diagnosis_focus_on_fault(session);
        offer(session, SUBJECT_FAULT);
    } else if (session->outcome.reason == STOP_INTERRUPT && !session->outcome.revisited &&
               session->inspection.on_screen && diagnosis_may_hang(session)) {
        offer(session, SUBJECT_HANG);
    }
}

void diagnosis_adapt_move(const Session *session, Move *move)
{
    const Diagnosis *diagnosis = session->diagnosis;
    bool goes_on = move->kind >= MOVE_CONTINUE && move->kind <= MOVE_FINISH && !move->backward;
    if (goes_on && diagnosis->doomed_stops && diagnosis->doomed_stops == session->stops &&
        snapshot_thread(session->target->snapshot, diagnosis->doomed).warp)
        *move = (Move){.kind = MOVE_INSTRUCTION, .reach = REACH_WARP, .thread = diagnosis->doomed};
}

void diagnosis_take_report(Session *session, Report *report)
{
    report_free(session->diagnosis->report);
    session->diagnosis->report = report;
    diagnosis_show(session, SUBJECT_REPORT);
    if (report->defects.count)
        diagnosis_show_line(session, defect_line(&report->defects.at[0]));
}

static void close_report(Target *target)
{
    free(target);
}

bool diagnosis_open_report(Session *session, const char *path, Error *error)
{
    static const TargetOps ops = {.close = close_report};
    if (!checker_recognises(path))
        return true;
    Report *report = checker_load(path, error);
    if (!report)
        return false;
    session->target = NEW(Target);
    *session->target = (Target){.ops = &ops, .kind = "sanitizer report"};
    diagnosis_take_report(session, report);
    return true;
}
