/* Plays the timeline forward, one stop at a time. */
#pragma once

#include "views/view.h"

void player_toggle(Ui *ui);
/* One stop back or forward. Past the end of the timeline, that is a step. */
void player_step(Ui *ui, int direction);
void player_change_pace(Ui *ui, int direction);
/* Asks for the next stop if it is due. Returns the milliseconds until the one after, or -1 for no timer. */
int player_tick(Ui *ui);
