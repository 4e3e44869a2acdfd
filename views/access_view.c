/* Which lane of the focus warp touches which address, with its bank or sector. */
#include <inttypes.h>

#include "views/view.h"

enum { LANE_COLUMNS = 3, BANK_COLUMNS = 9, SECTOR_COLUMNS = 10, GAP = 2 };

static const Access *access_of(const Ui *ui)
{
    return &ui->scene->panels.access;
}

static int entry_width(const Access *access)
{
    int widest = 0;
    EACH_LANE (lane, access->lanes)
        widest = MAX(widest, snprintf(NULL, 0, "0x%" PRIx64, access->touches[lane].address));
    return LANE_COLUMNS + 1 + widest + (access->ways && !access->sectors ? BANK_COLUMNS : SECTOR_COLUMNS) +
           GAP;
}

/* A power of two, so that each column begins at a round lane. */
static int entry_rows(const Access *access, int width)
{
    int columns = 1;
    while (columns < 8 && 2 * columns * entry_width(access) - GAP <= width)
        columns *= 2;
    return WARP_LANES / columns;
}

static int header_rows(const Access *access)
{
    return access->ways ? 2 : 1;
}

/* Sectors are numbered in the order that the lanes first touch them. */
static unsigned sector_number(const Access *access, uint32_t wanted)
{
    Numbers seen = {0};
    EACH_LANE (lane, access->lanes) {
        const Touch *touch = &access->touches[lane];
        if (touch->address / SECTOR_BYTES == access->touches[wanted].address / SECTOR_BYTES)
            break;
        if (!touch->absent && touch->space == SPACE_GLOBAL)
            numbers_add(&seen, touch->address / SECTOR_BYTES);
    }
    unsigned number = (unsigned)seen.count;
    list_free(&seen);
    return number;
}

static void draw_entry(const Ui *ui, Canvas canvas, uint32_t lane)
{
    const Access *access = access_of(ui);
    const Touch *touch = &access->touches[lane];
    bool is_focus = lane == ui->cursor.thread % WARP_LANES, goes = access->lanes >> lane & 1;
    int x =
        canvas_print(canvas, 0, 0, is_focus ? INK_BOLD : INK_NAME, "%s%2u", is_focus ? "▸" : " ", lane) + 1;
    if (!goes || touch->absent) {
        canvas_fit(canvas, x, 0, INK_DIM, goes ? touch->absent : "·");
        return;
    }
    x = canvas_print(canvas, x, 0, INK_PLAIN, "0x%" PRIx64, touch->address) + 1;
    bool conflicts = access->bank_words[bank_of(touch->address)] > 1;
    if (touch->space == SPACE_SHARED)
        canvas_print(canvas, x, 0, conflicts ? INK_ERROR : INK_DIM, "bank %u%s", bank_of(touch->address),
                     conflicts ? "!" : "");
    else if (touch->space == SPACE_GLOBAL)
        canvas_print(canvas, x, 0, (Ink)(INK_MARK_TEXT + sector_number(access, lane) % MARK_COLOURS),
                     "sector %u", sector_number(access, lane));
    else
        canvas_text(canvas, x, 0, INK_DIM, space_name(touch->space));
}

static void draw_banks(const Access *access, Canvas canvas, int y)
{
    int x = canvas_text(canvas, 0, y, INK_DIM, "words a bank");
    for (unsigned bank = 0; bank < BANKS; bank++) {
        unsigned words = access->bank_words[bank];
        x = words ? canvas_print(canvas, x + 1, y, words > 1 ? INK_ERROR : INK_PLAIN, "%u", words)
                  : canvas_text(canvas, x + 1, y, INK_DIM, "·");
    }
}

static void draw(Ui *ui, Canvas canvas, Buffer *title)
{
    const Access *access = access_of(ui);
    Viewport *port = &ui->ports[PANE_ACCESS];
    buffer_print(title, "access %s in warp %u", ui->scene->panels.expression,
                 ui->scene->focus.thread / WARP_LANES);
    if (draw_panel_trouble(ui, canvas))
        return;
    bool wasteful = access->ways > 1 || access->sectors > access->least_sectors;
    canvas_fit(canvas, 0, 0, wasteful ? INK_ERROR : INK_BOLD, access->verdict);
    if (access->ways)
        draw_banks(access, canvas, 1);
    Canvas body = canvas_part(canvas, (Box){0, header_rows(access), canvas.width, canvas.height});
    int width = entry_width(access), down = entry_rows(access, canvas.width);
    port->top = scroll_to(port->top, (int)(ui->cursor.thread % WARP_LANES) % down, body.height, down, 1);
    for (int lane = 0; lane < WARP_LANES; lane++)
        if (lane % down >= port->top)
            draw_entry(ui,
                       canvas_part(body, (Box){lane / down * width, lane % down - port->top, width - 1, 1}),
                       (uint32_t)lane);
}

static void move(Ui *ui, Motion motion)
{
    int lane = (int)(ui->cursor.thread % WARP_LANES),
        down = entry_rows(access_of(ui), ui->ports[PANE_ACCESS].width);
    int wanted = motion == GO_LEFT    ? lane - down
                 : motion == GO_RIGHT ? lane + down
                                      : motion_row(motion, lane, WARP_LANES, down);
    ThreadId id = ui->cursor;
    id.thread += (uint32_t)(wanted - lane);
    if (wanted >= 0 && wanted < WARP_LANES)
        ui_focus(ui, id);
}

static int rows(const Ui *ui, int width)
{
    return header_rows(access_of(ui)) + entry_rows(access_of(ui), width);
}

const View access_view = {
    .name = "access",
    .draw = draw,
    .move = move,
    .rows = rows,
    .seat = SEAT_PANEL,
    .panel = PANEL_ACCESS,
};
