/* The debugger's end of one engine or supervisor, on this host or another. */
#pragma once

#include <sys/types.h>

#include "core/base/bell.h"
#include "core/base/error.h"
#include "core/engine/protocol.h"

typedef struct {
    pid_t pid; /* of it, or of its ssh; 0 when there is none */
    int socket, complaints;
    const char *host; /* interned; NULL for this one */
    bool greeted;
    const Bell *interrupt; /* of the wait for that, if not NULL */
    bool must_tidy;        /* it has a process to let go of, and is given time for that before it is killed */
    Buffer reply;          /* the body of the latest one */
    uint64_t microseconds; /* that the engine has worked in all */
    bool gone;             /* it was closed because the debugged process has ended */
    int status;            /* of that, as wait() gives it, or -1 */
} Link;

bool link_open(Link *link, const char *host, const char *option, Error *error);
void link_close(Link *link);
bool link_send(Link *link, Request request, const void *body, size_t size, Error *error);
/* Blocks for as long as the engine takes. Never REPLY_GONE: that closes the link, and is a failure. */
ReplyKind link_receive(Link *link, Error *error);
/* For a request that the driver answers promptly. An engine that does not is killed. */
ReplyKind link_ask(Link *link, Request request, const void *body, size_t size, Error *error);
/* After a failure. The driver fails every call once the process is on its way out, a little before the
 * engine can see that it is. */
bool link_is_ending(Link *link);
