/* Long lists of threads and values in an answer's JSON. */
#pragma once

#include <jansson.h>

#include "core/eval/column.h"

/* A grid's answer has an object for each of some 270,000 threads, so they share what they can. */
typedef struct {
    const Grid *grid;
    json_t *threads[MOST_BLOCK_THREADS], *block;
    uint64_t block_index;
} Coordinates;

/* Returns a new object with `block` and `thread`. */
json_t *append_thread(json_t *array, Coordinates *known, ThreadId id);
void coordinates_free(Coordinates *known);
/* `value` or `unavailable`. */
void put_sample(json_t *object, const Sample *sample);
