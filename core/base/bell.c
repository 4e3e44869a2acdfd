#include "core/base/bell.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void bell_open(Bell *bell)
{
    if (pipe(bell->ends) != 0) {
        perror("warpsight: pipe");
        exit(1);
    }
    for (int end = 0; end < 2; end++) {
        fcntl(bell->ends[end], F_SETFD, FD_CLOEXEC);
        fcntl(bell->ends[end], F_SETFL, O_NONBLOCK);
    }
    atomic_init(&bell->ringing, false);
}

void bell_ring(Bell *bell)
{
    int interrupted_errno = errno;
    bell->ringing = true;
    while (write(bell->ends[1], "", 1) < 0 && errno == EINTR)
        ;
    errno = interrupted_errno;
}

bool bell_rings(const Bell *bell)
{
    return bell->ringing;
}

void bell_silence(Bell *bell)
{
    char rings[64];
    bell->ringing = false;
    while (read(bell->ends[0], rings, sizeof rings) > 0)
        ;
}

void bell_close(Bell *bell)
{
    close(bell->ends[0]);
    close(bell->ends[1]);
}
