/* A pane is one file behind a View. Views draw from the Scene, and ask for changes by submitting jobs. */
#pragma once

#include "core/scene/worker.h"
#include "views/canvas.h"

typedef enum {
    PANE_SOURCE,
    PANE_RANKS,
    PANE_GRID,
    PANE_BLOCK,
    PANE_VARIABLES,
    PANE_STACK,
    PANE_TABLE,
    PANE_MEMORY,
    PANE_ACCESS,
    PANE_FINDINGS,
    PANE_SASS,
    PANE_REGISTERS,
    PANE_TIMELINE,
    PANE_CONSOLE,
    PANE_OUTPUT,
    PANE_COUNT
} Pane;

/* A set of them. */
typedef uint32_t Panes;
#define ONLY(pane) ((Panes)1 << (pane))

/* What a key asks of the pane that has the keyboard. */
typedef enum {
    GO_UP,
    GO_DOWN,
    GO_LEFT,
    GO_RIGHT,
    GO_PAGE_UP,
    GO_PAGE_DOWN,
    GO_HOME,
    GO_END,
    GO_ENTER
} Motion;

typedef struct {
    int top, left, cursor;
    int width, height; /* as last drawn */
    char note[96];     /* for the right of its top border; a part may be left out at its last comma */
} Viewport;

typedef struct {
    bool playing;
    int pace; /* each step up doubles the speed */
    int64_t due;
} Player;

static inline int player_stops_a_second(const Player *player)
{
    return 1 << (player->pace + 2);
}

/* The worker's lock is held whenever a view runs. */
typedef struct {
    Worker *worker;
    Scene *scene;
    ThreadId cursor; /* the focus as the user has moved it, which the scene may be a moment behind */
    Pane active;
    bool maximized;
    bool presenting; /* to an audience: fewer and larger things */
    Viewport ports[PANE_COUNT];
    unsigned zoom;
    bool as_tile; /* the block is laid out by threadIdx.x and .y */
    Sight sight;  /* as last drawn */
    Player player;
    Line followed; /* the line that the source pane last jumped to */
    uint64_t followed_stops;
    int followed_height;
    const Source *coloured;    /* whose lines `open_before` describes */
    LIST(uint8_t) open_before; /* see highlight() */
    struct {
        char pattern[256];
        bool shown;
    } search;
} Ui;

typedef struct {
    const char *name; /* in keymaps */
    void (*draw)(Ui *ui, Canvas canvas, Buffer *title);
    void (*move)(Ui *ui, Motion motion);
    void (*click)(Ui *ui, int x, int y); /* may be NULL */
    /* The rows that it would fill at this width; may be NULL. */
    int (*rows)(const Ui *ui, int width);
} View;

extern const View source_view, ranks_view, grid_view, block_view, variables_view, stack_view, table_view,
    memory_view, access_view, findings_view, sass_view, registers_view, timeline_view, console_view,
    output_view;
extern const View *const views[PANE_COUNT];

void ui_focus(Ui *ui, ThreadId thread);
/* Keeps the thread's index if that thread lives there, else takes one that does. */
void ui_focus_block(Ui *ui, uint64_t block);
PRINTF(2) void ui_command(Ui *ui, const char *format, ...);
/* Where a vertical motion takes a cursor among so many rows. */
int motion_row(Motion motion, int row, int rows, int page);
/* PANE_COUNT when no panel is open. */
Pane panel_pane(const Scene *scene);
/* PANE_COUNT for no such name. */
Pane pane_named(const char *name, size_t length);
/* Some panes are there only at times. */
bool pane_is_open(const Ui *ui, Pane pane);
/* Says why the panel has nothing to show, if that is so. */
bool draw_panel_trouble(const Ui *ui, Canvas canvas);
Ink mark_ink(const Mark *mark, bool running);

int source_line_count(const Ui *ui);
/* Beside the gutter. */
int source_code_columns(const Ui *ui);
/* Puts the cursor there. */
void source_show_row(Ui *ui, int row);
/* Of any file. */
void source_open(Ui *ui, Line line);
void source_toggle_breakpoint(Ui *ui);
void source_run_to_cursor(Ui *ui);
/* Whether the block under the cursor may yet start, and running until it does. */
bool grid_block_is_ahead(const Ui *ui);
void grid_await_block(Ui *ui);
void grid_zoom(Ui *ui, int direction);
/* To the next or previous resident block. */
void grid_jump(Ui *ui, int direction);
