/* Text from programs, sources and dumps, made safe to show, and the small tools that commands parse with. */
#pragma once

#include <stdio.h>

#include "core/base/bytes.h"

/* Takes one character off the front of the text. A byte that is not UTF-8 comes back as U+FFFD. */
int32_t text_next(const char **at, const char *end);
/* Appends the text with control characters spelled out (`^[`), so that no terminal obeys it. Keeps newlines
 * and tabs. */
void text_add_safe(Buffer *out, const char *text, size_t size);
/* Likewise. */
void text_write_safe(FILE *stream, const char *text, size_t size);
/* How much of the text's end is an unfinished UTF-8 character. */
size_t text_unfinished(const char *text, size_t size);
/* Splits a file into lines, whichever way they end, and drops a byte-order mark. UTF-16 is converted. */
Texts text_lines(Reader contents);
/* Without splitting it. Up to twice too many for UTF-16. */
size_t text_count_lines(Reader contents);

const char *skip_space(const char *text);
/* Up to the next space. */
size_t word_length(const char *text);
/* A trimmed copy. */
char *trimmed(const char *text, size_t length);
/* Of a message, say, whose further lines point at the mistake. */
const char *first_line(const char *text, Arena *arena);
bool starts_with(const char *text, const char *prefix);
/* The prefixes end in NULL. */
bool starts_with_any(const char *text, const char *const *prefixes);
/* If the text begins with this whole word, moves past it and the space after it. */
bool take_word(const char **text, const char *word);
/* Likewise for a decimal number. */
bool take_number(const char **text, uint64_t *number);
const char *base_name(const char *path);
/* A malloc'ed copy, with the home folder for a `~` that begins it. */
char *with_home(const char *path);
const char *plural(uint64_t count);
int decimal_digits(uint64_t number);
/* Edit distance, for suggesting the nearest name. */
size_t text_distance(const char *a, const char *b);
