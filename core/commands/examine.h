/* gdb's `x`. */
#pragma once

#include "core/commands/command.h"

CommandFunction examine;
