/* Commands that run the program once more to find what is wrong: under the sanitizer, or up to the culprit.
 */
#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/diagnosis_commands.h"
#include "core/commands/outcome.h"
#include "core/control/checker.h"
#include "core/control/rerun.h"

static bool show_report(Session *session, Report *report, Answer *answer)
{
    if (!report)
        return false;
    diagnosis_take_report(session, report);
    return answer_findings(session, SUBJECT_REPORT, answer);
}

static bool check(Session *session, const char *arguments, Answer *answer)
{
    const char *tool = *arguments ? checker_tool_named(arguments) : checker_tools[0];
    if (!tool)
        return refuse(answer, CHECKER_TOOLS_ARE ", not `%s`", arguments);
    if (session->launch.host)
        return refuse(answer,
                      "`check` runs the program here, not on %s: run compute-sanitizer there with "
                      "--log-file, and `check from` that file",
                      session->launch.host);
    if (!session->launch.path)
        return refuse(answer, "a %s cannot run: give warpsight the program to check it",
                      session->target->kind);
    if (session->target->started) { /* a stopped kernel would keep the GPU from the sanitizer */
        session->target->ops->kill(session->target);
        session->has_outcome = false;
    }
    return show_report(session, checker_run(session, tool, &answer->error), answer);
}

static bool check_from(Session *session, const char *arguments, Answer *answer)
{
    Report *report = checker_load(arguments, &answer->error);
    if (report && !checker_recognises(arguments)) {
        report_free(report);
        return refuse(answer, "%s is no report of compute-sanitizer: make one with --log-file", arguments);
    }
    return show_report(session, report, answer);
}

static bool info_findings(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    return answer_findings(session, SUBJECT_REPORT, answer);
}

/* `2`, or `2.2` for the second access of a race. */
static bool choose_defect(Session *session, const char *text, const Defect **defect, const Side **side,
                          Answer *answer)
{
    const Report *report = session->diagnosis->report;
    uint64_t number = 0, access = 1;
    if (!report)
        return refuse(answer, "nothing has been checked: `check` runs compute-sanitizer");
    bool spelled =
        take_number(&text, &number) && (!*text || (*text++ == '.' && take_number(&text, &access) && !*text));
    if (!spelled || !number || number > report->defects.count)
        return refuse(answer, "give a finding's number, as `info findings` shows them: there %s %zu",
                      report->defects.count == 1 ? "is" : "are", report->defects.count);
    *defect = &report->defects.at[number - 1];
    if (!access || access > MAX((*defect)->side_count, 1))
        return refuse(answer, "that finding has no such access");
    *side = &(*defect)->sides[access - 1];
    return true;
}

static bool check_show(Session *session, const char *arguments, Answer *answer)
{
    const Defect *defect;
    const Side *side;
    if (!choose_defect(session, arguments, &defect, &side, answer))
        return false;
    Line line = side->users.line.file ? side->users.line : defect_line(defect);
    if (!line.file)
        return refuse(answer,
                      "the report has no line for this: " REBUILD_FOR_LINES ", and -g for the host's");
    diagnosis_show_line(session, line);
    put_line(answer->json, line);
    say_source(session, answer, line);
    return true;
}

static void say_preview(Session *session, const Fault *preview, Answer *answer)
{
    Arena arena = {0};
    Findings findings = {.arena = &arena};
    add_row(&findings, ROW_PLAIN, 0, "The next instruction will fault in:");
    findings_of_culprits(session, preview, &findings, answer->json);
    findings_print(&findings, &answer->text);
    list_free(&findings.rows);
    arena_free(&arena);
}

static bool rerun(Session *session, const char *arguments, Answer *answer)
{
    const Defect *defect;
    const Side *side;
    Rerun result;
    if (*arguments ? !choose_defect(session, arguments, &defect, &side, answer) ||
                         !rerun_to_defect(session, defect, side, &result, &answer->error)
                   : !rerun_to_fault(session, &result, &answer->error))
        return false;
    answer_outcome(session, answer);
    put_flag(answer->json, "caught", result.caught);
    if (result.preview)
        say_preview(session, result.preview, answer);
    else if (result.caught && result.first_time)
        say(answer, "This is the thread's first time here.\n");
    else if (!result.caught && session->outcome.reason != STOP_INTERRUPT)
        say(answer, "The program did not come there in the same way this time.\n");
    fault_free(result.preview);
    return true;
}

const Command check_commands[] = {
    {"check", "", "[memcheck|racecheck|synccheck|initcheck]",
     "run the program under compute-sanitizer, and list what it finds", check, false},
    {"check from", "", "FILE", "list the findings of a saved report", check_from, false},
    {"check show", "", "NUMBER", "show a finding's line", check_show, false},
    {"info findings", "", "", "list the findings again", info_findings, false},
    {"rerun", "", "[NUMBER]", "start again, and stop just before the fault or a finding, in its thread",
     rerun, false},
    {0},
};
