/* Commands that go through the stops that were kept. */
#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/outcome.h"
#include "core/control/recorder.h"
#include "core/eval/evaluate.h"
#include "core/explain/splits.h"

static bool reverse_next(Session *session, const char *arguments, Answer *answer)
{
    return answer_moves(session, (Move){.kind = MOVE_NEXT, .backward = true}, arguments, answer);
}

static bool reverse_step(Session *session, const char *arguments, Answer *answer)
{
    return answer_moves(session, (Move){.kind = MOVE_STEP, .backward = true}, arguments, answer);
}

static bool reverse_continue(Session *session, const char *arguments, Answer *answer)
{
    return answer_moves(session, (Move){.kind = MOVE_CONTINUE, .backward = true}, arguments, answer);
}

static bool reverse_finish(Session *session, const char *arguments, Answer *answer)
{
    return answer_moves(session, (Move){.kind = MOVE_FINISH, .backward = true}, arguments, answer);
}

static bool need_history(const Session *session, Answer *answer)
{
    const History *history = session->target->history;
    if (history && history->stills.count)
        return true;
    return session->target->ops->move ? refuse(answer, "no stop has been kept yet: `run` to one first")
                                      : refuse(answer, "a %s has only one stop", session->target->kind);
}

static void list_moments(const Session *session, const Moments *moments, Answer *answer)
{
    static const char *const events[] = {[WARP_SPLITS] = "split", [WARP_REJOINS] = "rejoin"};
    size_t current = session->target->history->current;
    json_t *array = put_array(answer->json, "timeline");
    put_number(answer->json, "stop", current + 1);
    put_number(answer->json, "stops", moments->count);
    EACH (moment, moments) {
        size_t index = (size_t)(moment - moments->at);
        json_t *object = append_object(array);
        put_number(object, "stop", index + 1);
        put_line(object, moment->line);
        say(answer, "%c stop %zu: ", index == current ? '*' : ' ', index + 1);
        if (moment->line.file)
            say(answer, "%s:%u", base_name(moment->line.file), moment->line.number);
        else
            say(answer, "the focus thread is not running");
        if (is_event(*moment)) {
            put_text(object, "event", events[moment->course]);
            say(answer, ", its warp %ss", events[moment->course]);
        }
        say(answer, "\n");
    }
}

static bool find_stop(const Moments *moments, size_t current, const char *place, size_t *stop, Answer *answer)
{
    uint64_t number;
    bool back = take_word(&place, "back"), earlier = !back && take_word(&place, "previous-event");
    size_t direction = back || earlier ? (size_t)-1 : 1;
    *stop = current + direction;
    if (earlier || take_word(&place, "next-event")) {
        while (*stop < moments->count && !is_event(moments->at[*stop]))
            *stop += direction;
        if (*stop >= moments->count)
            return refuse(answer, "the focus warp neither splits nor rejoins %s",
                          earlier ? "earlier" : "later");
    } else if (take_word(&place, "start")) {
        *stop = 0;
    } else if (take_word(&place, "end")) {
        *stop = moments->count - 1;
    } else if (take_number(&place, &number)) {
        *stop = number - 1;
    } else if (!back) {
        (void)take_word(&place, "forward");
    }
    return !*place ||
           refuse(answer,
                  "go to a stop's number, or start, end, forward, back, next-event or previous-event");
}

static bool timeline(Session *session, const char *arguments, Answer *answer)
{
    if (!need_history(session, answer))
        return false;
    Moments moments = warp_moments(session->target, session->focus);
    Move move = {.kind = MOVE_GO_TO};
    if (!*arguments)
        list_moments(session, &moments, answer);
    bool done = !*arguments ||
                (find_stop(&moments, session->target->history->current, arguments, &move.stop, answer) &&
                 answer_moves(session, move, "", answer));
    list_free(&moments);
    return done;
}

/* The text of a longer history lists only the stops where the value changes. */
enum { SHORT_HISTORY = 8 };

