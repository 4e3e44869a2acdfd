#include "tui/help.h"

#include "core/commands/command.h"
#include "tui/actions.h"

typedef enum {
    ALWAYS,
    CAN_STEP,
    CAN_START,
    IS_BUSY,
    MANY_KERNELS,
    CAN_PLAY,
    HAS_PAST,
    HAS_KERNEL,
    HAS_MARKED,
    HAS_PANEL,
    IS_2D,
    BLOCK_AHEAD
} Condition;

/* In the order shown. When they do not all fit, the least important go. */
static const struct {
    const char *action; /* NULL for the arrows */
    const char *label;
    Pane pane;
    Condition when;
    int importance;
} hints[] = {
    {"interrupt", "interrupt", PANE_COUNT, IS_BUSY, 9},
    {"run", "run", PANE_COUNT, CAN_START, 9},
    {"next", "next", PANE_COUNT, CAN_STEP, 8},
    {"step", "step", PANE_COUNT, CAN_STEP, 5},
    {"continue", "continue", PANE_COUNT, CAN_STEP, 8},
    {"reverse-next", "back", PANE_COUNT, HAS_PAST, 7},
    {"play", "play", PANE_COUNT, CAN_PLAY, 5},
    {"toggle-breakpoint", "break", PANE_COUNT, CAN_STEP, 4},
    {"set step", "step reach", PANE_COUNT, CAN_STEP, 1},
    {NULL, "thread", PANE_BLOCK, ALWAYS, 7},
    {"next-block", "next block", PANE_BLOCK, ALWAYS, 2},
    {NULL, "block", PANE_GRID, ALWAYS, 7},
    {"zoom-in", "zoom in", PANE_GRID, ALWAYS, 5},
    {"zoom-out", "out", PANE_GRID, ALWAYS, 5},
    {NULL, "cursor", PANE_SOURCE, ALWAYS, 3},
    {"enter", "run to here", PANE_SOURCE, CAN_STEP, 6},
    {"enter", "open", PANE_VARIABLES, ALWAYS, 7},
    {"enter", "run to this block", PANE_GRID, BLOCK_AHEAD, 8},
    {"enter", "run to this block", PANE_BLOCK, BLOCK_AHEAD, 8},
    {"colour-value", "colour", PANE_VARIABLES, HAS_KERNEL, 7},
    {"colour-value", "colour", PANE_BLOCK, HAS_KERNEL, 3},
    {"toggle-tile", "tile", PANE_BLOCK, IS_2D, 3},
    {"prompt-which", "which", PANE_BLOCK, HAS_KERNEL, 1},
    {"tabulate", "table", PANE_VARIABLES, HAS_KERNEL, 6},
    {"show-memory", "memory", PANE_VARIABLES, HAS_KERNEL, 4},
    {"prompt-display", "display", PANE_VARIABLES, HAS_KERNEL, 3},
    {"edit-value", "set", PANE_VARIABLES, CAN_STEP, 2},
    {"enter", "sort", PANE_TABLE, ALWAYS, 8},
    {"tabulate", "add", PANE_TABLE, ALWAYS, 6},
    {"remove-value", "remove", PANE_TABLE, ALWAYS, 3},
    {"prompt-export", "export", PANE_TABLE, ALWAYS, 7},
    {"enter", "list or matrix", PANE_MEMORY, ALWAYS, 7},
    {"match next", "next match", PANE_COUNT, HAS_MARKED, 7},
    {"hide", "close", PANE_COUNT, HAS_PANEL, 7},
    {NULL, "frame", PANE_STACK, ALWAYS, 7},
    {NULL, "scroll", PANE_CONSOLE, ALWAYS, 7},
    {"prompt-input", "type input", PANE_OUTPUT, ALWAYS, 7},
    {"next-kernel", "next kernel", PANE_COUNT, MANY_KERNELS, 6},
    {"next-pane", "pane", PANE_COUNT, ALWAYS, 6},
    {"prompt-print", "print", PANE_COUNT, ALWAYS, 2},
    {"prompt", "command", PANE_COUNT, ALWAYS, 7},
    {"show-help", "help", PANE_COUNT, ALWAYS, 9},
    {"leave", "quit", PANE_COUNT, ALWAYS, 9},
};

static bool holds(const Ui *ui, Condition condition)
{
    const Scene *scene = ui->scene;
    bool running = strcmp(ui->worker->progress, "running") == 0;
    switch (condition) {
    case CAN_STEP: return scene->can_move && scene->grid && !running;
    case CAN_START: return scene->can_move && !scene->grid && !running;
    case IS_BUSY: return running;
    case MANY_KERNELS: return scene->grid && scene->snapshot->grids.count > 1;
    case CAN_PLAY: return scene->timeline.current + 1 < scene->timeline.moments.count;
    case HAS_PAST: return scene->timeline.moments.count > 1 && !running;
    case HAS_KERNEL: return scene->grid && !running;
    case HAS_MARKED: return scene->marked.text && !running;
    case HAS_PANEL: return scene->panels.which != PANEL_NONE;
    case IS_2D: return scene->grid && scene->grid->threads.y > 1;
    case BLOCK_AHEAD: return grid_block_is_ahead(ui) && !running;
    default: return true;
    }
}

