/* The debugger's end of one engine process. */
#pragma once

#include <sys/types.h>

#include "core/base/error.h"
#include "core/engine/protocol.h"

typedef struct {
    pid_t pid; /* 0 when there is no engine */
    int socket;
    Buffer reply; /* the body of the latest one */
} Link;

bool link_open(Link *link, Error *error);
void link_close(Link *link);
bool link_send(Link *link, Request request, const void *body, size_t size, Error *error);
/* Blocks for as long as the engine takes. */
ReplyKind link_receive(Link *link, Error *error);
/* For a request that the driver answers promptly. An engine that does not is killed. */
ReplyKind link_ask(Link *link, Request request, const void *body, size_t size, Error *error);
