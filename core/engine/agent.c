/* Preloaded into the program and all its children. When one of them first starts CUDA, it asks the debugger
 * for an engine and tells the driver which process that is. Until then it does nothing. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/engine/greeting.h"

static void *driver;
static struct sockaddr_un debugger = {.sun_family = AF_UNIX};
static int (*driver_init)(unsigned flags);

/* The runtime finds the driver's functions through dlsym and cuGetProcAddress, which no preloaded symbol
 * intercepts. So a jump is written over the first bytes of cuInit, and taken out again by the first call. */
#if defined(__x86_64__)
typedef struct __attribute__((packed)) {
    uint8_t code[6]; /* jmp *0(%rip) */
    void *to;
} Jump;
#define JUMP_TO(function) ((Jump){{0xff, 0x25}, function})
#elif defined(__aarch64__)
typedef struct {
    uint32_t code[2]; /* ldr x16, 8; br x16 */
    void *to;
} Jump;
#define JUMP_TO(function) ((Jump){{0x58000050, 0xd61f0200}, function})
#else
#error "NVIDIA's driver exists only for x86-64 and AArch64"
#endif

static Jump displaced;

static bool overwrite(void *code, const Jump *bytes)
{
    char *start = code, *page = start - (uintptr_t)start % (uintptr_t)sysconf(_SC_PAGESIZE);
    size_t length = (size_t)(start - page) + sizeof *bytes;
    if (mprotect(page, length, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    memcpy(code, bytes, sizeof *bytes);
    __builtin___clear_cache(start, start + sizeof *bytes);
    mprotect(page, length, PROT_READ | PROT_EXEC);
    return true;
}

static void set_in_driver(const char *symbol, uint32_t value)
{
    uint32_t *variable = dlsym(driver, symbol);
    if (variable)
        *variable = value;
}

/* However the debugger ends, its end of the socket closes, and the kernel then kills this process. */
static void die_with(int socket)
{
    fcntl(socket, F_SETOWN, getpid());
    fcntl(socket, F_SETSIG, SIGKILL);
    fcntl(socket, F_SETFL, O_ASYNC);
    char none;
    if (recv(socket, &none, 1, MSG_DONTWAIT) == 0)
        raise(SIGKILL);
}

static void ask_for_engine(void)
{
    int line = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    socklen_t length =
        (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(debugger.sun_path + 1));
    Greeting greeting;
    if (line < 0)
        return;
    if (connect(line, (const struct sockaddr *)&debugger, length) != 0 ||
        TEMP_FAILURE_RETRY(recv(line, &greeting, sizeof greeting, MSG_WAITALL)) != sizeof greeting) {
        close(line);
        return;
    }
    die_with(line);
    if (!greeting.engine_pid)
        return;
    set_in_driver("cudbgApiClientPid", greeting.engine_pid);
    set_in_driver("cudbgApiClientRevision", greeting.revision);
    set_in_driver("cudbgDebuggerCapabilities", greeting.capabilities);
    set_in_driver("cudbgSessionId", 0);
    set_in_driver("cudbgIpcFlag", 1); /* last: it switches debugging on */
}

static void before_first_init(void)
{
    ask_for_engine();
    overwrite(driver_init, &displaced);
}

static int intercept_init(unsigned flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, before_first_init);
    return driver_init(flags);
}

__attribute__((constructor)) static void lie_in_wait(void)
{
    const char *name = getenv(AGENT_SOCKET_VARIABLE);
    if (!name || strlen(name) + 2 > sizeof debugger.sun_path)
        return;
    memcpy(debugger.sun_path + 1, name, strlen(name));
    driver = dlopen("libcuda.so.1", RTLD_LAZY);
    driver_init = driver ? dlsym(driver, "cuInit") : NULL;
    if (!driver_init)
        return;
    memcpy(&displaced, driver_init, sizeof displaced);
    if (!overwrite(driver_init, &JUMP_TO(intercept_init)))
        ask_for_engine();
}
