#include "core/scene/timeline.h"

#include "core/scene/scene.h"

void scene_add_timeline(Scene *scene, Session *session)
{
    const History *history = session->target->history;
    if (history)
        scene->timeline = (Timeline){history->current, history_is_past(history),
                                     warp_moments(session->target, session->focus)};
}
