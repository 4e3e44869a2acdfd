/* What the user has asked to keep in view from stop to stop, and the columns read at this one. A zeroed
 * Inspection is empty. */
#pragma once

#include "core/eval/column.h"

typedef enum { SPAN_BLOCK, SPAN_WARP, SPAN_GRID, SPAN_COUNT } Span;

extern const char *const span_names[SPAN_COUNT];

/* These take turns in one place on the screen. */
typedef enum {
    PANEL_NONE,
    PANEL_TABLE,
    PANEL_MEMORY,
    PANEL_ACCESS,
    PANEL_REGISTERS,
    PANEL_FINDINGS,
    PANEL_SASS
} Panel;

typedef struct {
    unsigned number;
    char letter;
    Expression *expression;
} Display;

typedef struct {
    Span span;
    char letter;
    Texts expressions;
    size_t sorted_by; /* 0 for the thread, else an expression's number */
    bool descending;
} ThreadTable;

/* The threads that the latest `which` found. */
typedef struct {
    char *text; /* NULL when there is none */
    uint64_t stops;
    LIST(ThreadId) threads; /* of one grid, in order */
} FoundThreads;

/* Empties it, and returns it. The text is copied. */
FoundThreads *found_threads_begin(FoundThreads *found, const char *text, uint64_t stops);
/* Of two ThreadIds, for qsort. */
int found_threads_order(const void *left, const void *right);

typedef struct {
    LIST(Display) displays;
    unsigned displays_numbered;
    Span spread_span;
    char *colour;
    FoundThreads found;

    Panel panel;
    uint64_t panels_opened; /* counts them */
    ThreadTable table;
    Expression *memory, *access;
    uint64_t memory_columns;
    bool on_screen; /* so a long answer is left to its pane */

    Columns columns;
    uint64_t columns_stops;
} Inspection;

void inspection_free(Inspection *inspection);
void inspection_open_panel(Inspection *inspection, Panel panel);
/* After a write to the target. */
void inspection_forget_values(Inspection *inspection);
/* The column that answers the question at this stop, read or not. The caller releases it. */
Column *inspection_column(Inspection *inspection, Snapshot *snapshot, uint64_t stops, Question question,
                          Error *error);
/* None when the warp or block is not resident. */
Warps span_warps(const Snapshot *snapshot, ThreadId focus, Span span);

/* A table's rows as they are sorted. Absent values come last either way. */
typedef struct {
    const uint32_t *order;
    size_t count, reversed;
} TableRows;

/* The columns are the table's, and complete. The rows last as long as they do. */
TableRows table_rows(const ThreadTable *table, const Columns *columns);

/* Where the row's samples are in the columns. */
static inline uint32_t table_row_index(const TableRows *rows, size_t row)
{
    return rows->order[row < rows->reversed ? rows->reversed - 1 - row : row];
}
