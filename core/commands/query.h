/* A command's argument, evaluated in the selected frame of the focus thread. */
#pragma once

#include "core/commands/command.h"

/* Must stay where it is while it is open. */
typedef struct {
    Stack stack;
    Context context;
    Value value;
} Query;

bool query_open(Query *query, Session *session, const char *text, Answer *answer);
void query_close(Query *query);
/* At those outside any brackets. */
Texts split_at_commas(const char *text);
/* Takes `/x` off the front of the arguments. The letter is 0 when there is none. */
bool take_format(const char **arguments, char *letter, Answer *answer);
