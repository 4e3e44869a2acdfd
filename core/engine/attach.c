/* Joining a process that was started without the agent, and leaving it as it was. The steps are those of
 * "Attaching and Detaching" in NVIDIA's manual. */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/engine/driver.h"
#include "core/engine/tracee.h"

enum { PATIENCE_MS = 5000, PAUSE_US = 50000, LONGEST_CALL_MS = 15000 };

/* Both processes have the same driver, so a symbol is as far from its start there as here. */
static uint64_t their(const Engine *engine, const char *symbol)
{
    Dl_info found;
    const char *ours = dlsym(engine->library, symbol);
    return ours && dladdr(ours, &found) ? engine->their_driver + (uint64_t)(ours - (char *)found.dli_fbase)
                                        : 0;
}

static bool set_their(const Engine *engine, const char *variable, uint32_t value)
{
    return tracee_write(engine->host.pid, their(engine, variable), value);
}

static uint32_t get_their(const Engine *engine, const char *variable)
{
    uint32_t value = 0;
    return tracee_read(engine->host.pid, their(engine, variable), &value) ? value : 0;
}

static const char *find_driver(Engine *engine)
{
    Dl_info ours;
    Mappings mappings = mappings_read(engine->host.pid);
    const char *trouble = mappings.count ? "it has not loaded CUDA; name the process that uses the GPU, as "
                                           "nvidia-smi lists it"
                                         : "it belongs to another user";
    char *our_path = dladdr(dlsym(engine->library, "cuInit"), &ours) ? realpath(ours.dli_fname, NULL) : NULL;
    EACH (mapping, &mappings) {
        if (our_path && !engine->their_driver && starts_with(base_name(mapping->path), "libcuda.so")) {
            engine->their_driver = mapping->bias;
            trouble = strcmp(base_name(mapping->path), base_name(our_path)) != 0
                          ? "it uses another version of the driver; run warpsight with its LD_LIBRARY_PATH"
                          : NULL;
        }
    }
    free(our_path);
    list_free(&mappings);
    return trouble;
}

static const char *explain_errno(void)
{
    return errno == EPERM
               ? "the system does not let us trace it. Another debugger may hold it; otherwise run "
                 "as its owner with kernel.yama.ptrace_scope=0, or give the container SYS_PTRACE"
               : strerror(errno);
}

/* The driver declines while the borrowed thread holds one of its locks. */
static const char *call_attach(Engine *engine)
{
    static const char verdict[] = "cudbgReportedDriverInternalErrorCode";
    for (int64_t deadline = clock_ms() + PATIENCE_MS; clock_ms() < deadline; usleep(PAUSE_US)) {
        if (!set_their(engine, verdict, 0) ||
            !tracee_call(engine->host.pid, their(engine, "cudbgApiAttach"), LONGEST_CALL_MS))
            return explain_errno();
        uint32_t result = get_their(engine, verdict);
        if (result != CUDBG_ERROR_ATTACH_NOT_POSSIBLE)
            return result ? cudbgGetErrorString((CUDBGResult)result) : NULL;
    }
    return "the driver declined for 5 s, as it does under MPS or while the process is stuck inside it";
}

/* With no more requests to read, the engine detaches and leaves. */
static void on_terminate(int number)
{
    (void)number;
    shutdown(ENGINE_INPUT, SHUT_RD);
}

static const char *attach(Engine *engine)
{
    HostSide *host = &engine->host;
    host->pid = (pid_t)engine->request.number;
    host->reports = (int)syscall(SYS_pidfd_open, host->pid, 0);
    const char *trouble = host->reports < 0 ? strerror(errno) : find_driver(engine);
    if (trouble)
        return trouble;
    if (get_their(engine, "cudbgDebuggerInitialized"))
        return "another GPU debugger holds it, or was killed while it did";
    if (!set_their(engine, "cudbgApiClientPid", (uint32_t)getpid()) ||
        !set_their(engine, "cudbgApiClientRevision", engine->revision) ||
        !set_their(engine, "cudbgSessionId", engine->session) ||
        !set_their(engine, "cudbgDebuggerCapabilities", ENGINE_CAPABILITIES))
        return explain_errno();
    prctl(PR_SET_PDEATHSIG, 0); /* from here on we must live to detach */
    signal(SIGTERM, on_terminate);
    host->attached = true;
    if (!host_watch(host) || (trouble = call_attach(engine)))
        return trouble ? trouble : strerror(EAGAIN);
    for (int64_t deadline = clock_ms() + PATIENCE_MS; serve_initialize(engine) != REPLY_DONE;
         usleep(PAUSE_US))
        if (clock_ms() > deadline)
            return "the driver's debugger API would not start";
    engine->must_detach = true;
    /* Drivers from 590 on have no stub, and may say so. */
    (void)engine->api->initializeAttachStub();
    engine->attaching = get_their(engine, "cudbgResumeForAttachDetach");
    engine->stop_due = !engine->attaching;
    if (!engine->attaching)
        attach_complete(engine);
    return NULL;
}

ReplyKind serve_attach(Engine *engine)
{
    const char *trouble = attach(engine);
    buffer_cut(&engine->reply, 0);
    if (!trouble)
        return REPLY_DONE;
    buffer_add_text(&engine->reply, trouble);
    return REPLY_FAILED;
}

void attach_complete(Engine *engine)
{
    engine->attaching = false;
    set_their(engine, "cudbgIpcFlag", 1);
}

/* With the GPU suspended. */
static ReplyKind withdraw(Engine *engine, uint32_t *must_clean_up)
{
    buffer_cut(&engine->body, 0);
    if (serve_breakpoints(engine) != REPLY_DONE)
        return REPLY_FAILED;
    MUST(engine, clearAttachState);
    if (!tracee_call(engine->host.pid, their(engine, "cudbgApiDetach"), LONGEST_CALL_MS)) {
        buffer_add_text(&engine->reply, explain_errno());
        return REPLY_FAILED;
    }
    *must_clean_up = get_their(engine, "cudbgResumeForAttachDetach");
    if (*must_clean_up)
        MUST(engine, requestCleanupOnDetach, *must_clean_up);
    set_their(engine, "cudbgDebuggerCapabilities", 0);
    set_their(engine, "cudbgDebuggerInitialized", 0);
    return REPLY_DONE;
}

/* The GPU is resumed whatever else fails. */
ReplyKind serve_detach(Engine *engine)
{
    uint32_t must_clean_up = 0;
    engine->must_detach = false;
    ReplyKind reply =
        engine_set_suspended(engine, true) == REPLY_DONE ? withdraw(engine, &must_clean_up) : REPLY_FAILED;
    if (engine_set_suspended(engine, false) != REPLY_DONE)
        reply = REPLY_FAILED;
    if (must_clean_up && reply == REPLY_DONE)
        reply = engine_await_detach(engine, PATIENCE_MS);
    set_their(engine, "cudbgIpcFlag", 0);
    (void)engine->api->finalize();
    return reply;
}
