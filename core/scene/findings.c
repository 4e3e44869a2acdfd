#include "core/scene/scene.h"
void scene_add_findings(Scene *scene, Session *session)
{
    (void)scene;
    (void)session;
}
