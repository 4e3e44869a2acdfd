#include "core/control/session.h"

#include <stdarg.h>

#include "core/base/text.h"
#include "core/control/diagnosis.h"
#include "core/control/open.h"
#include "core/target/history/history.h"

static void on_code_changed(void *owner)
{
    breakpoints_bind(&((Session *)owner)->breakpoints);
}

static void on_new_run(void *owner)
{
    Session *session = owner;
    breakpoints_new_run(&session->breakpoints);
    EACH (source, &session->sources.files)
        (*source)->provided &= !session->launch.host; /* to be fetched again */
    sources_refresh(&session->sources);
    keeper_free(&session->keeper);
    api_log_clear(&session->api_log);
    list_free(&session->rank_stops);
    session->driver_us = 0;
}

static bool on_failed_call(void *owner, const ApiError *error)
{
    enum { MOST_NOTICES = 20 };
    Session *session = owner;
    const ApiLog *log = &session->api_log;
    const LoggedError *logged = api_log_add(&session->api_log, error);
    bool stops = logged && log->catching && error->can_stop;
    if (!logged || stops || logged->times > 1 || log->errors.count > MOST_NOTICES)
        return stops;
    RankStatuses ranks = ranks_survey(session);
    Buffer text = {0};
    if (ranks.count > 1)
        buffer_print(&text, "rank %u: ", error->rank);
    describe_api_error(logged, &text);
    explain_api_error(error, &text);
    if (log->errors.count == MOST_NOTICES)
        buffer_add_text(&text, "\n`info api-errors` lists any further failed calls");
    session->listener.notice(session->listener.owner, buffer_text(&text));
    list_free(&text);
    list_free(&ranks);
    return false;
}

static bool on_arrivals(void *owner, const Arrivals *arrivals, ThreadId *chosen)
{
    Session *session = owner;
    return breakpoints_choose(&session->breakpoints, arrivals, session->focus, chosen, &session->hit);
}

static void on_notice(void *owner, const char *text)
{
    session_notice(owner, "%s", text);
}

void session_notice(Session *session, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    session->listener.notice(session->listener.owner, text);
}

void session_find_cause(Session *session)
{
    const Snapshot *snapshot = session->target->snapshot;
    Thread thread = snapshot_faulted(snapshot);
    session->outcome =
        (Outcome){.reason = thread.warp || snapshot->orphan.exception ? STOP_FAULT : STOP_INTERRUPT};
    EACH (warp, &snapshot->warps) {
        if (!thread.warp && warp->broken) {
            thread = warp_leader(warp);
            session->outcome.reason = session->outcome.reason == STOP_FAULT ? STOP_FAULT : STOP_BREAKPOINT;
        }
    }
    thread = thread.warp ? thread : snapshot_nearest(snapshot, (ThreadId){0});
    if (thread.warp)
        session->focus = session->outcome.thread = thread_id(thread);
    session->has_outcome = true;
}

void session_tell_damage(Session *session)
{
    Target *target = session->target;
    EACH (damage, &target->damage)
        session_notice(session, "%s", *damage);
    texts_free(&target->damage);
    const char *damage = modules_take_damage(&target->modules);
    if (damage)
        session_notice(session,
                       "a code image in %s is damaged: %s. Frames, lines or variables may be missing",
                       session->name, damage);
}

static void begin_recording(Session *session)
{
    const History *history = session->target->history;
    EACH (source, &history->sources)
        sources_provide(&session->sources, source->path, source->text.at, source->text.count);
    Thread thread = snapshot_nearest(session->target->snapshot, history->stills.at[0].outcome.thread);
    session->outcome = history->stills.at[0].outcome;
    session->outcome.revisited = true;
    session->hit.temporary = history->every_line;
    if (thread.warp)
        session->focus = thread_id(thread);
}

