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

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int accept4(int listener, __SOCKADDR_ARG address, socklen_t *size, int flags)
{
    __typeof__(accept4) *next = dlsym(RTLD_NEXT, "accept4");
    return admit(listener, next(listener, address, size, flags));
}

int accept(int listener, __SOCKADDR_ARG address, socklen_t *size)
{
    return accept4(listener, address, size, 0);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
