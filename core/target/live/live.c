/* Starting, ending and reading. Letting the GPU run is in resume.c and holding.c. */
#include "core/target/live/live.h"

#include <signal.h>
#include <unistd.h>

#include "core/target/live/launcher.h"
#include "core/target/live/state.h"

Request live_request(RequestKind kind, Thread thread)
{
    const Warp *warp = thread.warp;
    return (Request){.kind = kind,
                     .device = warp->device,
                     .sm = warp->sm,
                     .slot = warp->slot,
                     .lane = thread.lane,
                     .grid = warp->grid};
}

/* NULL when the request is done. `lanes` are those of the warp that could be asked the same, if it is about
 * what a lane has to itself. */
static Absence ask(Live *live, Request request, uint32_t lanes, Absence failure, Reader *answer)
{
    Process *process = live->current;
    Link *link = &process->link;
    Error ignored;
    bool had_engine = link->pid;
    bool done = !process->waiting && (lanes ? read_ahead_ask(&process->ahead, link, request, lanes, answer)
                                            : link_ask(link, request, NULL, 0, &ignored) == REPLY_DONE);
    if (!done || !lanes)
        *answer = reader_of(link->reply.at, done ? link->reply.count : 0);
    if (had_engine && !link->pid && !link->gone)
        link->hooks->notice(link->hooks->owner, link->loss.text);
    return done ? NULL : link->gone ? "the program has ended" : !link->pid ? "the engine is gone" : failure;
}

static Absence read_registers(Target *target, Thread thread, Bank bank, Registers *registers)
{
    Request request = live_request(REQUEST_REGISTERS, thread);
    Reader words;
    request.which = bank;
    Absence absent = ask((Live *)target, request, bank <= BANK_PREDICATE ? thread.warp->valid : 0,
                         "the driver cannot read the registers", &words);
    registers->count = (uint32_t)MIN(reader_left(&words) / 4, MOST_REGISTERS);
    read_into(&words, registers->at, registers->count * sizeof *registers->at);
    return absent;
}

static Absence read_returns(Target *target, Thread thread, Returns *returns)
{
    Reader in;
    Absence absent = ask((Live *)target, live_request(REQUEST_RETURNS, thread), thread.warp->valid,
                         "the driver cannot read the call stack", &in);
    while (reader_left(&in))
        list_push(returns, read_fixed(&in, 8));
    return absent;
}

static Absence read_memory(Target *target, Thread thread, Space space, uint64_t address, void *bytes,
                           size_t size)
{
    Request request = live_request(REQUEST_READ, thread);
    Reader in;
    request.which = space;
    request.address = address;
    request.number = size;
    Absence absent = ask((Live *)target, request, space == SPACE_LOCAL ? thread.warp->valid : 0,
                         space == SPACE_LOCAL    ? "outside the thread's local memory"
                         : space == SPACE_SHARED ? "outside the block's shared memory"
                                                 : "no device memory at this address",
                         &in);
    read_into(&in, bytes, size);
    return absent ? absent : in.overrun ? "the engine's answer is short" : NULL;
}

static Absence read_waits(Target *target, const Warp *warp, uint32_t states[WARP_LANES])
{
    Reader in;
    Absence absent =
        ask((Live *)target, live_request(REQUEST_WAITS, (Thread){warp, 0}), 0, "the driver cannot tell", &in);
    read_into(&in, states, WARP_LANES * sizeof *states);
    return absent;
}

static bool tell(Live *live, Request request, const void *bytes, size_t size)
{
    Error ignored;
    read_ahead_forget(&live->current->ahead);
    return link_ask(&live->current->link, request, bytes, size, &ignored) == REPLY_DONE;
}

static Absence write_register(Target *target, Thread thread, Bank bank, uint32_t number, uint32_t value)
{
    Request request = live_request(REQUEST_WRITE_REGISTER, thread);
    request.which = bank;
    request.address = number;
    request.number = value;
    return tell((Live *)target, request, NULL, 0) ? NULL : "the driver cannot write that register";
}

static Absence write_memory(Target *target, Thread thread, Space space, uint64_t address, const void *bytes,
                            size_t size)
{
    Request request = live_request(REQUEST_WRITE, thread);
    request.which = space;
    request.address = address;
    return tell((Live *)target, request, bytes, size) ? NULL : "the driver cannot write at this address";
}

static uint8_t *fetch_image(void *owner, const Module *module)
{
    Live *live = owner;
    Request request = {
        .kind = REQUEST_IMAGE, .device = module->device, .address = module->handle, .number = module->size};
    Reader image;
    if (ask(live, request, 0, "", &image) || reader_left(&image) != module->size)
        return NULL;
    uint8_t *bytes = (uint8_t *)live->current->link.reply.at;
    live->current->link.reply = (Buffer){0};
    return bytes;
}

static const char dump_instead[] =
    "To look at a job that cannot be attached to, start it with CUDA_ENABLE_USER_TRIGGERED_COREDUMP=1 "
    "CUDA_COREDUMP_PIPE=pipe, run `echo 1 > pipe` when it hangs, and open the dump";

static bool attach(Live *live, Error *error)
{
    Process *process = live->current;
    Request request = {.kind = REQUEST_ATTACH, .number = (uint64_t)live->launch->attach};
    Error why;
    if (!link_open_engine(&process->link, live->launch->host, &live->machine.target.hooks, error))
        return false;
    if (link_ask(&process->link, (Request){.kind = REQUEST_LOAD}, NULL, 0, error) != REPLY_DONE)
        return false;
    process->link.must_tidy = true;
    if (link_ask(&process->link, request, NULL, 0, &why) != REPLY_DONE)
        return fail(error, "cannot attach to process %d: %.600s. %s", live->launch->attach, why.text,
                    dump_instead);
    process->state = PROCESS_RUNNING;
    process->who.pid = live->launch->attach;
    process->symbols.host = process->link.host;
    return process->attached = process->must_stop = live->machine.target.used_cuda = true;
}

