/* The command line at the bottom of the screen, with its history and the choices that Tab offers. */
#pragma once

#include "tui/completion.h"
#include "tui/editor.h"

typedef struct {
    bool open;
    Editor line;
    Texts history;
    size_t inherited; /* how much of the history is from earlier sessions */
    size_t recalled;  /* the history's count while the line is a new one */
    char *unfinished; /* that new line, while an old one is shown */
    char *latest;     /* of this session */
    Completion completion;
    int chosen; /* among its words; -1 for none yet */
} Prompt;

void prompt_open(Prompt *prompt, const char *text);
/* Returns the line, which lasts until the next key, when the key was Enter. */
const char *prompt_press(Prompt *prompt, Ui *ui, int32_t key);
/* Choices go at the foot of `above`. Returns the cursor's column. */
int prompt_draw(const Prompt *prompt, Canvas above, Canvas canvas);
void prompt_load_history(Prompt *prompt);
/* Adds this session's lines to what the file holds by now. */
bool prompt_save_history(const Prompt *prompt, Error *error);
void prompt_free(Prompt *prompt);
