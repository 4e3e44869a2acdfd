/* Commands that change a value, or wait for the program to. */
#include <ctype.h>

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/gather.h"
#include "core/commands/outcome.h"
#include "core/commands/query.h"
#include "core/eval/assign.h"
#include "core/eval/evaluate.h"

static const char *find_assignment(const char *text)
{
    for (const char *at = text; *at; at++)
        if (*at == '=' && at > text && at[1] != '=' && !strchr("=!<>'", at[-1]))
            return at;
    return NULL;
}

static bool assign(Session *session, const char *left, const char *right, Answer *answer)
{
    Query query;
    Value source;
    Expression *expression = expression_parse(right, &answer->error);
    bool assigned = expression && query_open(&query, session, left, answer);
    if (assigned) {
        assigned = evaluate(&query.context, expression, &source, &answer->error) &&
                   value_assign(&query.context, query.value, source, &answer->error);
        inspection_forget_values(&session->inspection);
        query_close(&query);
    }
    expression_free(expression);
    return assigned;
}

static bool set_variable(Session *session, const char *arguments, Answer *answer)
{
    const char *sign = find_assignment(arguments);
    if (!sign)
        return refuse(answer, "write `set var NAME = VALUE`");
    bool compound = strchr("+-*/%&|^", sign[-1]);
    char *left = trimmed(arguments, (size_t)(sign - arguments) - compound),
         *right = compound ? formatted("(%s) %c (%s)", left, sign[-1], sign + 1) : formatted("%s", sign + 1);
    Query query;
    bool assigned = assign(session, left, right, answer);
    if (assigned && query_open(&query, session, left, answer)) {
        say(answer, "%s = ", left);
        put_value(answer->json, &answer->text, &query.context, query.value, 0);
        say(answer, "\n");
        query_close(&query);
    }
    free(left);
    free(right);
    return assigned;
}

typedef struct {
    Span span; /* of a warp, only the focus thread counts */
    Question question;
    ThreadId thread;
    /* Each thread's latest value, since one may be absent for a line or two between two that are the same. */
    const char *known[MOST_BLOCK_THREADS];
    Arena arena;
} Watch;

typedef struct {
    ThreadId thread;
    const char *old, *new;
    size_t threads;
} Change;

static Change compare(Watch *watch, const Column *column)
{
    Change change = {0};
    for (size_t index = 0; index < column->count; index++) {
        const Sample *sample = &column->samples[index];
        ThreadId id = thread_id(column_thread(column, index));
        bool is_focus = same_thread(id, watch->thread);
        if (!sample->text || sample->absent || (watch->span == SPAN_WARP && !is_focus))
            continue;
        const char *old = watch->known[id.thread];
        if (old && strcmp(old, sample->text) == 0)
            continue;
        watch->known[id.thread] = arena_format(&watch->arena, "%s", sample->text);
        if (!change.threads++ || is_focus)
            change = (Change){id, old, watch->known[id.thread], change.threads};
    }
    return change;
}

static bool look(Session *session, Watch *watch, Change *change, Error *error)
{
    Column *column = gather(session, watch->span, watch->question, error);
    if (!column)
        return false;
    *change = compare(watch, column);
    column_release(column);
    return true;
}

/* Past its return, the same name could mean a variable of the caller's. */
static bool is_in_function(Session *session, Viewpoint viewpoint)
{
    Stack stack;
    Frame frame;
    stack_open(&stack, session->target, session_thread(session));
    bool found = viewpoint_frame(viewpoint, &stack, &frame);
    stack_close(&stack);
    return found;
}

static void say_change(Session *session, const Watch *watch, Change change, Answer *answer)
{
    session_focus(session, change.thread);
    if (change.old)
        put_text(answer->json, "old", change.old);
    put_text(answer->json, "new", change.new);
    put_number(answer->json, "threads_changed", change.threads);
    say(answer, "%s changed from %s to %s", watch->question.text, change.old ? change.old : "no value",
        change.new);
    if (change.threads > 1)
        say(answer, ", and in %zu other thread%s", change.threads - 1, plural(change.threads - 1));
    say(answer, "\n");
}

static bool step_until_change(Session *session, Watch *watch, Answer *answer)
{
    Change change = {0};
    Error why;
    while (!change.threads) {
        if (!session_move(session, (Move){.kind = MOVE_NEXT}, &answer->error))
            return false;
        if (!session_thread(session).warp || session->focus.grid != watch->thread.grid ||
            session->focus.block != watch->thread.block ||
            (watch->span == SPAN_WARP && session->outcome.thread_exited))
            break;
        if (!is_in_function(session, watch->question.viewpoint) || !look(session, watch, &change, &why)) {
            if (bell_rings(&session->interrupt))
                session->outcome.reason = STOP_INTERRUPT;
            else
                say(answer, "%s has gone out of scope\n", watch->question.text);
            break;
        }
        if (session->outcome.reason != STOP_STEP)
            break;
    }
    put_flag(answer->json, "changed", change.threads);
    if (change.threads)
        say_change(session, watch, change, answer);
    answer_outcome(session, answer);
    return true;
}

/* `block` may be a variable too, as in `watch block + 1`. */
static bool take_block(const char **arguments)
{
    const char *rest = *arguments;
    if (!take_word(&rest, "block") || !*rest || !(isalnum((unsigned char)*rest) || strchr("_($*", *rest)))
        return false;
    *arguments = rest;
    return true;
}

static bool watch_value(Session *session, const char *arguments, Answer *answer)
{
    Watch watch = {.span = take_block(&arguments) ? SPAN_BLOCK : SPAN_WARP, .thread = session->focus};
    Change first;
    Query query;
    if (!query_open(&query, session, arguments, answer))
        return false;
    watch.question =
        (Question){.text = arguments, .viewpoint = viewpoint_of(&query.context.frame, session->frame)};
    query_close(&query);
    Reach reach = session->reach;
    if (watch.span == SPAN_BLOCK && reach == REACH_WARP)
        session->reach = REACH_BLOCK;
    bool watched =
        look(session, &watch, &first, &answer->error) && step_until_change(session, &watch, answer);
    session->reach = reach;
    arena_free(&watch.arena);
    return watched;
}

const Command change_commands[] = {
    {"set variable", "", "LVALUE = EXPR", "write a variable, a register or memory of the focus thread",
     set_variable, false},
    {"watch", "", "[block] EXPR", "step until EXPR changes in the focus thread, or in any of its block",
     watch_value, true},
    {0},
};
