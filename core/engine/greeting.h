/* The agent connects to the socket that this variable names when its process first starts CUDA, and reads one
 * Greeting. It holds the connection open, and dies with it. */
#pragma once

#include <stdint.h>

#define AGENT_SOCKET_VARIABLE "WARPSIGHT_SOCKET"

typedef struct {
    uint32_t engine_pid; /* 0: run without a debugger */
    uint32_t revision, capabilities;
} Greeting;
