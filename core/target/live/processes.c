/* The processes of one run, as they come and go. */

#include "core/base/clock.h"
#include "core/target/live/state.h"

Process *live_add_process(Live *live)
{
    Process *process = *list_push(&live->processes, NEW(Process));
    *process = (Process){.state = PROCESS_ENDED, .who.rank = -1, .serial = ++live->serials};
    process->modules = (Modules){.fetch = live->machine.target.modules.fetch, .owner = live};
    return process;
}

#define SWAP(a, b)                                                                                           \
    do {                                                                                                     \
        __typeof__(a) former = a;                                                                            \
        (a) = b;                                                                                             \
        (b) = former;                                                                                        \
    } while (0)

static void exchange(Machine *machine, Process *process)
{
    SWAP(machine->target.modules, process->modules);
    SWAP(machine->target.snapshot, process->snapshot);
    SWAP(machine->temporary, process->temporary);
}

void live_select(Live *live, Process *process)
{
    Target *target = &live->machine.target;
    if (process == live->current)
        return;
    if (live->current)
        exchange(&live->machine, live->current);
    exchange(&live->machine, live->current = process);
    live->machine.planted = &process->planted;
    target->process = process->serial;
    target->rank = process->rank;
    if (target->hooks.code_changed)
        target->hooks.code_changed(target->hooks.owner);
}

bool live_start_engine(Live *live, Process *process, const char *host, Error *error)
{
    process->owed = 1;
    return link_open_engine(&process->link, host, &live->machine.target.hooks, error) &&
           link_send(&process->link, (Request){.kind = REQUEST_LOAD}, NULL, 0, error);
}

/* A script's programs follow each other in one place, so that they do not pile up as ranks. */
static Process *place_for(Live *live, const Newcomer *who)
{
    EACH (each, &live->processes)
        if (!process_lives(*each) && ((*each)->who.rank < 0 || (*each)->who.rank == who->rank))
            return *each;
    return live_add_process(live);
}

static bool is_taken(const Live *live, const Process *newcomer, unsigned rank)
{
    EACH (each, &live->processes)
        if (*each != newcomer && (*each)->who.pid && (*each)->rank == rank)
            return true;
    return false;
}

/* A rank's own children inherit its number, and take one after the launcher's last. */
static unsigned free_rank(const Live *live, const Process *newcomer)
{
    if (newcomer->who.rank >= 0 && !is_taken(live, newcomer, (unsigned)newcomer->who.rank))
        return (unsigned)newcomer->who.rank;
    unsigned rank = (unsigned)MAX(newcomer->who.ranks, 0);
    while (is_taken(live, newcomer, rank))
        rank++;
    return rank;
}

static int by_rank(const void *a, const void *b)
{
    return ORDER((*(Process *const *)a)->rank, (*(Process *const *)b)->rank);
}

bool live_welcome(Live *live, Newcomer who, Error *error)
{
    who.socket[sizeof who.socket - 1] = who.host[sizeof who.host - 1] = '\0';
    const char *host = *who.host ? who.host : live->launch->host;
    Process *process = place_for(live, &who);
    bool has_engine = process->state == PROCESS_SPARE && !*who.host;
    if (!has_engine)
        link_close(&process->link);
    process->state = PROCESS_RUNNING;
    process->serial = process->who.pid ? ++live->serials : process->serial;
    process->who = who;
    live->welcomed_at = clock_ms();
    process->rank = free_rank(live, process);
    process->fault = (FaultedKernel){0};
    list_free(&process->launch_site.stack);
    live->machine.target.rank = live->current->rank;
    live->machine.target.process = live->current->serial;
    live->machine.target.used_cuda = true;
    list_sort(&live->processes, by_rank);
    if (!has_engine && !live_start_engine(live, process, host, error)) {
        process->state = PROCESS_ENDED;
        return false;
    }
    process->symbols.host = process->link.host;
    /* The API looks for the process as it starts, and then only twice a second. So the process is told first.
     */
    process->owed += 2;
    return link_send(&process->link, (Request){.kind = REQUEST_JOIN}, who.socket, strlen(who.socket),
                     error) &&
           link_send(&process->link, (Request){.kind = REQUEST_INITIALIZE}, NULL, 0, error);
}

