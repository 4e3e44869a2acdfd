/* What the agent says, and to whom.
 *
 * When a process first starts CUDA its agent listens on an abstract socket, and sends the debugger a Newcomer
 * that names it. An engine connects twice. The first line stays silent, and the process dies when it closes.
 * On the second the engine sends a Greeting, and then reads AgentReports. */
#pragma once

#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* The debugger's abstract socket. */
#define AGENT_SOCKET_VARIABLE "WARPSIGHT_SOCKET"
/* Where that is out of reach, on another host, the Newcomer is left as a file in this shared folder. */
#define AGENT_FOLDER_VARIABLE "WARPSIGHT_FOLDER"

enum { SOCKET_NAME_BYTES = 48, MOST_HOST_FRAMES = 48 };

typedef struct {
    int32_t pid;
    int32_t rank, ranks; /* as its launcher counts; -1 when it has none */
    char socket[SOCKET_NAME_BYTES];
    char host[68]; /* empty for that of the program */
} Newcomer;

typedef struct {
    uint32_t engine_pid, revision, capabilities, session;
} Greeting;

typedef enum {
    REPORT_ALLOCATED,
    REPORT_FREED,
    REPORT_ERROR, /* the failing call waits for one byte in answer */
} ReportKind;

typedef struct {
    uint32_t code;
    uint32_t thread; /* the low half of its pthread_t, as in the driver's log */
    uint64_t time;   /* in nanoseconds since 1970 */
    char function[96], name[64], text[256];
} FailedCall;

typedef struct {
    uint32_t kind, depth;
    uint64_t address, size;
    uint64_t order; /* taken after an allocation and before a free, as threads may report out of turn */
    FailedCall call;
    uint64_t frames[MOST_HOST_FRAMES]; /* return addresses, innermost first */
} AgentReport;

static inline socklen_t abstract_address(struct sockaddr_un *address, const char *name)
{
    size_t length = strnlen(name, SOCKET_NAME_BYTES - 1);
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    memcpy(address->sun_path + 1, name, length);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
}

/* Anyone can reach an abstract socket, so both ends check. Returns the peer's process, or -1 for a stranger.
 */
static inline pid_t trusted_peer(int line)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(line, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid() ? peer.pid
                                                                                                 : -1;
}

/* -1 unless a process of our own user listens there. */
static inline int connect_trusted(const char *name)
{
    struct sockaddr_un address;
    socklen_t length = abstract_address(&address, name);
    int line = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (line < 0 || (connect(line, (struct sockaddr *)&address, length) == 0 && trusted_peer(line) >= 0))
        return line;
    close(line);
    return -1;
}

/* Under a name that nobody can guess. -1 on failure. */
static inline int listen_privately(char name[SOCKET_NAME_BYTES])
{
    unsigned char random[16];
    if (getentropy(random, sizeof random) != 0)
        return -1;
    char *end = stpcpy(name, "warpsight-");
    for (size_t i = 0; i < 2 * sizeof random; i++)
        *end++ = "0123456789abcdef"[random[i / 2] >> i % 2 * 4 & 15];
    *end = '\0';
    struct sockaddr_un address;
    socklen_t length = abstract_address(&address, name);
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 ||
        (bind(listener, (struct sockaddr *)&address, length) == 0 && listen(listener, SOMAXCONN) == 0))
        return listener;
    close(listener);
    return -1;
}
