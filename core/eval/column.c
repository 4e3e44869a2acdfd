#include "core/eval/column.h"

#include <math.h>

#include "core/base/text.h"
#include "core/eval/arithmetic.h"
#include "core/eval/evaluate.h"
#include "core/eval/format.h"
#include "core/eval/lookup.h"

static const char *symbol_of(const Frame *frame)
{
    if (frame->inlined)
        return frame->inlined->symbol;
    return frame->code.function ? function_symbol_at(frame->code.function, frame->code.offset) : "";
}

Viewpoint viewpoint_of(const Frame *frame, uint32_t number)
{
    return (Viewpoint){intern(symbol_of(frame)), number};
}

bool viewpoint_frame(Viewpoint viewpoint, Stack *stack, Frame *frame)
{
    if (stack_frame(stack, viewpoint.frame, frame) && strcmp(symbol_of(frame), viewpoint.symbol) == 0)
        return true;
    for (size_t number = 0; stack_frame(stack, number, frame); number++)
        if (strcmp(symbol_of(frame), viewpoint.symbol) == 0)
            return true;
    stack_frame(stack, 0, frame);
    return false;
}

Sample sample_of(const Context *context, Value value, char letter, Arena *arena)
{
    Buffer text = {0};
    value = value_load(context, value_referent(context, value));
    Absence absent = value_format(context, value, letter, &text);
    if (absent) {
        list_free(&text);
        return (Sample){.text = intern(absent), .absent = true};
    }
    Sample sample = {.text = buffer_finish(&text, arena), .is_number = value_is_scalar(value)};
    const Type *type = type_plain(value.type);
    if (sample.is_number)
        sample.number = type->kind == TYPE_FLOAT ? value_real(value)
                        : type->is_signed        ? (long double)value_integer(value)
                                                 : (long double)(unsigned __int128)value_integer(value);
    return sample;
}

Column *column_new(Snapshot *snapshot, Question question, Error *error)
{
    Expression *expression = expression_parse(question.text, error);
    if (!expression)
        return NULL;
    Column *column = NEW(Column);
    question.text = expression->text;
    *column = (Column){.holders = 1,
                       .question = question,
                       .expression = expression,
                       .snapshot = snapshot_hold(snapshot),
                       .grid = thread_grid(snapshot, (Thread){question.warps.at, 0}),
                       .count = question.warps.count * WARP_LANES};
    return column;
}

Column *column_hold(Column *column)
{
    if (column)
        column->holders++;
    return column;
}

void column_release(Column *column)
{
    if (!column || --column->holders)
        return;
    expression_free(column->expression);
    snapshot_release(column->snapshot);
    free(column->samples);
    arena_free(&column->arena);
    free(column);
}

void columns_release(Columns *columns)
{
    EACH (column, columns)
        column_release(*column);
    list_free(columns);
}

static Sample absent_sample(Absence why)
{
    return (Sample){.text = why, .absent = true};
}

static Sample note_mistake(Column *column, const Error *error)
{
    if (!column->mistake)
        column->mistake = arena_format(&column->arena, "%s", error->text);
    return absent_sample(first_line(error->text, &column->arena));
}

static void note_type(Column *column, const Context *context, Value value)
{
    TypeKind kind = type_plain(value_referent(context, value).type)->kind;
    column->type = arena_format(&column->arena, "%s", type_name(context_arena(context), value.type));
    column->is_pointer = kind == TYPE_POINTER;
    column->is_real = kind == TYPE_FLOAT;
}

/* Threads of a block that name the same shared or global bytes need them read and formatted only once. */
static bool repeats_latest(Column *column, const Context *context, Value value, size_t index)
{
    Stack *stack = context->stack;
    if (!value.in_memory)
        return false;
    value.space = target_resolve(stack->target, stack->thread, value.space, &value.address);
    const Value *latest = &column->latest.place;
    if (value.space == SPACE_LOCAL || value.space == SPACE_GENERIC)
        return false;
    if (latest->in_memory && latest->space == value.space && latest->address == value.address &&
        latest->type == value.type &&
        column_thread(column, column->latest.index).warp->block == stack->thread.warp->block)
        return true;
    /* A type that the expression made up dies with the stack, and another may take its address. */
    column->latest.place = column->expression->root->kind == NODE_BINARY ? (Value){0} : value;
    column->latest.index = index;
    return false;
}

