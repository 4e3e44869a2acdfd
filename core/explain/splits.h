/* Where one warp split and rejoined, over the stops that were kept. */
#pragma once

#include "core/target/history/history.h"

typedef enum { WARP_GONE, WARP_WHOLE, WARP_SPLITS, WARP_APART, WARP_REJOINS } WarpCourse;

typedef struct {
    WarpCourse course;
    Line line; /* of the thread; no file when it is not alive */
} Moment;

typedef LIST(Moment) Moments;

/* One for each stop. */
Moments warp_moments(Target *target, ThreadId thread);

static inline bool is_event(Moment moment)
{
    return moment.course == WARP_SPLITS || moment.course == WARP_REJOINS;
}
