/* How a move ended, told. */
#pragma once

#include "core/commands/command.h"

/* `ranks`: each `rank`, `state` and `place`, with its `pid` and `host` or its `file`. */
void answer_ranks(const RankStatuses *ranks, Answer *answer);
/* What the latest move came to. */
void answer_outcome(Session *session, Answer *answer);
/* Makes the move as many times as the arguments say, or until something else stops it. */
bool answer_moves(Session *session, Move move, const char *arguments, Answer *answer);
/* A word or two for the top line. */
void describe_outcome(Buffer *out, Session *session);
