/* Commands about processes: the ranks of a job, and one that was started elsewhere. */
#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/outcome.h"

static bool info_ranks(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    RankStatuses ranks = ranks_survey(session);
    answer_ranks(&ranks, answer);
    ranks_describe(&ranks, "\n", &answer->text);
    say(answer, ranks.count            ? "\n\n"
                : session->launch.path ? "no process has started CUDA\n"
                                       : "there are no ranks here\n");
    EACH (each, &ranks) {
        const Rank *rank = &each->rank;
        say(answer, "%c %4u  %-24s ", rank->number == session->target->rank ? '*' : ' ', rank->number,
            each->state);
        if (rank->file)
            say(answer, "%s\n", rank->file);
        else
            say(answer, "process %d%s%s\n", rank->pid, rank->host ? " on " : "",
                rank->host ? rank->host : "");
    }
    list_free(&ranks);
    return true;
}

/* The nearest that has not ended, going round. */
static uint64_t neighbour(Session *session, bool later)
{
    RankStatuses ranks = ranks_survey(session);
    unsigned from = session->target->rank, found = from, distance = 0;
    EACH (each, &ranks) {
        unsigned away = later ? each->rank.number - from : from - each->rank.number;
        if (away && each->rank.state != RANK_ENDED && each->rank.state != RANK_UNREADABLE &&
            (!distance || away < distance)) {
            distance = away;
            found = each->rank.number;
        }
    }
    list_free(&ranks);
    return found;
}

static bool rank(Session *session, const char *arguments, Answer *answer)
{
    uint64_t number = session->target->rank;
    if (take_word(&arguments, "next"))
        number = neighbour(session, true);
    else if (take_word(&arguments, "previous"))
        number = neighbour(session, false);
    else
        (void)take_number(&arguments, &number);
    if (*arguments || number > INT32_MAX)
        return refuse(answer, "write `rank 2`, `rank next` or `rank previous`");
    if (!ranks_select(session, (unsigned)number, &answer->error))
        return false;
    session->outcome.note = NULL;
    session->outcome.thread_exited = false;
    answer_outcome(session, answer);
    return true;
}

static bool attach(Session *session, const char *arguments, Answer *answer)
{
    uint64_t pid;
    if (!take_number(&arguments, &pid) || *arguments || !pid || pid > INT32_MAX)
        return refuse(answer, "name the process by its number, as nvidia-smi lists it");
    if (!session->launch.path)
        return refuse(answer, "a %s is open: start `warpsight attach PID` instead", session->target->kind);
    if (session->target->started)
        return refuse(answer, "a program is being debugged already: `kill` it or `detach` first");
    session->launch.attach = (int)pid;
    bool attached = answer_moves(session, (Move){.kind = MOVE_START}, "", answer);
    session->launch.attach = 0;
    return attached;
}

static bool detach(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    int pid = session_attached(session);
    if (!pid)
        return refuse(answer,
                      "only a process that was attached to can be left running: `continue` or `kill`");
    session->target->ops->kill(session->target);
    session->has_outcome = false;
    put_number(answer->json, "pid", (uint64_t)pid);
    say(answer, "left process %d to itself\n", pid);
    return true;
}

const Command rank_commands[] = {
    {"rank", "", "[NUMBER|next|previous]", "focus on a process of the job, stopping it if it runs", rank,
     false},
    {"info ranks", "", "", "list the job's processes, grouped by where they are", info_ranks, false},
    {"attach", "", "PID", "stop the GPU of a process that is running already", attach, false},
    {"detach", "", "", "leave that process running", detach, false},
    {0},
};
