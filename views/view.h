/* A pane is one file behind a View. Views draw from the Scene, and ask for changes by submitting jobs. */
#pragma once

#include "core/scene/worker.h"
#include "views/canvas.h"
#include "views/panes.h"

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
    uint64_t subject;  /* what it showed then, for a view that starts afresh when that changes */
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

typedef enum {
    SEAT_STRIP,      /* across the screen, above the console */
    SEAT_PANEL,      /* under the source, while a command has its `panel` open */
    SEAT_TALL_PANEL, /* the same, for one that is read at length */
    SEAT_ARRANGED,   /* layout.c has rules for it by name */
} Seat;

typedef struct {
    const char *name; /* in keymaps and settings */
    void (*draw)(Ui *ui, Canvas canvas, Buffer *title);
    /* All that follows may be left out. */
    void (*move)(Ui *ui, Motion motion);
    void (*click)(Ui *ui, int x, int y);
    int (*rows)(const Ui *ui, int width); /* that it would fill; else one */
    Seat seat;
    bool (*is_open)(const Ui *ui); /* else always */
    Panel panel;
    bool takes_keyboard; /* when its panel opens */
    bool wheel_by_one;   /* a notch of the wheel is one move, and not several */
} View;

extern const View *const views[PANE_COUNT];

bool ui_has_kernel(const Ui *ui);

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
void pane_move(Ui *ui, Pane pane, Motion motion);
Panes panes_seated(Seat seat);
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
