/* Commands that go through the stops that were kept. */
#include "core/commands/command.h"

const Command history_commands[] = {
    {0},
};
