/* The command line: editing, history, and completion of commands and variables. */
#pragma once

#include "views/view.h"

typedef struct {
    bool open;
    Buffer text;
    size_t cursor; /* in bytes */
    Texts history;
    size_t recalled; /* the history's count while the line is a new one */
} Prompt;

void prompt_open(Prompt *prompt, const char *text);
/* Returns the line, which lasts until the next key, when the key was Enter. */
const char *prompt_press(Prompt *prompt, const Scene *scene, int32_t key);
/* Returns the cursor's column. */
int prompt_draw(const Prompt *prompt, Canvas canvas);
void prompt_free(Prompt *prompt);
