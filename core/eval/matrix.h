/* The elements behind a pointer or in an array, as rows and columns. A list is a matrix of one column. */
#pragma once

#include "core/eval/spread.h"

typedef struct {
    uint64_t top, left;
    uint32_t rows, columns;
} Window;

typedef struct {
    const char *type; /* of an element */
    Space space;
    uint64_t address, element_size;
    uint64_t length; /* in elements; 0 when a pointer leaves it open */
    uint64_t rows, columns;
    uint64_t own_columns; /* that its type implies */
    Window window;        /* the part that was read */
    Sample *cells;        /* of the window, row after row; one past the end has no text */
    Extent extent;
} Matrix;

/* With 0 `columns`, an array of arrays keeps its own shape and anything else is a list. Fills the arena. */
bool matrix_read(const Context *context, const Expression *expression, uint64_t columns, Window window,
                 Matrix *matrix, Arena *arena, Error *error);
/* NULL outside the window, or past the end. */
const Sample *matrix_cell(const Matrix *matrix, uint64_t row, uint64_t column);

static inline uint64_t matrix_address(const Matrix *matrix, uint64_t row, uint64_t column)
{
    return matrix->address + (row * matrix->columns + column) * matrix->element_size;
}
