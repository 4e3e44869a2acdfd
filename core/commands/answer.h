/* The pieces that commands build their answers from. */
#pragma once

#include "core/commands/command.h"
#include "core/commands/json.h"

#define say(answer, ...) buffer_print(&(answer)->text, __VA_ARGS__)
#define refuse(answer, ...) fail(&(answer)->error, __VA_ARGS__)

/* `value` or `unavailable`. Appends the same to the text, the reason in angle brackets. */
void put_value(json_t *object, Buffer *text, const Context *context, Value value, char letter);

/* `tour<<<4,256>>>` */
void describe_launch(Buffer *out, Target *target, const Grid *grid);
/* The numbered line, or why its file is missing. */
void say_source(Session *session, Answer *answer, Line line);
/* Sets `stale` if the line's file may not be what the code was built from, and says so the first time;
 * likewise that a missing file never was one. */
void answer_staleness(Session *session, Answer *answer, Code code, Line line);
/* Where the selected frame of the focus thread is, after whatever the answer says already. */
void answer_position(Session *session, Answer *answer);
