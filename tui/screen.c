#include "tui/screen.h"

#include <poll.h>
#include <signal.h>
#include <stdarg.h>

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/commands/command.h"
#include "tui/frame.h"
#include "tui/input.h"
#include "tui/keyboard.h"
#include "tui/player.h"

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

void screen_flash(Screen *screen, Ink ink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(screen->flash, sizeof screen->flash, format, arguments);
    va_end(arguments);
    screen->flash_ink = ink;
}

bool screen_answer_is_cut(const Screen *screen)
{
    Box box = box_inside(screen->layout.boxes[PANE_CONSOLE]);
    bool pages_itself = screen->ui.active == panel_pane(screen->ui.scene);
    return screen->arrangement.tall_console && !pages_itself && box.width > 0 &&
           views[PANE_CONSOLE]->rows(&screen->ui, box.width) > box.height;
}

void screen_visit(Screen *screen, Pane pane)
{
    screen->ui.active = pane;
    screen->map_displaced = false;
}

void screen_interrupt(Screen *screen)
{
    screen->script_done = screen->script.count;
    worker_interrupt(screen->ui.worker);
}

static void report(Screen *screen, Texts *complaints)
{
    if (complaints->count)
        worker_say(screen->ui.worker, TONE_ECHO, "reading settings and keymaps");
    EACH (complaint, complaints)
        worker_say(screen->ui.worker, TONE_ERROR, *complaint);
    screen->arrangement.tall_console |= complaints->count > 0;
    texts_free(complaints);
}

static void apply_settings(Screen *screen)
{
    screen->ui.presenting = screen->settings.values[SETTING_PRESENT];
    text_set_tab_columns((int)screen->settings.values[SETTING_TAB_WIDTH]);
    terminal_configure(&screen->terminal, &screen->settings);
}

bool screen_adopt(Screen *screen, const Settings *settings, bool new_keys)
{
    Keymap keymap = {0};
    Texts complaints = {0};
    bool found = !new_keys || keymap_load(&keymap, settings, &complaints);
    if (found && new_keys) {
        keymap_free(&screen->keymap);
        screen->keymap = keymap;
    } else {
        keymap_free(&keymap);
    }
    if (found) {
        screen->settings = *settings;
        apply_settings(screen);
    }
    report(screen, &complaints);
    return found;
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

/* The screen's own commands wait for those before them, and for the scene that they leave. */
static void follow_script(Screen *screen)
{
    Worker *worker = screen->ui.worker;
    while (screen->script_done < screen->script.count) {
        char *line = screen->script.at[screen->script_done];
        bool for_screen = line && input_is_for_screen(line);
        if (for_screen && (!screen->ui.scene || worker->busy || worker->fresh))
            return;
        screen->script_done++;
        if (for_screen) {
            draw_frame(screen, terminal_canvas(&screen->terminal));
            input_line(screen, line);
        } else if (!line) {
            worker_submit(worker, (Job){.kind = JOB_CALL, .call = {remembered_restore, &screen->remembered}});
        } else {
            worker_submit(worker,
                          (Job){.kind = JOB_COMMAND, .text = line, .unechoed = starts_with(line, "notes ")});
        }
    }
}

/* Some keys that come together each need the layout that the one before them left. */
static void read_keys(Screen *screen)
{
    bool stale = true;
    for (Press press; !screen->leaving && keyboard_read(&press);) {
        if (stale)
            draw_frame(screen, terminal_canvas(&screen->terminal));
        input_press(screen, press);
        stale = !screen->prompt.open && !screen->picker.kind;
    }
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
        follow_script(screen);
        read_keys(screen);
        if (screen->leaving)
            break;
        timeout = player_tick(&screen->ui);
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

static bool sets_things_to_remember(const char *line)
{
    Error ignored;
    const Command *command = command_find(&line, &ignored);
    return command && (strstr(command->name, "break") || strcmp(command->name, "display") == 0 ||
                       starts_with(command->name, "catch"));
}

/* What was remembered comes first, unless the commands set their own, whose numbers they may count on. */
static void begin_script(Screen *screen, const Options *options, const Texts *commands)
{
    Worker *worker = screen->ui.worker;
    bool for_session = false, sets_own = false;
    EACH (command, commands) {
        for_session |= !input_is_for_screen(*command);
        sets_own |= sets_things_to_remember(*command);
    }
    if (screen->settings.values[SETTING_REMEMBER]) {
        prompt_load_history(&screen->prompt);
        screen->remembered = remembered_for(worker->session, options->operands[0]);
        worker->after_command = (Call){remembered_save, &screen->remembered};
    }
    if (!sets_own)
        list_push(&screen->script, NULL);
    follow_script(screen);
    if (!for_session && !worker->session->target->started && worker->session->target->ops->move)
        worker_submit(worker, (Job){.kind = JOB_COMMAND, .text = "start", .quiet = true, .vital = true});
    EACH (command, commands)
        list_push(&screen->script, *command);
    if (sets_own)
        list_push(&screen->script, NULL);
    follow_script(screen);
    screen->arrangement.tall_console |= for_session;
}

static void screen_free(Screen *screen)
{
    scene_free(screen->ui.scene);
    list_free(&screen->ui.open_before);
    list_free(&screen->script);
    keymap_free(&screen->keymap);
    prompt_free(&screen->prompt);
    editor_free(&screen->picker.query);
    remembered_free(&screen->remembered);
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
    Texts complaints = {0};
    screen.settings = options_settings(options, &complaints);
    keymap_load(&screen.keymap, &screen.settings, &complaints);
    apply_settings(&screen);
    if (complaints.count)
        screen_flash(&screen, INK_ERROR, "%s", complaints.at[0]);
    report(&screen, &complaints);
    begin_script(&screen, options, commands);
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
