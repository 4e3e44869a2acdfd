/* The displayed expressions, for answers that end at a stop. */
#pragma once

#include "core/commands/command.h"

/* `displays`: each `number`, `expression`, and `value` or `unavailable`. Nothing without a live focus thread.
 */
void answer_displays(Session *session, Answer *answer);
