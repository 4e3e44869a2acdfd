/* One line of text being typed, with readline's keys. */
#pragma once

#include "tui/keys.h"
#include "views/canvas.h"

/* A zeroed one is empty. */
typedef struct {
    Buffer text, cut;
    size_t cursor; /* in bytes */
} Editor;

/* Puts the text in place of these bytes, and the cursor after it. */
void editor_replace(Editor *editor, size_t start, size_t end, const char *text, size_t length);
void editor_set(Editor *editor, const char *text);
void editor_press(Editor *editor, int32_t key);
/* Whether it has a use for this key with Alt. */
bool editor_knows(int32_t key);
/* Returns the cursor's column. */
int editor_draw(const Editor *editor, Canvas canvas, const char *label);
void editor_free(Editor *editor);
