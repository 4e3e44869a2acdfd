/* What the current process's engine knows of the host's side. */
#include "core/base/child.h"
#include "core/symbols/names.h"
#include "core/target/live/remote.h"
#include "core/target/live/state.h"

/* Empty if it cannot be had. */
static Reader ask(Process *process, Request request)
{
    Error ignored;
    bool done =
        process_is_stopped(process) && link_ask(&process->link, request, NULL, 0, &ignored) == REPLY_DONE;
    return reader_of(process->link.reply.at, done ? process->link.reply.count : 0);
}

void live_read_launch_site(Target *target, const Grid *grid, HostStack *stack)
{
    Process *process = ((Live *)target)->current;
    HostStack *known = &process->launch_site.stack;
    if (!known->count || process->launch_site.grid != grid->id ||
        process->launch_site.device != grid->device) {
        Reader in =
            ask(process, (Request){.kind = REQUEST_LAUNCH_SITE, .device = grid->device, .grid = grid->id});
        process->launch_site.grid = grid->id;
        process->launch_site.device = grid->device;
        known->count = 0;
        host_symbols_read(&process->symbols, &in, known);
    }
    EACH (frame, known)
        list_push(stack, *frame);
}

bool live_read_file(Target *target, const char *path, Buffer *contents)
{
    enum { PATIENCE_MS = 15000 };
    Live *live = (Live *)target;
    if (numbers_has(&live->missing_files, (uintptr_t)intern(path)))
        return false;
    Texts command =
        remote_command(live->launch->host, (const char *[]){"head", "-c", "64M", "--", path, NULL});
    bool read = child_output((const char **)command.at, PATIENCE_MS, contents) == 0;
    if (!read)
        numbers_add(&live->missing_files, (uintptr_t)intern(path));
    texts_free(&command);
    return read;
}

static HostFrame caller_in(const Table *callers, uint64_t key)
{
    const HostFrame *frame = table_get(callers, key);
    return frame ? *frame : (HostFrame){0};
}

void live_list_regions(Target *target, Regions *regions)
{
    Process *process = ((Live *)target)->current;
    Reader in = ask(process, (Request){.kind = REQUEST_ALLOCATIONS});
    uint64_t stacks = read_uleb(&in);
    Reader ahead = in;
    for (uint64_t i = 0; i < stacks && !ahead.overrun; i++) {
        read_uleb(&ahead);
        host_symbols_preview(&process->symbols, &ahead);
    }
    Table callers = {0};
    Arena arena = {0};
    for (uint64_t i = 0; i < stacks && !in.overrun; i++) {
        uint64_t key = read_uleb(&in);
        HostStack stack = {0};
        host_symbols_read(&process->symbols, &in, &stack);
        HostFrame caller = host_stack_caller(&stack);
        table_put(&callers, key, arena_copy(&arena, &caller, sizeof caller));
        list_free(&stack);
    }
    while (reader_left(&in)) {
        Region *region = list_push(regions, {.address = read_uleb(&in)});
        region->size = read_uleb(&in);
        region->made = caller_in(&callers, read_uleb(&in));
        uint64_t freed = read_uleb(&in);
        region->kind = freed ? REGION_FREED : REGION_ALLOCATED;
        region->freed = caller_in(&callers, freed);
    }
    table_free(&callers);
    arena_free(&arena);
}

bool live_note_failed_call(Live *live, Reader event)
{
    const Hooks *hooks = &live->machine.target.hooks;
    Process *process = live->current;
    FailedCall call;
    read_into(&event, &call, sizeof call);
    call.function[sizeof call.function - 1] = call.name[sizeof call.name - 1] =
        call.text[sizeof call.text - 1] = '\0';
    ApiError failure = {.code = (int)call.code,
                        .function = intern(call.function),
                        .name = intern(call.name),
                        .text = intern(call.text),
                        .detail = read_text(&event),
                        .rank = process->rank,
                        .after = process->fault,
                        .can_stop = live->machine.running_on};
    host_symbols_read(&process->symbols, &event, &failure.stack);
    bool stop = hooks->failed_call(hooks->owner, &failure);
    list_free(&failure.stack);
    return stop;
}

void live_note_fault(Live *live)
{
    Target *target = &live->machine.target;
    FaultedKernel *fault = &live->current->fault;
    uint32_t exception = target->snapshot ? snapshot_exception(target->snapshot) : 0;
    if (!exception)
        return;
    fault->can_go_on = exception == EXCEPTION_ASSERT;
    Thread thread = snapshot_faulted(target->snapshot);
    if (fault->kernel || !thread.warp)
        return;
    const Grid *grid = thread_grid(target->snapshot, thread);
    const Function *kernel = target_code(target, grid->entry).function;
    HostStack stack = {0};
    live_read_launch_site(target, grid, &stack);
    fault->kernel = kernel ? name_for_display(kernel->symbol) : "??";
    fault->launched = host_stack_caller(&stack);
    list_free(&stack);
}
