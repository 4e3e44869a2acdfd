/* What the session has found out about the program: a stop's fault and divergence, each worked out once, and
 * compute-sanitizer's report. */
#pragma once

#include "core/control/session.h"
#include "core/explain/fault.h"
#include "core/explain/sanitizer.h"

/* What the findings pane shows. */
typedef enum { SUBJECT_LINES, SUBJECT_STACKS, SUBJECT_HANG, SUBJECT_FAULT, SUBJECT_REPORT } Subject;

typedef struct Diagnosis {
    Subject subject;
    bool unasked; /* the pane opened by itself, and closes at the next stop */
    Report *report;
    Line shown; /* of the report, or of a fault that has no thread */

    ThreadId doomed;       /* `rerun` has left it before a bad access */
    uint64_t doomed_stops; /* at this count of stops, or 0 */

    Snapshot *snapshot; /* that the rest is of */
    uint64_t stops;
    Fault *fault;
    Divergence divergence;
} Diagnosis;

/* If the file is a saved report, gives the session that, and a target with nothing in it. False only if it is
 * one and cannot be read. */
bool diagnosis_open_report(Session *session, const char *path, Error *error);
/* Takes over the report, and shows it. */
void diagnosis_take_report(Session *session, Report *report);
/* After each stop. At a fault, moves the focus to the guilty thread and marks it. */
void diagnosis_arrive(Session *session);
/* The driver loses a fault in the very instruction that a warp is resumed from, unless it is stepped. So just
 * after `rerun`, any move forwards becomes that step. */
void diagnosis_adapt_move(const Session *session, Move *move);
void diagnosis_free(Diagnosis *diagnosis);

/* NULL when this stop has none. */
const Fault *diagnosis_fault(Session *session);
/* Of the focus grid. */
const Divergence *diagnosis_divergence(Session *session, Grouping grouping, Error *error);
/* Whether threads wait at a barrier or are in a loop. */
bool diagnosis_may_hang(Session *session);

void diagnosis_show(Session *session, Subject subject);
/* Brings the line into the source pane, wherever the focus is. */
void diagnosis_show_line(Session *session, Line line);
void diagnosis_focus_on_fault(Session *session);
