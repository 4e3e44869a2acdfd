#include "views/canvas.h"

#include <stdarg.h>
#include <stdio.h>
#include <utf8proc.h>

#include "core/base/text.h"

static int tab_columns = 4;

void text_set_tab_columns(int columns)
{
    tab_columns = columns;
}

Canvas canvas_part(Canvas canvas, Box box)
{
    int x = CLAMP(box.x, 0, canvas.width), y = CLAMP(box.y, 0, canvas.height);
    int width = CLAMP(box.width, 0, canvas.width - x), height = CLAMP(box.height, 0, canvas.height - y);
    return (Canvas){width && height ? canvas.cells + (ptrdiff_t)y * canvas.stride + x : canvas.cells,
                    canvas.stride, width, height};
}

static Cell *cell_at(Canvas canvas, int x, int y)
{
    return box_holds((Box){0, 0, canvas.width, canvas.height}, x, y) ? &canvas.cells[y * canvas.stride + x]
                                                                     : NULL;
}

void canvas_put(Canvas canvas, int x, int y, int32_t character, Ink ink)
{
    Cell *cell = cell_at(canvas, x, y);
    if (cell)
        *cell = (Cell){.character = character, .ink = (uint8_t)ink};
}

void canvas_fill(Canvas canvas, Ink ink)
{
    for (int y = 0; y < canvas.height; y++)
        for (int x = 0; x < canvas.width; x++)
            canvas_put(canvas, x, y, ' ', ink);
}

/* Names come straight from dumps, so this is the last guard against a control character. */
static int32_t next_printable(const char **at, const char *end)
{
    int32_t character = text_next(at, end);
    utf8proc_category_t category = utf8proc_category(character);
    bool prints = category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CF &&
                  category != UTF8PROC_CATEGORY_ZL && category != UTF8PROC_CATEGORY_ZP;
    return prints || character == '\t' ? character : 0xfffd;
}

static int columns_of(int32_t character, int column)
{
    return character == '\t' ? tab_columns - column % tab_columns : utf8proc_charwidth(character);
}

static int draw(Canvas canvas, int left, int y, Ink ink, const uint8_t *inks, const char *text, size_t size)
{
    int x = left;
    Cell *base = NULL; /* that a combining mark would belong to */
    for (const char *at = text, *end = text + size; at < end && x <= canvas.width;) {
        Ink this_ink = inks ? inks[at - text] : ink;
        int32_t character = next_printable(&at, end);
        int columns = columns_of(character, x - left);
        bool whole = character != '\t' && x >= 0 && x + columns <= canvas.width;
        if (!columns && base)
            base->accent = character;
        base = columns && whole ? cell_at(canvas, x, y) : NULL;
        for (int i = 0; i < columns; i++)
            canvas_put(canvas, x++, y, !whole ? ' ' : i ? 0 : character, this_ink);
    }
    return x;
}

int canvas_text(Canvas canvas, int x, int y, Ink ink, const char *text)
{
    return draw(canvas, x, y, ink, NULL, text, strlen(text));
}

int canvas_inked(Canvas canvas, int x, int y, const uint8_t *inks, const char *text)
{
    return draw(canvas, x, y, INK_PLAIN, inks, text, strlen(text));
}

int canvas_fit(Canvas canvas, int x, int y, Ink ink, const char *text)
{
    int end = canvas_text(canvas, x, y, ink, text);
    if (end > canvas.width && x < canvas.width) {
        const Cell *last = cell_at(canvas, canvas.width - 1, y);
        if (last && !last->character)
            canvas_put(canvas, canvas.width - 2, y, ' ', ink);
        canvas_put(canvas, canvas.width - 1, y, U'…', ink);
    }
    return end;
}

int canvas_print(Canvas canvas, int x, int y, Ink ink, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return canvas_fit(canvas, x, y, ink, text);
}

int text_columns(const char *text)
{
    int columns = 0;
    for (const char *end = text + strlen(text); text < end;)
        columns += columns_of(next_printable(&text, end), columns);
    return columns;
}

size_t text_wrap(const char *text, int width)
{
    const char *at = text, *end = text + strlen(text), *space = NULL;
    for (int columns = 0; at < end;) {
        const char *start = at;
        columns += columns_of(next_printable(&at, end), columns);
        if (*start == ' ' && columns > width / 3)
            space = at;
        if (columns > width && start > text)
            return (size_t)((space ? space : start) - text);
    }
    return (size_t)(end - text);
}

int canvas_paragraph(Canvas canvas, int y, Ink ink, const char *text)
{
    for (size_t length; *text; text += length) {
        length = text_wrap(text, canvas.width);
        draw(canvas, 0, y++, ink, NULL, text, length);
    }
    return y;
}

void canvas_shade_row(Canvas canvas, int y, Shade shade)
{
    for (int x = 0; cell_at(canvas, x, y); x++)
        cell_at(canvas, x, y)->shade = (uint8_t)shade;
}

enum { LEFT = 1, RIGHT = 2, UP = 4, DOWN = 8 };

static void add_edges(Canvas canvas, int x, int y, unsigned edges)
{
    static const uint32_t shapes[] = U" ───│┘└┴│┐┌┬│┤├┼";
    Cell *cell = cell_at(canvas, x, y);
    if (cell) {
        edges |= cell->edges;
        *cell = (Cell){.character = (int32_t)shapes[edges], .ink = INK_BORDER, .edges = (uint8_t)edges};
    }
}

void canvas_border(Canvas canvas, Box box)
{
    int right = box.x + box.width - 1, bottom = box.y + box.height - 1;
    for (int x = box.x; x <= right; x++) {
        unsigned edges = (x > box.x ? LEFT : 0) | (x < right ? RIGHT : 0);
        add_edges(canvas, x, box.y, edges);
        add_edges(canvas, x, bottom, edges);
    }
    for (int y = box.y; y <= bottom; y++) {
        unsigned edges = (y > box.y ? UP : 0) | (y < bottom ? DOWN : 0);
        add_edges(canvas, box.x, y, edges);
        add_edges(canvas, right, y, edges);
    }
}

Canvas canvas_overlay(Canvas canvas, Box box)
{
    canvas_fill(canvas_part(canvas, box), INK_PLAIN);
    canvas_border(canvas, box);
    return canvas_part(canvas, (Box){box.x + 1, box.y + 1, box.width - 2, box.height - 2});
}

bool box_holds(Box box, int x, int y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

int scroll_to(int top, int row, int height, int rows, int margin)
{
    margin = MIN(margin, (height - 1) / 2);
    top = CLAMP(top, row + margin - height + 1, row - margin);
    return CLAMP(top, 0, rows - height);
}
