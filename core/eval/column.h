/* One expression's value in many threads at one stop. Read a thread at a time, so that reading can be put
 * down and taken up again. Once complete it never changes, so the screen may share it. */
#pragma once

#include "core/eval/syntax.h"
#include "core/eval/value.h"

typedef struct {
    long double number; /* which holds any 64-bit integer exactly */
    const char *text;   /* the value, or why it is absent; NULL for a lane with no thread */
    bool absent, is_number;
} Sample;

/* Which of another thread's frames corresponds to the one that the user has selected. */
typedef struct {
    const char *symbol; /* interned */
    uint32_t frame;
} Viewpoint;

typedef struct {
    const char *text;
    char letter;
    bool as_truth;
    Warps warps;
    Viewpoint viewpoint;
    /* If the expression is a local or a part of one: in a thread where the name means another variable, or
     * one that is not set yet, the sample is absent. */
    const Variable *local;
} Question;

typedef struct Column {
    atomic_int holders;
    Question question;
    Expression *expression;
    Snapshot *snapshot;
    const Grid *grid;
    Sample *samples; /* a warp's 32 lanes after another's */
    size_t count, done;
    const char *type;    /* NULL until the expression has made sense in some thread */
    const char *mistake; /* the first complaint about it */
    bool is_pointer, is_real;
    struct {
        Value place;
        size_t index;
    } latest;            /* in memory that threads share */
    uint32_t *orders[2]; /* see column_order() */
    size_t live, present;
    Arena arena;
} Column;

typedef LIST(Column *) Columns;

/* Is told how many lanes are done. Returns false to stop. */
typedef struct {
    bool (*go_on)(void *owner, uint64_t done, uint64_t total);
    void *owner;
} Overseer;

Viewpoint viewpoint_of(const Frame *frame, uint32_t number);
/* The same frame if it is in the same function, else the innermost that is. Gives the innermost frame, and
 * false, when the thread is not in that function at all. */
bool viewpoint_frame(Viewpoint viewpoint, Stack *stack, Frame *frame);
Sample sample_of(const Context *context, Value value, char letter, Arena *arena);

/* Reads nothing yet. NULL when the expression does not parse. */
Column *column_new(Snapshot *snapshot, Question question, Error *error);
Column *column_hold(Column *column);
void column_release(Column *column);
void columns_release(Columns *columns);
/* Reads each thread's registers once for all of them. False when the overseer stopped it. */
bool columns_read(const Columns *columns, Target *target, Overseer overseer);

static inline bool column_complete(const Column *column)
{
    return column->done == column->count;
}

static inline Thread column_thread(const Column *column, size_t index)
{
    return (Thread){&column->question.warps.at[index / WARP_LANES], (uint32_t)(index % WARP_LANES)};
}

/* NULL when the thread is not one of its live ones. */
const Sample *column_sample(const Column *column, ThreadId thread);
/* The indices of its `live` samples, in thread order; or rising by value, the `present` ones first. Only the
 * session's thread may call this. */
const uint32_t *column_order(Column *column, bool by_value);
/* Of present samples. NaN comes after every number. */
int sample_compare(const Sample *a, const Sample *b);
