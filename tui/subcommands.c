#include "tui/subcommands.h"

#include <stddef.h>

#include "tui/record.h"

extern const Subcommand diagnose_subcommands[], doctor_subcommands[];

static const Subcommand record_subcommands[] = {
    {"record", "-o FILE [RECORD-OPTION...] PROGRAM [ARG...]", "record a kernel line by line", record_main},
    {0},
};

const Subcommand *const subcommands[] = {record_subcommands, diagnose_subcommands, doctor_subcommands, NULL};
