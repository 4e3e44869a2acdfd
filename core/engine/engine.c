#include "core/engine/engine.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/engine/driver.h"

/* The newest slot that we call, setNotifyNewEventCallback with its user data, came with CUDA 13.0. */
enum { OLDEST_MAJOR = 13 };

static pthread_mutex_t replying = PTHREAD_MUTEX_INITIALIZER;
static bool said_gone;

ReplyKind engine_result(Engine *engine, const char *call, CUDBGResult result)
{
    if (result == CUDBG_SUCCESS)
        return REPLY_DONE;
    buffer_cut(&engine->reply, 0);
    buffer_print(&engine->reply, "the driver's %s failed with %s", call, cudbgGetErrorString(result));
    return REPLY_FAILED;
}

ReplyKind serve_load(Engine *engine)
{
    engine->library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!engine->library) {
        buffer_print(&engine->reply,
                     "no NVIDIA driver here (%s): debug live on a machine with a GPU, or open a core dump or "
                     "a recording",
                     dlerror());
        return REPLY_FAILED;
    }
    __typeof__(cudbgGetAPIVersion) *get_version = dlsym(engine->library, "cudbgGetAPIVersion");
    __typeof__(cudbgGetAPI) *get_api = dlsym(engine->library, "cudbgGetAPI");
    uint32_t *pid = dlsym(engine->library, "cudbgApiClientPid"),
             *revision = dlsym(engine->library, "cudbgApiClientRevision");
    uint32_t *session = dlsym(engine->library, "cudbgSessionId");
    if (!get_version || !get_api || !pid || !revision || !session ||
        get_version(&engine->major, &engine->minor, &engine->revision) != CUDBG_SUCCESS) {
        buffer_add_text(&engine->reply, "this libcuda.so.1 has no debugger API: it may be the toolkit's "
                                        "stub; check LD_LIBRARY_PATH and the NVIDIA driver");
        return REPLY_FAILED;
    }
    if (engine->major < OLDEST_MAJOR) {
        buffer_print(&engine->reply,
                     "the NVIDIA driver is too old (CUDA %u.%u, debugger API revision %u): install driver "
                     "580 or later",
                     engine->major, engine->minor, engine->revision);
        return REPLY_FAILED;
    }
    engine->revision = MIN(engine->revision, CUDBG_API_VERSION_REVISION);
    *pid = (uint32_t)getpid();
    *revision = engine->revision;
    if (getentropy(&engine->session, sizeof engine->session) != 0)
        return engine_result(engine, "session", CUDBG_ERROR_OS_RESOURCES);
    *session = engine->session &= INT32_MAX;
    return engine_result(engine, "cudbgGetAPI",
                         get_api(engine->major, engine->minor, engine->revision, &engine->api));
}

/* Runs on a thread of the driver's, which may not call the API. */
static void notify(CUDBGEventCallbackData *data)
{
    eventfd_write(((Engine *)data->userData)->host.wakeup, 1);
}

ReplyKind serve_initialize(Engine *engine)
{
    CUDBGResult result = engine->api->initialize();
    if (result != CUDBG_SUCCESS && result != CUDBG_ERROR_SOME_DEVICES_WATCHDOGGED) {
        engine_result(engine, "initialize", result);
        buffer_add_text(&engine->reply, result == CUDBG_ERROR_ALL_DEVICES_WATCHDOGGED
                                            ? ": every GPU drives a display; debug on one that does not"
                                            : ": check that nvidia-smi shows a GPU and that the driver's "
                                              "libcudadebugger.so.1 is installed");
        return REPLY_FAILED;
    }
    MUST(engine, setNotifyNewEventCallback, notify, engine);
    /* Launches are found by breakpoints. Where this is refused they only cost more. */
    (void)engine->api->setKernelLaunchNotificationMode(CUDBG_KNL_LAUNCH_NOTIFY_DEFER);
    return REPLY_DONE;
}

static bool send_reply(Reply reply, const void *body)
{
    pthread_mutex_lock(&replying);
    bool sent = said_gone || wire_send(ENGINE_OUTPUT, &reply, sizeof reply, body, reply.size);
    said_gone |= reply.kind == REPLY_GONE;
    pthread_mutex_unlock(&replying);
    return sent;
}

