#include "tui/loop.h"

#include <poll.h>
#include <signal.h>

#include "core/base/clock.h"
#include "tui/frame.h"
#include "tui/input.h"
#include "tui/player.h"
#include "tui/startup.h"
#include "tui/typeahead.h"

/* The least time between frames while the program floods its output or a key is held. Frames that a slow link
 * could not carry would queue in it, and show late. */
enum { FLOODED_FRAME_MS = 50, HELD_FRAME_MS = 66 };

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
    Canvas canvas = terminal_canvas(&screen->terminal);
    int cursor = draw_frame(screen, canvas);
    /* A slow link must not hold up the program's output. */
    pthread_mutex_unlock(&screen->ui.worker->lock);
    terminal_show(&screen->terminal, canvas, cursor);
    pthread_mutex_lock(&screen->ui.worker->lock);
}

/* The variables keep the keyboard, so that more of them can be added to the panel. */
static void meet_panel(Ui *ui, const Scene *scene)
{
    Pane pane = panel_pane(scene);
    if (pane != PANE_COUNT && views[pane]->takes_keyboard && (ui->active != PANE_VARIABLES || ui->maximized))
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

/* Waits for a key, for news, or until the timeout. False when the terminal has gone. */
static bool await_change(Screen *screen, bool wants_news, int timeout)
{
    Worker *worker = screen->ui.worker;
    struct pollfd sources[] = {{screen->ui.scene ? screen->terminal.descriptor : -1, POLLIN, 0},
                               {worker->news.ends[0], POLLIN, 0}};
    pthread_mutex_unlock(&worker->lock);
    poll(sources, wants_news ? 2 : 1, timeout);
    bell_silence(&worker->news);
    pthread_mutex_lock(&worker->lock);
    return !(sources[0].revents & (POLLHUP | POLLERR | POLLNVAL));
}

static void loop(Screen *screen)
{
    Worker *worker = screen->ui.worker;
    int64_t drawn_at = 0;
    int timeout = -1, pause = 0;
    pthread_mutex_lock(&worker->lock);
    while (await_change(screen, pause <= 0, timeout) && !fatal_signal && !worker->finished) {
        bool flooded = !worker->fresh && strcmp(worker->progress, "running") == 0;
        int64_t latest_key = screen->repeat.latest;
        take_scene(&screen->ui);
        if (!screen->ui.scene)
            continue;
        screen->arrangement.tall_console |= worker->answered;
        worker->answered = false;
        startup_follow(screen);
        int keys_wait = typeahead_obey(screen);
        if (screen->leaving)
            break;
        timeout = keys_wait >= 0 ? keys_wait : player_tick(&screen->ui);
        pause = input_is_held(screen)                            ? HELD_FRAME_MS
                : flooded && latest_key == screen->repeat.latest ? FLOODED_FRAME_MS
                                                                 : 0;
        pause = (int)MAX(drawn_at + pause - clock_ms(), 0);
        if (pause) {
            timeout = pause;
        } else {
            draw(screen);
            drawn_at = clock_ms();
        }
    }
    pthread_mutex_unlock(&worker->lock);
}

bool screen_run(Worker *worker, const Options *options, const Texts *commands, Error *error)
{
    Screen screen = {.ui = {.worker = worker, .active = PANE_BLOCK}};
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    signalled_worker = worker;
    for (size_t i = 0; i < COUNT(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    if (!terminal_open(&screen.terminal, error))
        return false;
    sigaction(SIGWINCH, &(struct sigaction){.sa_handler = on_resize}, &curses_resize);
    screen_configure(&screen, options);
    startup_begin(&screen, options, commands);
    worker_start(worker);
    loop(&screen);
    sigaction(SIGWINCH, &curses_resize, NULL);
    terminal_close(&screen.terminal);
    worker_stop(worker);
    Error why;
    if (screen.settings.values[SETTING_REMEMBER] && !prompt_save_history(&screen.prompt, &why))
        complain(why.text);
    screen_free(&screen);
    return !worker->fatal || fail(error, "%s", worker->fatal);
}
