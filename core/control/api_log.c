#include "core/control/api_log.h"

#include "core/base/text.h"
#include "core/explain/api_errors.h"
#include "core/symbols/names.h"

enum { MOST_ERRORS = 1000 };

static bool same_call(const LoggedError *logged, const ApiError *error, const HostFrame *caller)
{
    return logged->error.code == error->code && logged->error.function == error->function &&
           logged->error.rank == error->rank && same_line(logged->caller.line, caller->line) &&
           logged->caller.function == caller->function;
}

/* Asking for the last error is how a careful program hears of one that is logged already. */
static bool is_asked_for(const ApiLog *log, const ApiError *error)
{
    bool asks = starts_with(error->function, "cudaGetLastError") ||
                starts_with(error->function, "cudaPeekAtLastError");
    EACH (logged, &log->errors)
        if (asks && logged->error.code == error->code && logged->error.rank == error->rank)
            return true;
    return false;
}

const LoggedError *api_log_add(ApiLog *log, const ApiError *error)
{
    const ApiErrorKind *kind = api_error_kind(error->code);
    HostFrame caller = host_stack_caller(&error->stack);
    LoggedError *found = NULL;
    if ((kind && kind->expected) || is_asked_for(log, error))
        return NULL;
    EACH (logged, &log->errors)
        found = same_call(logged, error, &caller) ? logged : found;
    if (!found && log->errors.count == MOST_ERRORS) {
        log->dropped++;
        return NULL;
    }
    if (!found) {
        found = list_push(&log->errors, {*error, caller, 0, 0});
        found->error.detail = formatted("%s", error->detail);
        found->error.stack = (HostStack){0};
        EACH (frame, &error->stack)
            list_push(&found->error.stack, *frame);
    }
    found->times++;
    found->order = ++log->counted;
    return found;
}

void api_log_clear(ApiLog *log)
{
    EACH (logged, &log->errors) {
        free((char *)logged->error.detail);
        list_free(&logged->error.stack);
    }
    list_free(&log->errors);
    log->dropped = 0;
}

void describe_host_frame(const HostFrame *frame, Buffer *out)
{
    if (frame->line.file)
        buffer_print(out, "%s:%u", base_name(frame->line.file), frame->line.number);
    else if (frame->function)
        buffer_add_text(out, name_shortened(frame->function));
    else
        buffer_add_text(out, frame->module ? base_name(frame->module) : "an unknown place");
}

void describe_api_error(const LoggedError *logged, Buffer *out)
{
    const ApiError *error = &logged->error;
    buffer_print(out, "%s failed %s ", error->function, logged->caller.line.file ? "at" : "in");
    describe_host_frame(&logged->caller, out);
    buffer_print(out, " with %s (%d): %s", error->name, error->code, error->text);
}

bool api_error_is_echo(const ApiError *error)
{
    const ApiErrorKind *kind = api_error_kind(error->code);
    return kind && kind->sticky && error->after.kernel;
}

void explain_api_error(const ApiError *error, Buffer *out)
{
    const ApiErrorKind *kind = api_error_kind(error->code);
    for (const char *line = error->detail; *line; line = skip_space(line + strcspn(line, "\n")))
        buffer_print(out, "\n  the driver says: %.*s", (int)strcspn(line, "\n"), line);
    if (api_error_is_echo(error)) {
        buffer_print(out, "\n  This call did nothing wrong: it repeats the fault of %s, launched from ",
                     name_shortened(error->after.kernel));
        describe_host_frame(&error->after.launched, out);
    } else if (kind) {
        buffer_print(out, "\n  %s", kind->meaning);
    }
}
