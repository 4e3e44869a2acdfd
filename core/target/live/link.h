/* The debugger's end of one engine or supervisor, on this host or another. */
#pragma once

#include <sys/types.h>

#include "core/engine/protocol.h"
#include "core/target/target.h"

enum { BLOCKED_MS = 8000 }; /* of silence, after which an engine is taken to be blocked in the driver */

typedef struct {
    pid_t pid; /* of it, or of its ssh; 0 when there is none */
    int socket, complaints;
    const char *host; /* interned; NULL for this one */
    bool greeted;
    const Hooks *hooks;    /* to tell the user of a long wait, and to be interrupted; NULL for a supervisor */
    bool must_tidy;        /* it has a process to let go of, and is given time for that before it is killed */
    Buffer reply;          /* the body of the latest one */
    uint64_t microseconds; /* that the engine has worked in all */
    bool gone;             /* it was closed because the debugged process has ended */
    int status;            /* of that, as wait() gives it, or -1 */
    Error loss;            /* why it was closed, if it failed; else empty */
} Link;

bool link_open_engine(Link *link, const char *host, const Hooks *hooks, Error *error);
bool link_open_supervisor(Link *link, const char *host, Error *error);
void link_close(Link *link);
bool link_send(Link *link, Request request, const void *body, size_t size, Error *error);
/* Waits until the user gives the engine up. Never REPLY_GONE: that closes the link, and is a failure. */
ReplyKind link_receive(Link *link, Error *error);
/* For a request that the driver answers promptly. An engine that does not is given up. */
ReplyKind link_ask(Link *link, Request request, const void *body, size_t size, Error *error);
/* After a failure. The driver fails every call once the process is on its way out, a little before the
 * engine can see that it is. */
bool link_is_ending(Link *link);
