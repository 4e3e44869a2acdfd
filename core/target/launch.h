/* How to start a program. */
#pragma once

#include "core/base/list.h"

typedef struct {
    char *path;
    Texts arguments;   /* after the program's name */
    char *input_file;  /* for `run < FILE` */
    const char *host;  /* where it runs; NULL for here */
    Texts environment; /* each NAME=VALUE that the user has set, for another host */
    int attach;        /* a process to join instead, if not 0 */
    /* Standard input is the debugger's own; otherwise it is the terminal that the program writes to. */
    bool inherits_input;
    bool separates_errors;
    /* Called on any thread, one call at a time. `stream` is 1 or 2. */
    void (*output)(void *owner, int stream, const char *bytes, size_t size);
    void *owner;
    int keyboard; /* the running program's terminal, if it reads from that; else 0 */
} Launch;

/* These two may be called on any thread: a program waits for its input while the session waits for it. */
void launch_connect(Launch *launch, int keyboard);
bool launch_type(Launch *launch, const char *bytes, size_t size);