void live_purge_unloaded(Live *live)
{
    Target *target = &live->machine.target;
    Process *process = live->current;
    if (!process->unloaded.count)
        return;
    EACH (handle, &process->unloaded) {
        Module *module = modules_find(&target->modules, *handle);
        if (module && numbers_has(&process->stopped_in, *handle))
            target->code_epoch++;
        if (module)
            modules_remove(&target->modules, module);
    }
    list_free(&process->unloaded);
    numbers_add(&process->planted, 0); /* new code may come to the same addresses */
    target->hooks.code_changed(target->hooks.owner);
}

void live_drop_process(Live *live, Process *process)
{
    if (process == live->current)
        exchange(&live->machine, process);
    link_close(&process->link);
    read_ahead_forget(&process->ahead);
    process->state = PROCESS_ENDED;
    process->resume = process->waiting = process->must_stop = process->caught = process->has_code = false;
    process->interrupted_at = process->owed = 0;
    snapshot_release(process->snapshot);
    snapshot_release(process->told);
    process->snapshot = process->told = NULL;
    EACH (module, &process->modules.all) {
        (*module)->fetched = true; /* there is nobody left to fetch it from */
        numbers_add(&process->unloaded, (*module)->handle);
    }
    list_free(&process->temporary);
    list_free(&process->planted);
    if (process == live->current)
        exchange(&live->machine, process);
}

/* An engine that is busy cannot be asked, but detaches by itself when its link is closed. */
static void detach(Live *live)
{
    const Hooks *hooks = &live->machine.target.hooks;
    Link *link = &live->current->link;
    Error why;
    if (process_is_stopped(live->current) &&
        link_ask(link, (Request){.kind = REQUEST_DETACH}, NULL, 0, &why) != REPLY_DONE &&
        !link_is_ending(link)) {
        char *text = formatted("the process may not run on, as detaching failed: %s", why.text);
        hooks->notice(hooks->owner, text);
        free(text);
    }
}

int live_end(Live *live)
{
    Target *target = &live->machine.target;
    int attached_status = live->current->attached ? MAX(live->current->link.status, 0) : 0;
    if (live->current->attached && live->current->link.pid)
        detach(live);
    EACH (process, &live->processes)
        live_drop_process(live, *process);
    target->started = false;
    return live->program.pid ? program_end(&live->program) : attached_status;
}

void live_forget_processes(Live *live)
{
    exchange(&live->machine, live->current);
    live->current = NULL;
    EACH (each, &live->processes) {
        Process *process = *each;
        modules_clear(&process->modules);
        host_symbols_free(&process->symbols);
        list_free(&process->launch_site.stack);
        list_free(&process->unloaded);
        list_free(&process->stopped_in);
        free(process);
    }
    list_free(&live->processes);
    list_free(&live->missing_files);
}

bool process_cannot_go_on(const Live *live, const Process *process)
{
    const Snapshot *snapshot = process == live->current ? live->machine.target.snapshot : process->snapshot;
    return process->state == PROCESS_HELD && snapshot && snapshot_exception(snapshot) &&
           !process->fault.can_go_on;
}

size_t live_count_processes(const Live *live)
{
    size_t count = 0;
    EACH (process, &live->processes)
        count += process_lives(*process);
    return count;
}

void live_list_ranks(Target *target, Ranks *ranks)
{
    EACH (each, &((Live *)target)->processes) {
        const Process *process = *each;
        bool silent = process->interrupted_at && clock_ms() - process->interrupted_at >= BLOCKED_MS;
        if (process->who.pid)
            list_push(ranks, {.number = process->rank,
                              .state = process->state == PROCESS_ENDED || process->link.gone ? RANK_ENDED
                                       : process->state == PROCESS_HELD                      ? RANK_STOPPED
                                       : silent                                              ? RANK_SILENT
                                                                                             : RANK_RUNNING,
                              .pid = process->who.pid,
                              .status = process->link.status,
                              .host = process->link.host,
                              .attached = process->attached,
                              .driver_us = process->link.microseconds});
    }
}
