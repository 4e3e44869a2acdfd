#include "core/control/ranks.h"

#include <sys/wait.h>

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/control/diagnosis.h"
#include "core/control/session.h"
#include "core/symbols/names.h"
#include "core/target/history/history.h"

static RankStop *stop_of(const Session *session, unsigned number)
{
    EACH (stop, &session->rank_stops)
        if (stop->number == number)
            return stop;
    return NULL;
}

static const char *place_of_stop(Session *session)
{
    Target *target = session->target;
    Thread thread = session_thread(session);
    bool faulted = session->outcome.reason == STOP_FAULT;
    if (session->outcome.reason == STOP_API_ERROR)
        return intern("failed call");
    if (!thread.warp && !faulted)
        return intern("no kernel");
    uint64_t pc = thread.warp ? target_shown_pc(target, thread) : target->snapshot->orphan.error_pc;
    Line line = target_site(target, pc).line;
    const Function *function = target_code(target, pc).function;
    char text[256];
    if (line.file)
        snprintf(text, sizeof text, "%s%s:%u", faulted ? "fault " : "", base_name(line.file), line.number);
    else
        snprintf(text, sizeof text, "%s%s", faulted ? "fault " : "",
                 function ? name_shortened(name_for_display(function->symbol)) : "??");
    return intern(text);
}

void ranks_remember(Session *session)
{
    if (!session->target->ops->list_ranks || session->outcome.reason == STOP_EXITED)
        return;
    RankStop *known = stop_of(session, session->target->rank);
    *(known ? known : list_push(&session->rank_stops, {0})) = (RankStop){
        session->target->rank, session->outcome, session->hit, session->focus, place_of_stop(session)};
}

static RankStatus status_of(const Session *session, Rank rank)
{
    const RankStop *stop = stop_of(session, rank.number);
    char text[32] = "ended";
    if (rank.state == RANK_STOPPED && stop)
        return (RankStatus){rank, stop->place, stop->outcome.reason == STOP_FAULT, false};
    if (rank.state == RANK_UNREADABLE)
        return (RankStatus){rank, intern("unreadable"), true, false};
    if (rank.state != RANK_ENDED)
        return (RankStatus){rank, intern(rank.state == RANK_SILENT ? "not answering" : "running"),
                            rank.state == RANK_SILENT, false};
    if (rank.status >= 0)
        snprintf(text, sizeof text, WIFSIGNALED(rank.status) ? "signal %d" : "exited %d",
                 WIFSIGNALED(rank.status) ? WTERMSIG(rank.status) : WEXITSTATUS(rank.status));
    return (RankStatus){rank, intern(text), rank.status > 0, false};
}

typedef struct {
    const char *state;
    Numbers members;
} RankGroup;

typedef LIST(RankGroup) RankGroups;

static int largest_first(const void *left, const void *right)
{
    const Numbers *a = &((const RankGroup *)left)->members, *b = &((const RankGroup *)right)->members;
    return a->count != b->count ? ORDER(b->count, a->count) : ORDER(a->at[0], b->at[0]);
}

static RankGroups group_ranks(const RankStatuses *ranks)
{
    RankGroups groups = {0};
    EACH (each, ranks) {
        RankGroup *found = NULL;
        EACH (group, &groups)
            found = group->state == each->state ? group : found;
        if (!found)
            found = list_push(&groups, {.state = each->state});
        numbers_add(&found->members, each->rank.number);
    }
    list_sort(&groups, largest_first);
    return groups;
}

static void groups_free(RankGroups *groups)
{
    EACH (group, groups)
        list_free(&group->members);
    list_free(groups);
}

static Ranks list_ranks(Target *target)
{
    Ranks ranks = {0};
    if (target->ops->list_ranks)
        target->ops->list_ranks(target, &ranks);
    return ranks;
}

