/* The pieces that commands build their answers from. */
#pragma once

#include "core/commands/command.h"

#define say(answer, ...) buffer_print(&(answer)->text, __VA_ARGS__)
#define refuse(answer, ...) fail(&(answer)->error, __VA_ARGS__)

/* Made safe to show, which also makes it valid UTF-8. */
json_t *safe_string(const char *text);
void put_text(json_t *object, const char *key, const char *text);
void put_number(json_t *object, const char *key, uint64_t number);
void put_address(json_t *object, const char *key, uint64_t address);
void put_flag(json_t *object, const char *key, bool flag);
void put_dim3(json_t *object, const char *key, Dim3 value);
/* Each returns what it added. */
json_t *put_array(json_t *object, const char *key);
json_t *append_object(json_t *array);

/* `file` and `line`, if there is one. */
void put_line(json_t *object, Line line);
/* `block` and `thread`. */
void put_thread(json_t *object, const Grid *grid, ThreadId thread);
/* `value` or `unavailable`. Appends the same to the text, the reason in angle brackets. */
void put_value(json_t *object, Buffer *text, const Context *context, Value value, char letter);

/* `tour<<<4,256>>>` */
void describe_launch(Buffer *out, Target *target, const Grid *grid);
/* The numbered line, or why its file is missing. */
void say_source(Session *session, Answer *answer, Line line);
/* Where the selected frame of the focus thread is, after whatever the answer says already. */
void answer_position(Session *session, Answer *answer);
/* `ranks`: each `rank`, `state` and `place`, with its `pid` and `host` or its `file`. */
void answer_ranks(const RankStatuses *ranks, Answer *answer);
/* What the latest move came to. */
void answer_outcome(Session *session, Answer *answer);
/* Makes the move as many times as the arguments say, or until something else stops it. */
bool answer_moves(Session *session, Move move, const char *arguments, Answer *answer);
/* A word or two for the top line. */
void describe_outcome(Buffer *out, Session *session);
