/* The back end that runs a program on a GPU. */
#pragma once

#include "core/target/launch.h"
#include "core/target/target.h"

/* Nothing runs until MOVE_START. The Launch must outlive the target, and is read at each start. */
Target *live_open(Launch *launch, Error *error);
/* `warpsight --supervise`: runs the program for a debugger on another host. */
int supervisor_main(void);
