/* The debugged program as a process: starting it with the agent, relaying its output, and its end. */
#pragma once

#include <pthread.h>
#include <sys/types.h>

#include "core/base/bell.h"
#include "core/base/error.h"
#include "core/target/launch.h"

typedef struct {
    Launch *launch;
    pid_t pid; /* 0 when there is none */
    int listener, agent_file;
    int outputs[2]; /* the terminal that it writes to, and a pipe for its errors or -1 */
    pthread_t relay, waiter;
    pthread_mutex_t reading;
    Bell ended, stop_relay;
} Program;

bool program_start(Program *program, Launch *launch, Error *error);
/* A process of ours that has started CUDA, or -1. */
int program_accept(Program *program, pid_t *pid);
/* Passes on whatever it has written so far. */
void program_flush(Program *program);

/* Kills it and its process group, unless it has ended, and returns its wait status. */
int program_end(Program *program);
