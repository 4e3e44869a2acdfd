#include "core/commands/outcome.h"

#include <signal.h>

#include "core/commands/answer.h"
#include "core/commands/diagnosis_commands.h"
#include "core/commands/display_commands.h"
#include "core/commands/host_commands.h"
#include "core/explain/exceptions.h"
#include "core/target/history/history.h"

static uint32_t exception_of(const Session *session)
{
    return session->target->snapshot ? snapshot_exception(session->target->snapshot) : 0;
}

void describe_outcome(Buffer *out, Session *session)
{
    const Outcome *outcome = &session->outcome;
    if (!session->has_outcome)
        buffer_add_text(out, "not running");
    else if (outcome->reason == STOP_BREAKPOINT && session->hit.number)
        buffer_print(out, "%sbreakpoint %u", session->hit.temporary ? "temporary " : "", session->hit.number);
    else if (outcome->reason == STOP_BREAKPOINT)
        buffer_add_text(out, session->hit.temporary ? "kernel start" : "breakpoint");
    else if (outcome->reason == STOP_FAULT)
        buffer_print(out, "fault: %s",
                     diagnosis_fault(session) ? diagnosis_fault(session)->kind
                                              : exception_name(exception_of(session)));
    else if (session_failed_call(session))
        buffer_print(out, "failed call: %s", session_failed_call(session)->error.name);
    else if (outcome->reason == STOP_EXITED && outcome->signal)
        buffer_print(out, "killed by signal %d (%s)", outcome->signal, strsignal(outcome->signal));
    else if (outcome->reason == STOP_EXITED)
        buffer_print(out, "exited with status %d", outcome->status);
    else
        buffer_add_text(out, outcome->reason == STOP_STEP ? "stepped"
                             : outcome->revisited         ? "stopped"
                                                          : "interrupted");
}

static void add_note(Answer *answer, const char *note)
{
    json_t *notes = json_object_get(answer->json, "notes");
    append_text(notes ? notes : put_array(answer->json, "notes"), note);
    say(answer, "%s\n", note);
}

static void answer_exit(Session *session, Answer *answer)
{
    Arena arena = {0};
    put_number(answer->json, "status", (uint64_t)session->outcome.status);
    if (session->outcome.signal)
        put_number(answer->json, "signal", (uint64_t)session->outcome.signal);
    say(answer, "%s %s", session->name, session->outcome.signal ? "was " : "");
    describe_outcome(&answer->text, session);
    say(answer, "\n");
    int signal = session->outcome.signal;
    if (signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL || signal == SIGABRT)
        add_note(answer, "it crashed in host code, which is gdb's job");
    if (!session->target->used_cuda)
        add_note(answer, arena_format(&arena,
                                      "%s never started CUDA, so it had no kernel to debug: check that this "
                                      "is the CUDA program, and its arguments",
                                      session->name));
    json_t *unbound = put_array(answer->json, "never_bound");
    EACH (each, &session->breakpoints.all) {
        const Breakpoint *breakpoint = *each;
        if (breakpoint->ever_bound || !breakpoint->enabled)
            continue;
        if (breakpoint->number) {
            json_array_append_new(unbound, json_integer(breakpoint->number));
            add_note(answer, arena_format(&arena, "breakpoint %u (%s) was never bound: %s",
                                          breakpoint->number, breakpoint->text, breakpoint->why));
        } else if (session->target->used_cuda) {
            add_note(answer, breakpoint->why);
        }
    }
    arena_free(&arena);
}

void answer_ranks(const RankStatuses *ranks, Answer *answer)
{
    static const char *const states[] = {[RANK_RUNNING] = "running",
                                         [RANK_STOPPED] = "stopped",
                                         [RANK_ENDED] = "ended",
                                         [RANK_SILENT] = "silent",
                                         [RANK_UNREADABLE] = "unreadable"};
    json_t *array = put_array(answer->json, "ranks");
    EACH (each, ranks) {
        json_t *object = append_object(array);
        put_number(object, "rank", each->rank.number);
        put_text(object, "state", states[each->rank.state]);
        put_text(object, "place", each->state);
        put_flag(object, "differs", each->differs);
        if (each->rank.pid)
            put_number(object, "pid", (uint64_t)each->rank.pid);
        if (each->rank.host)
            put_text(object, "host", each->rank.host);
        if (each->rank.file)
            put_text(object, "file", each->rank.file);
    }
}

static void answer_job(Session *session, Answer *answer)
{
    RankStatuses ranks = ranks_survey(session);
    if (ranks.count > 1) {
        answer_ranks(&ranks, answer);
        if (session->outcome.reason != STOP_STEP) {
            ranks_describe(&ranks, "; ", &answer->text);
            say(answer, "\n");
        }
    }
    if (ranks.count > 1 && session->outcome.reason != STOP_EXITED)
        say(answer, "rank %u: ", session->target->rank);
    if (ranks.count)
        put_number(answer->json, "rank", session->target->rank);
    list_free(&ranks);
}

void answer_outcome(Session *session, Answer *answer)
{
    static const char *const reasons[] = {
        [STOP_BREAKPOINT] = "breakpoint", [STOP_STEP] = "step",     [STOP_FAULT] = "fault",
        [STOP_INTERRUPT] = "interrupt",   [STOP_EXITED] = "exited", [STOP_API_ERROR] = "api-error"};
    const Outcome *outcome = &session->outcome;
    put_text(answer->json, "reason", reasons[outcome->reason]);
    const History *history = session->target->history;
    if (history && history->stills.count) {
        put_number(answer->json, "stop", history->current + 1);
        put_flag(answer->json, "past", history_is_past(history));
    }
    answer_job(session, answer);
    if (history_is_past(history))
        say(answer, "in %s: ", session->target->kind);
    if (outcome->note)
        add_note(answer, outcome->note);
    if (outcome->thread_exited) {
        put_flag(answer->json, "thread_exited", true);
        add_note(answer, outcome->reason == STOP_STEP
                             ? "the focus thread has exited; the focus moves to a live one"
                             : "the focus thread has exited, the last of its kernel; the program ran on");
    }
    if (outcome->reason == STOP_EXITED) {
        answer_exit(session, answer);
        return;
    }
    if (session_failed_call(session)) {
        answer_failed_call(session, answer);
        return;
    }
    if (*session->hit.trouble)
        add_note(answer, session->hit.trouble);
    if (*session->hit.others)
        add_note(answer, session->hit.others);
    if (outcome->reason == STOP_BREAKPOINT && session->hit.number)
        put_number(answer->json, "breakpoint", session->hit.number);
    if (outcome->reason != STOP_STEP && !(outcome->revisited && outcome->reason == STOP_INTERRUPT)) {
        describe_outcome(&answer->text, session);
        say(answer, ", ");
    }
    if (outcome->reason == STOP_FAULT)
        put_text(answer->json, "kind", exception_name(exception_of(session)));
    if (outcome->reason == STOP_FAULT)
        answer_fault(session, answer);
    else
        answer_position(session, answer);
    if (outcome->reason == STOP_INTERRUPT && !outcome->revisited)
        answer_hang(session, answer);
    answer_displays(session, answer);
}
