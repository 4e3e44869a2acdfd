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

static void begin_recording(Session *session, bool cut_short)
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
    if (cut_short)
        session_notice(session, "%s is cut short or damaged: showing its first %zu stop%s", session->name,
                       history->stills.count, plural(history->stills.count));
}

bool session_open(Session *session, const char *name, Error *error)
{
    bell_open(&session->interrupt);
    session->name = formatted("%s", base_name(name));
    bool cut_short = false;
    session->keeper.allowance = step_allowance;
    session->diagnosis = NEW(Diagnosis);
    if (!diagnosis_open_report(session, name, error))
        return false;
    if (!session->target)
        session->target = target_open(name, &session->launch, &cut_short, error);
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
        begin_recording(session, cut_short);
    diagnosis_arrive(session);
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

/* A breakpoint on a line whose first instruction belongs to an inlined call stops at the call. */
static uint32_t calls_inside_line(Target *target, uint64_t pc, Line line)
{
    const Site *site = site_at(target_code(target, pc));
    uint32_t calls = 0;
    if (same_line(site->line, line))
        return 0;
    for (const Inlined *call = site->inlined; call; call = call->caller) {
        calls++;
        if (same_line(call->call, line))
            return calls;
    }
    return 0;
}

/* A source that is not on this host is fetched from the program's. */
static void fetch_source(Session *session, const char *file)
{
    Buffer text = {0};
    if (file && sources_get(&session->sources, file)->missing &&
        session->target->ops->read_file(session->target, file, &text))
        sources_provide(&session->sources, file, text.at, text.count);
    list_free(&text);
}

static void fetch_sources(Session *session, Thread thread)
{
    Stack stack;
    Frame frame;
    stack_open(&stack, session->target, thread);
    for (size_t number = 0; stack_frame(&stack, number, &frame); number++)
        fetch_source(session, frame.line.file);
    stack_close(&stack);
}

static void arrive_on_gpu(Session *session)
{
    Target *target = session->target;
    Outcome *outcome = &session->outcome;
    Thread thread = snapshot_nearest(target->snapshot, outcome->thread);
    session->stops++;
    session->has_outcome = true;
    target->unentered = (struct Unentered){0};
    if (!thread.warp)
        return;
    session_focus(session, outcome->thread = thread_id(thread));
    if (outcome->reason == STOP_BREAKPOINT && !outcome->revisited)
        outcome->unentered = calls_inside_line(target, thread_pc(thread), session->hit.line);
    target->unentered = (struct Unentered){thread_pc(thread), outcome->unentered};
    if (session->launch.host)
        fetch_sources(session, thread);
}

void session_arrive(Session *session)
{
    arrive_on_gpu(session);
    const LoggedError *failure = session_failed_call(session);
    if (failure)
        session->listed = failure->caller.line;
    if (failure && session->launch.host)
        fetch_source(session, failure->caller.line.file);
}

static bool check_move(Session *session, const Move *move, Error *error)
{
    const Target *target = session->target;
    if (!target->ops->move)
        return fail(error, "a %s cannot run or step: give warpsight the program to do that", target->kind);
    if (move->kind == MOVE_START || move->kind >= MOVE_TICK || move->backward ||
        history_is_past(target->history))
        return true;
    if (move->kind == MOVE_CONTINUE)
        return target->started || session_need_kernel(session, error);
    if (!session_need_thread(session, error))
        return false;
    if (session->outcome.reason == STOP_FAULT)
        return fail(error,
                    "a kernel cannot step after a fault: `reverse-next` goes back, and `run` starts again");
    return true;
}

/* Chooses the frame that a step is in. A callee without lines is stepped out of; a kernel has no way out. */
static bool adapt_to_code(Session *session, Move *move, Error *error)
{
    Thread thread = session_thread(session);
    if (!thread.warp || move->kind <= MOVE_CONTINUE || move->kind >= MOVE_TICK)
        return true;
    bool by_line = move->kind == MOVE_NEXT || move->kind == MOVE_STEP ||
                   (move->kind == MOVE_UNTIL && !move->until.count);
    Function *function = target_code(session->target, thread_pc(thread)).function;
    if (by_line && !move->backward && function && function->is_kernel && !function_has_lines(function))
        return fail(error, "no line information in %s: " REBUILD_FOR_LINES ", or use `stepi`", session->name);
    move->frame = move->kind == MOVE_FINISH || move->kind == MOVE_UNTIL ? session->frame : 0;
    if (thread_pc(thread) == session->target->unentered.pc)
        move->frame += session->target->unentered.calls;
    return true;
}

/* `step` at an inlined call that has not been entered only has to enter it. */
static bool enter_inlined(Session *session, const Move *move)
{
    Target *target = session->target;
    if (move->kind != MOVE_STEP || !move->frame || move->backward || history_is_past(target->history))
        return false;
    target->unentered.calls--;
    const char *file = target_site(target, target->unentered.pc).line.file;
    if (!file || path_is_toolkit(file)) {
        target->unentered.calls++;
        return false;
    }
    session->outcome =
        (Outcome){.reason = STOP_STEP, .thread = session->focus, .unentered = target->unentered.calls};
    return true;
}

/* Warps would pass a breakpoint unseen if they ran on before an interrupted test of its condition was done.
 */
static bool finish_conditions(Session *session, const Move *move)
{
    Breakpoints *breakpoints = &session->breakpoints;
    const Target *target = session->target;
    if (breakpoints->reviewing)
        return false;
    bool due = breakpoints->cut_short && move->kind == MOVE_CONTINUE && target->snapshot &&
               target->history->back_end;
    breakpoints->cut_short = false;
    if (!due)
        return false;
    Outcome outcome = {.reason = STOP_BREAKPOINT, .thread = session->focus};
    if (!breakpoints_choose_again(breakpoints, session->focus, &outcome.thread, &session->hit)) {
        if (!breakpoints->cut_short)
            return false;
        outcome.reason = STOP_INTERRUPT;
    }
    session->outcome = outcome;
    return true;
}

bool session_move(Session *session, Move move, Error *error)
{
    Target *target = session->target;
    bool had_strayed = session->strayed && move.kind == MOVE_GO_TO;
    move.thread = had_strayed ? session->chosen : session->focus;
    move.reach = session->reach;
    diagnosis_adapt_move(session, &move);
    if (!check_move(session, &move, error) || !adapt_to_code(session, &move, error))
        return false;
    if (move.kind == MOVE_START)
        session->focus = move.thread = (ThreadId){0};
    bool jumps = move.kind == MOVE_GO_TO || move.backward;
    session->breakpoints.reviewing = history_reviews(target->history, &move);
    if (move.kind == MOVE_START || (jumps && !session->breakpoints.reviewing))
        breakpoints_forget_launches(&session->breakpoints);
    Thread leaving = session_thread(session);
    if (leaving.warp && target->history->stills.count && target->history->back_end &&
        !target->history->every_line && !history_is_past(target->history))
        keeper_keep(&session->keeper, target, (Warps){leaving.warp, 1}, 1u << leaving.lane);
    session->hit = (Hit){0};
    if (!finish_conditions(session, &move) && !enter_inlined(session, &move)) {
        Outcome outcome = {0};
        session->listener.progress(session->listener.owner,
                                   move.kind <= MOVE_CONTINUE ? "running" : "stepping", 0, 0);
        if (!target->ops->move(target, &move, &outcome, error)) {
            breakpoints_drop_spent(&session->breakpoints);
            session->has_outcome &= target->started;
            return false;
        }
        session->outcome = outcome;
        session->breakpoints.cut_short &= session->breakpoints.reviewing || outcome.reason == STOP_INTERRUPT;
    }
    session_arrive(session);
    if (!session->outcome.revisited && !session->breakpoints.reviewing)
        ranks_remember(session);
    if (move.kind <= MOVE_CONTINUE && session->outcome.reason != STOP_EXITED &&
        !session->breakpoints.reviewing)
        ranks_gather(session);
    breakpoints_drop_spent(&session->breakpoints);
    session->chosen = move.thread;
    session->strayed = move.kind == MOVE_GO_TO && target->history->every_line &&
                       session->outcome.reason == STOP_STEP && !same_thread(session->focus, move.thread);
    if (session->strayed && !had_strayed)
        session->outcome.note = "the focus thread is not running at this stop; another stands in until it is";
    diagnosis_arrive(session);
    return true;
}
