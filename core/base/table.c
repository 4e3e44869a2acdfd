#include "core/base/table.h"

#include "core/base/list.h"

static struct TableSlot *slot_for(const Table *table, uint64_t key)
{
    size_t index = (size_t)((key ^ key >> 32) * 0x9e3779b97f4a7c15 >> 32);
    for (;; index++) {
        struct TableSlot *slot = &table->at[index & (table->count - 1)];
        if (!slot->value || slot->key == key)
            return slot;
    }
}

void *table_get(const Table *table, uint64_t key)
{
    return table->count ? slot_for(table, key)->value : NULL;
}

void table_put(Table *table, uint64_t key, void *value)
{
    if (2 * table->used >= table->count) {
        Table larger = {.count = MAX(16, 2 * table->count), .used = table->used};
        larger.at = allocate(larger.count, sizeof *larger.at);
        EACH (slot, table)
            if (slot->value)
                *slot_for(&larger, slot->key) = *slot;
        free(table->at);
        *table = larger;
    }
    struct TableSlot *slot = slot_for(table, key);
    table->used += !slot->value;
    *slot = (struct TableSlot){key, value};
}

void table_free(Table *table)
{
    free(table->at);
    *table = (Table){0};
}
