/* Which processes are let go, and which are held at their stops. */
#include <sys/wait.h>

#include "core/base/clock.h"
#include "core/target/live/state.h"

static void let_go(Process *process)
{
    if (process->state != PROCESS_HELD)
        return;
    process->state = PROCESS_RUNNING;
    process->resume = true;
}

/* One that runs has to pause, as its breakpoints may have changed. */
static void let_all_go(Live *live)
{
    EACH (each, &live->processes) {
        Process *process = *each;
        if (process == live->current)
            continue;
        process->temporary.count = 0;
        process_interrupt(process);
        if (!process_cannot_go_on(live, process))
            let_go(process);
    }
    live->released = true;
}

/* The current process comes first. */
static Process *find_arrived(const Live *live, bool any)
{
    if (live->current->state == PROCESS_ARRIVED)
        return live->current;
    EACH (process, &live->processes)
        if (any && (*process)->state == PROCESS_ARRIVED)
            return *process;
    return NULL;
}

static Resumed hold(Live *live, Process *process, Outcome *outcome)
{
    bool certain = process->caught || process->must_stop;
    live_select(live, process);
    if (certain)
        outcome->reason = process->caught ? STOP_API_ERROR : STOP_INTERRUPT;
    process->state = PROCESS_HELD;
    process->caught = process->must_stop = false;
    return certain ? RESUME_CAUGHT : RESUME_STOPPED;
}

static Resumed report_end(Live *live, Outcome *outcome)
{
    int status = live_end(live);
    outcome->reason = STOP_EXITED;
    outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    outcome->status = outcome->signal ? 128 + outcome->signal : WEXITSTATUS(status);
    return RESUME_EXITED;
}

/* Returns whether any process can be stopped. */
static bool interrupt_all(Live *live, bool all)
{
    bool any = false;
    EACH (process, &live->processes) {
        if ((*process)->state == PROCESS_RUNNING && (all || *process == live->current)) {
            (*process)->must_stop = any = true;
            process_interrupt(*process);
        }
    }
    return any;
}

static Resumed give_up_silent(Live *live, Error *error)
{
    EACH (process, &live->processes)
        if ((*process)->state == PROCESS_RUNNING && (*process)->must_stop)
            live_drop_process(live, *process);
    (void)fail(error, "the engine has stopped answering, so %s ended: `run` starts it again",
               live_count_processes(live) ? "part of the job was" : "the program was");
    return RESUME_FAILED;
}

/* A step keeps to its process, and the others only have their code seen to. */
Resumed live_resume_all(Machine *machine, Outcome *outcome, Error *error)
{
    Live *live = (Live *)machine;
    if (machine->running_on && !live->released)
        let_all_go(live);
    let_go(live->current);
    for (;;) {
        if (!live_set_all_going(live, error))
            return RESUME_FAILED;
        Process *arrived = find_arrived(live, machine->running_on);
        if (arrived)
            return hold(live, arrived, outcome);
        bool interrupted = machine_interrupted(machine);
        if (!machine->running_on && !process_lives(live->current))
            return RESUME_STOPPED;
        if (interrupted && !interrupt_all(live, machine->running_on))
            return RESUME_CUT_SHORT;
        switch (live_listen(live, interrupted || live->current->must_stop ? BLOCKED_MS : -1, error)) {
        case HEARD_FAILURE: return RESUME_FAILED;
        case HEARD_END: return report_end(live, outcome);
        case HEARD_SOMETHING: break;
        case HEARD_NOTHING: return give_up_silent(live, error);
        }
    }
}

/* How long the others may be silent before they are taken to be busy elsewhere; 0 if none is left. */
static int patience_ms(const Live *live, int rank)
{
    enum { RUNNING_MS = 1000, STARTING_MS = 5000 };
    int patience = 0, known = 0, expected = 0;
    EACH (each, &live->processes) {
        const Process *process = *each;
        known += process->who.rank >= 0;
        expected = MAX(expected, process->who.ranks);
        if (process->state != PROCESS_RUNNING || (rank >= 0 && process->rank != (unsigned)rank))
            continue;
        patience = MAX(patience, process->must_stop  ? BLOCKED_MS
                                 : process->has_code ? RUNNING_MS
                                                     : STARTING_MS);
    }
    if (rank < 0 && known < expected && !machine_interrupted(&live->machine))
        patience = (int)MAX(patience, live->welcomed_at + STARTING_MS - clock_ms());
    return patience;
}

/* Whether a process that has arrived really stops. If not, it goes on. */
static bool judge(Live *live, Process *process, Outcome *outcome)
{
    Error why;
    bool stop = false;
    *outcome = (Outcome){0};
    if (!machine_judge(&live->machine, hold(live, process, outcome), outcome, &stop, &why)) {
        if (!link_is_ending(&process->link))
            live_tell_of_loss(live, process, &why);
        live_drop_process(live, process);
    } else if (!stop) {
        let_go(process);
    } else {
        live_note_fault(live);
    }
    return stop;
}

bool live_gather(Target *target, int rank, Outcome *outcome)
{
    enum { LONGEST_MS = 20000 }; /* for processes that are never silent, and never stop */
    Live *live = (Live *)target;
    Process *chosen = live->current;
    Error error;
    bool found = false, was_stranded = *live->stranded.text;
    int patience;
    live->machine.running_on = true;
    EACH (process, &live->processes)
        (*process)->must_stop |=
            (*process)->state != PROCESS_HELD && process_lives(*process) && (int)(*process)->rank == rank;
    for (int64_t end = clock_ms() + LONGEST_MS;
         !found && clock_ms() < end && live_set_all_going(live, &error);) {
        Process *arrived = find_arrived(live, true);
        if (machine_interrupted(&live->machine))
            interrupt_all(live, true);
        if (arrived)
            found = judge(live, arrived, outcome);
        else if (!(patience = patience_ms(live, rank)) ||
                 live_listen(live, patience, &error) != HEARD_SOMETHING)
            break;
    }
    live->machine.running_on = false;
    if (!found)
        live_select(live, chosen);
    if (*live->stranded.text && !was_stranded)
        target->hooks.notice(target->hooks.owner, live->stranded.text);
    program_flush(&live->program);
    return found;
}

bool live_select_rank(Target *target, unsigned rank, Error *error)
{
    Live *live = (Live *)target;
    EACH (process, &live->processes) {
        if (!(*process)->who.pid || (*process)->rank != rank)
            continue;
        if ((*process)->state == PROCESS_ENDED)
            return fail(error, "rank %u has ended", rank);
        if ((*process)->state != PROCESS_HELD)
            return fail(error, "rank %u does not answer: its engine is blocked in the driver", rank);
        live_select(live, *process);
        return true;
    }
    return fail(error, "no rank %u has started CUDA: `info ranks` lists those that have", rank);
}
