/* Commands that find threads by their values. */
#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/gather.h"
#include "core/commands/thread_json.h"

/* Neighbours in a block go on one line. */
static void say_found(const FoundThreads *found, const Grid *grid, Answer *answer)
{
    Coordinates known = {.grid = grid};
    json_t *array = put_array(answer->json, "threads");
    const ThreadId *start = found->threads.at;
    EACH (id, &found->threads) {
        append_thread(array, &known, *id);
        if (id + 1 < found->threads.at + found->threads.count && id[1].block == id->block &&
            id[1].thread == id->thread + 1)
            continue;
        describe_thread(&answer->text, grid, *start);
        if (id > start)
            say(answer, " to %s", dim3_text(dim3_unflatten(id->thread, grid->threads)).text);
        say(answer, "\n");
        start = id + 1;
    }
    coordinates_free(&known);
}

static bool which(Session *session, const char *arguments, Answer *answer)
{
    FoundThreads *found = &session->inspection.found;
    Column *column = NULL;
    if (*arguments && !(column = gather(session, SPAN_GRID, (Question){.text = arguments, .as_truth = true},
                                        &answer->error)))
        return false;
    if (!column && !found->text)
        return refuse(answer, "give a condition, as in `which isnan(sum)`");
    found_threads_begin(found, column ? arguments : NULL, session->stops);
    if (!column) {
        say(answer, "no threads are marked now\n");
        return true;
    }
    for (size_t index = 0; index < column->count; index++)
        if (column->samples[index].number != 0)
            list_push(&found->threads, thread_id(column_thread(column, index)));
    if (!session->inspection.on_screen)
        say_found(found, column->grid, answer);
    put_number(answer->json, "unknown", column->live - column->present);
    say(answer, "true in %zu of %zu thread%s", found->threads.count, column->live, plural(column->live));
    if (column->present < column->live)
        say(answer, "; %zu could not say", column->live - column->present);
    say(answer, "\n");
    column_release(column);
    return true;
}

/* Goes round at the ends, and passes over threads that have exited since. */
static bool jump(Session *session, bool forwards, Answer *answer)
{
    const FoundThreads *found = &session->inspection.found;
    size_t count = found->threads.count, passed = 0;
    if (!session_need_kernel(session, &answer->error))
        return false;
    while (passed < count && found_threads_order(&found->threads.at[passed], &session->focus) < (int)forwards)
        passed++;
    for (size_t tries = 0; tries < count; tries++) {
        size_t index = (forwards ? passed + tries : passed + 2 * count - 1 - tries) % count;
        if (snapshot_thread(session->target->snapshot, found->threads.at[index]).warp) {
            session_focus(session, found->threads.at[index]);
            say(answer, "match %zu of %zu: ", index + 1, count);
            answer_position(session, answer);
            return true;
        }
    }
    return refuse(answer, "no live thread is marked: `which EXPR` marks those where EXPR is true");
}

static bool next_match(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    return jump(session, true, answer);
}

static bool previous_match(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    return jump(session, false, answer);
}

const Command which_commands[] = {
    {"which", "", "[EXPR]", "mark the grid's threads where EXPR is true; alone, unmark them", which, false},
    {"match next", "", "", "focus on the next marked thread", next_match, true},
    {"match previous", "", "", "focus on the previous marked thread", previous_match, true},
    {0},
};
