#include "core/commands/answer.h"

const Command host_commands[] = {{0}};
