#include "tui/screen.h"

#include <poll.h>
#include <signal.h>

#include "core/base/clock.h"
#include "core/base/embedded.h"
#include "core/base/text.h"
#include "tui/actions.h"
#include "tui/help.h"
#include "tui/player.h"

enum { SMALLEST_WIDTH = 50, SMALLEST_HEIGHT = 12, FRAME_MS = 15 };

static Worker *signalled_worker;
static volatile sig_atomic_t fatal_signal;

static void on_signal(int number)
{
    if (number == SIGINT)
        bell_ring(&signalled_worker->session->interrupt);
    else
        fatal_signal = number;
    bell_ring(&signalled_worker->news);
}

static struct sigaction curses_resize;

/* ncurses only notes a resize, so one that came just before the wait would go unseen until the next key. */
static void on_resize(int number)
{
    if (curses_resize.sa_handler != SIG_DFL && curses_resize.sa_handler != SIG_IGN)
        curses_resize.sa_handler(number);
    bell_ring(&signalled_worker->news);
}

int screen_fatal_signal(void)
{
    return fatal_signal;
}

static void draw(Screen *screen)
{
    Canvas canvas = terminal_canvas(&screen->terminal),
           bottom = canvas_part(canvas, (Box){0, canvas.height - 1, canvas.width, 1});
    Box middle = {0, 1, canvas.width, canvas.height - 2};
    Ui *ui = &screen->ui;
    int cursor = -1;
    screen->layout = (Layout){0};
    if (canvas.width < SMALLEST_WIDTH || canvas.height < SMALLEST_HEIGHT) {
        canvas_paragraph(canvas, 0, INK_PLAIN,
                         "The window is too small: make it 80x24, or at least 50x12. q quits.");
    } else {
        draw_top_line(ui, canvas_part(canvas, (Box){0, 0, canvas.width, 1}));
        if (screen->showing_help) {
            draw_help(screen, canvas_part(canvas, middle));
        } else {
            screen->layout = layout_for(ui, middle, screen->tall_console);
            if (!screen->layout.boxes[ui->active].width)
                ui->active = PANE_BLOCK;
            if (!screen->layout.boxes[PANE_VARIABLES].width)
                ui->sight.variables = 0;
            draw_panes(ui, &screen->layout, canvas);
            worker_look(ui->worker, ui->sight);
        }
        if (screen->prompt.open)
            cursor = prompt_draw(&screen->prompt, bottom);
        else
            draw_key_hints(screen, bottom);
    }
    /* A slow link must not hold up the program's output. */
    pthread_mutex_unlock(&ui->worker->lock);
    terminal_show(&screen->terminal, canvas, cursor);
    pthread_mutex_lock(&ui->worker->lock);
}

static void submit_line(Screen *screen, const char *line)
{
    Worker *worker = screen->ui.worker;
    const char *rest = line;
    /* The session may be busy waiting for a program that is waiting for this. */
    if (take_word(&rest, "input") && launch_type(&worker->session->launch, rest, strlen(rest)) &&
        launch_type(&worker->session->launch, "\n", 1))
        return;
    if ((take_word(&rest, "quit") || take_word(&rest, "q")) && !*rest)
        screen->leaving = true;
    worker_submit(worker, (Job){.kind = JOB_COMMAND, .text = (char *)line});
    screen->ui.ports[PANE_CONSOLE].top = 0;
    screen->tall_console = true;
}

static void on_mouse(Screen *screen, Press press)
{
    enum { WHEEL_ROWS = 3 };
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        Box inside = box_inside(screen->layout.boxes[pane]);
        if (!box_holds(inside, press.x, press.y))
            continue;
        if (press.key == PRESS_CLICK) {
            screen->ui.active = pane;
            if (views[pane]->click)
                views[pane]->click(&screen->ui, press.x - inside.x, press.y - inside.y);
            return;
        }
        for (int i = 0; i < (pane == PANE_GRID || pane == PANE_BLOCK || pane == PANE_STACK ? 1 : WHEEL_ROWS);
             i++)
            views[pane]->move(&screen->ui, press.key == PRESS_WHEEL_UP ? GO_UP : GO_DOWN);
    }
}

static void on_press(Screen *screen, Press press)
{
    if (press.key == PRESS_NOTHING)
        return;
    const char *action = keymap_action(&screen->keymap, screen->ui.active, press.key);
    screen->ui.player.playing &= action_keeps_playing(action);
    if (screen->showing_help) {
        help_press(screen, press.key);
    } else if (press.key == PRESS_CLICK || press.key == PRESS_WHEEL_UP || press.key == PRESS_WHEEL_DOWN) {
        on_mouse(screen, press);
    } else if (screen->prompt.open) {
        if (press.key == CONTROL('C') && *screen->ui.worker->progress)
            worker_interrupt(screen->ui.worker);
        const char *line = prompt_press(&screen->prompt, screen->ui.scene, press.key);
        if (line)
            submit_line(screen, skip_space(line));
    } else {
        screen->tall_console &= press.key == ':' || screen->ui.active == PANE_CONSOLE;
        if (action)
            action_run(screen, action);
    }
}