void engine_say_gone(int32_t status)
{
    send_reply((Reply){.kind = REPLY_GONE, .size = sizeof status}, &status);
}

void engine_leave(Engine *engine)
{
    if (engine->must_detach)
        serve_detach(engine);
    _exit(0); /* the driver's exit handlers would wait for the program */
}

/* The driver's messages would spoil the protocol, or the screen. */
static void take_streams(void)
{
    dup3(STDIN_FILENO, ENGINE_INPUT, O_CLOEXEC);
    dup3(STDOUT_FILENO, ENGINE_OUTPUT, O_CLOEXEC);
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int i = 0; i < 3; i++)
        dup2(nothing, i);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
}

bool engine_receive(Request *request, Buffer *body)
{
    return wire_receive(ENGINE_INPUT, request, sizeof *request) &&
           wire_receive_body(ENGINE_INPUT, body, request->size) && request->kind < REQUEST_COUNT &&
           request->device < CUDBG_MAX_DEVICES && request->slot < CUDBG_MAX_WARPS &&
           (!request->lanes || (request->kind >= REQUEST_REGISTERS && request->kind <= REQUEST_READ));
}

static ReplyKind serve_lanes(Engine *engine, ReplyKind (*handler)(Engine *))
{
    Buffer all = {0};
    EACH_LANE (lane, (uint32_t)engine->request.lanes) {
        engine->request.lane = lane;
        buffer_cut(&engine->reply, 0);
        Reply reply = {.kind = handler(engine)};
        reply.size = engine->reply.count;
        buffer_add(&all, &reply, sizeof reply);
        buffer_add(&all, engine->reply.at, reply.size);
    }
    list_free(&engine->reply);
    engine->reply = all;
    return REPLY_DONE;
}

ReplyKind engine_serve(Engine *engine)
{
    static ReplyKind (*const handlers[REQUEST_COUNT])(Engine *) = {
        [REQUEST_LOAD] = serve_load,
        [REQUEST_INITIALIZE] = serve_initialize,
        [REQUEST_JOIN] = serve_join,
        [REQUEST_ATTACH] = serve_attach,
        [REQUEST_DETACH] = serve_detach,
        [REQUEST_SUSPEND] = serve_suspend,
        [REQUEST_WAIT] = serve_wait,
        [REQUEST_IMAGE] = serve_image,
        [REQUEST_BREAKPOINTS] = serve_breakpoints,
        [REQUEST_SNAPSHOT] = serve_snapshot,
        [REQUEST_RESUME_WARPS] = serve_resume_warps,
        [REQUEST_STEP_WARP] = serve_resume_warps,
        [REQUEST_REGISTERS] = serve_registers,
        [REQUEST_RETURNS] = serve_returns,
        [REQUEST_READ] = serve_read,
        [REQUEST_WRITE] = serve_write,
        [REQUEST_WRITE_REGISTER] = serve_write_register,
        [REQUEST_DUMP] = serve_dump,
        [REQUEST_WAITS] = serve_waits,
        [REQUEST_LAUNCH_SITE] = serve_launch_site,
        [REQUEST_ALLOCATIONS] = serve_allocations,
    };
    ReplyKind (*handler)(Engine *) = handlers[engine->request.kind];
    buffer_cut(&engine->reply, 0);
    engine->register_count = 0;
    return engine->request.lanes ? serve_lanes(engine, handler) : handler(engine);
}

int engine_main(void)
{
    static Engine engine = {.host.lock = PTHREAD_MUTEX_INITIALIZER};
    take_streams();
    engine.host.wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    (void)wire_send(ENGINE_OUTPUT, HELLO, strlen(HELLO), NULL, 0);
    while (engine_receive(&engine.request, &engine.body)) {
        if (engine.request.kind == REQUEST_INTERRUPT) /* it came just after what it was meant to end */
            continue;
        if (!engine.api && engine.request.kind != REQUEST_LOAD)
            break;
        int64_t start = clock_us();
        ReplyKind kind = engine_serve(&engine);
        if (!send_reply((Reply){kind, engine.reply.count, (uint64_t)(clock_us() - start)}, engine.reply.at))
            break;
    }
    engine_leave(&engine);
}
