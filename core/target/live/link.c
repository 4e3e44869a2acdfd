#include "core/target/live/link.h"

#include <errno.h>
#include <poll.h>
#include <sys/mman.h>

#include "core/base/child.h"

#include "core/base/text.h"
#include "core/target/live/remote.h"

enum { PROMPT_MS = 30000, TIDY_MS = 8000, FOR_EVER = -1 };

static bool open_link(Link *link, const char *host, const char *option, Error *error)
{
    int ends[2];
    if (is_remote(host) && !is_host_name(host))
        return fail(error, "`%s` is not the name of a host", host);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "cannot start the engine: %s", strerror(errno));
    Texts command = remote_self(host, option);
    int complaints = memfd_create("complaints", MFD_CLOEXEC);
    pid_t pid = child_start((const char **)command.at, (int[]){ends[1], ends[1], complaints});
    if (pid < 0) {
        (void)fail(error, "cannot start %s: %s", is_remote(host) ? "ssh" : "the engine", strerror(errno));
        close(ends[0]);
        close(complaints);
    } else {
        *link = (Link){pid, ends[0], complaints, is_remote(host) ? intern(host) : NULL, .status = -1};
    }
    close(ends[1]);
    texts_free(&command);
    return pid > 0;
}

/* The time limits are for a message that stops halfway. */
bool link_open_engine(Link *link, const char *host, const Hooks *hooks, Error *error)
{
    const struct timeval limit = {.tv_sec = PROMPT_MS / 1000};
    if (!open_link(link, host, "--engine", error))
        return false;
    setsockopt(link->socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(link->socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    link->hooks = hooks;
    return true;
}

bool link_open_supervisor(Link *link, const char *host, Error *error)
{
    return open_link(link, host, "--supervise", error);
}

void link_close(Link *link)
{
    if (!link->pid)
        return;
    if (link->must_tidy && shutdown(link->socket, SHUT_WR) == 0)
        TEMP_FAILURE_RETRY(poll(&(struct pollfd){link->socket, POLLRDHUP, 0}, 1, TIDY_MS));
    close(link->socket);
    close(link->complaints);
    child_end(link->pid);
    list_free(&link->reply);
    link->pid = 0;
}

static ReplyKind lose(Link *link, const char *how, Error *error)
{
    char said[512] = "";
    if (*link->loss.text) {
        *error = link->loss;
    } else if (link->pid && link->host && !link->greeted &&
               pread(link->complaints, said, sizeof said - 1, 0) > 0) {
        char *words = trimmed(said, strlen(said));
        (void)fail(
            error,
            "cannot start warpsight on %s: %s. `ssh %s warpsight --version` must work with no password",
            link->host, words, link->host);
        free(words);
    } else if (link->gone) {
        (void)fail(error, "the program has ended");
    } else {
        (void)fail(error, "the engine, which talks to the driver%s%s, %s: `run` starts the program again",
                   link->host ? " on " : "", link->host ? link->host : "", how);
    }
    link->loss = *error;
    link_close(link);
    return REPLY_FAILED;
}

/* A failure to write is left for the reader, who can tell why. */
bool link_send(Link *link, Request request, const void *body, size_t size, Error *error)
{
    request.size = size;
    if (link->pid)
        (void)wire_send(link->socket, &request, sizeof request, body, size);
    return link->pid || lose(link, "has died", error) != REPLY_FAILED;
}

static bool speaks_within(const Link *link, int timeout_ms, bool interruptible)
{
    struct pollfd sources[] = {
        {link->socket, POLLIN, 0},
        {interruptible && link->hooks ? link->hooks->interrupt->ends[0] : -1, POLLIN, 0}};
    TEMP_FAILURE_RETRY(poll(sources, COUNT(sources), timeout_ms));
    return sources[0].revents;
}

/* Ctrl-C counts only after a long silence: it is usually meant for the kernel, and giving up loses the run.
 */
static bool await_speech(const Link *link, int patience_ms)
{
    if (speaks_within(link, BLOCKED_MS, false))
        return true;
    if (link->hooks && !bell_rings(link->hooks->interrupt))
        link->hooks->notice(link->hooks->owner,
                            "the engine has been silent for 8 s: Ctrl-C gives it up, which ends the program");
    return speaks_within(link, patience_ms, true);
}

/* ssh may hang on its way to a host, and nothing is lost yet. */
static bool read_early_byte(const Link *link, char *byte)
{
    return (link->host ? speaks_within(link, PROMPT_MS, true) : await_speech(link, PROMPT_MS)) &&
           wire_receive(link->socket, byte, 1);
}

/* NULL, or what is wrong with it. */
static const char *read_hello(Link *link)
{
    enum { LONGEST_BANNER = 1 << 16 };
    Buffer text = {0};
    const char *hello = NULL;
    for (char next = 0;
         !(hello && next == '\n') && text.count < LONGEST_BANNER && read_early_byte(link, &next);) {
        buffer_add(&text, next ? &next : " ", 1);
        hello = next == '\n' ? strstr(buffer_text(&text), HELLO_PREFIX) : NULL;
    }
    link->greeted = hello;
    const char *trouble = !hello                      ? "did not start"
                          : strcmp(hello, HELLO) != 0 ? "is of another version of warpsight"
                                                      : NULL;
    list_free(&text);
    return trouble;
}

static ReplyKind receive(Link *link, int patience_ms, Error *error)
{
    Reply reply;
    const char *trouble = !link->pid ? "has died" : link->greeted ? NULL : read_hello(link);
    if (trouble)
        return lose(link, trouble, error);
    if (!await_speech(link, patience_ms))
        return lose(link, "has stopped answering", error);
    errno = 0;
    if (!wire_receive(link->socket, &reply, sizeof reply) ||
        !wire_receive_body(link->socket, &link->reply, reply.size) || reply.kind > REPLY_GONE)
        return lose(link, errno == EAGAIN ? "has stopped answering" : "has died", error);
    link->microseconds += reply.microseconds;
    if (reply.kind == REPLY_GONE) {
        Reader in = reader_of(link->reply.at, link->reply.count);
        link->status = (int32_t)read_fixed(&in, sizeof(int32_t));
        link->gone = true;
        return lose(link, "", error);
    }
    if (reply.kind == REPLY_FAILED)
        (void)fail(error, "%s", buffer_text(&link->reply));
    return (ReplyKind)reply.kind;
}

ReplyKind link_receive(Link *link, Error *error)
{
    return receive(link, FOR_EVER, error);
}

ReplyKind link_ask(Link *link, Request request, const void *body, size_t size, Error *error)
{
    return link_send(link, request, body, size, error) ? receive(link, PROMPT_MS - BLOCKED_MS, error)
                                                       : REPLY_FAILED;
}

bool link_is_ending(Link *link)
{
    Error ignored;
    if (link->pid && speaks_within(link, 1000, false))
        link_receive(link, &ignored);
    return link->gone;
}