bool session_open(Session *session, const char *name, Error *error)
{
    bell_open(&session->interrupt);
    session->name = formatted("%s", base_name(name));
    session->keeper.allowance = step_allowance;
    session->diagnosis = NEW(Diagnosis);
    if (!diagnosis_open_report(session, name, error))
        return false;
    if (!session->target)
        session->target = target_open(name, &session->launch, error);
    if (!session->target)
        return false;
    const char *path = session->launch.path ? session->launch.path : name;
    sources_set_origin(&session->sources, path);
    session->breakpoints = (Breakpoints){.target = session->target, .program = session->name};
    session->target->hooks = (Hooks){session,   on_code_changed,     on_new_run,    on_arrivals,
                                     on_notice, &session->interrupt, on_failed_call};
    if (session->target->snapshot)
        session_find_cause(session);
    if (session->target->snapshot)
        ranks_gather(session);
    if (session->target->snapshot && session->target->history)
        begin_recording(session);
    diagnosis_arrive(session);
    session_tell_damage(session);
    return true;
}

void session_close(Session *session)
{
    diagnosis_free(session->diagnosis);
    inspection_free(&session->inspection);
    breakpoints_free(&session->breakpoints);
    target_close(session->target);
    keeper_free(&session->keeper);
    sources_free(&session->sources);
    api_log_clear(&session->api_log);
    list_free(&session->rank_stops);
    texts_free(&session->launch.environment);
    bell_close(&session->interrupt);
    texts_free(&session->launch.arguments);
    free(session->launch.path);
    free(session->launch.input_file);
    free(session->name);
}

Thread session_thread(const Session *session)
{
    return snapshot_thread(session->target->snapshot, session->focus);
}

const Grid *session_grid(const Session *session)
{
    return snapshot_grid(session->target->snapshot, session->focus.device, session->focus.grid);
}

bool session_need_kernel(const Session *session, Error *error)
{
    if (session_grid(session))
        return true;
    if (!session->target->started && !session->target->ops->move)
        return fail(error, "a %s holds no threads: `warpsight check --from FILE PROGRAM` can rerun to them",
                    session->target->kind);
    if (!session->target->started)
        return fail(error, "the program is not running: `run` starts it");
    if (session->outcome.reason == STOP_EXITED)
        return fail(error, "the program has ended: `reverse-next` goes back, and `start` to the beginning");
    if (session_failed_call(session))
        return fail(error,
                    "the host has stopped in a failed call, with no kernel on the GPU: `continue` goes on");
    if (!session->target->ops->move)
        return fail(error, "no thread was on the GPU when this %s was made", session->target->kind);
    return fail(error, "no kernel is on the GPU just now: set a breakpoint, and `continue`");
}

bool session_need_thread(const Session *session, Error *error)
{
    if (!session_need_kernel(session, error))
        return false;
    return session_thread(session).warp ||
           fail(error, "the thread in focus %s: choose a live one",
                snapshot_why_absent(session->target->snapshot, session->focus));
}

bool session_context(Session *session, Stack *stack, Context *context, Error *error)
{
    if (!session_need_thread(session, error))
        return false;
    stack_open(stack, session->target, session_thread(session));
    context->stack = stack;
    while (!stack_frame(stack, session->frame, &context->frame))
        session->frame = (uint32_t)stack->frames.count - 1;
    return true;
}

Line session_line(Session *session)
{
    Stack stack;
    Context context;
    Error ignored;
    if (!session_context(session, &stack, &context, &ignored))
        return (Line){0};
    stack_close(&stack);
    return context.frame.line;
}

HostStack session_launch_site(Session *session)
{
    HostStack stack = {0};
    if (session_grid(session) && session->target->ops->read_launch_site)
        session->target->ops->read_launch_site(session->target, session_grid(session), &stack);
    return stack;
}

const LoggedError *session_failed_call(const Session *session)
{
    const ApiLog *log = &session->api_log;
    const LoggedError *latest = NULL;
    EACH (logged, &log->errors)
        if (logged->error.rank == session->target->rank && (!latest || logged->order > latest->order))
            latest = logged;
    return session->has_outcome && session->outcome.reason == STOP_API_ERROR ? latest : NULL;
}

int session_attached(const Session *session)
{
    RankStatuses ranks = ranks_survey(session);
    int pid = ranks.count && ranks.at[0].rank.attached && ranks.at[0].rank.state != RANK_ENDED
                  ? ranks.at[0].rank.pid
                  : 0;
    list_free(&ranks);
    return pid;
}

void session_focus(Session *session, ThreadId thread)
{
    session->focus = thread;
    session->strayed = false;
    session->frame = 0;
    session->listed = (Line){0};
}
