/* The stops that were kept, as the screen shows them. */
#pragma once

#include "core/control/session.h"

typedef struct {
    size_t count, current;
    bool in_past;
} Timeline;

struct Scene;

void scene_add_timeline(struct Scene *scene, Session *session);
void timeline_free(Timeline *timeline);
