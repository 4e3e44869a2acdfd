/* The parts of the agent, which is preloaded into the program and all its children. */
#pragma once

#include <stdbool.h>

#include "core/agent/messages.h"

#pragma GCC visibility push(hidden)

extern void *driver;

/* The first bytes of a function, put aside while a jump stands there. */
typedef struct {
    uint8_t bytes[16];
} Displaced;

bool hook_function(void *function, void *replacement, Displaced *displaced);
void unhook_function(void *function, const Displaced *displaced);
/* From now on dlsym() finds the replacement under the function's name. */
void hook_symbol(void *function, const char *name, void *replacement);

void hook_allocations(void);

/* Takes over the line, and has failing calls reported on it. */
void reports_begin(int line);
void reports_end(void);
/* Adds the caller's stack. Does nothing in a process that has no engine. */
void reports_send(AgentReport *report);

#pragma GCC visibility pop
