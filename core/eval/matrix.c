#include "core/eval/matrix.h"

#include "core/eval/evaluate.h"
#include "core/eval/numba.h"

enum { OPEN_ROWS = 1 << 30 };

/* Finds the first element, and the shape that the type implies. */
static bool find_elements(const Context *context, const Expression *expression, Matrix *matrix, Value *first,
                          Error *error)
{
    Value whole;
    if (!evaluate(context, expression, &whole, error))
        return false;
    whole = value_unwrap_array(context, value_referent(context, whole));
    if (is_numba_array(whole.type))
        whole = numba_as_c_array(context, whole);
    if (is_numba_array(whole.type))
        return fail(error,
                    "`%s` is not laid out row by row, or cannot be read: `memory %s.data` shows its storage",
                    expression->text, expression->text);
    const Type *type = type_plain(whole.type);
    if (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY)
        return fail(error, "`%s` is not a pointer or an array: `&` gives the address of a variable",
                    expression->text);
    *first = value_element(context, whole, 0);
    if (type_plain(first->type)->kind == TYPE_VOID)
        first->type = type_integer(1, false);
    if (!first->in_memory)
        return fail(error, "`%s` cannot be had: %s", expression->text,
                    first->absent ? first->absent : "it is not in memory");
    matrix->length = type->kind == TYPE_ARRAY ? type->length : 0;
    matrix->own_columns = 1;
    for (const Type *inner; (inner = type_plain(first->type))->kind == TYPE_ARRAY && inner->length;) {
        matrix->length *= inner->length;
        matrix->own_columns = inner->length;
        first->type = inner->target;
    }
    matrix->element_size = type_size(first->type);
    return matrix->element_size || fail(error, "what `%s` points to has no size", expression->text);
}

/* In one read, unless a part of it is missing. */
static void read_row(const Context *context, Matrix *matrix, Value first, uint64_t row, Arena *arena)
{
    const Window *window = &matrix->window;
    uint64_t start = row * matrix->columns + window->left,
             count = matrix->length ? MIN(window->columns, matrix->length - MIN(start, matrix->length))
                                    : window->columns;
    Value run = value_load(context, value_at(type_array(context_arena(context), first.type, count),
                                             first.space, first.address + start * matrix->element_size));
    Sample *cells = matrix->cells + (row - window->top) * window->columns;
    for (uint64_t i = 0; i < count; i++) {
        cells[i] = sample_of(context, value_element(context, run, (int64_t)i), 0, arena);
        extent_add(&matrix->extent, &cells[i]);
    }
}

bool matrix_read(const Context *context, const Expression *expression, uint64_t columns, Window window,
                 Matrix *matrix, Arena *arena, Error *error)
{
    Value first;
    *matrix = (Matrix){0};
    if (!find_elements(context, expression, matrix, &first, error))
        return false;
    matrix->type = arena_format(arena, "%s", type_name(context_arena(context), first.type));
    matrix->address = first.address;
    matrix->space =
        target_resolve(context->stack->target, context->stack->thread, first.space, &matrix->address);
    matrix->columns = columns ? columns : matrix->own_columns;
    matrix->rows = matrix->length ? MIN((matrix->length - 1) / matrix->columns + 1, OPEN_ROWS) : OPEN_ROWS;
    window.top = MIN(window.top, matrix->rows - 1);
    window.left = MIN(window.left, matrix->columns - 1);
    window.rows = (uint32_t)MIN(window.rows, matrix->rows - window.top);
    window.columns = (uint32_t)MIN(window.columns, matrix->columns - window.left);
    matrix->window = window;
    matrix->cells = arena_allocate(arena, (size_t)window.rows * window.columns, sizeof(Sample));
    for (uint64_t row = window.top; row < window.top + window.rows; row++)
        read_row(context, matrix, first, row, arena);
    return true;
}

const Sample *matrix_cell(const Matrix *matrix, uint64_t row, uint64_t column)
{
    const Window *window = &matrix->window;
    if (row - window->top >= window->rows || column - window->left >= window->columns)
        return NULL;
    const Sample *cell = &matrix->cells[(row - window->top) * window->columns + column - window->left];
    return cell->text ? cell : NULL;
}
