/* Programs that start a job's processes on other hosts. There the debugger's socket and descriptors are out
 * of reach, so the agent is loaded from a private folder in the user's home, and announces itself by leaving
 * a file there. Nothing listens on a network port. */
#pragma once

#include "core/agent/messages.h"
#include "core/base/error.h"
#include "core/base/list.h"

/* mpirun, srun, torchrun and their kin, or anything within a batch system's job. */
bool launcher_may_distribute(const char *path);
/* What it needs, first among its arguments, to pass the agent's variables on. */
void launcher_add_options(const char *path, Texts *arguments);

/* Returns its path. The agent is in it, as FOLDER_AGENT. */
char *folder_make(Error *error);
#define FOLDER_AGENT ".agent.so"
/* Removes the announcement that it returns. */
bool folder_take(const char *folder, Newcomer *newcomer);
void folder_remove(const char *folder);
