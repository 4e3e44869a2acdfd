/* The driver's half of the debugger listens in the process, on an abstract socket that any user can reach. So
 * its callers are checked here. Other sockets are left alone. */
#include <dlfcn.h>

#include "core/agent/agent.h"

static bool is_drivers(int listener)
{
    static const char prefix[] = "\0nv_target_process";
    struct sockaddr_un address = {0};
    socklen_t size = sizeof address;
    return getsockname(listener, (struct sockaddr *)&address, &size) == 0 && address.sun_family == AF_UNIX &&
           memcmp(address.sun_path, prefix, sizeof prefix - 1) == 0;
}

static int admit(int listener, int line)
{
    if (line < 0 || !is_drivers(listener) || trusted_peer(line) >= 0)
        return line;
    close(line);
    errno = ECONNABORTED;
    return -1;
}

static __typeof__(accept4) *next_accept;

/* Later, dlsym() could wait for a library that is being loaded, and that for the caller. */
__attribute__((constructor)) static void find_next(void)
{
    next_accept = dlsym(RTLD_NEXT, "accept4");
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int accept4(int listener, __SOCKADDR_ARG address, socklen_t *size, int flags)
{
    if (!next_accept)
        find_next();
    return admit(listener, next_accept(listener, address, size, flags));
}

int accept(int listener, __SOCKADDR_ARG address, socklen_t *size)
{
    return accept4(listener, address, size, 0);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
