/* The processes of a parallel job: a cell for each, or for several, and then who is doing what. */
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "views/heat.h"
#include "views/view.h"

enum { MOST_NUMBERED_ROWS = 2, MOST_STRIP_ROWS = 4, MOST_STATE_ROWS = 3 };

typedef struct {
    int digits; /* 0 when there is no room for numbers */
    int cell, across, down;
    size_t ranks; /* in a cell */
} Strip;

static int rank_count(const Ui *ui)
{
    return (int)ui->scene->ranks.count;
}

static Strip strip_of(const Ui *ui, int width, int height)
{
    unsigned highest = 0;
    EACH (rank, &ui->scene->ranks)
        highest = MAX(highest, rank->number);
    int digits = decimal_digits(highest), count = MAX(rank_count(ui), 1),
        room = CLAMP(height - 1, 1, MOST_STRIP_ROWS);
    Strip strip = {digits, digits + 3, MAX(width / (digits + 3), 1), 0, 1};
    if (count > strip.across * MIN(room, MOST_NUMBERED_ROWS)) {
        strip = (Strip){0, 1, width >= 16 ? width - width % 16 : MAX(width, 1), 0, 1};
        while ((size_t)count > strip.ranks * (size_t)(strip.across * room))
            strip.ranks *= 2;
    }
    int row_ranks = strip.across * (int)strip.ranks;
    strip.down = (count + row_ranks - 1) / row_ranks;
    return strip;
}

static Strip current_strip(const Ui *ui)
{
    return strip_of(ui, ui->ports[PANE_RANKS].width, ui->ports[PANE_RANKS].height);
}

/* How much a rank deserves a look. */
static size_t weight(const RankRow *rank)
{
    return rank->failed ? 3 : rank->differs ? 2 : !rank->stopped;
}

static Swatch swatch_for(const RankRow *rank)
{
    static const Swatch swatches[] = {
        {U'=', INK_NAME}, {U'·', INK_DIM}, {U'*', INK_CHANGED}, {U'!', INK_ALARM}};
    return swatches[weight(rank)];
}

/* The rank that stands for a cell: the one in focus, else the one most worth a look. */
static const RankRow *rank_in(const Scene *scene, Strip strip, size_t cell)
{
    const RankRow *chosen = NULL;
    for (size_t i = cell * strip.ranks; i < MIN((cell + 1) * strip.ranks, scene->ranks.count); i++) {
        const RankRow *rank = &scene->ranks.at[i];
        if (rank->in_focus)
            return rank;
        chosen = !chosen || weight(rank) > weight(chosen) ? rank : chosen;
    }
    return chosen;
}

static bool alike(const RankRow *a, const RankRow *b)
{
    return weight(a) == weight(b) && strcmp(a->state, b->state) == 0;
}

typedef LIST(const RankRow *) Samples;

/* One rank of each state, those most worth a look first. One more than are shown tells that there are more.
 */
static Samples sample_states(const Scene *scene)
{
    Samples samples = {0};
    for (size_t wanted = 4; wanted--;) {
        EACH (rank, &scene->ranks) {
            bool is_new = weight(rank) == wanted && samples.count <= MOST_STATE_ROWS;
            EACH (sample, &samples)
                is_new &= !alike(*sample, rank);
            if (is_new)
                list_push(&samples, rank);
        }
    }
    return samples;
}

/* `0-2,5`, or a count where that would be long. */
static void describe_members(Buffer *out, const Scene *scene, const RankRow *sample)
{
    enum { LONGEST = 14 };
    Numbers members = {0};
    EACH (rank, &scene->ranks)
        if (alike(rank, sample))
            numbers_add(&members, rank->number);
    describe_ranges(&members, out);
    if (out->count > LONGEST) {
        buffer_cut(out, 0);
        buffer_print(out, "%zu ranks", members.count);
    }
    list_free(&members);
}

