/* One sentence on what the focus warp has just done, for an audience. */
#pragma once

#include "core/scene/scene.h"

void describe_moment(Buffer *out, const Scene *scene);
