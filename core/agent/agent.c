/* When the process first starts CUDA, asks the debugger for an engine and tells the driver which process that
 * is. Until then it does nothing. */
#include "core/agent/agent.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/draft.h"

void *driver;

/* The program may change its environment. */
static char debugger[SOCKET_NAME_BYTES], folder[PATH_MAX - 2 * SOCKET_NAME_BYTES];
static int (*driver_init)(unsigned flags);
static Displaced init_code;
static int lifeline = -1;

static void set_in_driver(const char *symbol, uint32_t value)
{
    uint32_t *variable = dlsym(driver, symbol);
    if (variable)
        *variable = value;
}

/* However the engine ends, its end of the line closes, and the kernel then kills this process. */
static void die_with(int line)
{
    fcntl(line, F_SETOWN, getpid());
    fcntl(line, F_SETSIG, SIGKILL);
    fcntl(line, F_SETFL, O_ASYNC);
    char none;
    if (recv(line, &none, 1, MSG_DONTWAIT) == 0)
        raise(SIGKILL);
}

/* The innermost launcher's: torchrun may itself run under srun. */
static void find_rank(Newcomer *self)
{
    static const char *const variables[][2] = {{"RANK", "WORLD_SIZE"},
                                               {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; self->rank < 0 && i < sizeof variables / sizeof *variables; i++) {
        const char *rank = getenv(variables[i][0]), *ranks = getenv(variables[i][1]);
        if (rank && ranks) {
            self->rank = (int32_t)strtol(rank, NULL, 10);
            self->ranks = (int32_t)strtol(ranks, NULL, 10);
        }
    }
}

/* Returns the debugger's process, or -1. */
static pid_t tell_by_socket(const Newcomer *self)
{
    int line = connect_trusted(debugger);
    if (line < 0)
        return -1;
    pid_t told = send(line, self, sizeof *self, MSG_NOSIGNAL) == sizeof *self ? trusted_peer(line) : -1;
    close(line);
    return told;
}

static bool tell_by_folder(Newcomer *self)
{
    char path[PATH_MAX];
    Draft draft;
    Error ignored;
    snprintf(path, sizeof path, "%s/%s", folder, self->socket);
    gethostname(self->host, sizeof self->host - 1);
    if (!*folder || !draft_open(&draft, path, &ignored))
        return false;
    fwrite(self, sizeof *self, 1, draft.file);
    return draft_commit(&draft, &ignored);
}

/* The debugger may be at its prompt, so there is no limit but its life. */
static int await_engine(int listener, pid_t told)
{
    for (;;) {
        poll(&(struct pollfd){listener, POLLIN, 0}, 1, 500);
        int line = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (line >= 0 && trusted_peer(line) >= 0)
            return line;
        if (line >= 0)
            close(line);
        if ((told < 0 ? access(folder, F_OK) : kill(told, 0)) != 0)
            raise(SIGKILL);
    }
}

/* The engine learns of this process's end when its lines close, so a child must not hold them open. */
static void forget_engine(void)
{
    close(lifeline);
    lifeline = -1;
    reports_end();
}

static void greet_engine(int listener, pid_t told)
{
    enum { SUPPRESS_NOT_READY = 1 };
    Greeting greeting;
    die_with(lifeline = await_engine(listener, told));
    int line = await_engine(listener, told);
    if (TEMP_FAILURE_RETRY(recv(line, &greeting, sizeof greeting, 0)) != sizeof greeting)
        raise(SIGKILL);
    reports_begin(line);
    pthread_atfork(NULL, NULL, forget_engine);
    set_in_driver("cudbgApiClientPid", greeting.engine_pid);
    set_in_driver("cudbgApiClientRevision", greeting.revision);
    set_in_driver("cudbgDebuggerCapabilities", greeting.capabilities);
    set_in_driver("cudbgReportDriverApiErrorFlags", SUPPRESS_NOT_READY);
    set_in_driver("cudbgSessionId", greeting.session);
    set_in_driver("cudbgIpcFlag", 1); /* last: it switches debugging on */
}

/* With no debugger to tell, the process has outlived its run, and goes on undisturbed. */
static void ask_for_engine(void)
{
    Newcomer self = {.pid = getpid(), .rank = -1, .ranks = -1};
    int listener = listen_privately(self.socket);
    if (listener < 0)
        return;
    find_rank(&self);
    pid_t told = tell_by_socket(&self);
    if (told >= 0 || tell_by_folder(&self))
        greet_engine(listener, told);
    close(listener);
}

static void before_first_init(void)
{
    ask_for_engine();
    unhook_function(driver_init, &init_code);
}

static int intercept_init(unsigned flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, before_first_init);
    return driver_init(flags);
}

static void copy_variable(char *copy, size_t size, const char *name)
{
    const char *value = getenv(name);
    snprintf(copy, size, "%s", value ? value : "");
}

__attribute__((constructor)) static void lie_in_wait(void)
{
    copy_variable(debugger, sizeof debugger, AGENT_SOCKET_VARIABLE);
    copy_variable(folder, sizeof folder, AGENT_FOLDER_VARIABLE);
    if (!*debugger && !*folder)
        return;
    hook_allocations();
    driver_init = driver ? dlsym(driver, "cuInit") : NULL;
    if (driver_init && !hook_function(driver_init, intercept_init, &init_code))
        ask_for_engine();
}
