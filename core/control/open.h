/* Tells a program from a dump by its content, and opens the right back end. */
#pragma once

#include "core/target/launch.h"
#include "core/target/target.h"

/* Fills in the Launch's path when it is a program. */
Target *target_open(const char *name, Launch *launch, Error *error);
