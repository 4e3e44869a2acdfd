/* A diagnosis as rows, which the findings pane and a batch both show, and as JSON. */
#pragma once

#include <jansson.h>

#include "core/control/diagnosis.h"

typedef enum { ROW_PLAIN, ROW_ALERT, ROW_DIM } RowTone;

typedef struct {
    const char *text;
    RowTone tone;
    unsigned indent;
    Line line; /* that its threads stand on, for the line's letter */
    /* Commands for when the cursor comes to it, and for Enter. It is passed over if it has neither. */
    const char *visit, *enter;
} FindingRow;

typedef struct FindingsPanel {
    Subject subject;
    const char *title, *summary;
    LIST(FindingRow) rows;
    Arena *arena;
} Findings;

/* The caller gives the arena, and frees the list of rows. */
bool findings_build(Session *session, Subject subject, Findings *findings, json_t *json, Error *error);
void findings_print(const Findings *findings, Buffer *out);

/* The parts of findings_build(). */
PRINTF(4) FindingRow *add_row(Findings *findings, RowTone tone, unsigned indent, const char *format, ...);
/* The command that focuses on it. */
const char *visit_thread(Findings *findings, const Grid *grid, ThreadId thread);
void findings_of_fault(Session *session, const Fault *fault, Findings *findings, json_t *json);
void findings_of_divergence(Session *session, const Divergence *divergence, Findings *findings, json_t *json);
void findings_of_hang(const Divergence *divergence, Findings *findings, json_t *json);
void findings_of_report(Session *session, const Report *report, Findings *findings, json_t *json);
/* Adds the rows of the culprits alone. */
void findings_of_culprits(Session *session, const Fault *fault, Findings *findings, json_t *json);
