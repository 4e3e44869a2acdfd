#include "tui/hints.h"

typedef enum {
    ALWAYS,
    CAN_STEP,
    CAN_START,
    CAN_CONTINUE,
    IS_BUSY,
    MANY_KERNELS,
    CAN_PLAY,
    HAS_PAST,
    HAS_KERNEL,
    HAS_MARKED,
    HAS_PANEL,
    IS_2D,
    BLOCK_AHEAD,
    HAS_FAULT,
    CAN_RERUN,
    HAS_SPLIT,
    HAS_RANKS,
    HAS_SOURCE,
    LACKS_LINES,
    IS_SEARCHING,
    IS_MAXIMIZED,
    ANSWER_IS_CUT,
    STEPS_BY_KEY,
    PAST_BY_KEY,
    CONTINUES_BY_KEY,
} Condition;

enum { ESSENTIAL = 18, GAP = 2 };

/* In the order shown. When they do not all fit, the least important go. */
static const struct {
    const char *action; /* NULL for the arrows */
    const char *label;
    Pane pane;
    Condition when;
    int importance;
} hints[] = {
    {"interrupt", "interrupt", PANE_COUNT, IS_BUSY, ESSENTIAL},
    {"run", "run", PANE_COUNT, CAN_START, ESSENTIAL},
    {"info fault", "fault", PANE_COUNT, HAS_FAULT, 16},
    {"rerun", "before the fault", PANE_COUNT, CAN_RERUN, 16},
    {"stop-forward", "forward", PANE_COUNT, CAN_STEP, 17},
    {"stop-back", "back", PANE_COUNT, HAS_PAST, 17},
    {"layout asm", "machine code", PANE_COUNT, LACKS_LINES, 17},
    {"stepi", "instruction", PANE_COUNT, LACKS_LINES, 12},
    {"next", "next", PANE_COUNT, STEPS_BY_KEY, 17},
    {"step", "step", PANE_COUNT, STEPS_BY_KEY, 10},
    {"go", "continue", PANE_COUNT, CAN_CONTINUE, 15},
    {"continue", "continue", PANE_COUNT, CONTINUES_BY_KEY, 13},
    {"reverse-next", "back", PANE_COUNT, PAST_BY_KEY, 12},
    {"play", "play", PANE_COUNT, CAN_PLAY, 8},
    {"toggle-breakpoint", "break", PANE_BLOCK, CAN_STEP, 9},
    {"toggle-breakpoint", "break", PANE_SOURCE, CAN_STEP, 14},
    {"set step", "step reach", PANE_COUNT, CAN_STEP, 1},
    {NULL, "thread", PANE_BLOCK, HAS_KERNEL, 16},
    {"split next", "next split", PANE_BLOCK, HAS_SPLIT, 15},
    {"split next", "next split", PANE_GRID, HAS_SPLIT, 13},
    {"info divergence", "divergence", PANE_BLOCK, HAS_SPLIT, 5},
    {"next-block", "next block", PANE_BLOCK, HAS_KERNEL, 4},
    {NULL, "rank", PANE_RANKS, ALWAYS, 16},
    {"rank next", "next rank", PANE_COUNT, HAS_RANKS, 14},
    {NULL, "block", PANE_GRID, ALWAYS, 16},
    {"zoom-in", "zoom in", PANE_GRID, ALWAYS, 10},
    {"zoom-out", "out", PANE_GRID, ALWAYS, 10},
    {"search-next", "next match", PANE_SOURCE, IS_SEARCHING, 16},
    {"search-previous", "previous", PANE_SOURCE, IS_SEARCHING, 10},
    {"enter", "run to here", PANE_SOURCE, CAN_STEP, 9},
    {"prompt-search", "search", PANE_SOURCE, HAS_SOURCE, 14},
    {"prompt-line", "line", PANE_SOURCE, HAS_SOURCE, 7},
    {"pick", "open", PANE_SOURCE, ALWAYS, 12},
    {"goto-focus", "to the focus", PANE_SOURCE, HAS_KERNEL, 6},
    {"enter", "open", PANE_VARIABLES, ALWAYS, 15},
    {"enter", "run to this block", PANE_GRID, BLOCK_AHEAD, 17},
    {"enter", "run to this block", PANE_BLOCK, BLOCK_AHEAD, 17},
    {"colour-value", "colour", PANE_VARIABLES, HAS_KERNEL, 15},
    {"colour-value", "colour", PANE_BLOCK, HAS_KERNEL, 7},
    {"toggle-tile", "tile", PANE_BLOCK, IS_2D, 7},
    {"prompt-which", "which", PANE_BLOCK, HAS_KERNEL, 3},
    {"tabulate", "table", PANE_VARIABLES, HAS_KERNEL, 14},
    {"show-memory", "memory", PANE_VARIABLES, HAS_KERNEL, 9},
    {"prompt-display", "display", PANE_VARIABLES, HAS_KERNEL, 7},
    {"edit-value", "set", PANE_VARIABLES, CAN_STEP, 4},
    {"enter", "sort", PANE_TABLE, ALWAYS, 16},
    {"tabulate", "add", PANE_TABLE, ALWAYS, 14},
    {"remove-value", "remove", PANE_TABLE, ALWAYS, 7},
    {"prompt-export", "export", PANE_TABLE, ALWAYS, 15},
    {"enter", "list or matrix", PANE_MEMORY, ALWAYS, 15},
    {NULL, "choose", PANE_FINDINGS, ALWAYS, 14},
    {"enter", "go there", PANE_FINDINGS, ALWAYS, 17},
    {NULL, "instruction", PANE_SASS, ALWAYS, 14},
    {"enter", "run to here", PANE_SASS, CAN_STEP, 15},
    {"match next", "next match", PANE_COUNT, HAS_MARKED, 14},
    {"hide", "close", PANE_COUNT, HAS_PANEL, 15},
    {NULL, "frame", PANE_STACK, ALWAYS, 15},
    {NULL, "stop", PANE_TIMELINE, ALWAYS, 15},
    {NULL, "scroll", PANE_CONSOLE, ALWAYS, 15},
    {"prompt-input", "type input", PANE_OUTPUT, ALWAYS, 15},
    {"next-kernel", "next kernel", PANE_COUNT, MANY_KERNELS, 12},
    {"page-up", "rest of the answer", PANE_COUNT, ANSWER_IS_CUT, ESSENTIAL},
    {"maximize", "all panes", PANE_COUNT, IS_MAXIMIZED, 17},
    {"next-pane", "pane", PANE_COUNT, ALWAYS, 11},
    {"pick", "open", PANE_BLOCK, HAS_KERNEL, 2},
    {"prompt-print", "print", PANE_COUNT, HAS_KERNEL, 6},
    {"prompt", "command", PANE_COUNT, ALWAYS, 13},
    {"show-help", "help", PANE_COUNT, ALWAYS, ESSENTIAL},
    {"leave", "quit", PANE_COUNT, ALWAYS, ESSENTIAL},
};

