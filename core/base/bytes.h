/* Little-endian reading that never leaves its range, and the matching writing. */
#pragma once

#include "core/base/list.h"

/* A read past the end yields zeros and sets `overrun`, so a parser checks once, after a whole record. */
typedef struct {
    const uint8_t *at, *end;
    bool overrun;
} Reader;

Reader reader_of(const void *bytes, size_t size);
size_t reader_left(const Reader *reader);
bool reader_starts_with(Reader reader, const char *magic);
/* NULL on an overrun. */
const uint8_t *read_bytes(Reader *reader, uint64_t size);
Reader read_part(Reader *reader, uint64_t size);
void read_into(Reader *reader, void *out, size_t size);
uint64_t read_fixed(Reader *reader, size_t size);
uint64_t read_uleb(Reader *reader);
int64_t read_sleb(Reader *reader);
const char *read_text(Reader *reader);

/* Always followed by a NUL once anything is written, so that it serves for text too. */
typedef LIST(char) Buffer;

/* Returns where the `size` new bytes go. */
NEVER_NULL void *buffer_extend(Buffer *buffer, size_t size);
void buffer_add(Buffer *buffer, const void *bytes, size_t size);
void buffer_add_uleb(Buffer *buffer, uint64_t number);
void buffer_add_text(Buffer *buffer, const char *text);
PRINTF(2) void buffer_print(Buffer *buffer, const char *format, ...);
void buffer_cut(Buffer *buffer, size_t length);
const char *buffer_text(const Buffer *buffer);
/* Moves the text into the arena and empties the buffer. */
const char *buffer_finish(Buffer *buffer, Arena *arena);

/* A whole regular file, mapped read-only. On failure returns false with errno set. */
bool map_file(const char *path, Reader *contents);
/* That errno, in words. */
const char *map_failure(void);
void unmap_file(Reader contents);
