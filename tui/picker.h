/* A list to choose from by typing a few of an entry's letters, in order. */
#pragma once

#include "tui/editor.h"
#include "views/view.h"

typedef enum { PICK_NOTHING, PICK_CODE, PICK_HISTORY } PickKind;

/* A zeroed one is closed. */
typedef struct {
    PickKind kind;
    Editor query;
    int selected, top;
    Box rows; /* on the screen, as last drawn */
} Picker;

typedef struct {
    const char *command; /* NULL when it is a landmark */
    Landmark landmark;
} Choice;

void picker_open(Picker *picker, PickKind kind, const char *query);
/* True when something was chosen. */
bool picker_press(Picker *picker, const Ui *ui, const Texts *history, Press press, Choice *choice);
/* The list goes at the foot of `above`, which begins on the screen's second row. Returns the cursor's column.
 */
int picker_draw(Picker *picker, const Ui *ui, const Texts *history, Canvas above, Canvas canvas);
