/* The Machine of a real GPU: resuming it through the engine, and all that can happen before it stops again.
 */
#include <errno.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/target/live/plan.h"
#include "core/target/live/state.h"

enum {
    SLOW_STEP_MS = 3000,    /* after which a step is taken to wait for warps that are not running */
    BLOCKED_STEP_MS = 8000, /* after which an interrupt is taken to have failed */
};

/* False when the engine is gone. */
static bool send_addresses(Live *live, RequestKind kind, const Numbers *addresses, Error *error)
{
    Target *target = &live->machine.target;
    LIST(EngineBreakpoint) listed = {0};
    EACH (address, addresses) {
        const Function *function = target_code(target, *address).function;
        EACH (module, &target->modules.all)
            if (function && (*module)->image == function->image &&
                !numbers_has(&live->unloaded, (*module)->handle))
                list_push(&listed, {*address, (*module)->device});
    }
    Request request = {.kind = kind};
    size_t size = listed.count * sizeof *listed.at;
    bool sent = kind == REQUEST_INTERRUPT
                    ? link_send(&live->link, request, listed.at, size, error)
                    : link_ask(&live->link, request, listed.at, size, error) == REPLY_DONE;
    list_free(&listed);
    return sent;
}

static bool sync_breakpoints(Live *live, Error *error)
{
    Numbers wanted = {0};
    numbers_add_all(&wanted, &live->machine.target.breakpoints);
    numbers_add_all(&wanted, &live->machine.temporary);
    bool same = wanted.count == live->planted.count &&
                (!wanted.count || memcmp(wanted.at, live->planted.at, wanted.count * sizeof *wanted.at) == 0);
    bool synced = same || live->agent < 0 || bell_rings(&live->program.ended) ||
                  send_addresses(live, REQUEST_BREAKPOINTS, &wanted, error);
    list_free(&live->planted);
    live->planted = wanted;
    if (!synced)
        numbers_add(&live->planted, 0); /* matches no set, so the next call tries again */
    return synced;
}

static bool plant(Machine *machine, Error *error)
{
    return sync_breakpoints((Live *)machine, error);
}

static bool trap_loops(Live *live, Error *error)
{
    Numbers heads = {0};
    EACH (module, &live->machine.target.modules.all)
        if ((*module)->image && !(*module)->is_drivers)
            plan_add_loop_heads(&heads, (*module)->image);
    bool sent = send_addresses(live, REQUEST_INTERRUPT, &heads, error);
    numbers_add(&live->planted, 0);
    list_free(&heads);
    return sent;
}

static Resumed await_warps(Live *live, Request request, Error *error)
{
    struct pollfd sources[] = {{live->link.socket, POLLIN, 0},
                               {live->agent, POLLRDHUP, 0},
                               {live->machine.target.hooks.interrupt->ends[0], POLLIN, 0}};
    bool cut_short = false;
    if (!link_send(&live->link, request, NULL, 0, error))
        return RESUME_FAILED;
    for (int64_t deadline = clock_ms() + SLOW_STEP_MS; !sources[0].revents;) {
        int64_t left = deadline - clock_ms();
        if (poll(sources, COUNT(sources) - cut_short, (int)MAX(left, 0)) < 0 || sources[0].revents)
            continue;
        if (cut_short || sources[1].revents) {
            link_close(&live->link);
            (void)fail(error, "the step is blocked inside the driver and cannot be interrupted, so the "
                              "program was ended: `run` starts it again");
            return RESUME_FAILED;
        }
        if (!trap_loops(live, error))
            return RESUME_FAILED;
        cut_short = true;
        deadline = clock_ms() + BLOCKED_STEP_MS;
    }
    ReplyKind reply = link_receive(&live->link, error);
    return reply == REPLY_FAILED    ? RESUME_FAILED
           : reply == REPLY_REFUSED ? RESUME_REFUSED
           : cut_short              ? RESUME_CUT_SHORT
                                    : RESUME_STOPPED;
}

static Resumed resume_warps(Machine *machine, const Warp *first, uint64_t slots, uint64_t until, Error *error)
{
    Request request = live_request(REQUEST_RESUME_WARPS, (Thread){first, 0});
    request.number = slots;
    request.address = until;
    return await_warps((Live *)machine, request, error);
}

