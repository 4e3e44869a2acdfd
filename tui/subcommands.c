#include "tui/subcommands.h"

#include <stddef.h>

#include "tui/front.h"
#include "tui/record.h"

extern const Subcommand diagnose_subcommands[], doctor_subcommands[];

static const Subcommand own_subcommands[] = {
    {"record", "-o FILE [RECORD-OPTION...] PROGRAM [ARG...]", "record a kernel line by line", record_main},
    {"attach", "[OPTION...] PID", "look into a job that is running already, and leave it running",
     attach_main},
    {0},
};

const Subcommand *const subcommands[] = {own_subcommands, diagnose_subcommands, doctor_subcommands, NULL};
