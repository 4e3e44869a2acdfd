/* Tells a program, a dump and a recording apart by content, and opens the right back end. */
#pragma once

#include "core/target/launch.h"
#include "core/target/target.h"

/* A folder of dumps, or a dump whose Launch has only more of them for arguments, opens as ranks. Fills in the
 * Launch's path when it is a program. */
Target *target_open(const char *name, Launch *launch, Error *error);
