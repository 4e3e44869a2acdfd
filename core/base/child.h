/* Other programs that warpsight runs. No shell comes between. */
#pragma once

#include <sys/types.h>

#include "core/base/bytes.h"

/* Searches the PATH. The child has a session of its own, so that Ctrl-C is ours alone, and dies with the
 * calling thread. A stream of -1 is /dev/null. Returns -1, with errno set, if it cannot be started. */
pid_t child_start(const char *const arguments[], const int streams[3]);
/* The same with an environment, and with the standard output as its controlling terminal. A file of that name
 * in the current folder comes before the PATH. */
pid_t child_start_on_terminal(const char *const arguments[], const int streams[3], char **environment);
/* Each returns its wait status. The second kills it first, if it lives. */
int child_wait(pid_t child);
int child_end(pid_t child);
/* Runs it to its end, appending its standard output. Returns its wait status, or -1 with errno set: to
 * ETIMEDOUT if it took too long and was killed. */
int child_output(const char *const arguments[], int timeout_ms, Buffer *output);
