/* Tells a program, a dump and a recording apart by content, and opens the right back end. */
#pragma once

#include "core/target/launch.h"
#include "core/target/target.h"

/* Fills in the Launch's path when it is a program, and `cut_short` for a recording that lacks its end. */
Target *target_open(const char *name, Launch *launch, bool *cut_short, Error *error);
