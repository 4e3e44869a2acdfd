/* Letting the processes run, and all that can happen before one of them stops. */
#include <errno.h>
#include <poll.h>
#include <sys/wait.h>

#include "core/base/clock.h"
#include "core/target/live/state.h"

static void apply_code_event(Live *live, Event event, Reader rest)
{
    Target *target = &live->machine.target;
    Process *process = live->current;
    Module *module = modules_find(&target->modules, event.handle);
    if (event.kind == EVENT_IMAGE_LOADED) {
        live_purge_unloaded(live);
        module = modules_add(&target->modules, event.handle, event.device, event.size, event.is_drivers);
        if (module->is_drivers)
            return;
        process->has_code = true;
    } else if (!module) {
        return;
    } else if (event.kind == EVENT_IMAGE_UNLOADED) {
        module->fetched = true;
        numbers_add(&process->unloaded, event.handle);
        numbers_add(&process->planted, 0);
    } else {
        read_bytes(&rest, module->loaded.count * sizeof *module->loaded.at);
        while (reader_left(&rest)) {
            uint64_t section = read_fixed(&rest, 8);
            module_function_loaded(module, section, read_fixed(&rest, 8));
        }
    }
    target->hooks.code_changed(target->hooks.owner);
}

static bool set_suspended(Process *process, bool suspended, Error *error)
{
    return link_ask(&process->link, (Request){.kind = REQUEST_SUSPEND, .number = suspended}, NULL, 0,
                    error) == REPLY_DONE;
}

/* Breakpoints are brought up to date first: the process waits in whatever it reported last. A resume steps
 * the warps off their breakpoints, so it is waited for: ranks on one GPU must not step at the same time. */
static bool await_event(Live *live, Error *error)
{
    Process *process = live->current;
    bool resume = process->resume;
    process->resume = false;
    return process->waiting = live_sync_breakpoints(live, error) &&
                              (!resume || set_suspended(process, false, error)) &&
                              link_send(&process->link, (Request){.kind = REQUEST_WAIT}, NULL, 0, error);
}

static bool take_event(Live *live, const Buffer *news, Error *error)
{
    Process *process = live->current;
    Reader in = reader_of(news->at, news->count);
    Event event;
    read_into(&in, &event, sizeof event);
    if (event.kind == EVENT_FAILED_CALL)
        process->caught = live_note_failed_call(live, in);
    else if (event.kind != EVENT_STOPPED)
        apply_code_event(live, event, in);
    if (event.kind != EVENT_STOPPED && !process->caught)
        return await_event(live, error);
    process->state = PROCESS_ARRIVED;
    return !process->caught || set_suspended(process, true, error);
}

/* Selecting a process binds its breakpoints, which may ask its engine for images: so the engine must be free
 * by then, and its news out of the way. */
static bool attend(Live *live, Process *process, Error *error)
{
    bool has_event = process->waiting;
    if ((process->owed || has_event) && link_receive(&process->link, error) != REPLY_DONE)
        return false;
    if (process->owed) {
        process->owed--;
        return true;
    }
    Process *chosen = live->current;
    Buffer news = process->link.reply;
    process->link.reply = (Buffer){0};
    process->waiting = false;
    process->interrupted_at = 0;
    live_select(live, process);
    bool attended = has_event ? take_event(live, &news, error) : await_event(live, error);
    live_select(live, chosen);
    list_free(&news);
    return attended;
}

/* Does the next thing that the process needs. One that has ended, or one of several whose engine has failed,
 * is dropped, and the rest go on. */
static bool serve(Live *live, Process *process, Error *error)
{
    Target *target = &live->machine.target;
    bool was_setting_up = process->owed;
    if (attend(live, process, error))
        return true;
    bool ended = was_setting_up ? process->link.gone : link_is_ending(&process->link);
    live_drop_process(live, process);
    int status = process->link.status;
    bool crashed = ended && status > 0 && WIFSIGNALED(status) && process->who.pid != live->program.pid &&
                   !process->attached;
    if (was_setting_up && !ended)
        live->stranded = *error;
    if (!crashed && (ended || was_setting_up || !live_count_processes(live)))
        return ended;
    char *text = crashed ? formatted("rank %u (process %d) was killed by signal %d (%s)", process->rank,
                                     process->who.pid, WTERMSIG(status), strsignal(WTERMSIG(status)))
                         : formatted("rank %u was ended: %s", process->rank, error->text);
    target->hooks.notice(target->hooks.owner, text);
    free(text);
    return true;
}

