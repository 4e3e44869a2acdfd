/* Requests that let the GPU run: events, breakpoints and resuming. */
#include "core/engine/driver.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

ReplyKind engine_set_suspended(Engine *engine, bool suspended)
{
    for (uint32_t i = 0; i < CUDBG_MAX_DEVICES; i++) {
        Device *device = &engine->devices[i];
        if (!device->contexts || device->suspended == suspended)
            continue;
        CUDBGResult result = suspended ? engine->api->suspendDevice(i) : engine->api->resumeDevice(i);
        if (result != CUDBG_ERROR_SUSPENDED_DEVICE && result != CUDBG_ERROR_RUNNING_DEVICE &&
            engine_result(engine, suspended ? "suspendDevice" : "resumeDevice", result) != REPLY_DONE)
            return REPLY_FAILED;
        device->suspended = suspended;
        device->has_run = true;
    }
    return REPLY_DONE;
}

ReplyKind serve_suspend(Engine *engine)
{
    return engine_set_suspended(engine, engine->request.number);
}

static ReplyKind report(Engine *engine, Event event)
{
    buffer_add(&engine->reply, &event, sizeof event);
    return REPLY_DONE;
}

/* The driver's own notice of a stop may be stale, so make sure. */
static ReplyKind report_stop(Engine *engine)
{
    engine->stop_due = false;
    return engine_set_suspended(engine, true) == REPLY_DONE ? report(engine, (Event){.kind = EVENT_STOPPED})
                                                            : REPLY_FAILED;
}

/* `count` is how many the module has loaded in all. */
static ReplyKind report_functions(Engine *engine, struct functionsLoaded_st loaded)
{
    report(engine, (Event){.kind = EVENT_FUNCTIONS_LOADED, .device = loaded.dev, .handle = loaded.module});
    void *functions = buffer_extend(&engine->reply, loaded.count * sizeof(CUDBGLoadedFunctionInfo));
    return loaded.count
               ? CALL(engine, getLoadedFunctionInfo, loaded.dev, loaded.module, functions, 0, loaded.count)
               : REPLY_DONE;
}

static ReplyKind count_context(Engine *engine, uint32_t device, int change)
{
    if (device >= CUDBG_MAX_DEVICES)
        return engine_result(engine, "getNextEvent", CUDBG_ERROR_INVALID_DEVICE);
    engine->devices[device].contexts = (unsigned)MAX((int)engine->devices[device].contexts + change, 0);
    return REPLY_REFUSED;
}

/* REPLY_REFUSED for an event that the debugger need not hear of. */
static ReplyKind handle(Engine *engine, const CUDBGEvent *event)
{
    const struct elfImageLoaded_st loaded = event->cases.elfImageLoaded;
    const struct elfImageUnloaded_st unloaded = event->cases.elfImageUnloaded;
    switch (event->kind) {
    case CUDBG_EVENT_CTX_CREATE: return count_context(engine, event->cases.contextCreate.dev, 1);
    case CUDBG_EVENT_CTX_DESTROY: return count_context(engine, event->cases.contextDestroy.dev, -1);
    case CUDBG_EVENT_ELF_IMAGE_LOADED:
        return report(engine, (Event){EVENT_IMAGE_LOADED, loaded.dev, loaded.handle, loaded.size,
                                      loaded.properties & CUDBG_ELF_IMAGE_PROPERTIES_SYSTEM});
    case CUDBG_EVENT_ELF_IMAGE_UNLOADED:
        return report(
            engine, (Event){.kind = EVENT_IMAGE_UNLOADED, .device = unloaded.dev, .handle = unloaded.handle});
    case CUDBG_EVENT_FUNCTIONS_LOADED: return report_functions(engine, event->cases.functionsLoaded);
    case CUDBG_EVENT_ALL_DEVICES_SUSPENDED: return engine->attaching ? REPLY_REFUSED : report_stop(engine);
    case CUDBG_EVENT_ATTACH_COMPLETE: attach_complete(engine); return report_stop(engine);
    case CUDBG_EVENT_DETACH_COMPLETE: engine->detached = true; break;
    case CUDBG_EVENT_INTERNAL_ERROR:
        return engine_result(engine, "debug engine", event->cases.internalError.errorType);
    default: break;
    }
    return REPLY_REFUSED;
}

