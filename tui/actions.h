/* What a key can do besides running a command. */
#pragma once

#include "tui/screen.h"

typedef struct {
    const char *name, *summary;
    void (*run)(Screen *screen, int argument);
    int argument;
} Action;

const Action *action_named(const char *name);
/* Any other key stops the timeline from playing. */
bool action_keeps_playing(const char *name);
/* An action, or else a command. */
void action_run(Screen *screen, const char *name);
