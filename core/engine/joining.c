/* Requests about the process's CPU side. */

#include "core/engine/driver.h"

ReplyKind serve_join(Engine *engine)
{
    HostSide *host = &engine->host;
    Greeting greeting = {(uint32_t)getpid(), engine->revision, ENGINE_CAPABILITIES, engine->session};
    /* The first line stays open for as long as we live. */
    if (connect_trusted(buffer_text(&engine->body)) >= 0 &&
        (host->reports = connect_trusted(buffer_text(&engine->body))) >= 0 &&
        send(host->reports, &greeting, sizeof greeting, MSG_NOSIGNAL) == sizeof greeting) {
        host->pid = trusted_peer(host->reports);
        return host_watch(host) ? REPLY_DONE : engine_result(engine, "join", CUDBG_ERROR_OS_RESOURCES);
    }
    engine_say_gone(-1);
    return REPLY_FAILED;
}

/* The log is of all threads, and may still hold the words for an earlier call that was not reported. */
static void read_log(Engine *engine, const FailedCall *call, Buffer *detail)
{
    enum { RECENT_NS = 100000000 };
    CUDBGCudaLogMessage messages[16];
    for (uint32_t count;
         engine->api->consumeCudaLogs(messages, COUNT(messages), &count) == CUDBG_SUCCESS && count;)
        for (const CUDBGCudaLogMessage *each = messages; each < messages + MIN(count, COUNT(messages));
             each++) {
            if (each->osThreadId == call->thread && each->unixTimestampNs + RECENT_NS >= call->time)
                buffer_print(detail, "%s%.*s", detail->count ? "\n" : "", (int)sizeof each->message,
                             each->message);
        }
}

/* The log reaches us by another way than the report, and may be a little behind it. */
static void add_detail(Engine *engine, const FailedCall *call)
{
    enum { PAUSE_US = 1000, MOST_PAUSES = 30 };
    Buffer detail = {0};
    for (int pauses = numbers_has(&engine->unlogged, call->code) ? MOST_PAUSES : 0;; pauses++) {
        size_t before = detail.count;
        read_log(engine, call, &detail);
        if (pauses >= MOST_PAUSES || (before && before == detail.count))
            break;
        usleep(PAUSE_US);
    }
    if (!detail.count)
        numbers_add(&engine->unlogged, call->code);
    buffer_add(&engine->reply, buffer_text(&detail), detail.count + 1);
    list_free(&detail);
}

static void add_stack(Engine *engine, const uint64_t *frames, size_t depth)
{
    Mappings mappings = mappings_read(engine->host.pid);
    describe_stack(&mappings, frames, depth, &engine->reply);
    list_free(&mappings);
}

bool engine_report_failed_call(Engine *engine)
{
    AgentReport report;
    if (!host_take_error(&engine->host, &report))
        return false;
    buffer_add(&engine->reply, &(Event){.kind = EVENT_FAILED_CALL}, sizeof(Event));
    buffer_add(&engine->reply, &report.call, sizeof report.call);
    add_detail(engine, &report.call);
    add_stack(engine, report.frames, report.depth);
    return true;
}

ReplyKind serve_launch_site(Engine *engine)
{
    uint64_t frames[MOST_HOST_FRAMES];
    uint32_t depth;
    MUST(engine, readCPUCallStack, engine->request.device, engine->request.grid, frames, COUNT(frames),
         &depth);
    add_stack(engine, frames, MIN(depth, COUNT(frames)));
    return REPLY_DONE;
}

ReplyKind serve_allocations(Engine *engine)
{
    pthread_mutex_lock(&engine->host.lock);
    allocations_describe(&engine->host, &engine->reply);
    pthread_mutex_unlock(&engine->host.lock);
    return REPLY_DONE;
}
