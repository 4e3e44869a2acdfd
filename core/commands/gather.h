/* An expression's column over the focus warp, block or grid, for commands and for the screen. */
#pragma once

#include "core/control/session.h"

/* Fills in the question's warps, and its viewpoint if it has none. Reads nothing. The caller releases it. */
Column *gather_column(Session *session, Span span, Question question, Error *error);
/* The same, but it reads the focus block before a whole grid, so that a slip of the hand costs no long read.
 */
Column *gather_tried(Session *session, Span span, Question question, Error *error);
/* With progress. Fails if it is interrupted, or if an expression makes sense in none of the threads. */
bool gather_read(Session *session, const Columns *columns, Error *error);
/* The last two at once. */
Column *gather(Session *session, Span span, Question question, Error *error);
/* Takes `warp`, `block` or `grid` off the front of the arguments. */
bool take_span(const char **arguments, Span *span);