/* A missing driver is reported before anything runs, unless the GPUs may be on other hosts. */
static bool launch(Live *live, Error *error)
{
    Process *spare = live->current;
    if (!live_start_engine(live, spare, live->launch->host, error))
        return false;
    if (link_receive(&spare->link, error) == REPLY_DONE) {
        spare->state = PROCESS_SPARE;
        spare->owed--;
    } else if (!spare->link.greeted || !launcher_may_distribute(live->launch->path)) {
        return false;
    }
    const Hooks *hooks = &live->machine.target.hooks;
    bool started = program_start(&live->program, live->launch, error);
    if (started && *live->program.warning.text)
        hooks->notice(hooks->owner, live->program.warning.text);
    return started;
}

static bool start(Live *live, Error *error)
{
    Target *target = &live->machine.target;
    live_end(live);
    live_forget_processes(live);
    live_select(live, live_add_process(live));
    target->hooks.new_run(target->hooks.owner);

    target->used_cuda = false;
    *live->stranded.text = '\0';
    target->started = (live->launch->attach ? attach : launch)(live, error);
    if (!target->started)
        live_end(live);
    return target->started;
}

/* Resumed, the driver would clear the fault and tell the program that its kernel succeeded. Returns whether
 * that leaves nothing to run. */
static bool end_faulted(Live *live)
{
    bool any = false;
    EACH (process, &live->processes) {
        if (!process_cannot_go_on(live, *process))
            continue;
        if ((*process)->attached)
            return true;
        live_drop_process(live, *process);
        (*process)->link.status = SIGKILL;
        any = true;
    }
    return any && !live_count_processes(live);
}

static bool move(Target *target, const Move *move, Outcome *outcome, Error *error)
{
    Live *live = (Live *)target;
    const Move onwards = {.kind = MOVE_CONTINUE};
    if (move->kind == MOVE_CONTINUE && *live->stranded.text) {
        live_end(live);
        return fail(error, "the job was ended, as a rank cannot be reached: %.900s", live->stranded.text);
    }
    if (move->kind == MOVE_CONTINUE && end_faulted(live)) {
        if (live->current->attached)
            return fail(error, "a kernel cannot go on after a fault: end the process, or `detach`");
        live_end(live);
        *outcome = (Outcome){.reason = STOP_EXITED,
                             .status = 128 + SIGKILL,
                             .signal = SIGKILL,
                             .note = "a kernel cannot go on after a fault, so the program was ended"};
        return true;
    }
    if (move->kind == MOVE_CONTINUE && target->snapshot && snapshot_exception(target->snapshot))
        target->hooks.notice(target->hooks.owner,
                             "the driver now passes over the failed assert. Without a debugger, the "
                             "program's next call and all later ones would fail with cudaErrorAssert (710)");
    if (move->kind == MOVE_START && !start(live, error))
        return false;
    live->released = false;
    bool moved = machine_move(&live->machine, move->kind == MOVE_START ? &onwards : move, outcome, error);
    /* The host's side is never stopped: once a step ends its kernel, it may be gone before the step returns.
     */
    while (!moved && process_lives(live->current) && !live->current->waiting && !live->current->owed &&
           link_is_ending(&live->current->link)) {
        live_drop_process(live, live->current);
        moved = machine_move(&live->machine, &onwards, outcome, error);
        outcome->thread_exited = move->kind > MOVE_CONTINUE;
    }
    if (!moved && !live->current->link.pid)
        live_drop_process(live, live->current);
    if (!moved && (!process_is_stopped(live->current) &&
                   (process_lives(live->current) || !live_count_processes(live) || *live->stranded.text)))
        live_end(live);
    live_note_fault(live);
    program_flush(&live->program);
    return moved;
}

static bool write_dump(Target *target, const char *path, Error *error)
{
    Live *live = (Live *)target;
    Link *link = &live->current->link;
    if (!link_send(link, (Request){.kind = REQUEST_DUMP}, path, strlen(path), error))
        return false;
    ReplyKind reply = link_receive(link, error);
    if (reply == REPLY_REFUSED)
        target->hooks.notice(target->hooks.owner,
                             "the driver could not dump global memory, so the dump is without it");
    return reply != REPLY_FAILED;
}

static void kill_program(Target *target)
{
    live_end((Live *)target);
}

static void close_live(Target *target)
{
    live_forget_processes((Live *)target);
    free(target);
}

Target *live_open(Launch *launch, Error *error)
{
    (void)error;
    static const TargetOps ops = {.read_registers = read_registers,
                                  .read_returns = read_returns,
                                  .read_memory = read_memory,
                                  .read_waits = read_waits,
                                  .list_regions = live_list_regions,
                                  .read_launch_site = live_read_launch_site,
                                  .read_file = live_read_file,
                                  .list_ranks = live_list_ranks,
                                  .select_rank = live_select_rank,
                                  .gather = live_gather,
                                  .write_register = write_register,
                                  .write_memory = write_memory,
                                  .move = move,
                                  .write_dump = write_dump,
                                  .kill = kill_program,
                                  .close = close_live};
    Live *live = NEW(Live);
    *live = (Live){
        .machine = {.target = {.ops = &ops, .kind = "live", .modules = {.fetch = fetch_image, .owner = live}},
                    .ops = &live_machine_ops},
        .launch = launch};
    live_select(live, live_add_process(live));
    return &live->machine.target;
}
