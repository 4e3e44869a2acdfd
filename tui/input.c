#include "tui/input.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "tui/actions.h"
#include "tui/help.h"
#include "tui/hints.h"
#include "views/search.h"

/* A keyboard repeats about 30 times a second. Keys that are pasted, or typed during a stall, come all at
 * once. */
enum { REPEAT_GAP_MS = 120, HELD_AFTER_MS = 250, HELD_AFTER_TIMES = 6 };

static bool is_line_number(const char *line)
{
    uint64_t number;
    return take_number(&line, &number) && !*line;
}

bool input_is_for_screen(const char *line)
{
    line = skip_space(line);
    return is_line_number(line) || action_find(&line);
}

static bool explain_action(Screen *screen, const char *line)
{
    const Action *action = take_word(&line, "help") ? action_find(&line) : NULL;
    if (action)
        screen_flash(screen, INK_PLAIN, "%s%s%s: %s", action->name, *action->arguments ? " " : "",
                     action->arguments, action->summary);
    return action;
}

void input_line(Screen *screen, const char *line)
{
    Worker *worker = screen->ui.worker;
    const char *rest = line = skip_space(line);
    if (input_is_for_screen(line)) {
        char *action = formatted("%s%s", is_line_number(line) ? "goto-line " : "", line);
        action_run(screen, action);
        free(action);
        return;
    }
    /* The session may be busy waiting for a program that is waiting for this. */
    if (explain_action(screen, line) ||
        (take_word(&rest, "input") && launch_type(&worker->session->launch, rest, strlen(rest)) &&
         launch_type(&worker->session->launch, "\n", 1)))
        return;
    if (strcasecmp(line, "help") == 0)
        screen_flash(screen, INK_PLAIN,
                     "PageUp scrolls back. The keys, and the screen's own commands, are under ?");
    if ((take_word(&rest, "quit") || take_word(&rest, "q")) && !*rest)
        screen->leaving = true;
    worker_submit(worker, (Job){.kind = JOB_COMMAND, .text = (char *)line});
    screen->ui.ports[PANE_CONSOLE].top = 0;
    screen->arrangement.tall_console = true;
}

/* The source follows a search while it is typed, and goes back to where it was before each try. */
static void preview_search(Screen *screen)
{
    Ui *ui = &screen->ui;
    const char *typed = screen->prompt.open ? buffer_text(&screen->prompt.line.text) : "";
    if (screen->previewing) {
        ui->ports[PANE_SOURCE] = screen->before_search;
        ui->search.shown = false;
    }
    screen->previewing = take_word(&typed, "search") && *typed;
    if (screen->previewing) {
        screen->before_search = ui->ports[PANE_SOURCE];
        snprintf(ui->search.pattern, sizeof ui->search.pattern, "%s", typed);
        search_from(ui, screen->before_search.cursor, 1);
    }
}

static void press_in_prompt(Screen *screen, int32_t key)
{
    if (key == CONTROL('R')) {
        picker_open(&screen->picker, PICK_HISTORY, buffer_text(&screen->prompt.line.text));
        key = PRESS_ESCAPE;
    }
    const char *line = prompt_press(&screen->prompt, &screen->ui, key);
    preview_search(screen);
    if (line)
        input_line(screen, line);
}

static void press_in_picker(Screen *screen, Press press)
{
    Choice choice;
    if (!picker_press(&screen->picker, &screen->ui, &screen->prompt.history, press, &choice))
        return;
    if (choice.command) {
        prompt_open(&screen->prompt, choice.command);
    } else if (choice.landmark.line.file) {
        source_open(&screen->ui, choice.landmark.line);
        screen_visit(screen, PANE_SOURCE);
    } else {
        screen_flash(screen, INK_ERROR, "no line information for %s: " REBUILD_FOR_LINES,
                     choice.landmark.name);
    }
}

/* Reports may outrun the frames, so the distance is from where the border was gripped. */
static void drag(Screen *screen, Press press)
{
    const Divider *grip = screen->dragged;
    if (grip)
        arrangement_move(&screen->arrangement, grip,
                         grip->axis == AXIS_WIDTH ? press.x - grip->line.x : press.y - grip->line.y);
    if (press.key == PRESS_RELEASE)
        screen->dragged = NULL;
}

