/* The Machine of a real GPU: the current process's breakpoints, steps and snapshots. */
#include <poll.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/target/live/plan.h"
#include "core/target/live/state.h"

enum { SLOW_STEP_MS = 3000 }; /* after which a step is taken to wait for warps that are not running */

/* False when the engine is gone. */
static bool send_addresses(Live *live, RequestKind kind, const Numbers *addresses, Error *error)
{
    Target *target = &live->machine.target;
    LIST(EngineBreakpoint) listed = {0};
    EACH (address, addresses) {
        const Function *function = target_code(target, *address).function;
        EACH (module, &target->modules.all)
            if (function && (*module)->image == function->image &&
                !numbers_has(&live->current->unloaded, (*module)->handle))
                list_push(&listed, {*address, (*module)->device});
    }
    Request request = {.kind = kind};
    size_t size = listed.count * sizeof *listed.at;
    bool sent = kind == REQUEST_INTERRUPT
                    ? link_send(&live->current->link, request, listed.at, size, error)
                    : link_ask(&live->current->link, request, listed.at, size, error) == REPLY_DONE;
    list_free(&listed);
    return sent;
}

bool live_sync_breakpoints(Live *live, Error *error)
{
    Process *process = live->current;
    if (!process_lives(process) || process->owed || process->waiting)
        return true;
    Numbers wanted = {0};
    numbers_add_all(&wanted, &live->machine.target.breakpoints);
    numbers_add_all(&wanted, &live->machine.temporary);
    bool same =
        wanted.count == process->planted.count &&
        (!wanted.count || memcmp(wanted.at, process->planted.at, wanted.count * sizeof *wanted.at) == 0);
    list_free(&process->planted);
    process->planted = wanted;
    bool synced = same || send_addresses(live, REQUEST_BREAKPOINTS, &process->planted, error);
    if (!synced)
        numbers_add(&process->planted, 0); /* matches no set, so the next call tries again */
    return synced;
}

static bool plant(Machine *machine, Error *error)
{
    return live_sync_breakpoints((Live *)machine, error);
}

static bool trap_loops(Live *live, Error *error)
{
    Numbers heads = {0};
    EACH (module, &live->machine.target.modules.all)
        if ((*module)->image && !(*module)->is_drivers)
            plan_add_loop_heads(&heads, (*module)->image);
    bool sent = send_addresses(live, REQUEST_INTERRUPT, &heads, error);
    numbers_add(&live->current->planted, 0);
    list_free(&heads);
    return sent;
}

static Resumed await_warps(Live *live, Request request, Error *error)
{
    struct pollfd sources[] = {{live->current->link.socket, POLLIN, 0},
                               {live->machine.target.hooks.interrupt->ends[0], POLLIN, 0}};
    bool cut_short = false;
    if (!link_send(&live->current->link, request, NULL, 0, error))
        return RESUME_FAILED;
    for (int64_t deadline = clock_ms() + SLOW_STEP_MS; !sources[0].revents;) {
        int64_t left = deadline - clock_ms();
        if (poll(sources, COUNT(sources) - cut_short, (int)MAX(left, 0)) < 0 || sources[0].revents)
            continue;
        if (cut_short) {
            link_close(&live->current->link);
            (void)fail(error, "the step is blocked inside the driver and cannot be interrupted, so the "
                              "program was ended: `run` starts it again");
            return RESUME_FAILED;
        }
        if (!trap_loops(live, error))
            return RESUME_FAILED;
        cut_short = true;
        deadline = clock_ms() + BLOCKED_MS;
    }
    ReplyKind reply = link_receive(&live->current->link, error);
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

static Snapshot *read_whole(Reader *in, uint64_t warps)
{
    Snapshot *snapshot = snapshot_new();
    snapshot->warps.count = snapshot->warps.room = warps;
    snapshot->warps.at = duplicate(read_bytes(in, warps * sizeof(Warp)), warps * sizeof(Warp));
    while (reader_left(in))
        read_into(in, list_push(&snapshot->grids, {0}), sizeof(Grid));
    snapshot_seal(snapshot);
    return snapshot;
}

static void read_told(Process *process, Reader in, const SnapshotHead *head)
{
    uint64_t warps = MIN(head->warps, reader_left(&in) / sizeof(Warp));
    if (head->only_changes && process->told) {
        for (Warp warp; warps--; snapshot_update(process->told, warp))
            read_into(&in, &warp, sizeof warp);
    } else {
        snapshot_release(process->told);
        process->told = read_whole(&in, warps);
    }
    process->told->has_idle_sm = head->has_idle_sm;
    process->told->orphan = head->orphan;
}

static Snapshot *take_snapshot(Machine *machine, Error *error)
{
    Live *live = (Live *)machine;
    read_ahead_forget(&live->current->ahead);
    if (!process_is_stopped(live->current))
        return snapshot_new();
    if (link_ask(&live->current->link, (Request){.kind = REQUEST_SNAPSHOT}, NULL, 0, error) != REPLY_DONE)
        return NULL;
    Reader in = reader_of(live->current->link.reply.at, live->current->link.reply.count);
    SnapshotHead head;
    read_into(&in, &head, sizeof head);
    read_told(live->current, in, &head);
    Snapshot *snapshot = snapshot_copy(live->current->told);
    EACH (grid, &snapshot->grids) {
        const Function *kernel = target_code(&machine->target, grid->entry).function;
        EACH (module, &machine->target.modules.all)
            if (kernel && (*module)->image == kernel->image)
                numbers_add(&live->current->stopped_in, (*module)->handle);
    }
    if (*head.device_name)
        snprintf(machine->target.device_name, sizeof machine->target.device_name, "%.127s", head.device_name);
    return snapshot;
}

const MachineOps live_machine_ops = {plant, resume_warps, step_instruction, live_resume_all, take_snapshot};
