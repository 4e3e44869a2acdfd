/* Another process's variables and functions, reached through ptrace. Only attaching and detaching need it,
 * and hold the process for no longer than one call. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "core/base/error.h"

/* Each leaves errno set on failure. */
bool tracee_read(pid_t pid, uint64_t address, uint32_t *value);
bool tracee_write(pid_t pid, uint64_t address, uint32_t value);
/* Has its main thread call a function of no arguments, and then go on as it was. A call that takes too long
 * is abandoned. */
bool tracee_call(pid_t pid, uint64_t function, int timeout_ms);
