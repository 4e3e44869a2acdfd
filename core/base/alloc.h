/* Allocation that cannot fail (running out of memory ends the program), and arenas. */
#pragma once

#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(x, low, high) MAX(MIN(x, high), low)
#define PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1), nonnull(format_at)))
#define NEVER_NULL __attribute__((returns_nonnull))

/* Zeroed. */
NEVER_NULL void *allocate(size_t count, size_t size);
NEVER_NULL void *reallocate(void *old, size_t count, size_t size);
NEVER_NULL void *duplicate(const void *bytes, size_t size);
NEVER_NULL PRINTF(1) char *formatted(const char *format, ...);

#define NEW(type) ((type *)allocate(1, sizeof(type)))

/* Many allocations with one lifetime. A zeroed Arena is empty. */
typedef struct {
    struct ArenaChunk *chunks;
} Arena;

/* Zeroed. */
NEVER_NULL void *arena_allocate(Arena *arena, size_t count, size_t size);
NEVER_NULL void *arena_copy(Arena *arena, const void *bytes, size_t size);
NEVER_NULL PRINTF(2) char *arena_format(Arena *arena, const char *format, ...);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, type) ((type *)arena_allocate(arena, 1, sizeof(type)))

/* One immortal copy of each text, so that file and function names compare by address and outlive their image.
 */
NEVER_NULL const char *intern(const char *text);
