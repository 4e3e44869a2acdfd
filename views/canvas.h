/* A grid of characters that the views draw on. Showing it on a terminal is tui/'s job. */
#pragma once

#include "core/base/bytes.h"

enum { MARK_COLOURS = 8, HEAT_COLOURS = 8 };

/* What a cell is for. The theme decides how that looks. */
typedef enum {
    INK_PLAIN,
    INK_DIM,
    INK_BOLD,
    INK_BORDER,
    INK_TITLE,
    INK_ACTIVE_TITLE,
    INK_BAR,
    INK_BAR_STRONG,
    INK_BAR_ALERT,
    INK_KEY,
    INK_ERROR,
    INK_CHANGED,
    INK_NAME,
    INK_KEYWORD,
    INK_TYPE,
    INK_CUDA,
    INK_NUMBER,
    INK_STRING,
    INK_COMMENT,
    INK_BREAKPOINT,
    INK_SPREAD,
    INK_MATCH, /* of a search */
    INK_CAPTION,
    INK_ALARM,                               /* NaN or Inf in a map */
    INK_FOUND,                               /* a thread that `which` has marked */
    INK_MARK,                                /* a line's colour as the background */
    INK_MARK_TEXT = INK_MARK + MARK_COLOURS, /* and as the letter's */
    INK_HEAT = INK_MARK_TEXT + MARK_COLOURS, /* from cold to hot */
    INK_COUNT = INK_HEAT + HEAT_COLOURS,
} Ink;

typedef enum { SHADE_NONE, SHADE_FOCUS_LINE, SHADE_CURSOR, SHADE_COUNT } Shade;

typedef struct {
    int32_t character; /* 0 for the right half of a wide one */
    int32_t accent;    /* a combining mark, or 0 */
    uint8_t ink, shade;
    uint8_t edges; /* of a border: which neighbours it joins */
} Cell;

typedef struct {
    int x, y, width, height;
} Box;

/* A window onto the screen's cells. Drawing outside it does nothing. */
typedef struct {
    Cell *cells;
    int stride, width, height;
} Canvas;

Canvas canvas_part(Canvas canvas, Box box);
void canvas_fill(Canvas canvas, Ink ink);
void canvas_put(Canvas canvas, int x, int y, int32_t character, Ink ink);
/* Each returns the column after the text. Tab stops count from `x`. */
int canvas_text(Canvas canvas, int x, int y, Ink ink, const char *text);
PRINTF(5) int canvas_print(Canvas canvas, int x, int y, Ink ink, const char *format, ...);
/* With an ink for each byte. */
int canvas_inked(Canvas canvas, int x, int y, const uint8_t *inks, const char *text);
/* Ends in an ellipsis if it does not fit. */
int canvas_fit(Canvas canvas, int x, int y, Ink ink, const char *text);
/* Wraps at spaces. Returns the row after the text. */
int canvas_paragraph(Canvas canvas, int y, Ink ink, const char *text);
void canvas_shade_row(Canvas canvas, int y, Shade shade);
/* Joins up with the borders that it touches. */
void canvas_border(Canvas canvas, Box box);
/* Clears the box and gives it a border. Returns its inside. */
Canvas canvas_overlay(Canvas canvas, Box box);

/* For all text from now on; 4 at first. */
void text_set_tab_columns(int columns);
int text_columns(const char *text);
/* How many bytes of the text go on a row of this width, breaking at a space if there is one. */
size_t text_wrap(const char *text, int width);
bool box_holds(Box box, int x, int y);
/* The first visible row, moved as little as will show `row` with a margin around it. */
int scroll_to(int top, int row, int height, int rows, int margin);