/* A table or a memory pane takes the keyboard when it is asked for, unless that was from the variables. */
static void meet_panel(Ui *ui, const Scene *scene)
{
    Pane pane = panel_pane(scene);
    if (pane == PANE_MEMORY)
        ui->ports[pane].top = ui->ports[pane].left = 0;
    if ((pane == PANE_TABLE || pane == PANE_MEMORY) && (ui->active != PANE_VARIABLES || ui->maximized))
        ui->active = pane;
}

static void take_scene(Ui *ui)
{
    Worker *worker = ui->worker;
    if (!worker->fresh)
        return;
    const Scene *old = ui->scene, *scene = worker->fresh;
    bool same_grid = old && old->grid && scene->grid && old->grid->id == scene->grid->id &&
                     old->grid->device == scene->grid->device &&
                     dim3_volume(old->grid->blocks) == dim3_volume(scene->grid->blocks) &&
                     dim3_volume(old->grid->threads) == dim3_volume(scene->grid->threads);
    if (!worker->busy || !same_grid)
        ui->cursor = scene->focus;
    if (!same_grid)
        ui->zoom = 0;
    if (scene->panels.opened != (old ? old->panels.opened : 0))
        meet_panel(ui, scene);
    scene_free(ui->scene);
    ui->scene = worker->fresh;
    worker->fresh = NULL;
    if (!pane_is_open(ui, ui->active)) {
        ui->active = PANE_BLOCK;
        ui->maximized = false;
    }
}

/* Waits for a key or for news. A flood of news is shown at a steady rate. */
static bool await_change(Screen *screen, int64_t drawn_at, bool flooded, int timeout)
{
    Worker *worker = screen->ui.worker;
    struct pollfd sources[] = {{screen->ui.scene ? screen->terminal.descriptor : -1, POLLIN, 0},
                               {worker->news.ends[0], POLLIN, 0}};
    pthread_mutex_unlock(&worker->lock);
    if (!flooded || poll(sources, 1, (int)MAX(drawn_at + FRAME_MS - clock_ms(), 0)) == 0)
        poll(sources, COUNT(sources), timeout);
    bell_silence(&worker->news);
    pthread_mutex_lock(&worker->lock);
    return !(sources[0].revents & (POLLHUP | POLLERR | POLLNVAL));
}

static void loop(Screen *screen)
{
    Worker *worker = screen->ui.worker;
    int64_t drawn_at = 0;
    int timeout = -1;
    pthread_mutex_lock(&worker->lock);
    while (await_change(screen, drawn_at,
                        *worker->progress && !worker->fresh && !strcmp(worker->progress, "running"),
                        timeout) &&
           !fatal_signal && !worker->finished) {
        take_scene(&screen->ui);
        if (!screen->ui.scene)
            continue;
        if (!drawn_at)
            draw(screen); /* keys need the panes' sizes */
        for (Press press; !screen->leaving && terminal_read(&press);)
            on_press(screen, press);
        if (screen->leaving)
            break;
        timeout = player_tick(&screen->ui);
        draw(screen);
        drawn_at = clock_ms();
    }
    pthread_mutex_unlock(&worker->lock);
}

bool screen_run(Worker *worker, const Options *options, const Texts *commands, Error *error)
{
    (void)options;
    Screen screen = {.ui = {.worker = worker, .active = PANE_BLOCK}, .tall_console = commands->count > 0};
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    signalled_worker = worker;
    for (size_t i = 0; i < COUNT(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    if (!keymap_load(&screen.keymap, embedded_file("default"), "keymaps/default", error) ||
        !terminal_open(&screen.terminal, error)) {
        keymap_free(&screen.keymap);
        return false;
    }
    sigaction(SIGWINCH, &(struct sigaction){.sa_handler = on_resize}, &curses_resize);
    EACH (command, commands)
        worker_submit(worker, (Job){.kind = JOB_COMMAND, .text = *command});
    if (!commands->count && !worker->session->target->started)
        worker_submit(worker, (Job){.kind = JOB_COMMAND, .text = "start", .quiet = true, .vital = true});
    worker_start(worker);
    loop(&screen);
    sigaction(SIGWINCH, &curses_resize, NULL);
    terminal_close(&screen.terminal);
    worker_stop(worker);
    scene_free(screen.ui.scene);
    list_free(&screen.ui.in_comment);
    keymap_free(&screen.keymap);
    prompt_free(&screen.prompt);
    return !worker->fatal || fail(error, "%s", worker->fatal);
}