static void interrupt(Process *process)
{
    Error ignored;
    if (process->waiting && !process->interrupted_at &&
        link_send(&process->link, (Request){.kind = REQUEST_INTERRUPT}, NULL, 0, &ignored))
        process->interrupted_at = clock_ms();
}

/* So that every running process is waited for. */
static bool set_all_going(Live *live, Error *error)
{
    EACH (each, &live->processes) {
        Process *process = *each;
        if (process->state == PROCESS_RUNNING && !process->owed && !process->waiting &&
            !serve(live, process, error))
            return false;
        if (process->must_stop && !process->attached)
            interrupt(process);
    }
    return true;
}

typedef enum { HEARD_FAILURE, HEARD_NOTHING, HEARD_SOMETHING, HEARD_END } Heard;

/* Waits for things to happen, and sees to them. */
static Heard listen_once(Live *live, int timeout_ms, Error *error)
{
    enum { ENDED, NEWCOMER, INTERRUPT, ENGINES };
    const Program *program = &live->program;
    const Bell *bell = live->machine.target.hooks.interrupt;
    size_t count = live->processes.count;
    struct pollfd *sources = allocate(ENGINES + count, sizeof *sources);
    sources[ENDED] = (struct pollfd){program->pid ? program->ended.ends[0] : -1, POLLIN, 0};
    sources[NEWCOMER] = (struct pollfd){program->pid ? program->newcomers[0] : -1, POLLIN, 0};
    sources[INTERRUPT] = (struct pollfd){bell_rings(bell) ? -1 : bell->ends[0], POLLIN, 0};
    for (size_t i = 0; i < count; i++) {
        const Process *process = live->processes.at[i];
        sources[ENGINES + i] = (struct pollfd){
            process_lives(process) && (process->waiting || process->owed) ? process->link.socket : -1, POLLIN,
            0};
    }
    Heard heard = poll(sources, ENGINES + count, timeout_ms) == 0 ? HEARD_NOTHING : HEARD_SOMETHING;
    for (size_t i = 0; i < count && heard != HEARD_FAILURE; i++)
        if (sources[ENGINES + i].revents && !serve(live, live->processes.at[i], error))
            heard = HEARD_FAILURE;
    Newcomer who;
    if (sources[ENDED].revents || (!program->pid && !live_count_processes(live) && heard != HEARD_FAILURE))
        heard = HEARD_END;
    if (heard == HEARD_SOMETHING && sources[NEWCOMER].revents &&
        read(program->newcomers[0], &who, sizeof who) == sizeof who && !live_welcome(live, who, error)) {
        live->stranded = *error;
        heard = HEARD_FAILURE;
    }
    free(sources);
    return heard;
}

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
        interrupt(process);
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
            interrupt(*process);
        }
    }
    return any;
}

/* A step keeps to its process, and the others only have their code seen to. */
Resumed live_resume_all(Machine *machine, Outcome *outcome, Error *error)
{
    Live *live = (Live *)machine;
    if (machine->running_on && !live->released)
        let_all_go(live);
    let_go(live->current);
    for (;;) {
        if (!set_all_going(live, error))
            return RESUME_FAILED;
        Process *arrived = find_arrived(live, machine->running_on);
        if (arrived)
            return hold(live, arrived, outcome);
        bool interrupted = machine_interrupted(machine);
        if (!machine->running_on && !process_lives(live->current))
            return RESUME_STOPPED;
        if (interrupted && !interrupt_all(live, machine->running_on))
            return RESUME_CUT_SHORT;
        switch (listen_once(live, interrupted || live->current->must_stop ? BLOCKED_MS : -1, error)) {
        case HEARD_FAILURE: return RESUME_FAILED;
        case HEARD_END: return report_end(live, outcome);
        case HEARD_SOMETHING: break;
        case HEARD_NOTHING:
            live_drop_process(live, live->current);
            (void)fail(error,
                       "the driver would not stop the GPU, so the program was ended: `run` starts it again");
            return RESUME_FAILED;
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
    Error ignored;
    bool stop = false;
    *outcome = (Outcome){0};
    if (!machine_judge(&live->machine, hold(live, process, outcome), outcome, &stop, &ignored))
        live_drop_process(live, process);
    else if (!stop)
        let_go(process);
    else
        live_note_fault(live);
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
    for (int64_t end = clock_ms() + LONGEST_MS; !found && clock_ms() < end && set_all_going(live, &error);) {
        Process *arrived = find_arrived(live, true);
        if (machine_interrupted(&live->machine))
            interrupt_all(live, true);
        if (arrived)
            found = judge(live, arrived, outcome);
        else if (!(patience = patience_ms(live, rank)) ||
                 listen_once(live, patience, &error) != HEARD_SOMETHING)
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