static Resumed step_instruction(Machine *machine, Thread thread, Error *error)
{
    return await_warps((Live *)machine, live_request(REQUEST_STEP_WARP, thread), error);
}

static Snapshot *take_snapshot(Machine *machine, Error *error)
{
    Live *live = (Live *)machine;
    if (live->agent < 0)
        return snapshot_new();
    if (link_ask(&live->link, (Request){.kind = REQUEST_SNAPSHOT}, NULL, 0, error) != REPLY_DONE)
        return NULL;
    Reader in = reader_of(live->link.reply.at, live->link.reply.count);
    SnapshotHead head;
    read_into(&in, &head, sizeof head);
    Snapshot *snapshot = snapshot_new();
    snapshot->has_idle_sm = head.has_idle_sm;
    snapshot->orphan = head.orphan;
    snapshot->warps.count = snapshot->warps.room = MIN(head.warps, reader_left(&in) / sizeof(Warp));
    snapshot->warps.at = duplicate(read_bytes(&in, snapshot->warps.count * sizeof(Warp)),
                                   snapshot->warps.count * sizeof(Warp));
    while (reader_left(&in))
        read_into(&in, list_push(&snapshot->grids, {0}), sizeof(Grid));
    snapshot_seal(snapshot);
    EACH (grid, &snapshot->grids) {
        const Function *kernel = target_code(&machine->target, grid->entry).function;
        EACH (module, &machine->target.modules.all)
            if (kernel && (*module)->image == kernel->image)
                numbers_add(&live->stopped_in, (*module)->handle);
    }
    if (*head.device_name)
        snprintf(machine->target.device_name, sizeof machine->target.device_name, "%.127s", head.device_name);
    return snapshot;
}

/* The first process to start CUDA is debugged, and after its end the next. Others meanwhile run freely. */
static bool greet_agent(Live *live, Error *error)
{
    Target *target = &live->machine.target;
    pid_t pid;
    int agent = program_accept(&live->program, &pid);
    Greeting greeting = {0};
    if (agent < 0)
        return true;
    if (live->agent >= 0) {
        char *text = formatted("process %d also uses CUDA, and runs without the debugger", pid);
        target->hooks.notice(target->hooks.owner, text);
        free(text);
        list_push(&live->bystanders, agent);
    } else {
        live->agent = agent;
        if ((!live->initializing && !live_start_engine(live, error)) ||
            link_receive(&live->link, error) != REPLY_DONE) {
            link_close(&live->link);
            return false;
        }
        live->initializing = false;
        target->used_cuda = true;
        Reader in = reader_of(live->link.reply.at, live->link.reply.count);
        read_into(&in, &greeting, sizeof greeting);
    }
    (void)wire_send(agent, &greeting, sizeof greeting, NULL, 0); /* if it has died, its hang-up comes next */
    return true;
}

static bool apply_event(Live *live, Event event, Reader rest, Error *error)
{
    Target *target = &live->machine.target;
    Module *module = modules_find(&target->modules, event.handle);
    if (event.kind == EVENT_IMAGE_LOADED) {
        live_purge_unloaded(live);
        module = modules_add(&target->modules, event.handle, event.device, event.size, event.is_drivers);
        if (module->is_drivers)
            return true;
    } else if (!module) {
        return true;
    } else if (event.kind == EVENT_IMAGE_UNLOADED) {
        module->fetched = true;
        numbers_add(&live->unloaded, event.handle);
        numbers_add(&live->planted, 0);
    } else {
        read_bytes(&rest, module->loaded.count * sizeof *module->loaded.at);
        while (reader_left(&rest)) {
            uint64_t section = read_fixed(&rest, 8);
            module_function_loaded(module, section, read_fixed(&rest, 8));
        }
    }
    target->hooks.code_changed(target->hooks.owner);
    return sync_breakpoints(live, error);
}

