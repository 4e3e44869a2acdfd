/* Commands that say what went wrong. */
#include "core/commands/diagnosis_commands.h"

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/explain/census.h"

static bool tell(Session *session, Subject subject, json_t *json, Answer *answer)
{
    Arena arena = {0};
    Findings findings = {.arena = &arena};
    bool built = findings_build(session, subject, &findings, json, &answer->error);
    bool in_pane = session->inspection.on_screen && session->inspection.panel == PANEL_FINDINGS &&
                   session->diagnosis->subject == subject;
    if (built && in_pane)
        say(answer, "%s\n", findings.summary);
    else if (built)
        findings_print(&findings, &answer->text);
    list_free(&findings.rows);
    arena_free(&arena);
    return built;
}

bool answer_findings(Session *session, Subject subject, Answer *answer)
{
    Inspection *inspection = &session->inspection;
    Panel panel = inspection->panel;
    Subject before = session->diagnosis->subject;
    inspection->panel = PANEL_FINDINGS;
    session->diagnosis->subject = subject;
    if (tell(session, subject, answer->json, answer)) {
        diagnosis_show(session, subject);
        return true;
    }
    inspection->panel = panel;
    session->diagnosis->subject = before;
    return false;
}

void answer_fault(Session *session, Answer *answer)
{
    const Fault *fault = diagnosis_fault(session);
    if (!fault || fault->culprits.count) {
        answer_position(session, answer);
    } else {
        say(answer, "in a warp that has since exited\n");
        if (fault->spot.line.file)
            say_source(session, answer, fault->spot.line);
    }
    if (!fault)
        return;
    put_line(answer->json, fault->spot.line); /* the warp may have left that function since */
    tell(session, SUBJECT_FAULT, put_object(answer->json, "fault"), answer);
}

void answer_hang(Session *session, Answer *answer)
{
    if (diagnosis_may_hang(session))
        tell(session, SUBJECT_HANG, put_object(answer->json, "hang"), answer);
}

static bool info_fault(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    if (session->inspection.on_screen && diagnosis_fault(session))
        diagnosis_focus_on_fault(session);
    return answer_findings(session, SUBJECT_FAULT, answer);
}

static bool info_hang(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    return answer_findings(session, SUBJECT_HANG, answer);
}

static bool info_divergence(Session *session, const char *arguments, Answer *answer)
{
    take_word(&arguments, "by");
    bool by_stack = take_word(&arguments, "stack");
    if (!by_stack)
        take_word(&arguments, "line");
    if (*arguments)
        return refuse(answer, "threads are grouped by `line` or by `stack`, not by `%s`", arguments);
    return answer_findings(session, by_stack ? SUBJECT_STACKS : SUBJECT_LINES, answer);
}

/* Goes round at the ends. */
static bool jump_to_split(Session *session, bool forwards, Answer *answer)
{
    if (!session_need_kernel(session, &answer->error))
        return false;
    ThreadId focus = session->focus;
    Warps warps = snapshot_grid_warps(session->target->snapshot, focus);
    size_t passed = 0;
    EACH (warp, &warps)
        passed += warp->block != focus.block ? warp->block < focus.block
                                             : warp->number < focus.thread / WARP_LANES + forwards;
    for (size_t tries = 0; tries < warps.count; tries++) {
        const Warp *warp =
            &warps.at[(forwards ? passed + tries : passed + 2 * warps.count - 1 - tries) % warps.count];
        if (warp_is_split(warp)) {
            session_focus(session, thread_id(warp_leader(warp)));
            say(answer, "warp %u is split: ", warp->number);
            answer_position(session, answer);
            return true;
        }
    }
    return refuse(answer, "no warp of this grid is split just now");
}

static bool next_split(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    return jump_to_split(session, true, answer);
}

static bool previous_split(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    return jump_to_split(session, false, answer);
}

const Command diagnosis_commands[] = {
    {"info fault", "", "", "explain the fault: its line, the guilty threads and their addresses", info_fault,
     false},
    {"info hang", "", "", "say who waits at which barrier, and where the rest are", info_hang, false},
    {"info divergence", "", "[line|stack]",
     "group the grid's threads by line or by call stack, and explain the focus warp", info_divergence, false},
    {"split next", "", "", "focus on the next warp whose lanes stand apart", next_split, true},
    {"split previous", "", "", "focus on the previous such warp", previous_split, true},
    {0},
};
