/* Registers and memory as they were at many stops. What stays the same from stop to stop is held once. */
#pragma once

#include "core/base/table.h"
#include "core/target/target.h"

/* A block's shared memory is allotted in units of this, so a page of it is readable whole or not at all. */
enum { PAGE_BYTES = 128 };

/* The numbers are in recordings. The first four are the Banks. */
typedef enum { ITEM_RETURNS = BANK_COUNT, ITEM_LOCAL, ITEM_SHARED, ITEM_PARAMETER, ITEM_GLOBAL } ItemKind;

/* An item's bytes from one stamp to another, both included. */
typedef struct {
    uint32_t from, to, size;
    const uint8_t *bytes;
} Version;

typedef struct {
    uint64_t key;
    LIST(Version) versions; /* in order */
} Item;

/* A zeroed one is empty. */
typedef struct {
    Table items;
    size_t bytes; /* roughly, in all */
} Store;

/* `owner` tells whose registers, or whose local, shared or parameter memory; global memory has none. */
uint64_t item_key(unsigned kind, uint64_t owner, uint64_t page);
const Version *store_get(const Store *store, uint64_t key, uint32_t stamp);
/* Replaces what was there at `from`, which must be no earlier than the item's last version begins. */
void store_put(Store *store, uint64_t key, uint32_t from, uint32_t to, const void *bytes, size_t size);
/* Forgets each version that ends before this stamp, but for the last of an item of a thread's own: that is
 * stamped with the thread's latest move, however long ago. */
void store_forget_before(Store *store, uint32_t stamp, uint32_t thread_stamp);
void store_free(Store *store);
