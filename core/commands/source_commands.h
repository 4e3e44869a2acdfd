#pragma once

#include "core/commands/command.h"

/* Sets `stale` if the line's file may not be what the code was built from, and says so the first time;
 * likewise that a missing file never was one. */
void answer_staleness(Session *session, Answer *answer, Code code, Line line);