static bool has_split_warp(const Scene *scene)
{
    EACH (block, &scene->blocks)
        if (block->split_warps)
            return true;
    return false;
}

/* As opposed to not running at all. */
static bool is_between_kernels(const Scene *scene)
{
    bool at_host_line = scene->line.file && scene->panels.which != PANEL_FINDINGS;
    return scene->can_move && !scene->grid && (at_host_line || scene->under_way);
}

static bool is_bound(const Screen *screen, const char *action)
{
    return keymap_key_name(&screen->keymap, screen->ui.active, action);
}

static bool holds(const Screen *screen, Condition condition)
{
    const Ui *ui = &screen->ui;
    const Scene *scene = ui->scene;
    bool running = strcmp(ui->worker->progress, "running") == 0;
    switch (condition) {
    case CAN_STEP: return scene->can_move && scene->grid && !scene->faulted && !running;
    case CAN_START: return scene->can_move && !scene->grid && !running && !is_between_kernels(scene);
    case CAN_CONTINUE: return holds(screen, CAN_STEP) || (is_between_kernels(scene) && !running);
    case IS_BUSY: return running;
    case MANY_KERNELS: return scene->grid && scene->snapshot->grids.count > 1;
    case CAN_PLAY: return scene->timeline.current + 1 < scene->timeline.moments.count;
    case HAS_PAST: return scene->timeline.moments.count > 1 && !running;
    case HAS_KERNEL: return scene->grid && !running;
    case HAS_MARKED: return scene->marked.text && !running;
    case HAS_PANEL: return scene->panels.which != PANEL_NONE;
    case IS_2D: return scene->grid && scene->grid->threads.y > 1;
    case BLOCK_AHEAD: return grid_block_is_ahead(ui) && !running;
    case HAS_FAULT: return scene->faulted && scene->panels.which != PANEL_FINDINGS;
    case CAN_RERUN: return scene->faulted && ui->worker->session->launch.path && !running;
    case HAS_SPLIT: return !running && has_split_warp(scene);
    case HAS_RANKS: return scene->ranks.count > 1;
    case HAS_SOURCE: return source_line_count(ui);
    case LACKS_LINES: return scene->no_source && !running;
    case IS_SEARCHING: return ui->search.shown;
    case ANSWER_IS_CUT: return screen_answer_is_cut(screen);
    case IS_MAXIMIZED: return ui->maximized;
    case STEPS_BY_KEY: return holds(screen, CAN_STEP) && !is_bound(screen, "stop-forward");
    case PAST_BY_KEY: return holds(screen, HAS_PAST) && !is_bound(screen, "stop-back");
    case CONTINUES_BY_KEY: return holds(screen, CAN_CONTINUE) && !is_bound(screen, "go");
    default: return true;
    }
}

