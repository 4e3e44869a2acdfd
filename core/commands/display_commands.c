/* Commands that choose what stays in view from stop to stop. */
#include "core/commands/display_commands.h"

#include <inttypes.h>

#include "core/base/ranges.h"
#include "core/commands/answer.h"
#include "core/commands/gather.h"
#include "core/commands/query.h"
#include "core/eval/evaluate.h"

static void say_displays(Session *session, size_t first, Answer *answer)
{
    const Inspection *inspection = &session->inspection;
    Stack stack;
    Context context;
    Error why;
    bool alive = session_context(session, &stack, &context, &why);
    json_t *array = put_array(answer->json, "displays");
    for (size_t i = first; i < inspection->displays.count; i++) {
        const Display *display = &inspection->displays.at[i];
        json_t *object = append_object(array);
        Value value;
        put_number(object, "number", display->number);
        put_text(object, "expression", display->expression->text);
        say(answer, "%u: %s = ", display->number, display->expression->text);
        if (alive && evaluate(&context, display->expression, &value, &why)) {
            put_value(object, &answer->text, &context, value, display->letter);
        } else {
            why.text[strcspn(why.text, "\n")] = '\0';
            put_text(object, "unavailable", why.text);
            say(answer, "<%s>", why.text);
        }
        say(answer, "\n");
    }
    if (alive)
        stack_close(&stack);
}

void answer_displays(Session *session, Answer *answer)
{
    const Inspection *inspection = &session->inspection;
    if (inspection->displays.count && !inspection->on_screen && session_thread(session).warp)
        say_displays(session, 0, answer);
}

static bool list_displays(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    say_displays(session, 0, answer);
    if (!session->inspection.displays.count)
        say(answer, "nothing is displayed: `display EXPR` adds a row\n");
    return true;
}

/* A name that means nothing here is accepted: it may at a later stop. */
static bool display(Session *session, const char *arguments, Answer *answer)
{
    Inspection *inspection = &session->inspection;
    char letter;
    if (!take_format(&arguments, &letter, answer))
        return false;
    if (!*arguments)
        return list_displays(session, arguments, answer);
    Expression *expression = expression_parse(arguments, &answer->error);
    if (!expression)
        return false;
    list_push(&inspection->displays, {++inspection->displays_numbered, letter, expression});
    say_displays(session, inspection->displays.count - 1, answer);
    return true;
}

static bool has_display(const Inspection *inspection, uint64_t number)
{
    EACH (each, &inspection->displays)
        if (each->number == number)
            return true;
    return false;
}

static bool undisplay(Session *session, const char *arguments, Answer *answer)
{
    Inspection *inspection = &session->inspection;
    Interval range = {1, UINT64_MAX};
    do {
        bool named = *arguments;
        if (named && !take_range(&arguments, &range))
            return refuse(answer, "expected a display's number: `info display` lists them");
        if (named && !has_display(inspection, range.first))
            return refuse(answer, "no display %" PRIu64 ": `info display` lists them", range.first);
        for (size_t i = inspection->displays.count; i--;) {
            if (interval_holds(range, inspection->displays.at[i].number)) {
                expression_free(inspection->displays.at[i].expression);
                list_remove(&inspection->displays, &inspection->displays.at[i]);
            }
        }
    } while (*arguments);
    return true;
}

static bool colour(Session *session, const char *arguments, Answer *answer)
{
    Inspection *inspection = &session->inspection;
    if (*arguments) {
        Column *column = gather(session, SPAN_BLOCK, (Question){.text = arguments}, &answer->error);
        if (!column)
            return false;
        column_release(column);
    }
    free(inspection->colour);
    inspection->colour = *arguments ? formatted("%s", arguments) : NULL;
    say(answer, "the map is coloured by %s\n", *arguments ? arguments : "line");
    return true;
}

static bool set_spread(Session *session, const char *arguments, Answer *answer)
{
    Span span = session->inspection.spread_span == SPAN_BLOCK ? SPAN_WARP : SPAN_BLOCK;
    if (*arguments && (!take_span(&arguments, &span) || *arguments || span == SPAN_GRID))
        return refuse(answer, "a spread is over the `warp` or the `block`; for the grid, use `across grid`");
    session->inspection.spread_span = span;
    say(answer, "spreads are over the focus %s\n", span_names[span]);
    return true;
}

static bool hide(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    (void)answer;
    session->inspection.panel = PANEL_NONE;
    return true;
}

const Command display_commands[] = {
    {"display", "disp", "[/FORMAT] [EXPR]", "add a row to the variables, shown at every stop", display,
     false},
    {"undisplay", "", "[NUMBER...]", "remove these rows, or all", undisplay, false},
    {"info display", "", "", "list them", list_displays, false},
    {"colour", "color", "[EXPR]", "colour the block's map by a value; alone, by line again", colour, false},
    {"set spread", "", "[warp|block]", "compare variables over the warp or the block", set_spread, false},
    {"hide", "", "", "close the pane that a command opened, such as a table", hide, false},
    {0},
};
