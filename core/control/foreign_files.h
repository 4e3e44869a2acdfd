/* Says what a file is that no back end knows, and what to do with it. */
#pragma once

#include "core/base/bytes.h"

/* Why it cannot be run, as the end of a sentence about it; NULL for a program. */
const char *file_objection(Reader file, const char *path);
/* Whoever opens a file of such a name means to look at it, and may have it from a stranger. */
bool is_named_like_data(const char *path);
