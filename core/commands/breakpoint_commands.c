#include <ctype.h>
#include <inttypes.h>

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/commands/answer.h"

static void describe(const Breakpoint *breakpoint, json_t *object, Answer *answer)
{
    bool bound = breakpoint->addresses.count;
    put_number(object, "number", breakpoint->number);
    put_text(object, "location", breakpoint->text);
    put_flag(object, "enabled", breakpoint->enabled);
    put_flag(object, "temporary", breakpoint->temporary);
    put_flag(object, "bound", bound);
    put_number(object, "hits", breakpoint->hits);
    put_line(object, breakpoint->line);
    say(answer, "%sbreakpoint %u, %s", breakpoint->temporary ? "temporary " : "", breakpoint->number,
        breakpoint->text);
    if (breakpoint->ranks.count) {
        json_t *ranks = put_array(object, "ranks");
        EACH (rank, &breakpoint->ranks)
            json_array_append_new(ranks, json_integer((json_int_t)*rank));
        say(answer, " rank ");
        describe_ranges(&breakpoint->ranks, &answer->text);
    }
    if (breakpoint->condition) {
        put_text(object, "condition", breakpoint->condition->text);
        say(answer, " if %s", breakpoint->condition->text);
    }
    say(answer, ": %s", breakpoint->enabled ? "" : "disabled, ");
    if (!bound) {
        put_text(object, "why", breakpoint->why);
        say(answer, "pending (%s)", breakpoint->why);
    } else if (breakpoint->line.file) {
        say(answer, "bound at %s:%u", base_name(breakpoint->line.file), breakpoint->line.number);
    } else {
        say(answer, "bound");
    }
    if (breakpoint->addresses.count > 1)
        say(answer, " in %zu places", breakpoint->addresses.count);
    if (breakpoint->hits)
        say(answer, ", hit %" PRIu64 " time%s", breakpoint->hits, plural(breakpoint->hits));
    if (breakpoint_left_to_ignore(breakpoint))
        say(answer, ", ignoring the next %" PRIu64, breakpoint_left_to_ignore(breakpoint));
    say(answer, "\n");
}

static const char *find_if(const char *text)
{
    for (const char *at = text; (at = strstr(at, "if")); at++)
        if ((at == text || at[-1] == ' ' || at[-1] == '\t') && strchr(" \t(", at[2]))
            return at;
    return NULL;
}

/* Cuts `rank 1,3-4` off the end of the text. A function may be called `rank` too, but has no number after it.
 */
static bool take_ranks(char *text, Numbers *ranks, Answer *answer)
{
    enum { MOST_RANKS = 1 << 16 };
    for (char *at = text; *at; at++) {
        const char *list = skip_space(at);
        if ((at > text && list == at) || !(take_word(&list, "rank") || take_word(&list, "ranks")) ||
            !isdigit((unsigned char)*list))
            continue;
        *at = '\0';
        for (Interval range; *list;) {
            if (!take_range(&list, &range) || range.last >= MOST_RANKS)
                return refuse(answer, "ranks are listed like `rank 0,2-3`");
            numbers_add_range(ranks, range);
        }
        break;
    }
    return true;
}

/* Only an arrival is tested. */
static void mention_those_there(Session *session, const Breakpoint *breakpoint, Answer *answer)
{
    uint64_t threads = 0;
    if (!breakpoint->condition || !session->target->snapshot)
        return;
    EACH (warp, &session->target->snapshot->warps)
        if (numbers_has(&breakpoint->addresses, warp_pc(warp)))
            threads += (uint64_t)__builtin_popcount(warp->active);
    if (threads)
        say(answer, "%" PRIu64 " thread%s there already, and may pass untested: `which %s` tests them now\n",
            threads, threads == 1 ? " is" : "s are", breakpoint->condition->text);
}

static bool add(Session *session, const char *arguments, bool temporary, Answer *answer)
{
    const char *keyword = find_if(arguments);
    Expression *condition = keyword ? expression_parse(keyword + 2, &answer->error) : NULL;
    char *text = trimmed(arguments, keyword ? (size_t)(keyword - arguments) : strlen(arguments));
    Spec spec;
    Numbers ranks = {0};
    bool valid =
        (!keyword || condition) && take_ranks(text, &ranks, answer) &&
        spec_parse(&spec, text, session->listed.file && *text ? session->listed : session_line(session),
                   &answer->error);
    if (valid) {
        if (spec.kind == SPEC_LINE && spec.file) {
            free(text);
            text = formatted("%s:%" PRIu64, base_name(spec.file), spec.number);
        }
        Breakpoint *breakpoint = breakpoints_add(&session->breakpoints, spec, text, condition);
        breakpoint->temporary = temporary;
        numbers_add_all(&breakpoint->ranks, &ranks);
        breakpoints_bind(&session->breakpoints);
        describe(breakpoint, answer->json, answer);
        mention_those_there(session, breakpoint, answer);
    } else {
        expression_free(condition);
    }
    list_free(&ranks);
    free(text);
    return valid;
}

