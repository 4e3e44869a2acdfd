#include "core/commands/answer.h"

const Command cuda_commands[] = {{0}};
