/* Preloaded, makes any peer whose command is named `stranger` seem to be another user's. Only root could
 * start a real one. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int getsockopt(int line, int level, int option, void *value, socklen_t *size)
{
    __typeof__(getsockopt) *real = dlsym(RTLD_NEXT, "getsockopt");
    int result = real(line, level, option, value, size);
    if (result || level != SOL_SOCKET || option != SO_PEERCRED)
        return result;
    struct ucred *peer = value;
    char path[64], name[32] = "";
    snprintf(path, sizeof path, "/proc/%d/comm", peer->pid);
    FILE *file = fopen(path, "re");
    if (file) {
        peer->uid += fgets(name, sizeof name, file) && strcmp(name, "stranger\n") == 0;
        fclose(file);
    }
    return 0;
}
