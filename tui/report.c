/* `warpsight report`: the whole diagnosis at once, for a batch job or a bug report. */
#include <signal.h>

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/outcome.h"
#include "core/control/diagnosis.h"
#include "core/control/ranks.h"
#include "core/target/trap.h"
#include "tui/batch.h"
#include "tui/front.h"
#include "tui/subcommands.h"

enum { EXIT_FAULT = 3 };

/* Adds a command's text under a heading, and those of its fields that are new. Nothing if it fails, or if its
 * list `needed` is empty. */
static void add_section(Session *session, Answer *report, const char *heading, const char *command,
                        const char *needed)
{
    Answer answer;
    command_execute(session, command, &answer);
    if (answer.ok)
        json_object_update_missing(report->json, answer.json);
    if (answer.ok && (!needed || json_array_size(json_object_get(answer.json, needed))))
        say(report, "\n%s%s%s", heading, *heading ? ":\n" : "", buffer_text(&answer.text));
    answer_free(&answer);
}

static bool obey(void *session, const char *command)
{
    Answer answer;
    command_execute(session, command, &answer);
    if (!answer.ok)
        complain(answer.error.text);
    answer_free(&answer);
    return true;
}

static void add_heading(Session *session, bool of_ranks, Answer *report)
{
    const Target *target = session->target;
    Buffer launch = {0};
    put_text(report->json, "target", session->name);
    if (!of_ranks || session->launch.path) /* several dumps go by the name of the first */
        say(report, "%s%s", session->name, of_ranks ? ", " : "");
    if (of_ranks)
        say(report, "rank %u", target->rank);
    if (session_grid(session)) {
        describe_launch(&launch, session->target, session_grid(session));
        put_text(report->json, "launch", buffer_text(&launch));
        say(report, ": %s", buffer_text(&launch));
    }
    if (*target->device_name) {
        put_text(report->json, "gpu", target->device_name);
        say(report, " on %s", target->device_name);
    }
    list_free(&launch);
    if (session->diagnosis->report) {
        say(report, ": a %s\n", target->kind);
        return;
    }
    put_text(report->json, "reason",
             diagnosis_fault(session)                     ? "fault"
             : session->outcome.reason == STOP_EXITED     ? "exited"
             : session->outcome.reason == STOP_BREAKPOINT ? "breakpoint"
                                                          : "interrupt");
    if (session->outcome.reason == STOP_EXITED) {
        put_number(report->json, "status", (uint64_t)session->outcome.status);
        say(report, ": ");
        describe_outcome(&report->text, session);
    }
    say(report, "%s\n", diagnosis_fault(session) ? "" : "; no device fault was seen");
    if (session->outcome.reason != STOP_EXITED || !session->launch.path || !session->target->used_cuda)
        return;
    const char *caveat =
        "That does not prove the run clean. The hardware lets many bad accesses pass, and under a debugger "
        "the driver "
        "can lose a fault at the very end of an optimised kernel: `warpsight check` finds both.";
    put_text(report->json, "caveat", caveat);
    say(report, "%s\n", caveat);
}

static void add_source(Session *session, Answer *report, Line line)
{
    if (!line.file)
        return;
    say(report, "\n");
    say_source(session, report, line);
}

static bool compose(Session *session, Answer *report)
{
    const Fault *fault = diagnosis_fault(session);
    bool found = fault;
    RankStatuses ranks = ranks_survey(session);
    bool of_ranks = ranks.count > 1;
    list_free(&ranks);
    add_heading(session, of_ranks, report);
    if (session->diagnosis->report) {
        add_section(session, report, "", "info findings", NULL);
        EACH (defect, &session->diagnosis->report->defects)
            found |= defect->side_count > 0;
    } else if (fault) {
        add_section(session, report, "", "info fault", NULL);
        add_source(session, report, fault->spot.line);
    } else {
        add_section(session, report, "Threads", diagnosis_may_hang(session) ? "info hang" : "info divergence",
                    NULL);
    }
    if (fault && fault->culprits.count) {
        add_section(session, report, "Backtrace", "backtrace 40", "frames");
        add_section(session, report, "Variables", "info locals", "variables");
    }
    if (session->launch.path)
        add_section(session, report, "Failed CUDA calls", "info api-errors", "errors");
    if (of_ranks)
        add_section(session, report, "Ranks", "info ranks", NULL);
    put_flag(report->json, "fault", found);
    return found;
}

static void print_report(const Answer *report, bool as_json)
{
    if (as_json)
        print_json_line(report->json);
    else
        text_write_safe(stdout, report->text.at, report->text.count);
}

/* A job's time limit, which comes as SIGTERM, gets the diagnosis of a hang just as Ctrl-C does. */
static bool run_to_end(Session *session, Error *error)
{
    struct sigaction interrupt;
    batch_catch_interrupts(session);
    sigaction(SIGINT, NULL, &interrupt);
    sigaction(SIGTERM, &interrupt, NULL);
    bool ran = session_move(session, (Move){.kind = MOVE_START}, error);
    bell_silence(&session->interrupt);
    /* With nobody to go on from a trap, it is the fault that it would be with no debugger. */
    Thread thread = session_thread(session);
    if (ran && session->outcome.reason == STOP_BREAKPOINT && thread.warp) {
        warp_note_trap(session->target, (Warp *)thread.warp);
        if (diagnosis_fault(session))
            diagnosis_focus_on_fault(session);
    }
    return ran;
}

/* Fills in the error only if there is no report. */
static int report_on(Session *session, const Options *options, Error *error)
{
    Answer report = {.json = json_pack("{sssb}", "command", "report", "ok", true)};
    int status = EXIT_FAILURE;
    bool ready =
        options_each_command(options, obey, session) || fail(error, "a file of commands could not be read");
    if (!session->launch.path && session->target->history)
        obey(session, "timeline end");
    if (ready && session->launch.path && !run_to_end(session, error)) {
        complain(error->text);
    } else if (ready) {
        *error->text = '\0';
        bool ended = options->child_result && session->outcome.reason == STOP_EXITED;
        status = compose(session, &report) ? EXIT_FAULT : ended ? session->outcome.status : EXIT_SUCCESS;
        print_report(&report, options->json);
    }
    batch_catch_interrupts(NULL);
    signal(SIGTERM, SIG_DFL);
    answer_free(&report);
    return ferror(stdout) ? EXIT_FAILURE : status;
}

int report_main(int count, char **arguments)
{
    char **words = allocate((size_t)count + 2, sizeof *words);
    words[0] = arguments[0];
    words[1] = "--batch";
    memcpy(words + 2, arguments + 1, (size_t)(count - 1) * sizeof *words);
    Options options = options_parse(count + 1, words);
    Session session = {0};
    Batch batch;
    batch_attach(&batch, &session, true); /* which keeps the program's output out of the report */
    Error error = {0};
    int status = front_open(&session, &options, &error);
    status = status ? status : report_on(&session, &options, &error);
    if (*error.text && options.json)
        print_json_failure("report", error.text);
    session_close(&session);
    batch_free(&batch);
    options_free(&options);
    free(words);
    return status;
}
