/* The command line. */
#pragma once

#include "core/base/error.h"
#include "core/base/list.h"

enum { EXIT_USAGE = 2 };

typedef struct {
    const char *text;
    bool is_file;
} Script;

typedef struct {
    bool batch, json, child_result;
    LIST(Script) scripts; /* -ex and -x, in order */
    LIST(const char *) folders;
    const char *host; /* where to run the program; NULL for here */
    char **operands;  /* the program and its arguments */
    int operand_count;
} Options;

/* Exits for --help, --version and wrong usage. */
Options options_parse(int count, char **arguments);
void options_free(Options *options);
_Noreturn void usage_help(void);
_Noreturn void usage_error(const char *complaint);
/* Prints it, made safe, on standard error. */
void complain(const char *text);

/* Calls back with each command in turn, until that returns false. A pipe's are run as they come. Returns
 * false if a file could not be read. */
bool options_each_command(const Options *options, bool (*take)(void *owner, const char *command),
                          void *owner);