/* Returns the columns that they take. */
static int draw_hints_from(const Screen *screen, Canvas canvas, int importance)
{
    const Ui *ui = &screen->ui;
    int x = 1;
    for (size_t i = 0; i < COUNT(hints); i++) {
        const char *key =
            hints[i].action ? keymap_key_name(&screen->keymap, ui->active, hints[i].action) : "←↑↓→";
        if (!key || hints[i].importance < importance ||
            (hints[i].pane != PANE_COUNT && hints[i].pane != ui->active) || !holds(ui, hints[i].when))
            continue;
        canvas_text(canvas, x, 0, INK_KEY, key);
        x += text_columns(key) + 1;
        canvas_text(canvas, x, 0, INK_PLAIN, hints[i].label);
        x += text_columns(hints[i].label) + 2;
    }
    return x - 2;
}

void draw_key_hints(const Screen *screen, Canvas canvas)
{
    int importance = 0;
    if (screen->showing_help) {
        canvas_text(canvas, 1, 0, INK_PLAIN, "↑↓ scroll  any other key goes back");
        return;
    }
    while (importance < 9 && draw_hints_from(screen, (Canvas){0}, importance) > canvas.width)
        importance++;
    draw_hints_from(screen, canvas, importance);
}

static const char *summary_of(const char *name)
{
    Error ignored;
    const Action *action = action_named(name);
    if (action)
        return action->summary;
    const char *arguments = name;
    const Command *command = command_find(&arguments, &ignored);
    return *arguments ? name : command->summary;
}

static int draw_keys(const Keymap *keymap, Canvas canvas, int y)
{
    enum { SUMMARY_COLUMN = 20 };
    canvas_text(canvas, 1, y++, INK_BOLD, "Keys");
    EACH (binding, keymap) {
        int x = 3;
        bool is_first = true;
        EACH (other, keymap) {
            if (strcmp(other->action, binding->action) != 0)
                continue;
            is_first &= other >= binding;
            if (is_first)
                x = canvas_text(canvas, x, y, INK_KEY, other->key_name) + 1;
        }
        if (is_first && binding->pane != PANE_COUNT)
            canvas_print(canvas, x, y, INK_DIM, "in %s", views[binding->pane]->name);
        if (is_first)
            canvas_fit(canvas, SUMMARY_COLUMN, y++, INK_PLAIN, summary_of(binding->action));
    }
    return y;
}

static int draw_legend(Canvas canvas, int y)
{
    static const struct {
        const char *sample;
        Ink ink;
        const char *meaning;
    } legend[] = {
        {"A", INK_MARK, "a lane or block on the line marked A in the source"},
        {"b", INK_MARK_TEXT + 1, "a lane on line B that waits while others of its warp run"},
        {"█", INK_PLAIN, "the focus thread; click any cell, or move with the arrows"},
        {"·", INK_DIM, "a lane that has exited; in the grid, a block not yet started"},
        {"▓", INK_NAME, "blocks whose threads are on several lines"},
        {"-", INK_DIM, "a block that has finished; ? when the driver leaves it open"},
        {"●", INK_BREAKPOINT, "a breakpoint; ○ disabled; ◌ not bound (see `info breakpoints`)"},
        {"*", INK_CHANGED, "a value that the last step changed"},
        {"◆", INK_FOUND, "a thread that `which` has marked, or a block with one"},
        {"7", INK_HEAT + 7, "coloured by value: 0 is lowest, or a category in the legend"},
        {"!", INK_ALARM, "NaN; + and - are Inf; ? has no value"},
        {"tx", INK_SPREAD, "threadIdx.x, in a variable's spread over the block or warp"},
    };
    canvas_text(canvas, 1, y++, INK_BOLD, "The map");
    for (size_t i = 0; i < COUNT(legend); i++) {
        canvas_text(canvas, 3, y, legend[i].ink, legend[i].sample);
        canvas_fit(canvas, 6, y++, INK_PLAIN, legend[i].meaning);
    }
    return y;
}

void draw_help(Screen *screen, Canvas canvas)
{
    Box box = {0, 0, canvas.width, canvas.height};
    Canvas inside = canvas_part(canvas, box_inside(box));
    int rows = draw_keys(&screen->keymap, (Canvas){0}, draw_legend((Canvas){0}, 0) + 1);
    screen->help_top = CLAMP(screen->help_top, 0, rows - inside.height);
    canvas_border(canvas, box);
    canvas_text(canvas, 1, 0, INK_ACTIVE_TITLE, " help ");
    draw_keys(&screen->keymap, inside, draw_legend(inside, -screen->help_top) + 1);
}

void help_press(Screen *screen, int32_t key)
{
    enum { PAGE = 15 };
    if (key == PRESS_UP || key == PRESS_WHEEL_UP || key == 'k' || key == PRESS_PAGE_UP)
        screen->help_top -= key == PRESS_PAGE_UP ? PAGE : 1;
    else if (key == PRESS_DOWN || key == PRESS_WHEEL_DOWN || key == 'j' || key == PRESS_PAGE_DOWN)
        screen->help_top += key == PRESS_PAGE_DOWN ? PAGE : 1;
    else
        screen->showing_help = false;
    if (key == CONTROL('C'))
        worker_interrupt(screen->ui.worker);
}
