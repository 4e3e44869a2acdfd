/* A hash table from numbers to pointers. A zeroed Table is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    struct TableSlot {
        uint64_t key;
        void *value; /* NULL in a free slot */
    } * at;
    size_t count, used;
} Table;

void *table_get(const Table *table, uint64_t key);
void table_put(Table *table, uint64_t key, void *value);
void table_free(Table *table);
