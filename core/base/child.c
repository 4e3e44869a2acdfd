#include "core/base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "core/base/clock.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS has it in no header */

typedef struct {
    const char *const *arguments;
    const int *streams;
    char **environment; /* NULL unless it is on a terminal */
    pid_t parent;
} Child;

static bool open_pipe(int ends[2])
{
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

/* Between fork and exec in a threaded process: nothing here may allocate. */
_Noreturn static void become(Child child, int report)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    setsid();
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int i = 0; i < 3; i++)
        dup2(child.streams[i] < 0 ? nothing : child.streams[i], i);
    const char *name = child.arguments[0];
    if (child.environment) {
        ioctl(STDOUT_FILENO, TIOCSCTTY, 0);
        environ = child.environment;
    }
    if (getppid() == child.parent) /* else it died too soon to take us along */
        (child.environment && access(name, F_OK) == 0 ? execv : execvp)(name, (char *const *)child.arguments);
    int cause = errno;
    _exit(write(report, &cause, sizeof cause) < 0 ? 126 : 127);
}

int child_wait(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static pid_t start(Child how)
{
    int report[2];
    if (!open_pipe(report))
        return -1;
    pid_t child = fork();
    if (child == 0)
        become(how, report[1]);
    int cause = errno;
    close(report[1]);
    if (child > 0 && read(report[0], &cause, sizeof cause) > 0) {
        child_wait(child);
        child = -1;
    }
    close(report[0]);
    errno = cause;
    return child;
}

pid_t child_start(const char *const arguments[], const int streams[3])
{
    return start((Child){arguments, streams, NULL, getpid()});
}

pid_t child_start_on_terminal(const char *const arguments[], const int streams[3], char **environment)
{
    return start((Child){arguments, streams, environment, getpid()});
}

int child_end(pid_t child)
{
    kill(child, SIGKILL);
    return child_wait(child);
}

/* False if the time runs out first. */
static bool read_to_end(int from, int64_t deadline, Buffer *output)
{
    struct pollfd source = {from, POLLIN, 0};
    for (int64_t left; (left = deadline - clock_ms()) > 0;) {
        char bytes[16384];
        if (poll(&source, 1, (int)left) <= 0)
            continue;
        ssize_t size = read(from, bytes, sizeof bytes);
        if (size <= 0)
            return true;
        buffer_add(output, bytes, (size_t)size);
    }
    return false;
}

int child_output(const char *const arguments[], int timeout_ms, Buffer *output)
{
    int ends[2], status = -1;
    if (!open_pipe(ends))
        return -1;
    pid_t child = child_start(arguments, (int[]){-1, ends[1], -1});
    int cause = child < 0 ? errno : ETIMEDOUT;
    close(ends[1]);
    if (child > 0 && read_to_end(ends[0], clock_ms() + timeout_ms, output))
        status = child_wait(child);
    else if (child > 0)
        child_end(child);
    close(ends[0]);
    errno = cause;
    return status;
}
