/* Starting, ending and reading. Letting the GPU run is in resume.c. */
#include "core/target/live/live.h"

#include <signal.h>
#include <unistd.h>

#include "core/target/live/state.h"

enum { EXCEPTION_ASSERT = 12 };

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

bool live_start_engine(Live *live, Error *error)
{
    live->initializing =
        link_open(&live->link, error) &&
        link_ask(&live->link, (Request){.kind = REQUEST_LOAD}, NULL, 0, error) == REPLY_DONE &&
        link_send(&live->link, (Request){.kind = REQUEST_INITIALIZE}, NULL, 0, error);
    if (!live->initializing)
        link_close(&live->link);
    return live->initializing;
}

void live_purge_unloaded(Live *live)
{
    Target *target = &live->machine.target;
    if (!live->unloaded.count)
        return;
    EACH (handle, &live->unloaded) {
        Module *module = modules_find(&target->modules, *handle);
        if (module && numbers_has(&live->stopped_in, *handle))
            target->code_epoch++;
        if (module)
            modules_remove(&target->modules, module);
    }
    list_free(&live->unloaded);
    target->hooks.code_changed(target->hooks.owner);
}

void live_drop_process(Live *live)
{
    Target *target = &live->machine.target;
    if (live->agent >= 0)
        close(live->agent);
    live->agent = -1;
    live->initializing = false;
    link_close(&live->link);
    target_show(target, NULL);
    EACH (module, &target->modules.all) {
        (*module)->fetched = true; /* there is nobody left to fetch it from */
        numbers_add(&live->unloaded, (*module)->handle);
    }
    list_free(&live->machine.temporary);
    list_free(&live->planted);
}

int live_end(Live *live)
{
    live_drop_process(live);
    EACH (agent, &live->bystanders)
        close(*agent);
    list_free(&live->bystanders);
    live->machine.target.started = false;
    return program_end(&live->program);
}

/* NULL when the request is done. */
static Absence ask(Live *live, Request request, Absence failure)
{
    Error ignored;
    if (link_ask(&live->link, request, NULL, 0, &ignored) == REPLY_DONE)
        return NULL;
    return !live->link.pid                    ? "the engine has died"
           : bell_rings(&live->program.ended) ? "the program has ended"
                                              : failure;
}

static Absence read_registers(Target *target, Thread thread, Bank bank, Registers *registers)
{
    Live *live = (Live *)target;
    Request request = live_request(REQUEST_REGISTERS, thread);
    request.which = bank;
    Absence absent = ask(live, request, "the driver cannot read the registers");
    Reader words = reader_of(live->link.reply.at, absent ? 0 : live->link.reply.count);
    registers->count = (uint32_t)MIN(reader_left(&words) / 4, MOST_REGISTERS);
    read_into(&words, registers->at, registers->count * sizeof *registers->at);
    return absent;
}

static Absence read_returns(Target *target, Thread thread, Returns *returns)
{
    Live *live = (Live *)target;
    Absence absent =
        ask(live, live_request(REQUEST_RETURNS, thread), "the driver cannot read the call stack");
    for (Reader in = reader_of(live->link.reply.at, absent ? 0 : live->link.reply.count); reader_left(&in);)
        list_push(returns, read_fixed(&in, 8));
    return absent;
}

static Absence read_memory(Target *target, Thread thread, Space space, uint64_t address, void *bytes,
                           size_t size)
{
    Live *live = (Live *)target;
    Request request = live_request(REQUEST_READ, thread);
    request.which = space;
    request.address = address;
    request.number = size;
    Absence absent = ask(live, request,
                         space == SPACE_LOCAL    ? "outside the thread's local memory"
                         : space == SPACE_SHARED ? "outside the block's shared memory"
                                                 : "no device memory at this address");
    Reader in = reader_of(live->link.reply.at, absent ? 0 : live->link.reply.count);
    read_into(&in, bytes, size);
    return absent ? absent : in.overrun ? "the engine's answer is short" : NULL;
}

static Absence write_register(Target *target, Thread thread, Bank bank, uint32_t number, uint32_t value)
{
    Request request = live_request(REQUEST_WRITE_REGISTER, thread);
    request.which = bank;
    request.address = number;
    request.number = value;
    return ask((Live *)target, request, "the driver cannot write that register");
}

static Absence write_memory(Target *target, Thread thread, Space space, uint64_t address, const void *bytes,
                            size_t size)
{
    Error ignored;
    Request request = live_request(REQUEST_WRITE, thread);
    request.which = space;
    request.address = address;
    return link_ask(&((Live *)target)->link, request, bytes, size, &ignored) == REPLY_DONE
               ? NULL
               : "the driver cannot write at this address";
}

static uint8_t *fetch_image(void *owner, const Module *module)
{
    Live *live = owner;
    Request request = {
        .kind = REQUEST_IMAGE, .device = module->device, .address = module->handle, .number = module->size};
    if (ask(live, request, "") || live->link.reply.count != module->size)
        return NULL;
    uint8_t *bytes = (uint8_t *)live->link.reply.at;
    live->link.reply = (Buffer){0};
    return bytes;
}

static bool start(Live *live, Error *error)
{
    live_end(live);
    live_purge_unloaded(live);
    live->machine.target.hooks.new_run(live->machine.target.hooks.owner);
    live->machine.target.used_cuda = false;
    live->machine.target.started =
        live_start_engine(live, error) && program_start(&live->program, live->launch, error);
    return live->machine.target.started;
}

static bool move(Target *target, const Move *move, Outcome *outcome, Error *error)
{
    Live *live = (Live *)target;
    const Move onwards = {.kind = MOVE_CONTINUE};
    bool moved;
    uint32_t fault = target->snapshot ? snapshot_exception(target->snapshot) : 0;
    if (move->kind == MOVE_CONTINUE && fault && fault != EXCEPTION_ASSERT) {
        /* Resumed, the driver would clear the fault and tell the program that its kernel succeeded. */
        live_end(live);
        *outcome = (Outcome){.reason = STOP_EXITED,
                             .status = 128 + SIGKILL,
                             .signal = SIGKILL,
                             .note = "a kernel cannot go on after a fault, so the program was ended"};
        return true;
    }
    if (move->kind == MOVE_START) {
        moved = start(live, error) && machine_move(&live->machine, &onwards, outcome, error);
    } else {
        moved = machine_move(&live->machine, move, outcome, error);
        /* The host's side is never stopped: once a step ends its kernel, it may be gone before the step
         * returns. */
        if (!moved && live->agent >= 0 && live_process_is_ending(live)) {
            live_drop_process(live);
            moved = machine_move(&live->machine, &onwards, outcome, error);
            outcome->thread_exited = move->kind != MOVE_CONTINUE;
        }
    }
    if (!moved && !live->link.pid)
        live_end(live);
    program_flush(&live->program);
    return moved;
}

static bool write_dump(Target *target, const char *path, Error *error)
{
    Live *live = (Live *)target;
    return link_send(&live->link, (Request){.kind = REQUEST_DUMP}, path, strlen(path), error) &&
           link_receive(&live->link, error) == REPLY_DONE;
}

static void kill_program(Target *target)
{
    live_end((Live *)target);
}

static void close_live(Target *target)
{
    list_free(&((Live *)target)->unloaded);
    list_free(&((Live *)target)->stopped_in);
    free(target);
}

Target *live_open(Launch *launch, Error *error)
{
    (void)error;
    static const TargetOps ops = {.read_registers = read_registers,
                                  .read_returns = read_returns,
                                  .read_memory = read_memory,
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
        .launch = launch,
        .agent = -1};
    return &live->machine.target;
}
