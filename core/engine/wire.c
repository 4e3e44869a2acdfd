#include "core/engine/protocol.h"

#include <errno.h>
#include <sys/socket.h>

static bool send_all(int socket, const char *bytes, size_t size)
{
    while (size) {
        ssize_t sent = send(socket, bytes, size, MSG_NOSIGNAL);
        if (sent < 0 && errno == ENOTSOCK) /* sshd gives its commands pipes */
            sent = write(socket, bytes, size);
        if (sent < 0 && errno != EINTR)
            return false;
        bytes += MAX(sent, 0);
        size -= (size_t)MAX(sent, 0);
    }
    return true;
}

bool wire_send(int socket, const void *head, size_t head_size, const void *body, size_t body_size)
{
    char small[1024]; /* one write wakes the other side once */
    if (head_size + body_size > sizeof small || !body_size)
        return send_all(socket, head, head_size) && send_all(socket, body, body_size);
    memcpy(small, head, head_size);
    memcpy(small + head_size, body, body_size);
    return send_all(socket, small, head_size + body_size);
}

bool wire_receive(int socket, void *bytes, size_t size)
{
    for (size_t have = 0; have < size;) {
        ssize_t got = read(socket, (char *)bytes + have, size - have);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        have += (size_t)MAX(got, 0);
    }
    return true;
}

bool wire_receive_body(int socket, Buffer *body, uint64_t size)
{
    buffer_cut(body, 0);
    /* In pieces, so that a garbled size costs no more than what does arrive. */
    for (size_t piece; body->count < size || !body->at;) {
        piece = MIN(size - body->count, MAX(body->count, 1 << 22));
        if (size > LARGEST_BODY || !wire_receive(socket, buffer_extend(body, piece), piece))
            return false;
    }
    return true;
}
