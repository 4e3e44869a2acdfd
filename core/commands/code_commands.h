#pragma once

#include "core/commands/command.h"

/* `x/COUNTi ADDRESS` */
bool examine_instructions(Session *session, uint64_t address, uint64_t count, Answer *answer);
