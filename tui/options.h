/* The command line. */
#pragma once

#include "tui/settings.h"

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
    Texts settings; /* each `NAME=VALUE` */
    Texts lesson;   /* its recording, which is then the operand, and the command that shows its notes */
} Options;

/* For parsing, --help, the man page and completion. */
typedef struct {
    const char *name;     /* with its dashes */
    const char *argument; /* empty for none */
    int code;
    const char *summary; /* NULL for one that is not advertised */
} OptionRow;

/* Each ends in one without a name. */
extern const OptionRow main_options[], record_options[];

/* The next option's code, with its argument in `optarg`, or -1. Exits for wrong usage. */
int option_next(int count, char **arguments, const OptionRow *rows);
/* That argument as a number from 1 to `most`. Exits if it is none. */
uint64_t option_number(const char *option, uint64_t most);
/* The user's settings, and the command line's over them. */
Settings options_settings(const Options *options, Texts *complaints);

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
