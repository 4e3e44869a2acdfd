/* --help, the man page and the page of commands and keys, all made from the program's own tables. */
#pragma once

#include "tui/options.h"

void print_usage(void);
/* `man` or `markdown`. False for any other. */
bool print_manual(const char *format);
/* The settings and keys in effect, as their files spell them. Returns the exit status. */
int print_configuration(const Options *options);
