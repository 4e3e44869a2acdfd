#include "core/commands/command.h"
#include "tests/fuzz/harness.h"
#include "views/caption.h"
#include "views/layout.h"

static bool open_on(Tour *tour, const char *host)
{
    *tour = (Tour){.session.launch.host = host};
    worker_attach(&tour->worker, &tour->session);
    return session_open(&tour->session, OFFERED, &(Error){0});
}

bool tour_open(Tour *tour, Reader file)
{
    sandbox_offer(file);
    return open_on(tour, NULL);
}

bool tour_open_on_host(Tour *tour, const char *host)
{
    return open_on(tour, host);
}

void tour_close(Tour *tour)
{
    worker_free(&tour->worker);
    session_close(&tour->session);
}

static json_t *ask(Tour *tour, const char *line)
{
    Answer answer;
    command_execute(&tour->session, line, &answer);
    if (getenv("WARPSIGHT_SHOW"))
        printf("> %s\n%s%s\n", line, buffer_text(&answer.text), answer.ok ? "" : answer.error.text);
    json_t *json = json_incref(answer.json);
    answer_free(&answer);
    return json;
}

void tour_command(Tour *tour, const char *line)
{
    json_decref(ask(tour, line));
}

void tour_commands(Tour *tour, const char *const *lines)
{
    for (; *lines; lines++)
        tour_command(tour, *lines);
}

void tour_frames(Tour *tour)
{
    enum { MOST_FRAMES = 6 };
    tour_command(tour, "backtrace");
    for (uint32_t frame = 0; frame < MOST_FRAMES && tour->session.frame == frame; frame++)
        tour_commands(tour, (const char *[]){"info args", "info locals", "up", NULL});
    tour_command(tour, "frame 0");
}

void tour_types(Tour *tour)
{
    enum { MOST_VARIABLES = 24 };
    static const char *const verbs[] = {"ptype ", "print *", "print 1+", "print sizeof ", "memory "};
    json_t *answer = ask(tour, "info locals"), *variables = json_object_get(answer, "variables");
    for (size_t i = 0; i < MIN(json_array_size(variables), MOST_VARIABLES); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(variables, i), "name"));
        scene_toggle_expanded(&tour->worker.maker, name);
        for (size_t j = 0; j < COUNT(verbs); j++) {
            char *line = formatted("%s%s", verbs[j], name);
            tour_command(tour, line);
            free(line);
        }
    }
    json_decref(answer);
}

static void draw(Ui *ui)
{
    enum { WIDTH = 132, HEIGHT = 40 };
    Canvas canvas = {allocate((size_t)WIDTH * HEIGHT, sizeof(Cell)), WIDTH, WIDTH, HEIGHT};
    Layout layout = layout_for(ui, &(Arrangement){0}, (Box){0, 1, WIDTH, HEIGHT - 2});
    Buffer caption = {0};
    draw_top_line(ui, canvas_part(canvas, (Box){0, 0, WIDTH, 1}));
    draw_panes(ui, &layout, canvas);
    describe_moment(&caption, ui->scene);
    list_free(&caption);
    free(canvas.cells);
}

static bool read_on(void *owner, uint64_t done, uint64_t total)
{
    (void)owner;
    return done <= total;
}

/* The first picture tells what is in sight, the second wants other threads, and the third has them. */
void tour_draw(Tour *tour)
{
    SceneMaker *maker = &tour->worker.maker;
    Ui ui = {.worker = &tour->worker, .active = PANE_BLOCK};
    for (int picture = 0; picture < 3; picture++) {
        ui.scene = scene_make(maker, &tour->session);
        ui.cursor = ui.scene->focus;
        if (picture != 1)
            draw(&ui);
        maker->sight = ui.sight;
        if (picture == 1)
            scene_read_wanted(maker, &tour->session, (Overseer){read_on, NULL});
        scene_free(ui.scene);
    }
    list_free(&ui.open_before);
}
