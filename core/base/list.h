/* Growable arrays. A zeroed list is empty; pushing moves its items. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

#define LIST(...)                                                                                            \
    struct {                                                                                                 \
        __VA_ARGS__ *at;                                                                                     \
        size_t count, room;                                                                                  \
    }

#define list_reserve(list, more)                                                                             \
    ((list)->at =                                                                                            \
         list_grow((list)->at, &(list)->room, (list)->count + (more), sizeof(__typeof__(*(list)->at))))
#define list_push(list, ...)                                                                                 \
    ({                                                                                                       \
        __typeof__(*(list)->at) pushed = __VA_ARGS__;                                                        \
        list_reserve(list, 1);                                                                               \
        (list)->at[(list)->count] = pushed;                                                                  \
        &(list)->at[(list)->count++];                                                                        \
    })
#define list_remove(list, item)                                                                              \
    memmove(item, (item) + 1, (size_t)((list)->at + --(list)->count - (item)) * sizeof(__typeof__(*(item))))
#define list_free(list) (free((list)->at), (list)->at = NULL, (list)->count = (list)->room = 0)
#define list_sort(list, compare)                                                                             \
    ((list)->count ? qsort((list)->at, (list)->count, sizeof(__typeof__(*(list)->at)), compare) : (void)0)
#define list_search(list, key, compare)                                                                      \
    ((__typeof__((list)->at))((list)->count ? bsearch(key, (list)->at, (list)->count,                        \
                                                      sizeof(__typeof__(*(list)->at)), compare)              \
                                            : NULL))

/* Visits a pointer to each item of anything that has `at` and `count`. */
#define EACH(item, list)                                                                                     \
    for (__typeof__(*(list)->at) *(item) = (list)->at; (item) && (item) < (list)->at + (list)->count;        \
         (item)++)

/* -1, 0 or 1, for qsort. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline NEVER_NULL void *list_grow(void *items, size_t *room, size_t needed, size_t size)
{
    if (items && needed <= *room)
        return items;
    *room = MAX(needed, 2 * *room + 4);
    return reallocate(items, *room, size);
}

typedef LIST(char *) Texts;

static inline void texts_free(Texts *texts)
{
    EACH (text, texts)
        free(*text);
    list_free(texts);
}

/* A set of numbers, kept in order. */
typedef LIST(uint64_t) Numbers;

static inline size_t numbers_rank(const Numbers *set, uint64_t number)
{
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (set->at[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline bool numbers_has(const Numbers *set, uint64_t number)
{
    size_t rank = numbers_rank(set, number);
    return rank < set->count && set->at[rank] == number;
}

/* Returns whether the number is new. */
static inline bool numbers_add(Numbers *set, uint64_t number)
{
    if (numbers_has(set, number))
        return false;
    size_t rank = numbers_rank(set, number);
    list_reserve(set, 1);
    memmove(set->at + rank + 1, set->at + rank, (set->count++ - rank) * sizeof number);
    set->at[rank] = number;
    return true;
}

static inline void numbers_add_all(Numbers *set, const Numbers *more)
{
    EACH (number, more)
        numbers_add(set, *number);
}
