#include "tui/help.h"

#include "tui/actions.h"
#include "tui/key_list.h"

enum { NARROWEST_COLUMN = 78, KEY_COLUMN = 3, SUMMARY_COLUMN = 24 };

/* A heading has only text, and a gap nothing. */
typedef struct {
    const char *sample;
    Ink ink;
    const char *text;
} Row;

typedef LIST(Row) Rows;

static const Row legend[] = {
    {"A", INK_MARK, "a lane or block on the line marked A in the source"},
    {"b", INK_MARK_TEXT + 1, "a lane on line B that waits while others of its warp run"},
    {"█", INK_PLAIN, "the focus thread; click any cell, or move with the arrows"},
    {"·", INK_DIM, "a lane that has exited; a block not yet started; a rank that runs"},
    {"░▒▓", INK_CHANGED, "blocks on several lines, with no, some or most warps split"},
    {"-", INK_DIM, "a block that has finished; ? when the driver leaves it open"},
    {"●", INK_BREAKPOINT, "a breakpoint; ○ disabled; ◌ not bound (see `info breakpoints`)"},
    {"*", INK_CHANGED, "a value that the last step changed; a rank unlike most, = like most"},
    {"◆", INK_FOUND, "a thread that `which` or a fault has marked, or a block with one"},
    {"7", INK_HEAT + 7, "coloured by value: 0 is lowest, or a category in the legend"},
    {"!", INK_ALARM, "NaN, or a rank that has failed; + and - are Inf; ? has no value"},
    {"tx", INK_SPREAD, "threadIdx.x, in a variable's spread over the block or warp"},
};

static void add_heading(Rows *rows, const char *title)
{
    if (rows->count)
        list_push(rows, {0});
    list_push(rows, {.text = title});
}

/* Keys that do not fit beside their summary go on the row above it. */
static void add_entry(Rows *rows, const char *keys, const char *summary)
{
    bool fits = KEY_COLUMN + text_columns(keys) < SUMMARY_COLUMN;
    if (!fits)
        list_push(rows, {keys, INK_KEY, ""});
    list_push(rows, {fits ? keys : "", INK_KEY, summary});
}

static Rows help_rows(const Keymap *keymap, Arena *arena)
{
    Rows rows = {0};
    add_heading(&rows, "The map");
    for (size_t i = 0; i < COUNT(legend); i++)
        list_push(&rows, legend[i]);
    KeyRows keys = key_rows(keymap, arena);
    EACH (row, &keys) {
        if (row == keys.at || strcmp(row->topic, row[-1].topic) != 0)
            add_heading(&rows, row->topic);
        add_entry(&rows,
                  row->pane == PANE_COUNT ? row->keys
                                          : arena_format(arena, "%s (%s)", row->keys, views[row->pane]->name),
                  row->summary);
    }
    list_free(&keys);
    add_heading(&rows, "At the prompt, besides what `help` lists");
    for (const ActionTopic *topic = action_topics; topic->title; topic++)
        for (const Action *action = topic->actions; action->name; action++)
            if (*action->arguments)
                add_entry(&rows, arena_format(arena, "%s %s", action->name, action->arguments),
                          action->summary);
    return rows;
}

static void draw_row(const Row *row, bool in_legend, Canvas canvas)
{
    if (row->sample) {
        canvas_fit(canvas, KEY_COLUMN, 0, row->ink, row->sample);
        canvas_fit(canvas, in_legend ? KEY_COLUMN + 5 : SUMMARY_COLUMN, 0, INK_PLAIN, row->text);
    } else if (row->text) {
        canvas_fit(canvas, 1, 0, INK_BOLD, row->text);
    }
}

/* Columns begin at a heading where one is near. */
static int column_start(const Rows *rows, int column, int columns)
{
    enum { NEAR = 10 };
    int count = (int)rows->count, even = count * column / columns;
    for (int distance = 0; column && column < columns && distance < NEAR; distance++)
        for (int row = even - distance; row <= even + distance; row += MAX(2 * distance, 1))
            if (row > 0 && row < count && !rows->at[row - 1].text)
                return row;
    return even;
}

void draw_help(Screen *screen, Canvas canvas)
{
    Arena arena = {0};
    Rows rows = help_rows(&screen->keymap, &arena);
    Canvas inside = canvas_overlay(canvas, (Box){0, 0, canvas.width, canvas.height});
    int columns = MAX(inside.width / NARROWEST_COLUMN, 1), width = inside.width / columns, tallest = 0;
    for (int column = 0; column < columns; column++)
        tallest =
            MAX(tallest, column_start(&rows, column + 1, columns) - column_start(&rows, column, columns));
    screen->help_top = CLAMP(screen->help_top, 0, tallest - inside.height);
    for (int column = 0; column < columns; column++) {
        int first = column_start(&rows, column, columns) + screen->help_top;
        for (int row = first; row < MIN(column_start(&rows, column + 1, columns), first + inside.height);
             row++)
            draw_row(&rows.at[row], row <= (int)COUNT(legend),
                     canvas_part(inside, (Box){column * width, row - first, width, 1}));
    }
    canvas_text(canvas, 1, 0, INK_ACTIVE_TITLE, " help ");
    if (screen->help_top + inside.height < tallest)
        canvas_print(canvas, 1, canvas.height - 1, INK_DIM, " %d more rows below ",
                     tallest - screen->help_top - inside.height);
    list_free(&rows);
    arena_free(&arena);
}

void help_press(Screen *screen, int32_t key)
{
    enum { PAGE = 15, WHEEL = 3, FAR = 1 << 16 };
    static const int32_t moves[][2] = {{PRESS_UP, -1},           {'k', -1},
                                       {PRESS_DOWN, 1},          {'j', 1},
                                       {PRESS_WHEEL_UP, -WHEEL}, {PRESS_WHEEL_DOWN, WHEEL},
                                       {PRESS_PAGE_UP, -PAGE},   {PRESS_PAGE_DOWN, PAGE},
                                       {PRESS_HOME, -FAR},       {PRESS_END, FAR}};
    screen->showing_help = false;
    for (size_t i = 0; i < COUNT(moves); i++) {
        if (moves[i][0] == key) {
            screen->help_top = CLAMP(screen->help_top + moves[i][1], 0, FAR);
            screen->showing_help = true;
        }
    }
}
