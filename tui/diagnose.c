#include "tui/subcommands.h"

const Subcommand diagnose_subcommands[] = {{0}};
