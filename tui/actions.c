#include "tui/actions.h"

#include "core/base/text.h"
#include "core/commands/command.h"
#include "tui/player.h"

static void move_in_pane(Screen *screen, const Action *action, const char *arguments)
{
    (void)arguments;
    pane_move(&screen->ui, screen->ui.active, (Motion)action->variant);
}

void act_by_prompt(Screen *screen, const Action *action, const char *arguments)
{
    const char *start = action->text ? action->text : arguments;
    char *text = formatted("%s%s", start, *start ? " " : "");
    prompt_open(&screen->prompt, text);
    free(text);
}

enum { BY_BLOCK, BY_ZOOM, BY_PACE, BY_STOP };

/* The text tells the direction. */
static void nudge(Screen *screen, const Action *action, const char *arguments)
{
    (void)arguments;
    Ui *ui = &screen->ui;
    int direction = *action->text == '+' ? 1 : -1;
    switch (action->variant) {
    case BY_BLOCK: grid_jump(ui, direction); break;
    case BY_ZOOM: grid_zoom(ui, direction); break;
    case BY_PACE: player_change_pace(ui, direction); break;
    default: player_step(ui, direction);
    }
}

static const char *go_command(const Session *session)
{
    bool ended = session->has_outcome && session->outcome.reason == STOP_EXITED;
    return ended || !session->target->started ? "run" : "continue";
}

enum { GO, PLAY, TILE, NEXT_KERNEL, INTERRUPT, HELP, HISTORY, REDRAW, SUSPEND, LEAVE };

static void perform(Screen *screen, const Action *action, const char *arguments)
{
    (void)arguments;
    Ui *ui = &screen->ui;
    const Scene *scene = ui->scene;
    switch (action->variant) {
    case GO: worker_submit(ui->worker, (Job){.choose = go_command, .quiet = true}); break;
    case PLAY: player_toggle(ui); break;
    case TILE: ui->as_tile = !ui->as_tile; break;
    case NEXT_KERNEL:
        if (scene->grid)
            ui_command(ui, "cuda kernel %zu",
                       (size_t)(scene->grid - scene->snapshot->grids.at + 1) % scene->snapshot->grids.count);
        break;
    case INTERRUPT: screen_interrupt(screen); break;
    case HELP: screen->showing_help = true; break;
    case HISTORY: picker_open(&screen->picker, PICK_HISTORY, ""); break;
    case REDRAW: terminal_repaint(); break;
    case SUSPEND: terminal_suspend(&screen->terminal); break;
    default: screen->leaving = true;
    }
}

static const Action moving_actions[] = {
    {"move-up", "", "up; in the maps, moving is switching the focus", move_in_pane, GO_UP, NULL},
    {"move-down", "", "down", move_in_pane, GO_DOWN, NULL},
    {"move-left", "", "left; close a variable", move_in_pane, GO_LEFT, NULL},
    {"move-right", "", "right; open a variable", move_in_pane, GO_RIGHT, NULL},
    {"page-up", "", "a page up", move_in_pane, GO_PAGE_UP, NULL},
    {"page-down", "", "a page down", move_in_pane, GO_PAGE_DOWN, NULL},
    {"move-home", "", "to the first row, lane or block", move_in_pane, GO_HOME, NULL},
    {"move-end", "", "to the last", move_in_pane, GO_END, NULL},
    {"enter", "", "open a variable; run to a line or block; sort", move_in_pane, GO_ENTER, NULL},
    {"next-block", "", "focus on the next resident block", nudge, BY_BLOCK, "+"},
    {"previous-block", "", "on the previous one", nudge, BY_BLOCK, "-"},
    {"next-kernel", "", "focus on the next kernel, when several run at once", perform, NEXT_KERNEL, NULL},
    {"zoom-in", "", "fewer blocks to a cell of the grid", nudge, BY_ZOOM, "+"},
    {"zoom-out", "", "more blocks to a cell", nudge, BY_ZOOM, "-"},
    {"toggle-tile", "", "lay the block out by threadIdx.x and .y, or by warp", perform, TILE, NULL},
    {0},
};

