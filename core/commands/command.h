/* The one table of commands, which keys, the prompt, --batch, completion and help all use. */
#pragma once

#include <jansson.h>

#include "core/control/session.h"

/* What a command has to say, once for people and once for programs. */
typedef struct {
    Buffer text;
    json_t *json;
    Error error;
    bool ok;
} Answer;

typedef bool CommandFunction(Session *session, const char *arguments, Answer *answer);

typedef struct {
    const char *name;      /* one word or more */
    const char *aliases;   /* separated by spaces */
    const char *arguments; /* if just FILE or DIR, `run` gets a path that is ready to open */
    const char *summary;
    CommandFunction *run;
    bool repeats; /* on an empty line */
} Command;

/* Each file of commands has its rows, ending in one without a name. */
typedef struct {
    const char *title;
    const Command *commands;
} Topic;

/* Ends in one without a title. */
extern const Topic command_topics[];

/* Words may be cut short while they stay unambiguous. Leaves `line` at the arguments. */
const Command *command_find(const char **line, Error *error);
/* Blank lines and comments are not commands. */
bool command_is_blank(const char *line);
void command_execute(Session *session, const char *line, Answer *answer);
void answer_free(Answer *answer);
