/* Completion for the shells, whose scripts in packaging/ only pass the question on. */
#pragma once

/* The words are those after `warpsight`, the last one half typed. Prints a line that says what else may stand
 * there (`files`, `folders`, `programs`, `hosts`, `processes` or `nothing`), then lines of a word, a tab and
 * its meaning. */
void print_shell_words(int count, char **words);
