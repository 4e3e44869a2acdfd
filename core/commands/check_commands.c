#include "core/commands/answer.h"
const Command check_commands[] = {{0}};
