/* A block's or a thread's index, as the user types it. */
#pragma once

#include "core/target/snapshot.h"

/* Takes `5`, `1,2` or `(1,2,3)` off the front of the text. */
bool take_dim3(const char **text, Dim3 *value);