typedef struct {
    const char *keys[COUNT(hints)]; /* NULL for a hint that is left out */
} Selection;

static int columns_of(size_t hint, const char *key)
{
    return text_columns(key) + 1 + text_columns(hints[hint].label) + GAP;
}

static Selection select_hints(const Screen *screen, int width)
{
    Selection selection = {0};
    Pane active = screen->ui.active;
    int room = width - 1 + GAP;
    for (int importance = ESSENTIAL; importance > 0; importance--) {
        for (size_t i = 0; i < COUNT(hints); i++) {
            if (hints[i].importance != importance ||
                (hints[i].pane != PANE_COUNT && hints[i].pane != active) || !holds(screen, hints[i].when))
                continue;
            const char *key =
                hints[i].action ? keymap_key_name(&screen->keymap, active, hints[i].action) : "←↑↓→";
            if (key && columns_of(i, key) <= room) {
                selection.keys[i] = key;
                room -= columns_of(i, key);
            }
        }
    }
    return selection;
}

static void draw_selection(Selection selection, Canvas canvas)
{
    int x = 1;
    for (size_t i = 0; i < COUNT(hints); i++) {
        if (selection.keys[i]) {
            x = canvas_text(canvas, x, 0, INK_KEY, selection.keys[i]);
            x = canvas_text(canvas, x + 1, 0, INK_PLAIN, hints[i].label) + GAP;
        }
    }
}

static void draw_second_keys(const Screen *screen, Canvas canvas)
{
    Buffer key = {0};
    key_spell(&key, screen->first_key);
    int x = canvas_print(canvas, 1, 0, INK_BOLD, "%s, then:", buffer_text(&key));
    EACH (binding, &screen->keymap) {
        if (binding->chord.first != screen->first_key ||
            keymap_find(&screen->keymap, screen->ui.active, binding->chord) != binding)
            continue;
        buffer_cut(&key, 0);
        key_spell(&key, binding->chord.second);
        x = canvas_fit(canvas, x + 2, 0, INK_KEY, buffer_text(&key));
        x = canvas_fit(canvas, x + 1, 0, INK_PLAIN, binding->action);
    }
    list_free(&key);
}

void draw_hints(const Screen *screen, Canvas canvas)
{
    if (screen->showing_help)
        canvas_text(canvas, 1, 0, INK_PLAIN, "↑↓ PageDown PageUp scroll  any other key goes back");
    else if (screen->first_key)
        draw_second_keys(screen, canvas);
    else
        draw_selection(select_hints(screen, canvas.width), canvas);
}

const char *hint_at(const Screen *screen, int width, int x)
{
    Selection selection = select_hints(screen, width);
    for (size_t i = 0; i < COUNT(hints); i++)
        if (selection.keys[i] && (x -= columns_of(i, selection.keys[i])) <= 0)
            return hints[i].action;
    return NULL;
}
