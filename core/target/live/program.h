/* The debugged program as a process: starting it with the agent, relaying its output, and its end. */
#pragma once

#include <pthread.h>

#include "core/base/bell.h"
#include "core/target/launch.h"
#include "core/target/live/link.h"

typedef struct {
    Launch *launch;
    pid_t pid;        /* 0 when there is none */
    int newcomers[2]; /* a pipe that gives a Newcomer for each process that starts CUDA */
    pthread_t relay;
    Bell ended;

    /* On this host. */
    int listener, agent_file;
    char *folder;   /* see launcher.h */
    Error warning;  /* why there is none although there should be; else empty */
    int outputs[2]; /* the terminal that it writes to, and a pipe for its errors or -1 */
    pthread_t waiter;
    pthread_mutex_t reading;
    Bell stop_relay;

    /* On another. */
    Link supervisor;
    int status;
} Program;

bool program_start(Program *program, Launch *launch, Error *error);
/* Passes on whatever it has written so far. */
void program_flush(Program *program);
/* Kills it and its process group, unless it has ended, and returns its wait status. */
int program_end(Program *program);

/* The same for a Launch with a host, where `warpsight --supervise` does all of the above. */
bool supervised_start(Program *program, Error *error);
int supervised_end(Program *program);
