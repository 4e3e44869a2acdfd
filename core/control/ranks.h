/* A job of several processes, or several dumps: where each rank has stopped, and moving the focus among them.
 */
#pragma once

#include "core/control/breakpoints.h"

struct Session;

/* What the session showed of a rank when it last had the focus. */
typedef struct {
    unsigned number;
    Outcome outcome;
    Hit hit;
    ThreadId focus;
    const char *place; /* interned */
} RankStop;

typedef LIST(RankStop) RankStops;

typedef struct {
    Rank rank;
    const char *state; /* `tour.cu:28`, `fault tour.cu:33`, `running`, `exited 1`; interned */
    bool failed;
    bool differs; /* from the state that most ranks are in */
} RankStatus;

typedef LIST(RankStatus) RankStatuses;

/* Also of a single process. Free the list afterwards. */
RankStatuses ranks_survey(const struct Session *session);
/* After the session has arrived at a stop. */
void ranks_remember(struct Session *session);
/* Gives the other ranks a moment to stop too, and then focuses on the one that matters most. */
void ranks_gather(struct Session *session);
/* Interrupts the rank if it runs. */
bool ranks_select(struct Session *session, unsigned number, Error *error);
/* `ranks 0-2,5 at tour.cu:28; rank 3 running`, the largest group first, with the separator between groups. */
void ranks_describe(const RankStatuses *ranks, const char *separator, Buffer *out);
