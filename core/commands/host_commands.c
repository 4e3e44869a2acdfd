#include "core/commands/host_commands.h"

#include <inttypes.h>

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/explain/api_errors.h"
#include "core/symbols/names.h"

static void put_host_frame(json_t *object, const HostFrame *frame)
{
    if (frame->function)
        put_text(object, "function", frame->function);
    if (frame->module)
        put_text(object, "module", frame->module);
    put_line(object, frame->line);
}

/* A run of nameless frames in one module is said once. */
static void answer_host_stack(const HostStack *stack, json_t *array, const char *heading, Answer *answer)
{
    const HostFrame *said = NULL;
    EACH (frame, stack) {
        if (!frame->is_users ||
            (said && !said->function && !frame->function && said->module == frame->module))
            continue;
        put_host_frame(append_object(array), frame);
        say(answer, "%s    %s ", said ? "" : heading,
            frame->function ? name_shortened(frame->function) : "??");
        if (frame->line.file)
            say(answer, "at %s:%u\n", base_name(frame->line.file), frame->line.number);
        else
            say(answer, "in %s\n", base_name(frame->module));
        said = frame;
    }
}

void answer_launch_site(Session *session, Answer *answer)
{
    HostStack stack = session_launch_site(session);
    answer_host_stack(&stack, put_array(answer->json, "launched_from"), "launched on the host from\n",
                      answer);
    list_free(&stack);
}

static void put_error(json_t *object, const LoggedError *logged)
{
    const ApiError *error = &logged->error;
    const ApiErrorKind *kind = api_error_kind(error->code);
    put_text(object, "call", error->function);
    put_number(object, "code", (uint64_t)error->code);
    put_text(object, "name", error->name);
    put_text(object, "text", error->text);
    put_text(object, "detail", error->detail);
    put_text(object, "meaning", kind ? kind->meaning : "");
    put_number(object, "times", logged->times);
    put_number(object, "rank", error->rank);
    put_host_frame(object, &logged->caller);
    if (api_error_is_echo(error)) {
        json_t *fault = json_object();
        put_text(fault, "kernel", error->after.kernel);
        put_line(fault, error->after.launched.line);
        json_object_set_new(object, "repeats_fault", fault);
    }
}

static void say_error(const LoggedError *logged, Answer *answer)
{
    describe_api_error(logged, &answer->text);
    if (logged->times > 1)
        say(answer, " (%" PRIu64 " times)", logged->times);
    explain_api_error(&logged->error, &answer->text);
    say(answer, "\n");
}

void answer_failed_call(Session *session, Answer *answer)
{
    const LoggedError *logged = session_failed_call(session);
    json_t *object = json_object();
    put_error(object, logged);
    json_object_set_new(answer->json, "api_error", object);
    put_line(answer->json, logged->caller.line);
    say_error(logged, answer);
    if (logged->caller.line.file)
        say_source(session, answer, logged->caller.line);
}

void answer_failed_call_stack(Session *session, Answer *answer)
{
    const ApiError *error = &session_failed_call(session)->error;
    say(answer, "%s was called", error->function);
    answer_host_stack(&error->stack, put_array(answer->json, "host_frames"), " on the host from\n", answer);
}

static bool info_errors(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    const ApiLog *log = &session->api_log;
    RankStatuses ranks = ranks_survey(session);
    json_t *array = put_array(answer->json, "errors");
    EACH (logged, &log->errors) {
        put_error(append_object(array), logged);
        if (ranks.count > 1)
            say(answer, "rank %u: ", logged->error.rank);
        say_error(logged, answer);
    }
    if (log->dropped)
        say(answer, "and %" PRIu64 " more, past the log's limit\n", log->dropped);
    if (!session->launch.path || (ranks.count && ranks.at[0].rank.attached))
        say(answer, "failed calls are logged only in a program that warpsight starts\n");
    else if (!log->errors.count)
        say(answer, "no call of the CUDA runtime or driver has failed\n");
    list_free(&ranks);
    return true;
}

static bool catch_errors(Session *session, const char *arguments, Answer *answer)
{
    bool off = take_word(&arguments, "off");
    if (!off)
        (void)take_word(&arguments, "on");
    if (*arguments)
        return refuse(answer, "write `catch api-error`, or `catch api-error off`");
    if (!session->launch.path)
        return refuse(answer, "a %s makes no calls: give warpsight the program", session->target->kind);
    session->api_log.catching = !off;
    put_flag(answer->json, "catching", !off);
    say(answer, "a failing CUDA call will %s\n", off ? "only be logged" : "stop the program");
    return true;
}

const Command host_commands[] = {
    {"catch api-error", "", "[off]", "stop where a call of the CUDA runtime or driver fails", catch_errors,
     false},
    {"info api-errors", "", "", "list the calls that have failed, and what each usually means", info_errors,
     false},
    {0},
};