/* Up to the first event that the debugger must hear of. A process on its way out takes the API with it, and
 * its end is reported by another thread. */
static ReplyKind drain_queue(Engine *engine, CUDBGEventQueueType queue)
{
    ReplyKind reply = REPLY_REFUSED;
    while (reply == REPLY_REFUSED) {
        CUDBGEvent event;
        CUDBGResult result = engine->api->getNextEvent(queue, &event);
        if (result == CUDBG_ERROR_NO_EVENT_AVAILABLE || result == CUDBG_ERROR_UNINITIALIZED ||
            (result == CUDBG_SUCCESS && event.kind == CUDBG_EVENT_INVALID))
            break;
        engine->unacknowledged |= result == CUDBG_SUCCESS && queue == CUDBG_EVENT_QUEUE_TYPE_SYNC;
        reply =
            result == CUDBG_SUCCESS ? handle(engine, &event) : engine_result(engine, "getNextEvent", result);
    }
    return reply;
}

/* The program waits from a synchronous event until we acknowledge it, which is when breakpoints are bound. */
static ReplyKind drain(Engine *engine)
{
    ReplyKind reply = drain_queue(engine, CUDBG_EVENT_QUEUE_TYPE_SYNC);
    if (reply != REPLY_REFUSED)
        return reply;
    if (engine->unacknowledged) {
        engine->unacknowledged = false;
        MUST(engine, acknowledgeSyncEvents);
    }
    return drain_queue(engine, CUDBG_EVENT_QUEUE_TYPE_ASYNC);
}

ReplyKind serve_wait(Engine *engine)
{

    host_release_error(&engine->host);
    for (;;) {
        eventfd_t ignored;
        eventfd_read(engine->host.wakeup, &ignored);
        ReplyKind reply = drain(engine);
        if (reply == REPLY_REFUSED && engine->stop_due)
            return report_stop(engine);
        if (reply == REPLY_REFUSED && engine_report_failed_call(engine))
            return REPLY_DONE;
        if (reply != REPLY_REFUSED)
            return reply;
        struct pollfd sources[] = {{engine->host.wakeup, POLLIN, 0}, {ENGINE_INPUT, POLLIN, 0}};
        if (poll(sources, COUNT(sources), -1) > 0 && sources[1].revents) {
            if (!engine_receive(&engine->request, &engine->body))
                engine_leave(engine);
            return report_stop(engine);
        }
    }
}

ReplyKind engine_await_detach(Engine *engine, int timeout_ms)
{
    engine->attaching = true; /* so that nothing is suspended again */
    for (eventfd_t ignored; !engine->detached; eventfd_read(engine->host.wakeup, &ignored)) {
        ReplyKind reply;
        while ((reply = drain(engine)) == REPLY_DONE)
            buffer_cut(&engine->reply, 0);
        if (!engine->detached && (reply == REPLY_FAILED ||
                                  poll(&(struct pollfd){engine->host.wakeup, POLLIN, 0}, 1, timeout_ms) == 0))
            return engine_result(engine, "detach", CUDBG_ERROR_COMMUNICATION_FAILURE);
    }
    return REPLY_DONE;
}

static int compare_breakpoints(const void *a, const void *b)
{
    return ORDER(((const EngineBreakpoint *)a)->address, ((const EngineBreakpoint *)b)->address);
}

typedef struct {
    const EngineBreakpoint *at;
    size_t count;
} Listed;

static Listed listed_in(const Buffer *body)
{
    return (Listed){(const EngineBreakpoint *)(const void *)body->at, body->count / sizeof(EngineBreakpoint)};
}

