/* What may come next in a half-typed command. The tables' summaries of arguments say what kind of word that
 * is. */
#pragma once

#include "views/view.h"

typedef struct {
    size_t start; /* the words replace what was typed from here on */
    Texts words;  /* in order. Each ends in whatever must follow it, such as a space */
} Completion;

Completion completion_of(Ui *ui, const char *typed);
/* Adds the words that stand for themselves in a summary of arguments: `[on|off]`, `--json`. */
void add_literal_words(Texts *words, const char *arguments);
/* Adds the values that a word in capitals stands for there, if that is THEME, KEYMAP, PANE or SETTING. */
void add_named_words(Texts *words, const char *arguments);
