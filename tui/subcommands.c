#include "tui/subcommands.h"

#include "tui/front.h"

const Subcommand subcommands[] = {
    {"record", "-o FILE [RECORD-OPTION...] PROGRAM [ARG...]", "record a kernel line by line", record_main,
     record_options},
    {"attach", "[OPTION...] PID", "look into a job that is running already, and leave it running",
     attach_main, main_options},
    {"check", "[memcheck|racecheck|synccheck|initcheck] [--from FILE] PROGRAM [ARG...]",
     "list what compute-sanitizer finds, beside the source", check_main, NULL},
    {"report", "[--json] PROGRAM [ARG...] | FILE", "print what went wrong; exit 3 after a device fault",
     report_main, NULL},
    {"explain", "[--json] CODE|NAME|MESSAGE", "say what a CUDA error usually means", explain_main, NULL},
    {"doctor", "[--json] [--timeout SECONDS] [-d DIR] [PROGRAM [ARG...]]",
     "find what would keep a breakpoint from being hit", doctor_main, NULL},
    {0},
};

const Subcommand *subcommand_named(const char *name)
{
    const Subcommand *subcommand = subcommands;
    while (subcommand->name && strcmp(subcommand->name, name) != 0)
        subcommand++;
    return subcommand->name ? subcommand : NULL;
}