static bool catch_launch(Session *session, const char *arguments, Answer *answer)
{
    const char *rest = arguments;
    uint64_t ignored = 0;
    while (*rest && !(take_word(&(const char *){rest}, "ignore") &&
                      (rest == arguments || isspace((unsigned char)rest[-1]))))
        rest++;
    char *pattern = trimmed(arguments, (size_t)(rest - arguments));
    if (take_word(&rest, "ignore") && (!take_number(&rest, &ignored) || *rest)) {
        free(pattern);
        return refuse(answer, "say how many launches to pass over, as in `catch launch gemm ignore 5`");
    }
    char *text = formatted("launch of %s", *pattern ? pattern : "any kernel");
    Breakpoint *breakpoint =
        breakpoints_add(&session->breakpoints, (Spec){.kind = SPEC_LAUNCH, .function = pattern}, text, NULL);
    breakpoint->ignore = ignored;
    describe(breakpoint, answer->json, answer);
    free(text);
    return true;
}

static bool add_lasting(Session *session, const char *arguments, Answer *answer)
{
    return add(session, arguments, false, answer);
}

static bool add_temporary(Session *session, const char *arguments, Answer *answer)
{
    return add(session, arguments, true, answer);
}

static Breakpoint *take_breakpoint(Session *session, const char **arguments, Answer *answer)
{
    uint64_t number;
    if (!take_number(arguments, &number)) {
        (void)refuse(answer, "expected a breakpoint's number: `info breakpoints` lists them");
        return NULL;
    }
    Breakpoint *breakpoint = breakpoints_find(&session->breakpoints, number);
    if (!breakpoint)
        (void)refuse(answer, "no breakpoint %" PRIu64 ": `info breakpoints` lists them", number);
    return breakpoint;
}

/* Numbers and ranges; all of them when there are none. */
static bool choose(Session *session, const char *arguments, Numbers *chosen, Answer *answer)
{
    (void)take_word(&arguments, "breakpoints");
    Interval range = {1, UINT64_MAX};
    do {
        if (*arguments && !take_breakpoint(session, &(const char *){arguments}, answer))
            return false;
        if (*arguments && !take_range(&arguments, &range))
            return refuse(answer, "a range is written like 2-4");
        EACH (breakpoint, &session->breakpoints.all)
            if (interval_holds(range, (*breakpoint)->number))
                numbers_add(chosen, (*breakpoint)->number);
    } while (*arguments);
    return true;
}

typedef enum { DELETE, DISABLE, ENABLE } Change;

static bool change(Session *session, const char *arguments, Change what, Answer *answer)
{
    Numbers chosen = {0};
    bool valid = choose(session, arguments, &chosen, answer);
    for (size_t i = 0; valid && i < chosen.count; i++) {
        Breakpoint *breakpoint = breakpoints_find(&session->breakpoints, chosen.at[i]);
        say(answer, "breakpoint %u %s\n", breakpoint->number,
            what == DELETE    ? "deleted"
            : what == DISABLE ? "disabled"
                              : "enabled");
        breakpoint->enabled = what == ENABLE;
        if (what == DELETE)
            breakpoints_delete(&session->breakpoints, breakpoint);
    }
    breakpoints_bind(&session->breakpoints);
    list_free(&chosen);
    return valid;
}

static bool delete_some(Session *session, const char *arguments, Answer *answer)
{
    return change(session, arguments, DELETE, answer);
}

static bool disable(Session *session, const char *arguments, Answer *answer)
{
    return change(session, arguments, DISABLE, answer);
}

static bool enable(Session *session, const char *arguments, Answer *answer)
{
    return change(session, arguments, ENABLE, answer);
}

static bool set_condition(Session *session, const char *arguments, Answer *answer)
{
    Breakpoint *breakpoint = take_breakpoint(session, &arguments, answer);
    Expression *condition = breakpoint && *arguments ? expression_parse(arguments, &answer->error) : NULL;
    if (!breakpoint || (*arguments && !condition))
        return false;
    expression_free(breakpoint->condition);
    breakpoint->condition = condition;
    describe(breakpoint, answer->json, answer);
    return true;
}

static bool ignore(Session *session, const char *arguments, Answer *answer)
{
    Breakpoint *breakpoint = take_breakpoint(session, &arguments, answer);
    if (!breakpoint)
        return false;
    uint64_t stops;
    if (!take_number(&arguments, &stops))
        return refuse(answer, "say how many stops to ignore, as in `ignore 1 5`");
    breakpoint_ignore(breakpoint, stops);
    describe(breakpoint, answer->json, answer);
    return true;
}

static bool list(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    json_t *array = put_array(answer->json, "breakpoints");
    EACH (breakpoint, &session->breakpoints.all)
        describe(*breakpoint, append_object(array), answer);
    if (!session->breakpoints.all.count)
        say(answer, "no breakpoints: set one with `break KERNEL` or `break FILE:LINE`\n");
    return true;
}

const Command breakpoint_commands[] = {
    {"break", "b br", "[LOCATION] [rank LIST] [if EXPR]",
     "stop at a kernel or function, FILE:LINE, LINE or *ADDRESS", add_lasting, false},
    {"tbreak", "", "[LOCATION] [rank LIST] [if EXPR]", "the same, once", add_temporary, false},
    {"catch launch", "", "[PATTERN] [ignore COUNT]",
     "stop once at the start of each kernel whose name matches", catch_launch, false},
    {"delete", "d", "[NUMBER...]", "delete these breakpoints, or all", delete_some, false},
    {"disable", "dis", "[NUMBER...]", "switch them off", disable, false},
    {"enable", "", "[NUMBER...]", "switch them on again", enable, false},
    {"condition", "", "NUMBER [EXPR]", "stop there only in a thread where EXPR is true", set_condition,
     false},
    {"ignore", "", "NUMBER COUNT", "pass over its next stops", ignore, false},
    {"info breakpoints", "", "", "list them, and why any is not bound", list, false},
    {0},
};
