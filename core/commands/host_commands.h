/* The host's side in answers. */
#pragma once

#include "core/commands/command.h"

/* `launched_from`: the user's frames at the launch of the focus kernel. */
void answer_launch_site(Session *session, Answer *answer);
/* At a stop for a failed call: what failed, and where. */
void answer_failed_call(Session *session, Answer *answer);
/* `host_frames`: that call's stack. */
void answer_failed_call_stack(Session *session, Answer *answer);
