/* Seeing to whatever the engines report, until a process arrives at a stop or ends. */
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

void live_tell_of_loss(Live *live, const Process *process, const Error *why)
{
    const Hooks *hooks = &live->machine.target.hooks;
    int number = WTERMSIG(process->link.status);
    char *text = why ? formatted("rank %u was ended: %s", process->rank, why->text)
                     : formatted("rank %u (process %d) was killed by signal %d (%s)", process->rank,
                                 process->who.pid, number, strsignal(number));
    hooks->notice(hooks->owner, text);
    free(text);
}

/* The program's own end is reported as the end of the run. */
static void drop_ended(Live *live, Process *process)
{
    live_drop_process(live, process);
    int status = process->link.status;
    if (status > 0 && WIFSIGNALED(status) && process->who.pid != live->program.pid && !process->attached)
        live_tell_of_loss(live, process, NULL);
}

/* Returns whether other processes can go on without it. One that never got its engine would wait for ever. */
static bool drop_failed(Live *live, Process *process, bool was_setting_up, const Error *why)
{
    live_drop_process(live, process);
    if (was_setting_up)
        live->stranded = *why;
    if (was_setting_up || !live_count_processes(live))
        return false;
    live_tell_of_loss(live, process, why);
    return true;
}

/* Does the next thing that the process needs. */
static bool serve(Live *live, Process *process, Error *error)
{
    bool was_setting_up = process->owed;
    if (attend(live, process, error))
        return true;
    if (!(was_setting_up ? process->link.gone : link_is_ending(&process->link)))
        return drop_failed(live, process, was_setting_up, error);
    drop_ended(live, process);
    return true;
}

void process_interrupt(Process *process)
{
    Error ignored;
    if (process->waiting && !process->interrupted_at &&
        link_send(&process->link, (Request){.kind = REQUEST_INTERRUPT}, NULL, 0, &ignored))
        process->interrupted_at = clock_ms();
}

bool live_set_all_going(Live *live, Error *error)
{
    EACH (each, &live->processes) {
        Process *process = *each;
        if (process->state == PROCESS_RUNNING && !process->owed && !process->waiting &&
            !serve(live, process, error))
            return false;
        if (process->must_stop && !process->attached)
            process_interrupt(process);
    }
    return true;
}

Heard live_listen(Live *live, int timeout_ms, Error *error)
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
