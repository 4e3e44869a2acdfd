/* The stops that were kept, as the screen shows them. */
#pragma once

#include "core/control/session.h"
#include "core/explain/splits.h"

typedef struct {
    size_t current;
    bool in_past;
    Moments moments; /* of the focus warp, one for each stop */
} Timeline;

struct Scene;

void scene_add_timeline(struct Scene *scene, Session *session);