RankStatuses ranks_survey(const Session *session)
{
    Ranks ranks = list_ranks(session->target);
    RankStatuses statuses = {0};
    EACH (rank, &ranks)
        list_push(&statuses, status_of(session, *rank));
    RankGroups groups = group_ranks(&statuses);
    EACH (status, &statuses)
        status->differs = groups.count && status->state != groups.at[0].state;
    groups_free(&groups);
    list_free(&ranks);
    return statuses;
}

void ranks_describe(const RankStatuses *ranks, const char *separator, Buffer *out)
{
    RankGroups groups = group_ranks(ranks);
    EACH (group, &groups) {
        buffer_print(out, "%srank%s ", group == groups.at ? "" : separator, plural(group->members.count));
        describe_ranges(&group->members, out);
        buffer_print(out, ": %s", group->state);
    }
    groups_free(&groups);
}

static bool show(Session *session, unsigned number, Error *error)
{
    if (!session->target->ops->select_rank(session->target, number, error))
        return false;
    const RankStop *stop = stop_of(session, number);
    if (!stop && !session->target->snapshot)
        return fail(error, "the GPU of rank %u could not be read: `run` starts the program again", number);
    keeper_free(&session->keeper);
    session->inspection.found.threads.count = 0; /* they were another rank's */
    if (!stop) {
        session_find_cause(session);
        session_arrive(session);
        ranks_remember(session);
        return true;
    }
    session->outcome = stop->outcome;
    session->hit = stop->hit;
    session_arrive(session);
    session_focus(session, stop->focus);
    return true;
}

static void take_stops(Session *session, int wanted)
{
    Target *target = session->target;
    for (Outcome outcome; session->hit = (Hit){0}, target->ops->gather(target, wanted, &outcome);) {
        session->outcome = outcome;
        session_arrive(session);
        ranks_remember(session);
    }
}

static int importance(const RankStop *stop)
{
    if (stop->outcome.reason == STOP_INTERRUPT)
        return stop->place != intern("no kernel");
    return stop->outcome.reason == STOP_FAULT ? 3 : 2;
}

/* The rank that had the focus keeps it among equals; otherwise the lowest takes it. */
void ranks_gather(Session *session)
{
    Target *target = session->target;
    Error ignored;
    if (!target->ops->select_rank)
        return;
    Hit hit = session->hit;
    if (target->ops->gather)
        take_stops(session, -1);
    session->hit = hit;
    Ranks ranks = list_ranks(target);
    int best = -1;
    unsigned chosen = target->rank;
    for (size_t i = 0; ranks.count > 1 && i < ranks.count; i++) {
        unsigned number = ranks.at[i].number;
        if (ranks.at[i].state != RANK_STOPPED ||
            (!stop_of(session, number) && !show(session, number, &ignored)))
            continue;
        int weight = 2 * importance(stop_of(session, number)) + (number == session->chosen_rank);
        chosen = weight > best ? number : chosen;
        best = MAX(best, weight);
    }
    if (ranks.count > 1)
        show(session, chosen, &ignored);
    list_free(&ranks);
}

bool ranks_select(Session *session, unsigned number, Error *error)
{
    Target *target = session->target;
    unsigned former = target->rank;
    Error ignored;
    if (!target->ops->select_rank)
        return fail(error, "a %s has no ranks: open several dumps together, or run a job", target->kind);
    if (history_is_past(target->history))
        return fail(error, "the past is of one rank: `timeline end` returns to the present");
    RankStop *leaving = stop_of(session, former);
    if (leaving)
        leaving->focus = session->focus;
    if (target->ops->gather && target->started) {
        session->listener.progress(session->listener.owner, "stopping the rank", 0, 0);
        take_stops(session, (int)number);
        breakpoints_drop_spent(&session->breakpoints);
    }
    bool shown = show(session, number, error);
    if (shown)
        session->chosen_rank = number;
    if (shown || (leaving && show(session, former, &ignored)))
        diagnosis_arrive(session);
    return shown;
}
