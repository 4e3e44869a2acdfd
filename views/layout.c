#include "views/layout.h"

enum {
    MAP_COLUMNS = 36,
    WIDE_MAP_COLUMNS = 68,
    TWO_COLUMNS_FROM = 72,
    THREE_COLUMNS_FROM = 110,
    WIDE_FROM = 190,
    FEWEST_COLUMNS = 12,
    FEWEST_ROWS_FOR_TWO = 13,
    ROOMY_HEIGHT = 28,
};

#define MAPS (ONLY(PANE_RANKS) | ONLY(PANE_GRID) | ONLY(PANE_BLOCK))
#define TRANSCRIPTS (ONLY(PANE_CONSOLE) | ONLY(PANE_OUTPUT))

typedef enum { RIGHT, BOTTOM, TOP } Side;

/* A box, and the panes that are to share it. */
typedef struct {
    Box box;
    Panes panes;
} Area;

typedef struct {
    const Ui *ui;
    const Arrangement *arrangement;
    Layout layout;
} Plan;

static bool has(Area area, Pane pane)
{
    return area.panes & ONLY(pane);
}

static void cut(Box *rest, Box *part, Side side, int size)
{
    *part = *rest;
    if (side == RIGHT) {
        rest->width -= size + 1;
        part->x += rest->width - 1;
        part->width = size + 2;
        return;
    }
    rest->height -= size + 1;
    part->height = size + 2;
    if (side == BOTTOM)
        part->y += rest->height - 1;
    else
        rest->y += size + 1;
}

/* Gives `pane` and its `company` a part of the area with so much room inside it, or all if nobody else is
 * left. Where there is no room for two they get none. */
static Area take(Plan *plan, Area *area, Pane pane, Panes company, Side side, int natural)
{
    Area part = {area->box, area->panes & (ONLY(pane) | company)};
    area->panes &= ~part.panes;
    if (!part.panes || !area->panes)
        return part;
    Axis axis = side == RIGHT ? AXIS_WIDTH : AXIS_HEIGHT;
    int least = side == RIGHT ? FEWEST_COLUMNS : 1,
        most = (side == RIGHT ? area->box.width : area->box.height) - 3 - least;
    if (most < least)
        return (Area){.panes = 0};
    int size = CLAMP(natural + plan->arrangement->grown[pane][axis], least, most);
    cut(&area->box, &part.box, side, size);
    Box line = side == RIGHT ? (Box){part.box.x, part.box.y + 1, 1, part.box.height - 2}
                             : (Box){part.box.x, side == TOP ? area->box.y : part.box.y, part.box.width, 1};
    plan->layout.dividers[plan->layout.divider_count++] =
        (Divider){pane, axis, line, side == TOP ? 1 : -1, natural, size};
    return part;
}

static void settle(Plan *plan, Area area)
{
    if (area.panes)
        plan->layout.boxes[__builtin_ctz(area.panes)] = area.box;
}

static void place(Plan *plan, Area *area, Pane pane, Side side, int natural)
{
    settle(plan, take(plan, area, pane, 0, side, natural));
}

static int wanted_rows(const Plan *plan, Area area, Pane pane)
{
    if (!has(area, pane))
        return 0;
    return views[pane]->rows ? views[pane]->rows(plan->ui, area.box.width - 2) : 1;
}

static void place_bottom(Plan *plan, Area *area)
{
    int output_columns = has(*area, PANE_OUTPUT) ? area->box.width * 2 / 5 : 0,
        rows = CLAMP(area->box.height / 8, 2, 8);
    if (plan->arrangement->tall_console)
        rows = CLAMP(views[PANE_CONSOLE]->rows(plan->ui, area->box.width - output_columns - 3),
                     plan->ui->presenting ? 1 : rows, area->box.height / 2);
    Area bottom = take(plan, area, PANE_CONSOLE, TRANSCRIPTS, BOTTOM, rows);
    place(plan, &bottom, PANE_OUTPUT, RIGHT, output_columns);
    settle(plan, bottom);
    for (Pane pane = PANE_COUNT; pane--;)
        if (views[pane]->seat == SEAT_STRIP)
            place(plan, area, pane, BOTTOM, MIN(wanted_rows(plan, *area, pane), area->box.height / 4));
}

