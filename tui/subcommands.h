/* The words that may follow `warpsight`, for main(), --help, the manual and shell completion. */
#pragma once

typedef struct {
    const char *name, *arguments, *summary;
    /* `arguments[0]` is the name. Returns the exit status. */
    int (*run)(int count, char **arguments);
} Subcommand;

/* Each file's rows end in one without a name, and the list in NULL. */
extern const Subcommand *const subcommands[];
