/* What a stop's own answer says of a fault or a hang. */
#pragma once

#include "core/commands/command.h"
#include "core/commands/findings.h"

/* In place of answer_position(). */
void answer_fault(Session *session, Answer *answer);
/* Nothing unless threads wait at a barrier or are in a loop. */
void answer_hang(Session *session, Answer *answer);
/* The whole of it in a batch; on the screen, its pane and a line. */
bool answer_findings(Session *session, Subject subject, Answer *answer);