static void draw_states(Ui *ui, Canvas canvas, int y)
{
    Samples samples = sample_states(ui->scene);
    size_t shown = (size_t)CLAMP(canvas.height - y, 0, MIN((int)samples.count, MOST_STATE_ROWS));
    for (size_t i = 0; i < shown; i++, y++) {
        Buffer members = {0};
        Swatch swatch = swatch_for(samples.at[i]);
        describe_members(&members, ui->scene, samples.at[i]);
        canvas_put(canvas, 0, y, swatch.character, swatch.ink);
        canvas_print(canvas, 2, y, INK_PLAIN, "%s: %s", buffer_text(&members), samples.at[i]->state);
        list_free(&members);
    }
    if (shown && shown < samples.count)
        strcpy(ui->ports[PANE_RANKS].note, "more states");
    list_free(&samples);
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    Strip strip = strip_of(ui, canvas.width, canvas.height);
    const RankRow *rank, *focus = NULL;
    for (int cell = 0; (rank = rank_in(ui->scene, strip, (size_t)cell)); cell++) {
        int x = cell % strip.across * strip.cell, y = cell / strip.across;
        Swatch swatch = swatch_for(rank);
        focus = rank->in_focus ? rank : focus;
        if (!strip.digits) {
            canvas_put(canvas, x, y, rank->in_focus ? (int32_t)U'█' : swatch.character,
                       rank->in_focus ? INK_PLAIN : swatch.ink);
            continue;
        }
        canvas_print(canvas, x, y, rank->in_focus ? INK_BOLD : INK_PLAIN, rank->in_focus ? "[%*u ]" : " %*u",
                     strip.digits, rank->number);
        canvas_put(canvas, x + 1 + strip.digits, y, swatch.character, swatch.ink);
    }
    if (focus)
        buffer_print(title, "rank %u of %d", focus->number, rank_count(ui));
    else
        buffer_print(title, "%d ranks", rank_count(ui));
    if (strip.ranks > 1)
        buffer_print(title, ", %zu a cell", strip.ranks);
    draw_states(ui, canvas, strip.down);
}

static void move(Ui *ui, Motion motion)
{
    Strip strip = current_strip(ui);
    int focus = 0, row_ranks = strip.across * (int)strip.ranks;
    EACH (rank, &ui->scene->ranks)
        focus = rank->in_focus ? (int)(rank - ui->scene->ranks.at) : focus;
    int wanted = motion == GO_HOME                         ? 0
                 : motion == GO_END                        ? rank_count(ui) - 1
                 : motion == GO_UP || motion == GO_PAGE_UP ? focus - row_ranks
                                                           : focus + row_ranks;
    if (motion == GO_ENTER)
        ui->active = PANE_BLOCK;
    else if (motion == GO_LEFT || motion == GO_RIGHT)
        ui_command(ui, "rank %s", motion == GO_LEFT ? "previous" : "next");
    else if (wanted >= 0 && wanted < rank_count(ui))
        ui_command(ui, "rank %u", ui->scene->ranks.at[wanted].number);
}

static void click(Ui *ui, int x, int y)
{
    Strip strip = current_strip(ui);
    Samples samples = sample_states(ui->scene);
    const RankRow *rank = NULL;
    if (y < strip.down && x / strip.cell < strip.across)
        rank = rank_in(ui->scene, strip, (size_t)y * (size_t)strip.across + (size_t)(x / strip.cell));
    else if (y >= strip.down && y - strip.down < MIN((int)samples.count, MOST_STATE_ROWS))
        rank = samples.at[y - strip.down];
    if (rank)
        ui_command(ui, "rank %u", rank->number);
    list_free(&samples);
}

static int rows(const Ui *ui, int width)
{
    Samples samples = sample_states(ui->scene);
    int states = MIN((int)samples.count, MOST_STATE_ROWS);
    list_free(&samples);
    return strip_of(ui, width, MOST_STRIP_ROWS + 1).down + states;
}

static bool is_open(const Ui *ui)
{
    return rank_count(ui);
}

const View ranks_view = {
    .name = "ranks",
    .draw = draw,
    .move = move,
    .click = click,
    .rows = rows,
    .seat = SEAT_ARRANGED,
    .is_open = is_open,
    .wheel_by_one = true,
};
