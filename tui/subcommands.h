/* The words that may follow `warpsight`, for main(), --help, the manual and shell completion. */
#pragma once

#include "tui/options.h"

/* `arguments[0]` is the name. Returns the exit status. */
typedef int SubcommandMain(int count, char **arguments);

typedef struct {
    const char *name, *arguments, *summary;
    SubcommandMain *run;
    const OptionRow *options; /* NULL if `arguments` names them all */
} Subcommand;

/* Ends in one without a name. */
extern const Subcommand subcommands[];

/* NULL for none. */
const Subcommand *subcommand_named(const char *name);

/* Each is in the file of its name. */
SubcommandMain record_main, check_main, report_main, explain_main, doctor_main;