/* False where the expression means nothing, as outside its variables' scope. */
static bool add_value(Session *session, const Expression *expression, json_t *array, Buffer *last,
                      Answer *answer)
{
    Stack stack;
    Value value;
    stack_open(&stack, session->target, session_thread(session));
    Context context = {&stack, stack.frames.at[0]};
    Line line = context.frame.line;
    bool known = evaluate(&context, expression, &value, &answer->error);
    Error ignored;
    for (size_t number = 1; !known && stack_frame(&stack, number, &context.frame); number++)
        known = evaluate(&context, expression, &value, &ignored);
    json_t *object = append_object(array);
    put_number(object, "stop", session->target->history->current + 1);
    put_line(object, line);
    Buffer text = {0};
    put_value(object, &text, &context, known ? value : value_absent(&type_int, "not in scope"), 0);
    if (session->target->history->stills.count <= SHORT_HISTORY ||
        strcmp(buffer_text(&text), buffer_text(last)) != 0)
        say(answer, "stop %-3zu line %-4u %s\n", session->target->history->current + 1, line.number,
            buffer_text(&text));
    list_free(last);
    *last = text;
    stack_close(&stack);
    return known;
}

static bool history(Session *session, const char *arguments, Answer *answer)
{
    Target *target = session->target;
    if (!*arguments)
        return refuse(answer, "give an expression, such as a variable's name");
    Expression *expression =
        need_history(session, answer) ? expression_parse(arguments, &answer->error) : NULL;
    if (!expression)
        return false;
    size_t current = target->history->current;
    struct Unentered unentered = target->unentered;
    json_t *array = put_array(answer->json, "values");
    bool known = refuse(answer, "the focus thread is alive at no stop");
    Buffer last = {0};
    for (size_t index = 0; index < target->history->stills.count; index++) {
        history_show(target, index);
        known |= session_thread(session).warp && add_value(session, expression, array, &last, answer);
    }
    list_free(&last);
    history_show(target, current);
    target->unentered = unentered;
    expression_free(expression);
    if (!known) {
        buffer_cut(&answer->text, 0);
        json_object_del(answer->json, "values");
    }
    return known;
}

static bool save(Session *session, const char *arguments, Answer *answer)
{
    if (!session_save(session, arguments, &answer->error))
        return false;
    size_t stops = session->target->history->stills.count;
    put_text(answer->json, "file", arguments);
    put_number(answer->json, "stops", stops);
    put_text(answer->json, "note", recording_privacy_note);
    say(answer, "saved %zu stop%s in %s; %s\n", stops, plural(stops), arguments, recording_privacy_note);
    return true;
}

static bool keep_history(Session *session, const char *arguments, Answer *answer)
{
    History *kept = session->target->history;
    bool off = take_word(&arguments, "off");
    if ((!off && !take_word(&arguments, "on")) || *arguments)
        return refuse(answer, "say `on` or `off`");
    if (!session->launch.path || history_is_past(kept))
        return refuse(answer, "only a live program, in the present, keeps its stops");
    kept->switched_off = off;
    if (off)
        history_forget(kept);
    say(answer, "stops are %s\n", off ? "no longer kept" : "kept from the next one on");
    return true;
}

const Command history_commands[] = {
    {"reverse-next", "rn", "[TIMES]", "go back one stop; in a recording, one line", reverse_next, true},
    {"reverse-step", "rs", "[TIMES]", "the same, into calls", reverse_step, true},
    {"reverse-continue", "rc", "[TIMES]", "go back to a breakpoint, or to the first stop", reverse_continue,
     true},
    {"reverse-finish", "", "", "in a recording, go back to the line that made this call", reverse_finish,
     true},
    {"timeline", "", "[STOP|start|end|forward|back|next-event|previous-event]",
     "go to a kept stop, or to where the warp splits or rejoins; alone, list them", timeline, false},
    {"history", "", "EXPR", "show the focus thread's value at each kept stop", history, false},
    {"save", "", "FILE", "write the kept stops, or a dump, as a recording", save, false},
    {"set keep-history", "", "on|off", "whether a live run keeps its stops", keep_history, false},
    {0},
};
