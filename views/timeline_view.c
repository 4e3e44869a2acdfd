/* The stops that were kept, left to right, with where the focus warp split and rejoined. */
#include "views/view.h"

enum { WIDEST_STOP = 4 };

/* So many stops share a cell, or so many columns go to one stop. */
typedef struct {
    size_t stops;
    int columns;
} Scale;

static Scale scale_of(const Timeline *timeline, int width)
{
    size_t room = (size_t)MAX(width, 1), count = MAX(timeline->moments.count, 1);
    return (Scale){(count + room - 1) / room, (int)CLAMP(room / count, 1, WIDEST_STOP)};
}

/* The stop that stands for a cell: the present one, else an event, else its first. */
static size_t stop_in(const Timeline *timeline, Scale scale, int x)
{
    size_t first = (size_t)(x / scale.columns) * scale.stops;
    if (timeline->current - first < scale.stops)
        return timeline->current;
    for (size_t stop = first; stop < MIN(first + scale.stops, timeline->moments.count); stop++)
        if (is_event(timeline->moments.at[stop]))
            return stop;
    return first;
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    static const char heads[] = {
        [WARP_GONE] = ' ', [WARP_WHOLE] = 'o', [WARP_SPLITS] = '<', [WARP_APART] = '=', [WARP_REJOINS] = '>'};
    const Timeline *timeline = &ui->scene->timeline;
    Scale scale = scale_of(timeline, canvas.width);
    buffer_print(title, "timeline: stop %zu of %zu; warp %u splits at < and rejoins at >",
                 timeline->current + 1, timeline->moments.count, ui->scene->focus.thread / WARP_LANES);
    for (int x = 0; x < canvas.width && stop_in(timeline, scale, x) < timeline->moments.count; x++) {
        size_t stop = stop_in(timeline, scale, x);
        Moment moment = timeline->moments.at[stop];
        bool apart = moment.course == WARP_SPLITS || moment.course == WARP_APART,
             is_head = x % scale.columns == 0;
        if (is_head && stop == timeline->current)
            canvas_put(canvas, x, 0, U'█', INK_PLAIN);
        else if (is_head && moment.course != WARP_GONE)
            canvas_put(canvas, x, 0, heads[moment.course],
                       is_event(moment) ? INK_CHANGED
                       : apart          ? INK_NUMBER
                                        : INK_NAME);
        else if (is_head || stop + 1 < timeline->moments.count)
            canvas_put(canvas, x, 0,
                       (int32_t)(apart                        ? U'='
                                 : moment.course == WARP_GONE ? U'·'
                                                              : U'─'),
                       apart ? INK_NUMBER : INK_DIM);
    }
}

static void move(Ui *ui, Motion motion)
{
    static const char *const places[] = {[GO_UP] = "previous-event",
                                         [GO_DOWN] = "next-event",
                                         [GO_LEFT] = "back",
                                         [GO_RIGHT] = "forward",
                                         [GO_PAGE_UP] = "previous-event",
                                         [GO_PAGE_DOWN] = "next-event",
                                         [GO_HOME] = "start",
                                         [GO_END] = "end",
                                         [GO_ENTER] = "next-event"};
    ui_command(ui, "timeline %s", places[motion]);
}

static void click(Ui *ui, int x, int y)
{
    (void)y;
    const Timeline *timeline = &ui->scene->timeline;
    size_t stop = stop_in(timeline, scale_of(timeline, ui->ports[PANE_TIMELINE].width), x);
    if (stop < timeline->moments.count)
        ui_command(ui, "timeline %zu", stop + 1);
}

static bool is_open(const Ui *ui)
{
    return ui->scene->timeline.moments.count > 1;
}

const View timeline_view = {
    .name = "timeline",
    .draw = draw,
    .move = move,
    .click = click,

    .seat = SEAT_STRIP,
    .is_open = is_open,
    .wheel_by_one = true,
};
