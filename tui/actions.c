#include "tui/actions.h"

#include "tui/player.h"
#include "tui/value_actions.h"

static void move_in_pane(Screen *screen, int motion)
{
    views[screen->ui.active]->move(&screen->ui, (Motion)motion);
}

static void cycle_pane(Screen *screen, int direction)
{
    Ui *ui = &screen->ui;
    for (int tries = 0; tries < PANE_COUNT; tries++) {
        ui->active = (Pane)(((int)ui->active + direction + PANE_COUNT) % PANE_COUNT);
        if (ui->maximized ? pane_is_open(ui, ui->active) : screen->layout.boxes[ui->active].width > 0)
            break;
    }
}

static void jump_block(Screen *screen, int direction)
{
    grid_jump(&screen->ui, direction);
}

static void zoom(Screen *screen, int direction)
{
    grid_zoom(&screen->ui, direction);
}

static void change_pace(Screen *screen, int direction)
{
    player_change_pace(&screen->ui, direction);
}

static void open_prompt(Screen *screen, int which)
{
    prompt_open(&screen->prompt, (const char *[]){"", "print ", "input ", "colour ", "which ", "display ",
                                                  "access ", "table export "}[which]);
}

enum {
    PLAY,
    TILE,
    NEXT_KERNEL,
    TOGGLE_BREAKPOINT,
    RUN_TO_CURSOR,
    INTERRUPT,
    MAXIMIZE,
    HELP,
    REDRAW,
    SUSPEND,
    LEAVE
};

static void perform(Screen *screen, int what)
{
    Ui *ui = &screen->ui;
    const Scene *scene = ui->scene;
    switch (what) {
    case PLAY: player_toggle(ui); break;
    case TILE: ui->as_tile = !ui->as_tile; break;
    case NEXT_KERNEL:
        if (scene->grid)
            ui_command(ui, "cuda kernel %zu",
                       (size_t)(scene->grid - scene->snapshot->grids.at + 1) % scene->snapshot->grids.count);
        break;
    case TOGGLE_BREAKPOINT: source_toggle_breakpoint(ui); break;
    case RUN_TO_CURSOR: source_run_to_cursor(ui); break;
    case INTERRUPT: worker_interrupt(ui->worker); break;
    case MAXIMIZE: ui->maximized = !ui->maximized; break;
    case HELP: screen->showing_help = true; break;
    case REDRAW: terminal_repaint(); break;
    case SUSPEND: terminal_suspend(); break;
    default: screen->leaving = true;
    }
}

static const Action actions[] = {
    {"move-up", "up; in the maps, moving is switching the focus", move_in_pane, GO_UP},
    {"move-down", "down", move_in_pane, GO_DOWN},
    {"move-left", "left; close a variable", move_in_pane, GO_LEFT},
    {"move-right", "right; open a variable", move_in_pane, GO_RIGHT},
    {"page-up", "a page up", move_in_pane, GO_PAGE_UP},
    {"page-down", "a page down", move_in_pane, GO_PAGE_DOWN},
    {"move-home", "to the first row, lane or block", move_in_pane, GO_HOME},
    {"move-end", "to the last", move_in_pane, GO_END},
    {"enter", "open a variable; run to a line or block; sort; reshape", move_in_pane, GO_ENTER},
    {"next-pane", "give the keyboard to the next pane", cycle_pane, 1},
    {"previous-pane", "to the previous one", cycle_pane, -1},
    {"next-block", "focus on the next resident block", jump_block, 1},
    {"previous-block", "on the previous one", jump_block, -1},
    {"next-kernel", "focus on the next kernel, when several run at once", perform, NEXT_KERNEL},
    {"zoom-in", "fewer blocks to a cell of the grid", zoom, 1},
    {"zoom-out", "more blocks to a cell", zoom, -1},
    {"toggle-breakpoint", "set or delete a breakpoint at the source cursor", perform, TOGGLE_BREAKPOINT},
    {"run-to-cursor", "step the focus thread to the source cursor", perform, RUN_TO_CURSOR},
    {"play", "play the timeline forward; any key stops it", perform, PLAY},
    {"faster", "play faster", change_pace, 1},
    {"slower", "play slower", change_pace, -1},
    {"interrupt", "stop a running kernel or a long step", perform, INTERRUPT},
    {"maximize", "give this pane the whole screen, or take it back", perform, MAXIMIZE},
    {"prompt", "type a command; `help` lists them", open_prompt, 0},
    {"prompt-print", "type an expression to print", open_prompt, 1},
    {"prompt-input", "type a line for the program to read", open_prompt, 2},
    {"colour-value", "colour the map by the selected variable, or by line again", act_on_value, VALUE_COLOUR},
    {"prompt-colour", "colour it by any expression", open_prompt, 3},
    {"toggle-tile", "lay the block out by threadIdx.x and .y, or by warp again", perform, TILE},
    {"tabulate", "show a value in a table of threads, or add it to the table", act_on_value, VALUE_TABULATE},
    {"prompt-which", "mark the threads where a condition is true", open_prompt, 4},
    {"prompt-display", "add an expression to the variables", open_prompt, 5},
    {"show-memory", "show what a pointer or an array holds", act_on_value, VALUE_MEMORY},
    {"prompt-access", "show an access's addresses, bank conflicts and sectors", open_prompt, 6},
    {"prompt-export", "write the table as CSV", open_prompt, 7},
    {"edit-value", "set the selected variable", act_on_value, VALUE_EDIT},
    {"remove-value", "remove the selected display or column", act_on_value, VALUE_REMOVE},
    {"show-help", "show this page", perform, HELP},
    {"redraw", "repaint the screen", perform, REDRAW},
    {"suspend", "go to the shell; `fg` returns", perform, SUSPEND},
    {"leave", "end the program and quit", perform, LEAVE},
};

const Action *action_named(const char *name)
{
    for (size_t i = 0; i < COUNT(actions); i++)
        if (strcasecmp(actions[i].name, name) == 0)
            return &actions[i];
    return NULL;
}

bool action_keeps_playing(const char *name)
{
    const Action *action = name ? action_named(name) : NULL;
    return action && (action->run == change_pace || (action->run == perform && action->argument == PLAY));
}

void action_run(Screen *screen, const char *name)
{
    const Action *action = action_named(name);
    if (action)
        action->run(screen, action->argument);
    else
        ui_command(&screen->ui, "%s", name);
}
