#include "core/base/alloc.h"

#include <search.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 8192 };

struct ArenaChunk {
    struct ArenaChunk *next;
    size_t used, room;
    _Alignas(16) unsigned char bytes[];
};

static void *checked(void *memory)
{
    if (!memory) {
        fputs("warpsight: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

static size_t product(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        checked(NULL);
    return MAX(bytes, 1);
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(1, product(count, size)));
}

void *reallocate(void *old, size_t count, size_t size)
{
    return checked(realloc(old, product(count, size)));
}

void *duplicate(const void *bytes, size_t size)
{
    void *copy = reallocate(NULL, 1, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *formatted(const char *format, ...)
{
    va_list arguments;
    char *text;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    size_t bytes = (product(count, size) + 15) & ~(size_t)15;
    struct ArenaChunk *chunk = arena->chunks;
    if (!chunk || chunk->room - chunk->used < bytes) {
        size_t room = MAX(bytes, CHUNK_BYTES);
        chunk = reallocate(NULL, 1, sizeof *chunk + room);
        *chunk = (struct ArenaChunk){.next = arena->chunks, .room = room};
        arena->chunks = chunk;
    }
    chunk->used += bytes;
    return memset(chunk->bytes + chunk->used - bytes, 0, bytes);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(arena, 1, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(arena, 1, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena)
{
    while (arena->chunks) {
        struct ArenaChunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}

const char *intern(const char *text)
{
    static void *texts;
    static Arena storage;
    const char **found = tfind(text, &texts, compare_texts);
    if (!found)
        found = checked(tsearch(arena_copy(&storage, text, strlen(text) + 1), &texts, compare_texts));
    return *found;
}
