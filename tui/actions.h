/* The screen's own commands. Like the session's, each can be bound to a key or typed at the prompt. */
#pragma once

#include "tui/screen.h"

typedef struct Action Action;
typedef void ActionFunction(Screen *screen, const Action *action, const char *arguments);

struct Action {
    const char *name, *arguments, *summary;
    ActionFunction *run;
    int variant;      /* for a function that serves several */
    const char *text; /* likewise */
};

/* Each file of actions has its rows, ending in one without a name. */
typedef struct {
    const char *title;
    const Action *actions;
} ActionTopic;

/* Ends in one without a title. */
extern const ActionTopic action_topics[];

/* Only by its whole name, so that the session's commands keep their short forms. Leaves `line` at the
 * arguments. NULL when there is none. */
const Action *action_find(const char **line);
/* Any other key stops the timeline from playing. */
bool action_keeps_playing(const char *line);
/* Whether doing it again is more of the same, as with a step, and not a choice by what the screen shows. */
bool action_repeats(const char *line);
/* An action, or else a command. */
void action_run(Screen *screen, const char *line);
/* Opens the prompt on the action's text, or on the arguments. */
ActionFunction act_by_prompt;
