/* Opens what the command line names, and puts a batch or the screen in front of it. */
#pragma once

#include "core/control/session.h"
#include "tui/options.h"

/* Each returns an exit status. The session needs its listener first, and closing afterwards. What keeps it
 * from opening has been printed, too. */
int front_open(Session *session, const Options *options, Error *error);
int front_run(const Options *options);
int front_main(int count, char **arguments);
/* `warpsight attach PID`. */
int attach_main(int count, char **arguments);