static Sample take_sample(Column *column, Stack *stack, size_t index)
{
    const Question *question = &column->question;
    Context context = {.stack = stack};
    Value value;
    Error error;
    viewpoint_frame(question->viewpoint, stack, &context.frame);
    if (question->local) {
        Variable *local = lookup_local(&context.frame, question->local->name);
        if (!local || local->declared_on != question->local->declared_on)
            return absent_sample("not in scope");
        if (lookup_is_unset(&context, local))
            return absent_sample("not set yet");
    }
    if (!(question->as_truth ? evaluate_truth : evaluate)(&context, column->expression, &value, &error))
        return note_mistake(column, &error);
    if (!column->type)
        note_type(column, &context, value);
    value = value_referent(&context, value);
    if (repeats_latest(column, &context, value, index))
        return column->samples[column->latest.index];
    return sample_of(&context, value, question->letter, &column->arena);
}

/* The one whose next thread comes first. Warps lie in one array, the snapshot's. */
static const Column *most_behind(const Columns *columns)
{
    const Column *behind = NULL;
    EACH (each, columns) {
        if (column_complete(*each))
            continue;
        Thread next = column_thread(*each, (*each)->done),
               least = behind ? column_thread(behind, behind->done) : next;
        if (!behind || next.warp < least.warp || (next.warp == least.warp && next.lane < least.lane))
            behind = *each;
    }
    return behind;
}

static void read_thread(const Columns *columns, Target *target, Thread thread)
{
    Stack stack;
    bool lives = thread.warp->valid >> thread.lane & 1;
    if (lives)
        stack_open(&stack, target, thread);
    EACH (each, columns) {
        Column *column = *each;
        Thread next = column_thread(column, column->done);
        if (column_complete(column) || next.warp != thread.warp || next.lane != thread.lane)
            continue;
        if (!column->samples)
            column->samples = allocate(column->count, sizeof(Sample));
        if (lives) {
            column->samples[column->done] = take_sample(column, &stack, column->done);
            column->live++;
            column->present += !column->samples[column->done].absent;
        }
        column->done++;
    }
    if (lives)
        stack_close(&stack);
}

bool columns_read(const Columns *columns, Target *target, Overseer overseer)
{
    for (const Column *behind; (behind = most_behind(columns));) {
        if (!overseer.go_on(overseer.owner, behind->done, behind->count))
            return false;
        read_thread(columns, target, column_thread(behind, behind->done));
    }
    return true;
}

const Sample *column_sample(const Column *column, ThreadId thread)
{
    Thread found = snapshot_thread(column->snapshot, thread);
    Warps warps = column->question.warps;
    if (!found.warp || !warps.count || found.warp < warps.at || found.warp >= warps.at + warps.count)
        return NULL;
    return &column->samples[(size_t)(found.warp - warps.at) * WARP_LANES + found.lane];
}

int sample_compare(const Sample *a, const Sample *b)
{
    if (!a->is_number || !b->is_number)
        return a->is_number != b->is_number ? ORDER(b->is_number, a->is_number)
                                            : strverscmp(a->text, b->text);
    if (isunordered(a->number, b->number))
        return ORDER(isnan(a->number) != 0, isnan(b->number) != 0);
    if (a->number != b->number)
        return ORDER(a->number, b->number);
    /* 128-bit integers may differ past the digits that `number` keeps. */
    return (a->number < 0 ? -1 : 1) * strverscmp(a->text, b->text);
}

static int by_sample(const void *left, const void *right, void *samples)
{
    uint32_t i = *(const uint32_t *)left, j = *(const uint32_t *)right;
    const Sample *a = (const Sample *)samples + i, *b = (const Sample *)samples + j;
    int order = a->absent || b->absent ? ORDER(a->absent, b->absent) : sample_compare(a, b);
    return order ? order : ORDER(i, j);
}

const uint32_t *column_order(Column *column, bool by_value)
{
    if (column->orders[by_value])
        return column->orders[by_value];
    uint32_t *order = arena_allocate(&column->arena, column->live, sizeof *order);
    for (uint32_t index = 0, count = 0; index < column->count; index++)
        if (column->samples[index].text)
            order[count++] = index;
    if (by_value)
        qsort_r(order, column->live, sizeof *order, by_sample, column->samples);
    return column->orders[by_value] = order;
}
