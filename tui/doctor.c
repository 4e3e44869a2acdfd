#include "tui/subcommands.h"

const Subcommand doctor_subcommands[] = {{0}};