static void click(Screen *screen, Press press)
{
    const Divider *divider = layout_divider_at(&screen->layout, press.x, press.y);
    const char *hinted = press.y == terminal_canvas(&screen->terminal).height - 1 && !screen->prompt.open
                             ? hint_at(screen, terminal_canvas(&screen->terminal).width, press.x)
                             : NULL;
    if (divider)
        screen->grip = *divider;
    screen->dragged = divider ? &screen->grip : NULL;
    if (hinted)
        action_run(screen, hinted);
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        Box inside = box_inside(screen->layout.boxes[pane]);
        if (box_holds((Box){inside.x, inside.y - 1, inside.width, inside.height + 1}, press.x, press.y))
            screen_visit(screen, pane);
        if (box_holds(inside, press.x, press.y) && views[pane]->click)
            views[pane]->click(&screen->ui, press.x - inside.x, press.y - inside.y);
    }
}

static void turn_wheel(Screen *screen, Press press)
{
    enum { WHEEL_ROWS = 3 };
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        if (box_holds(box_inside(screen->layout.boxes[pane]), press.x, press.y))
            for (int i = 0; i < (views[pane]->wheel_by_one ? 1 : WHEEL_ROWS); i++)
                pane_move(&screen->ui, pane, press.key == PRESS_WHEEL_UP ? GO_UP : GO_DOWN);
}

bool input_is_held(const Screen *screen)
{
    const Repeat *repeat = &screen->repeat;
    return repeat->times >= HELD_AFTER_TIMES && repeat->latest - repeat->since >= HELD_AFTER_MS &&
           clock_ms() - repeat->latest < REPEAT_GAP_MS;
}

static void note_repeat(Repeat *repeat, int32_t key)
{
    int64_t now = clock_ms();
    if (key != repeat->key || now - repeat->latest >= REPEAT_GAP_MS)
        *repeat = (Repeat){.key = key, .since = now};
    repeat->times++;
    repeat->latest = now;
}

static void press_key(Screen *screen, int32_t key)
{
    Ui *ui = &screen->ui;
    Chord chord = screen->first_key ? (Chord){screen->first_key, key} : (Chord){key, 0};
    const Binding *binding = keymap_find(&screen->keymap, ui->active, chord);
    screen->first_key = binding && binding->chord.second != chord.second ? key : 0;
    screen->last_chord = chord;
    if (screen->first_key)
        return;
    const char *action = binding ? binding->action : "";
    ui->player.playing &= action_keeps_playing(action);
    ui->search.shown &= key != PRESS_ESCAPE;
    if (screen_answer_is_cut(screen) && starts_with(action, "page-")) {
        pane_move(ui, PANE_CONSOLE, strcmp(action, "page-up") == 0 ? GO_PAGE_UP : GO_PAGE_DOWN);
        return;
    }
    bool was_tall = screen->arrangement.tall_console;
    /* Moving the focus leaves the layout alone, which keeps it to a few bytes. */
    screen->arrangement.tall_console &= strcmp(action, "prompt") == 0 || ui->active == PANE_CONSOLE ||
                                        (ui->active == PANE_BLOCK && starts_with(action, "move-"));
    if (was_tall && !screen->arrangement.tall_console)
        ui->ports[PANE_CONSOLE].top = 0;
    if (binding)
        action_run(screen, action);
    if (input_is_held(screen)) /* so that all stops soon after it is let go */
        worker_drop_repeats(ui->worker);
}

void input_press(Screen *screen, Press press)
{
    bool typing = screen->prompt.open || screen->picker.kind;
    if (press.key == PRESS_NOTHING)
        return;
    if (press.key == PRESS_DRAG || press.key == PRESS_RELEASE) {
        drag(screen, press);
        return;
    }
    /* A terminal sends Alt and a key as it sends Escape and that key. */
    if (press.key & WITH_ALT && (press.key & ~WITH_ALT) < KEYS_SPECIAL &&
        !(typing ? editor_knows(press.key)
                 : keymap_find(&screen->keymap, screen->ui.active, (Chord){press.key, 0}) != NULL)) {
        input_press(screen, (Press){.key = PRESS_ESCAPE});
        input_press(screen, (Press){.key = press.key & ~WITH_ALT});
        return;
    }
    note_repeat(&screen->repeat, press.key);
    screen->flash[0] = screen->ui.worker->complaint[0] = '\0';
    screen->ui.player.playing &= !is_mouse(press.key);
    if (press.key == CONTROL('C') &&
        (screen->showing_help || screen->first_key || (typing && *screen->ui.worker->progress)))
        screen_interrupt(screen);
    if (screen->showing_help)
        help_press(screen, press.key);
    else if (screen->picker.kind)
        press_in_picker(screen, press);
    else if (press.key == PRESS_CLICK)
        click(screen, press);
    else if (is_mouse(press.key))
        turn_wheel(screen, press);
    else if (screen->prompt.open)
        press_in_prompt(screen, press.key);
    else
        press_key(screen, press.key);
}
