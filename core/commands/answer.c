#include "core/commands/answer.h"

#include <inttypes.h>
#include <signal.h>

#include "core/base/text.h"
#include "core/commands/diagnosis_commands.h"
#include "core/commands/display_commands.h"
#include "core/commands/host_commands.h"
#include "core/commands/source_commands.h"
#include "core/control/diagnosis.h"
#include "core/eval/format.h"
#include "core/explain/exceptions.h"
#include "core/symbols/names.h"
#include "core/target/history/history.h"

json_t *safe_string(const char *text)
{
    Buffer safe = {0};
    text_add_safe(&safe, text, strlen(text));
    json_t *string = json_string(buffer_text(&safe));
    list_free(&safe);
    return string;
}

void put_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, safe_string(text));
}

void put_number(json_t *object, const char *key, uint64_t number)
{
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

void put_address(json_t *object, const char *key, uint64_t address)
{
    json_object_set_new(object, key, json_sprintf("0x%" PRIx64, address));
}

void put_flag(json_t *object, const char *key, bool flag)
{
    json_object_set_new(object, key, json_boolean(flag));
}

void put_dim3(json_t *object, const char *key, Dim3 value)
{
    json_object_set_new(object, key,
                        json_pack("[III]", (json_int_t)value.x, (json_int_t)value.y, (json_int_t)value.z));
}

json_t *put_array(json_t *object, const char *key)
{
    json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

json_t *append_object(json_t *array)
{
    json_array_append_new(array, json_object());
    return json_array_get(array, json_array_size(array) - 1);
}

void put_line(json_t *object, Line line)
{
    if (!line.file)
        return;
    put_text(object, "file", line.file);
    put_number(object, "line", line.number);
}

void put_thread(json_t *object, const Grid *grid, ThreadId thread)
{
    put_dim3(object, "block", dim3_unflatten(thread.block, grid->blocks));
    put_dim3(object, "thread", dim3_unflatten(thread.thread, grid->threads));
}

void put_value(json_t *object, Buffer *text, const Context *context, Value value, char letter)
{
    Buffer shown = {0};
    Absence absent = value_format(context, value, letter, &shown);
    put_text(object, absent ? "unavailable" : "value", absent ? absent : buffer_text(&shown));
    buffer_print(text, absent ? "<%s>" : "%s", absent ? absent : buffer_text(&shown));
    list_free(&shown);
}

static void describe_extent(Buffer *out, Dim3 size)
{
    if (size.z > 1)
        buffer_add_text(out, dim3_text(size).text);
    else if (size.y > 1)
        buffer_print(out, "(%u,%u)", size.x, size.y);
    else
        buffer_print(out, "%u", size.x);
}

void describe_launch(Buffer *out, Target *target, const Grid *grid)
{
    const Function *kernel = target_code(target, grid->entry).function;
    buffer_print(out, "%s<<<", kernel ? name_shortened(name_for_display(kernel->symbol)) : "??");
    describe_extent(out, grid->blocks);
    buffer_add_text(out, ",");
    describe_extent(out, grid->threads);
    buffer_add_text(out, ">>>");
}

void say_source(Session *session, Answer *answer, Line line)
{
    const Source *source = sources_get(&session->sources, line.file);
    if (source->missing)
        say(answer, "%s\n", source->missing);
    else if (line.number && line.number <= source->lines.count)
        say(answer, "%u\t%s\n", line.number, source->lines.at[line.number - 1]);
    else
        say(answer, "%s has no line %u: it has changed since the build, so build again\n",
            base_name(line.file), line.number);
}

void answer_position(Session *session, Answer *answer)
{
    Stack stack;
    Context context;
    Error why;
    if (!session_context(session, &stack, &context, &why)) {
        say(answer, "%s\n", why.text);
        return;
    }
    const Frame *frame = &context.frame;
    const Grid *grid = session_grid(session);
    put_line(answer->json, frame->line);
    put_thread(answer->json, grid, session->focus);
    put_text(answer->json, "function", frame_function(frame));
    put_number(answer->json, "frame", session->frame);
    put_number(answer->json, "grid", grid->id);
    put_number(answer->json, "device", grid->device);
    put_number(answer->json, "sm", stack.thread.warp->sm);
    put_number(answer->json, "warp", stack.thread.warp->number);
    put_number(answer->json, "warp_slot", stack.thread.warp->slot);
    put_number(answer->json, "lane", stack.thread.lane);
    if (frame->line.file)
        say(answer, "%s at %s:%u, ", name_shortened(frame_function(frame)), base_name(frame->line.file),
            frame->line.number);
    else
        describe_code(&answer->text, frame->code);
    say(answer, frame->line.file ? "" : ", ");
    describe_thread(&answer->text, grid, session->focus);
    say(answer, "\n");
    if (frame->line.file)
        say_source(session, answer, frame->line);
    else if (frame->code.function && frame->code.function->is_kernel && session->outcome.reason != STOP_STEP)
        say(answer,
            "no line information in %s: " REBUILD_FOR_LINES "; `disassemble` and `stepi` work without\n",
            session->name);
    answer_staleness(session, answer, frame->code, frame->line);
    stack_close(&stack);
}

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
    json_array_append_new(notes ? notes : put_array(answer->json, "notes"), safe_string(note));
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
                                         [RANK_SILENT] = "silent"};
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