static const Action timeline_actions[] = {
    {"stop-forward", "", "to the next stop on the timeline; at its end, step", nudge, BY_STOP, "+"},
    {"stop-back", "", "to the stop before", nudge, BY_STOP, "-"},
    {"play", "", "play the timeline forward; any key stops it", perform, PLAY, NULL},
    {"faster", "", "play faster", nudge, BY_PACE, "+"},
    {"slower", "", "play slower", nudge, BY_PACE, "-"},
    {0},
};

static const Action general_actions[] = {
    {"go", "", "continue, or run the program if it is not running", perform, GO, NULL},
    {"interrupt", "", "stop a running kernel or a long step", perform, INTERRUPT, NULL},
    {"prompt", "[TEXT]", "type a command; `help` lists them", act_by_prompt, 0, NULL},
    {"prompt-history", "", "pick an earlier command", perform, HISTORY, NULL},
    {"prompt-input", "", "type a line for the program to read", act_by_prompt, 0, "input"},
    {"show-help", "", "show the keys, and the map's legend", perform, HELP, NULL},
    {"redraw", "", "repaint the screen", perform, REDRAW, NULL},
    {"suspend", "", "go to the shell; `fg` returns", perform, SUSPEND, NULL},
    {"leave", "", "end the program and quit", perform, LEAVE, NULL},
    {0},
};

extern const Action source_actions[], value_actions[], pane_actions[], look_actions[];

const ActionTopic action_topics[] = {
    {"Moving about", moving_actions},
    {"The timeline", timeline_actions},
    {"The source pane", source_actions},
    {"Variables", value_actions},
    {"Panes", pane_actions},
    {"Looks", look_actions},
    {"General", general_actions},
    {0},
};

/* `layout asm` is the session's, although `layout` is ours. */
static bool is_longer_command(const char *line, size_t first_word)
{
    const Command *command = command_find(&line, &(Error){0});
    return command && strcspn(command->name, " ") == first_word && command->name[first_word];
}

const Action *action_find(const char **line)
{
    const char *rest = *line;
    if (take_word(&rest, "set") && setting_named(rest) != SETTING_COUNT &&
        !command_find(&(const char *){*line}, &(Error){0})) { /* as gdb and vim would have it */
        *line = rest;
        return action_find(&(const char *){"setting"});
    }
    for (const ActionTopic *topic = action_topics; topic->title; topic++) {
        for (const Action *action = topic->actions; action->name; action++) {
            size_t length = strlen(action->name);
            if (strncasecmp(*line, action->name, length) == 0 &&
                (!(*line)[length] || skip_space(*line + length) > *line + length) &&
                !is_longer_command(*line, length)) {
                *line = skip_space(*line + length);
                return action;
            }
        }
    }
    return NULL;
}

bool action_keeps_playing(const char *line)
{
    const Action *action = action_find(&line);
    return action && ((action->run == nudge && action->variant == BY_PACE) ||
                      (action->run == perform && action->variant == PLAY));
}

bool action_repeats(const char *line)
{
    const Action *action = action_find(&line);
    return !action || action->run == nudge || (action->run == move_in_pane && action->variant != GO_ENTER);
}

void action_run(Screen *screen, const char *line)
{
    char *whole = trimmed(line, strlen(line)); /* the action may replace the keymap that the line is from */
    const char *arguments = whole;
    const Action *action = action_find(&arguments);
    if (!action)
        worker_submit(screen->ui.worker,
                      (Job){.kind = JOB_COMMAND, .text = whole, .quiet = true, .if_unseen = true});
    else if (*arguments && !*action->arguments)
        screen_flash(screen, INK_ERROR, "`%s` takes no arguments", action->name);
    else
        action->run(screen, action, arguments);
    free(whole);
}