/* The header demands the adjustment. A warp that trapped elsewhere would not be known for a breakpoint's. */
static CUDBGResult set_breakpoint(const Engine *engine, EngineBreakpoint breakpoint)
{
    uint32_t device = (uint32_t)breakpoint.device;
    uint64_t adjusted;
    CUDBGResult result =
        engine->api->getAdjustedCodeAddress(device, breakpoint.address, &adjusted, CUDBG_ADJ_CURRENT_ADDRESS);
    return result != CUDBG_SUCCESS          ? result
           : adjusted != breakpoint.address ? CUDBG_ERROR_INVALID_ADDRESS
                                            : engine->api->setBreakpoint(device, adjusted);
}

ReplyKind serve_breakpoints(Engine *engine)
{
    Listed wanted = listed_in(&engine->body);
    __typeof__(engine->breakpoints) planted = {0};
    ReplyKind reply = REPLY_DONE;
    /* Removal fails only where the code has been unloaded, and the breakpoint with it. */
    EACH (old, &engine->breakpoints)
        if (!list_search(&wanted, old, compare_breakpoints))
            (void)engine->api->unsetBreakpoint((uint32_t)old->device, old->address);
    EACH (breakpoint, &wanted) {
        if (list_search(&engine->breakpoints, breakpoint, compare_breakpoints) ||
            engine_result(engine, "setBreakpoint", set_breakpoint(engine, *breakpoint)) == REPLY_DONE)
            list_push(&planted, *breakpoint);
        else
            reply = REPLY_FAILED;
    }
    list_free(&engine->breakpoints);
    engine->breakpoints = planted;
    return reply;
}

typedef struct {
    Engine *engine;
    int over;
} Watch;

/* A resume of some warps blocks until they stop, and suspending the device meanwhile hangs it for good. But a
 * breakpoint set from another thread does catch a warp that spins, within about a second. */
static void *watch_for_interrupt(void *argument)
{
    const Watch *watch = argument;
    Engine *engine = watch->engine;
    struct pollfd sources[] = {{.fd = watch->over, .events = POLLIN}, {.fd = ENGINE_INPUT, .events = POLLIN}};
    Request request;
    Buffer body = {0};
    while (poll(sources, COUNT(sources), -1) < 0 || !sources[0].revents) {
        if (!engine_receive(&request, &body))
            break;
        Listed traps = listed_in(&body);
        EACH (trap, &traps) {
            bool known = trap->address == engine->request.address ||
                         list_search(&engine->breakpoints, trap, compare_breakpoints);
            if (!known && set_breakpoint(engine, *trap) == CUDBG_SUCCESS) {
                list_push(&engine->breakpoints, *trap);
                list_sort(&engine->breakpoints, compare_breakpoints);
            }
        }
    }
    list_free(&body);
    return NULL;
}

ReplyKind serve_resume_warps(Engine *engine)
{
    const Request *r = &engine->request;
    Device *device = &engine->devices[r->device];
    /* The driver may tell only of the latest SM to step. */
    if (device->has_stepped && device_refresh(engine, r->device) != REPLY_DONE)
        return REPLY_FAILED;
    Watch watch = {engine, eventfd(0, EFD_CLOEXEC)};
    pthread_t watcher;
    if (watch.over < 0 || pthread_create(&watcher, NULL, watch_for_interrupt, &watch) != 0)
        return engine_result(engine, "step", CUDBG_ERROR_OS_RESOURCES);
    uint64_t moved;
    CUDBGResult result = r->kind == REQUEST_STEP_WARP
                             ? engine->api->singleStepWarp(r->device, r->sm, r->slot, r->lane, 1, 0, &moved)
                             : engine->api->RESUME_WARPS_UNTIL_PC(r->device, r->sm, r->number, r->address);
    eventfd_write(watch.over, 1);
    pthread_join(watcher, NULL);
    close(watch.over);
    device->has_stepped = result != CUDBG_ERROR_WARP_RESUME_NOT_POSSIBLE;
    device->only_sm = r->kind == REQUEST_STEP_WARP ? ANY_SM : r->sm;
    if (!device->has_stepped)
        return REPLY_REFUSED;
    return engine_result(engine, r->kind == REQUEST_STEP_WARP ? "singleStepWarp" : "resumeWarpsUntilPC",
                         result);
}
