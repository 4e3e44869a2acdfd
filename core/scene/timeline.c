#include "core/scene/timeline.h"

#include "core/scene/scene.h"

void scene_add_timeline(Scene *scene, Session *session)
{
    (void)session;
    scene->timeline = (Timeline){0};
}

void timeline_free(Timeline *timeline)
{
    *timeline = (Timeline){0};
}
