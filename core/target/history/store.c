#include "core/target/history/store.h"

enum { KIND_SHIFT = 60, OWNER_SHIFT = 24, ITEM_OVERHEAD = 200, VERSION_OVERHEAD = 48 };

uint64_t item_key(unsigned kind, uint64_t owner, uint64_t page)
{
    return (uint64_t)kind << KIND_SHIFT | ((owner << OWNER_SHIFT | page) & ((1ull << KIND_SHIFT) - 1));
}

const Version *store_get(const Store *store, uint64_t key, uint32_t stamp)
{
    const Item *item = table_get(&store->items, key);
    size_t low = 0, high = item ? item->versions.count : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (item->versions.at[middle].from <= stamp)
            low = middle + 1;
        else
            high = middle;
    }
    return low && stamp <= item->versions.at[low - 1].to ? &item->versions.at[low - 1] : NULL;
}

static void drop_version(Store *store, const Version *version)
{
    store->bytes -= version->size + VERSION_OVERHEAD;
    free((void *)version->bytes);
}

void store_put(Store *store, uint64_t key, uint32_t from, uint32_t to, const void *bytes, size_t size)
{
    Item *item = table_get(&store->items, key);
    if (!item) {
        item = NEW(Item);
        *item = (Item){key, {allocate(1, sizeof(Version)), 0, 1}};
        table_put(&store->items, key, item);
        store->bytes += ITEM_OVERHEAD;
    }
    Version *last = item->versions.count ? &item->versions.at[item->versions.count - 1] : NULL;
    if (last && last->from > from)
        return;
    if (last && last->to + 1 >= from && last->size == size &&
        (!size || memcmp(last->bytes, bytes, size) == 0)) {
        last->to = MAX(last->to, to);
        return;
    }
    if (last && last->from == from)
        drop_version(store, &item->versions.at[--item->versions.count]);
    else if (last)
        last->to = MIN(last->to, from - 1);
    list_push(&item->versions, {from, to, (uint32_t)size, duplicate(bytes, size)});
    store->bytes += size + VERSION_OVERHEAD;
}

static void forget(Store *store, Item *item, uint32_t stamp)
{
    size_t kept = 0;
    EACH (version, &item->versions) {
        if (version->to >= stamp)
            item->versions.at[kept++] = *version;
        else
            drop_version(store, version);
    }
    item->versions.count = kept;
}

void store_forget_before(Store *store, uint32_t stamp, uint32_t thread_stamp)
{
    Table left = {0};
    EACH (slot, &store->items) {
        Item *item = slot->value;
        if (!item)
            continue;
        bool is_threads = item->key >> KIND_SHIFT <= ITEM_LOCAL;
        size_t count = item->versions.count;
        /* A thread's item holds until the thread moves, so the last version before the stamp may still be
         * due. */
        uint32_t due = stamp;
        for (size_t i = 0; is_threads && i < count && item->versions.at[i].from <= stamp; i++)
            due = MAX(MIN(item->versions.at[i].to, stamp), thread_stamp);
        forget(store, item, due);
        if (item->versions.count) {
            table_put(&left, item->key, item);
        } else {
            store->bytes -= ITEM_OVERHEAD;
            list_free(&item->versions);
            free(item);
        }
    }
    table_free(&store->items);
    store->items = left;
}

void store_free(Store *store)
{
    store_forget_before(store, UINT32_MAX, UINT32_MAX);
    table_free(&store->items);
}
