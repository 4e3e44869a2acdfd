/* A program for the mock driver: job CUBIN SECTION DEVICES STEP...
 * A step is `launch`, `spin:FILE`, `wait:FILE`, `fail`, `doom`, `crash` or `exit:N`. `R=STEP` is for rank R
 * alone. */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/mock/mock.h"

static void perform(const char *step, uint32_t devices)
{
    uint64_t address;
    const char *detail = strchr(step, ':');
    if (strcmp(step, "launch") == 0 || strncmp(step, "spin:", 5) == 0)
        mock_launch(devices, detail ? detail + 1 : NULL); /* @launch */
    else if (strcmp(step, "fail") == 0)
        cuMemAlloc_v2(&address, 1ull << 45); /* @fail */
    else if (strcmp(step, "doom") == 0)
        mock_doom();
    else if (!detail)
        raise(SIGSEGV);
    else if (strncmp(step, "exit:", 5) == 0)
        exit((int)strtol(detail + 1, NULL, 10));
    else
        while (access(detail + 1, F_OK) != 0)
            usleep(1000);
}

int main(int count, char **arguments)
{
    const char *named = getenv("PMI_RANK");
    long rank = named ? strtol(named, NULL, 10) : 0;
    uint32_t devices = (uint32_t)strtoul(arguments[3], NULL, 10);
    cuInit(0);
    mock_load(devices, arguments[1], strtoull(arguments[2], NULL, 10), (uint32_t)(1000 + rank));
    for (int i = 4; i < count; i++) {
        char *rest;
        long chosen = strtol(arguments[i], &rest, 10);
        if (*rest != '=' || chosen == rank)
            perform(rest + (*rest == '='), devices);
    }
    printf("rank %ld done\n", rank);
    return 0;
}
