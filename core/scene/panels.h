/* The part of a scene that shows values beyond the focus thread's variables. */
#pragma once

#include "core/eval/access.h"
#include "core/eval/inspection.h"
#include "core/eval/matrix.h"
#include "core/eval/registers.h"

/* What the screen has room for. Other threads and memory are read only for that. */
typedef struct {
    uint32_t first_variable, variables;
    Window memory;
} Sight;

/* The order in which other threads' values are read. Each stage is shown as soon as it is there. */
typedef enum { STAGE_COLOUR, STAGE_TABLE, STAGE_SPREADS, STAGE_GRID_TABLE, STAGE_COUNT } Stage;

typedef struct {
    const char *text;     /* NULL while the map is coloured by line */
    const Column *column; /* NULL until it has been read */
    Spread spread;
} Colouring;

typedef struct {
    const char *text; /* NULL when no thread of this grid is marked */
    size_t in_grid, in_block;
    bool is_old;                    /* found at an earlier stop */
    bool lanes[MOST_BLOCK_THREADS]; /* of the focus block */
} Marked;

typedef struct {
    Span span;
    Columns columns;
    TableRows rows; /* none until every column has been read */
    size_t sorted_by;
    bool descending;
} TablePanel;

typedef struct {
    Panel which;
    uint64_t opened;
    const char *expression; /* of the memory or the access */
    const char *trouble;    /* why there is nothing to show */
    TablePanel table;
    Matrix matrix;
    Access access;
    RegisterRows registers;
    const bool *registers_changed;
    const struct SassPanel *sass;
    const struct FindingsPanel *findings;
} Panels;