/* On a short screen the grid makes way for a panel, and for a tall one the variables too. */
static void place_panel(Plan *plan, Area *area)
{
    Pane panel = panel_pane(plan->ui->scene);
    if (panel == PANE_COUNT)
        return;
    int height = area->box.height, wanted = wanted_rows(plan, *area, panel);
    bool long_read = views[panel]->seat == SEAT_TALL_PANEL;
    int most = !long_read ? height * 2 / 5 : plan->ui->scene->source ? height / 2 : height * 3 / 4;
    place(plan, area, panel, BOTTOM, CLAMP(wanted, 2, most));
    if (area->box.height <= FEWEST_ROWS_FOR_TWO && has(*area, PANE_SOURCE))
        area->panes &= ~(ONLY(PANE_GRID) | (long_read ? ONLY(PANE_VARIABLES) : 0));
}

/* Ranks, grid and block, from the top down. Returns what is left for the block. */
static Area place_maps(Plan *plan, Area maps)
{
    place(plan, &maps, PANE_RANKS, TOP, MIN(wanted_rows(plan, maps, PANE_RANKS), maps.box.height / 4));
    int spare = maps.box.height - 3 - wanted_rows(plan, maps, PANE_BLOCK);
    place(plan, &maps, PANE_GRID, TOP,
          MIN(wanted_rows(plan, maps, PANE_GRID), MAX(spare, maps.box.height / 5 + 1)));
    return maps;
}

static void arrange_columns(Plan *plan, Area area)
{
    int width = area.box.width;
    bool three = width >= THREE_COLUMNS_FROM;
    int frames = wanted_rows(plan, area, PANE_STACK);
    Area variables = {.panes = 0};
    area.panes &= ~ONLY(PANE_STACK);
    if (three)
        variables = take(plan, &area, PANE_VARIABLES, 0, RIGHT,
                         width >= WIDE_FROM ? MIN(width / 4 + 2, 72) : CLAMP(width * 5 / 16, 30, 56));
    place_panel(plan, &area);
    Area maps =
        take(plan, &area, PANE_BLOCK, MAPS, RIGHT, width >= WIDE_FROM ? WIDE_MAP_COLUMNS : MAP_COLUMNS);
    place(plan, &area, PANE_VARIABLES, BOTTOM, MIN(area.box.height * 2 / 5 + 1, (area.box.height - 3) / 2));
    settle(plan, area);
    maps = place_maps(plan, maps);
    int spare = maps.box.height - 3 - wanted_rows(plan, maps, PANE_BLOCK);
    bool under_map = maps.panes && spare >= MIN(frames, 4);
    Area *host = under_map ? &maps : &variables;
    if (frames && host->panes) {
        host->panes |= ONLY(PANE_STACK);
        place(plan, host, PANE_STACK, BOTTOM, MIN(frames, under_map ? spare : variables.box.height / 4));
    }
    settle(plan, maps);
    settle(plan, variables);
}

/* One pane above another, each as wide as the screen. */
static void arrange_stacked(Plan *plan, Area area)
{
    enum { FEWEST_ROWS_FOR_ALL = 24 };
    int height = area.box.height;
    if (height < FEWEST_ROWS_FOR_ALL && has(area, PANE_BLOCK))
        area.panes &= ~(ONLY(PANE_GRID) | ONLY(PANE_STACK));
    if (height < FEWEST_ROWS_FOR_TWO && has(area, PANE_BLOCK))
        area.panes &= ~ONLY(PANE_VARIABLES);
    place_panel(plan, &area);
    height = area.box.height;
    place(plan, &area, PANE_STACK, BOTTOM, MIN(wanted_rows(plan, area, PANE_STACK), height / 8));
    place(plan, &area, PANE_VARIABLES, BOTTOM, height / 5);
    int rows = wanted_rows(plan, area, PANE_BLOCK);
    for (Pane pane = PANE_RANKS; pane < PANE_BLOCK; pane++)
        rows += has(area, pane) ? wanted_rows(plan, area, pane) + 1 : 0;
    settle(plan, place_maps(plan, take(plan, &area, PANE_BLOCK, MAPS, BOTTOM, MIN(rows, height * 2 / 5))));
    settle(plan, area);
}

/* The map has the whole width, for wide cells. */
static void arrange_for_audience(Plan *plan, Area area)
{
    area.panes &= ~(ONLY(PANE_GRID) | ONLY(PANE_STACK));
    place_panel(plan, &area);
    int rows = wanted_rows(plan, area, PANE_BLOCK) + wanted_rows(plan, area, PANE_RANKS);
    settle(plan, place_maps(plan, take(plan, &area, PANE_BLOCK, MAPS, BOTTOM,
                                       MIN(rows, (area.box.height + 1) / 2))));
    place(plan, &area, PANE_VARIABLES, RIGHT, area.box.width / 4);
    settle(plan, area);
}

