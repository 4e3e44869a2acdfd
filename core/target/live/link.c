#include "core/target/live/link.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROMPT_MS = 30000 };

/* In a session of its own, so that Ctrl-C is ours alone; the driver's messages would spoil the screen. */
_Noreturn static void become_engine(int socket)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setsid();
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int i = 0; i < 3; i++)
        dup2(nothing, i);
    dup2(socket, ENGINE_SOCKET);
    fcntl(ENGINE_SOCKET, F_SETFD, 0);
    execl("/proc/self/exe", "warpsight", "--engine", (char *)NULL);
    _exit(127);
}

bool link_open(Link *link, Error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "cannot start the engine: %s", strerror(errno));
    pid_t pid = fork();
    if (pid == 0)
        become_engine(ends[1]);
    int cause = errno;
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return fail(error, "cannot start the engine: %s", strerror(cause));
    }
    *link = (Link){.pid = pid, .socket = ends[0]};
    return true;
}

void link_close(Link *link)
{
    if (!link->pid)
        return;
    close(link->socket);
    kill(link->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(link->pid, NULL, 0));
    list_free(&link->reply);
    link->pid = 0;
}

static ReplyKind lose(Link *link, const char *how, Error *error)
{
    link_close(link);
    (void)fail(error, "the engine, which talks to the driver, %s: `run` starts the program again", how);
    return REPLY_FAILED;
}

bool link_send(Link *link, Request request, const void *body, size_t size, Error *error)
{
    request.size = size;
    return (link->pid && wire_send(link->socket, &request, sizeof request, body, size)) ||
           lose(link, "has died", error) != REPLY_FAILED;
}

ReplyKind link_receive(Link *link, Error *error)
{
    Reply reply;
    if (!wire_receive(link->socket, &reply, sizeof reply) ||
        !wire_receive_body(link->socket, &link->reply, reply.size) || reply.kind > REPLY_FAILED)
        return lose(link, "has died", error);
    if (reply.kind == REPLY_FAILED)
        (void)fail(error, "%s", buffer_text(&link->reply));
    return (ReplyKind)reply.kind;
}

ReplyKind link_ask(Link *link, Request request, const void *body, size_t size, Error *error)
{
    if (!link_send(link, request, body, size, error))
        return REPLY_FAILED;
    struct pollfd answer = {.fd = link->socket, .events = POLLIN};
    if (TEMP_FAILURE_RETRY(poll(&answer, 1, PROMPT_MS)) == 0)
        return lose(link, "has stopped answering", error);
    return link_receive(link, error);
}
