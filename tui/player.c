#include "tui/player.h"

#include "core/base/clock.h"

enum { SLOWEST = -2, FASTEST = 3 };

static bool at_end(const Ui *ui)
{
    return ui->scene->timeline.current + 1 >= ui->scene->timeline.moments.count;
}

void player_toggle(Ui *ui)
{
    ui->player.playing = !ui->player.playing && !at_end(ui);
    ui->player.due = clock_ms();
}

static const char *forward_command(const Session *session)
{
    const History *history = session->target->history;
    return !history || (history->back_end && !history_is_past(history)) ? "next" : "timeline forward";
}

void player_step(Ui *ui, int direction)
{
    if (direction < 0)
        ui_command(ui, "timeline back");
    else
        worker_submit(ui->worker, (Job){.choose = forward_command, .quiet = true});
}

void player_change_pace(Ui *ui, int direction)
{
    ui->player.pace = CLAMP(ui->player.pace + direction, SLOWEST, FASTEST);
}

int player_tick(Ui *ui)
{
    Player *player = &ui->player;
    /* Only an idle worker's scene tells whether the end has come, and its next scene wakes the screen. */
    if (!player->playing || ui->worker->busy || ui->worker->fresh)
        return -1;
    int64_t now = clock_ms();
    if (at_end(ui)) {
        player->playing = false;
    } else if (now < player->due) {
        return (int)(player->due - now);
    } else {
        player->due = now + 1000 / player_stops_a_second(player);
        ui_command(ui, "timeline forward");
    }
    return -1;
}