static Resumed report_end(Live *live, Outcome *outcome)
{
    int status = live_end(live);
    outcome->reason = STOP_EXITED;
    outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    outcome->status = outcome->signal ? 128 + outcome->signal : WEXITSTATUS(status);
    return RESUME_EXITED;
}

bool live_process_is_ending(const Live *live)
{
    struct pollfd sources[] = {{live->agent, POLLRDHUP, 0}, {live->program.ended.ends[0], POLLIN, 0}};
    return TEMP_FAILURE_RETRY(poll(sources, COUNT(sources), 1000)) > 0;
}

typedef struct {
    bool resume;      /* the next request to wait must resume the GPU first */
    bool waiting;     /* the engine owes an event */
    bool interrupted; /* and has been told to stop the GPU */
} Wait;

/* Returns RESUME_REFUSED when the event was no stop. */
static Resumed take_event(Live *live, Wait *wait, Error *error)
{
    *wait = (Wait){0};
    if (link_receive(&live->link, error) != REPLY_DONE)
        return RESUME_FAILED;
    Reader in = reader_of(live->link.reply.at, live->link.reply.count);
    Event event;
    read_into(&in, &event, sizeof event);
    if (event.kind == EVENT_STOPPED)
        return RESUME_STOPPED;
    return apply_event(live, event, in, error) ? RESUME_REFUSED : RESUME_FAILED;
}

/* Waits for one thing to happen. Returns RESUME_REFUSED when the program runs on. */
static Resumed await_change(Live *live, Wait *wait, Outcome *outcome, Error *error)
{
    enum { ENDED, PROCESS_ENDED, ENGINE, NEW_AGENT, INTERRUPT };
    bool debugging = live->agent >= 0;
    if (debugging && !wait->waiting &&
        !link_send(&live->link, (Request){.kind = REQUEST_WAIT, .number = wait->resume}, NULL, 0, error))
        return RESUME_FAILED;
    wait->waiting = debugging;
    struct pollfd sources[] = {
        [ENDED] = {live->program.ended.ends[0], POLLIN, 0},
        [PROCESS_ENDED] = {live->agent, POLLRDHUP, 0},
        [ENGINE] = {debugging ? live->link.socket : -1, POLLIN, 0},
        [NEW_AGENT] = {live->program.listener, POLLIN, 0},
        [INTERRUPT] = {wait->interrupted ? -1 : live->machine.target.hooks.interrupt->ends[0], POLLIN, 0},
    };
    if (TEMP_FAILURE_RETRY(poll(sources, COUNT(sources), wait->interrupted ? BLOCKED_STEP_MS : -1)) == 0) {
        link_close(&live->link);
        (void)fail(error,
                   "the driver would not stop the GPU, so the program was ended: `run` starts it again");
        return RESUME_FAILED;
    }
    if (sources[ENDED].revents)
        return report_end(live, outcome);
    if (sources[PROCESS_ENDED].revents) {
        live_drop_process(live);
        *wait = (Wait){0};
    } else if (sources[ENGINE].revents) {
        return take_event(live, wait, error);
    } else if (sources[NEW_AGENT].revents) {
        return greet_agent(live, error) ? RESUME_REFUSED : RESUME_FAILED;
    } else if (!debugging) {
        return RESUME_CUT_SHORT;
    } else {
        wait->interrupted = true;
        return link_send(&live->link, (Request){.kind = REQUEST_INTERRUPT}, NULL, 0, error) ? RESUME_REFUSED
                                                                                            : RESUME_FAILED;
    }
    return RESUME_REFUSED;
}

static Resumed resume_all(Machine *machine, Outcome *outcome, Error *error)
{
    Live *live = (Live *)machine;
    Wait wait = {.resume = true};
    Resumed resumed = RESUME_REFUSED;
    while (resumed == RESUME_REFUSED) {
        resumed = await_change(live, &wait, outcome, error);
        if (resumed == RESUME_FAILED && live->agent >= 0 && live_process_is_ending(live)) {
            live_drop_process(live);
            wait = (Wait){0};
            resumed = RESUME_REFUSED;
        }
    }
    return resumed;
}

const MachineOps live_machine_ops = {plant, resume_warps, step_instruction, resume_all, take_snapshot};
