#include "core/commands/answer.h"

const Command rank_commands[] = {{0}};
