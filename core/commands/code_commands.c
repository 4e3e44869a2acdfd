#include "core/commands/answer.h"

const Command code_commands[] = {{0}};