static Panes wanted_panes(const Ui *ui, const Arrangement *arrangement, Box area)
{
    const Scene *scene = ui->scene;
    const Worker *worker = ui->worker;
    Panes panes = 0, hidden = arrangement->hidden, strips = panes_seated(SEAT_STRIP);
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        panes |= pane_is_open(ui, pane) ? ONLY(pane) : 0;
    if (!worker->output.lines.count &&
        !(scene->can_move && area.width >= THREE_COLUMNS_FROM && worker->session->launch.path))
        hidden |= ONLY(PANE_OUTPUT);
    if (!worker->console.lines.count && area.height < ROOMY_HEIGHT)
        hidden |= ONLY(PANE_CONSOLE);
    if (scene->frames.count < 2)
        hidden |= ONLY(PANE_STACK);
    if (!scene->grid && (scene->panels.which == PANEL_FINDINGS || !scene->source))
        hidden |= ONLY(PANE_BLOCK);
    if (ui->presenting)
        hidden |= ONLY(PANE_CONSOLE) | strips | (scene->grid ? ONLY(PANE_OUTPUT) : 0);
    if (arrangement->tall_console)
        hidden &= ~ONLY(PANE_CONSOLE);
    panes &= ~hidden;
    return panes & ~(TRANSCRIPTS | strips | ONLY(PANE_STACK)) ? panes : panes | ONLY(PANE_SOURCE);
}

/* A pane that had no room takes another's while it has the keyboard. */
static void bring_forward(Layout *layout, Pane pane)
{
    static const Pane givers[] = {PANE_VARIABLES, PANE_SOURCE, PANE_BLOCK};
    for (size_t i = 0; i < COUNT(givers) && !layout->boxes[pane].width; i++) {
        layout->boxes[pane] = layout->boxes[givers[i]];
        layout->boxes[givers[i]] = (Box){0};
    }
}

Layout layout_for(const Ui *ui, const Arrangement *arrangement, Box box)
{
    Plan plan = {ui, arrangement, {.wanted = wanted_panes(ui, arrangement, box)}};
    Area area = {box, plan.layout.wanted};
    if (ui->maximized)
        area.panes = ONLY(ui->active) | (arrangement->tall_console ? ONLY(PANE_CONSOLE) : 0);
    place_bottom(&plan, &area);
    if (ui->maximized)
        settle(&plan, area);
    else if (ui->presenting && arrangement->form == FORM_AUTO)
        arrange_for_audience(&plan, area);
    else if (arrangement->form == FORM_AUTO ? box.width < TWO_COLUMNS_FROM
                                            : arrangement->form == FORM_STACKED)
        arrange_stacked(&plan, area);
    else
        arrange_columns(&plan, area);
    if (plan.layout.wanted & ONLY(ui->active))
        bring_forward(&plan.layout, ui->active);
    return plan.layout;
}

const Divider *layout_divider_at(const Layout *layout, int x, int y)
{
    for (size_t i = 0; i < layout->divider_count; i++)
        if (box_holds(layout->dividers[i].line, x, y))
            return &layout->dividers[i];
    return NULL;
}

/* The one made last, which has the fewest other panes along it. */
const Divider *layout_divider_beside(const Layout *layout, Pane pane, Axis axis, int *outward)
{
    Box box = layout->boxes[pane];
    for (size_t i = layout->divider_count; i--;) {
        const Divider *divider = &layout->dividers[i];
        bool after = axis == AXIS_WIDTH ? box_holds(divider->line, box.x + box.width - 1, box.y + 1)
                                        : box_holds(divider->line, box.x + 1, box.y + box.height - 1),
             before = box_holds(divider->line, box.x + (axis == AXIS_HEIGHT), box.y + (axis == AXIS_WIDTH));
        if (divider->axis == axis && (before || after)) {
            *outward = after ? 1 : -1;
            return divider;
        }
    }
    return NULL;
}

void arrangement_move(Arrangement *arrangement, const Divider *divider, int distance)
{
    arrangement->grown[divider->pane][divider->axis] =
        divider->size + divider->outward * distance - divider->natural;
}
