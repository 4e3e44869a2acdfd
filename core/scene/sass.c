#include "core/scene/scene.h"

void scene_add_sass(Scene *scene, Session *session)
{
    (void)session;
    scene->panels.trouble = "nothing to show";
}
