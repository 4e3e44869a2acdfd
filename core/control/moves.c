/* A session's moves, and its arrival at their stops. */
#include "core/control/diagnosis.h"
#include "core/control/session.h"
#include "core/target/history/history.h"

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
