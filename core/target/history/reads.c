/* Reads through a History: from the store where it can answer, else from the back end, keeping the answer. */
#include "core/target/history/history.h"

typedef struct {
    History *history;
    Thread present; /* the same thread as the back end has it, if what is asked for is still the same there */
    uint64_t owner;
    uint32_t stamp;
} Address;

static uint64_t lane_owner(const Warp *warp, uint32_t lane)
{
    return (uint64_t)warp->device << 22 | (warp->sm & 0x7ff) << 11 | (warp->slot & 0x3f) << 5 | lane;
}

/* What is a thread's own stays as it is until its warp moves. */
static Address address_of(Target *target, Thread thread, unsigned kind)
{
    History *history = target->history;
    const Still *still = &history->stills.at[history->current],
                *last = &history->stills.at[history->stills.count - 1];
    Address address = {.history = history,
                       .stamp = kind <= ITEM_LOCAL ? still_moved(still, thread.warp) : still->stamp};
    Thread now = still == last ? thread : snapshot_thread(last->snapshot, thread_id(thread));
    bool lives_on = still == last || now.warp;
    if (history->back_end && lives_on &&
        (still == last || kind == ITEM_PARAMETER ||
         (kind <= ITEM_LOCAL && still_moved(last, now.warp) == address.stamp)))
        address.present = now;
    if (kind == ITEM_SHARED)
        address.owner = lane_owner(snapshot_block_warps(still->snapshot, thread_id(thread)).at, 0);
    else if (kind == ITEM_PARAMETER)
        address.owner = (uint64_t)thread.warp->device << 28 | (thread.warp->grid & 0xfffffff);
    else if (kind != ITEM_GLOBAL)
        address.owner =
            lane_owner(thread.warp, kind == BANK_UNIFORM || kind == BANK_UNIFORM_PREDICATE ? 0 : thread.lane);
    return address;
}

static bool is_bypassed(const History *history)
{
    return history->bypassed || !history->stills.count;
}

static Absence not_kept(const History *history)
{
    return history->back_end ? "not kept at this stop" : "not kept in this recording";
}

static void keep(const Address *address, uint64_t key, const void *bytes, size_t size)
{
    History *history = address->history;
    if (history->store.bytes < history->budget)
        store_put(&history->store, key, address->stamp, address->stamp, bytes, size);
}

static Absence read_registers(Target *target, Thread thread, Bank bank, Registers *registers)
{
    if (is_bypassed(target->history))
        return target->history->back_end->read_registers(target, thread, bank, registers);
    Address address = address_of(target, thread, bank);
    uint64_t key = item_key(bank, address.owner, 0);
    const Version *kept = store_get(&address.history->store, key, address.stamp);
    registers->count = kept ? MIN(kept->size / 4, MOST_REGISTERS) : 0;
    if (kept)
        memcpy(registers->at, kept->bytes, registers->count * sizeof *registers->at);
    if (kept || !address.present.warp)
        return kept ? NULL : not_kept(address.history);
    Absence absent = address.history->back_end->read_registers(target, address.present, bank, registers);
    if (!absent)
        keep(&address, key, registers->at, registers->count * sizeof *registers->at);
    return absent;
}

static Absence read_returns(Target *target, Thread thread, Returns *returns)
{
    if (is_bypassed(target->history))
        return target->history->back_end->read_returns(target, thread, returns);
    Address address = address_of(target, thread, ITEM_RETURNS);
    uint64_t key = item_key(ITEM_RETURNS, address.owner, 0);
    const Version *kept = store_get(&address.history->store, key, address.stamp);
    for (Reader in = reader_of(kept ? kept->bytes : NULL, kept ? kept->size : 0);
         reader_left(&in) >= 8 && returns->count < DEEPEST_STACK;)
        list_push(returns, read_fixed(&in, 8));
    if (kept || !address.present.warp)
        return kept ? NULL : not_kept(address.history);
    Absence absent = address.history->back_end->read_returns(target, address.present, returns);
    if (!absent)
        keep(&address, key, returns->at, returns->count * sizeof *returns->at);
    return absent;
}

static bool read_kept(const Address *address, unsigned kind, uint64_t start, uint8_t *bytes, size_t size)
{
    for (size_t part; size; start += part, bytes += part, size -= part) {
        const Version *page = store_get(&address->history->store,
                                        item_key(kind, address->owner, start / PAGE_BYTES), address->stamp);
        part = MIN(size, PAGE_BYTES - start % PAGE_BYTES);
        if (!page || start % PAGE_BYTES + part > page->size)
            return false;
        memcpy(bytes, page->bytes + start % PAGE_BYTES, part);
    }
    return true;
}

/* Whole pages, if all of them can be read. */
static Absence read_and_keep(Target *target, const Address *address, unsigned kind, Space space,
                             uint64_t start, void *bytes, size_t size)
{
    const TargetOps *back_end = address->history->back_end;
    uint64_t first = start - start % PAGE_BYTES;
    size_t length = (start - first + size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    uint8_t *pages = allocate(length, 1);
    Absence absent = back_end->read_memory(target, address->present, space, first, pages, length);
    for (size_t at = 0; !absent && at < length; at += PAGE_BYTES)
        keep(address, item_key(kind, address->owner, (first + at) / PAGE_BYTES), pages + at, PAGE_BYTES);
    if (absent && (first != start || length != size) &&
        !(absent =
              back_end->read_memory(target, address->present, space, start, pages + (start - first), size)))
        for (size_t at = first == start ? 0 : PAGE_BYTES; at < start - first + size; at += PAGE_BYTES)
            keep(address, item_key(kind, address->owner, (first + at) / PAGE_BYTES), pages + at,
                 MIN(PAGE_BYTES, start - first + size - at));
    memcpy(bytes, pages + (start - first), size);
    free(pages);
    return absent;
}

static Absence read_memory(Target *target, Thread thread, Space space, uint64_t start, void *bytes,
                           size_t size)
{
    History *history = target->history;
    if (is_bypassed(history))
        return history->back_end->read_memory(target, thread, space, start, bytes, size);
    unsigned kind = space == SPACE_LOCAL       ? ITEM_LOCAL
                    : space == SPACE_SHARED    ? ITEM_SHARED
                    : space == SPACE_PARAMETER ? ITEM_PARAMETER
                                               : ITEM_GLOBAL;
    Address address = address_of(target, thread, kind);
    /* Without the windows, a generic address may be anyone's. And a key has room for only so large an offset.
     */
    bool keyless = (space == SPACE_GENERIC && !thread_grid(target->snapshot, thread)->local_window) ||
                   (kind != ITEM_GLOBAL && (start | size) >> 30);
    if (keyless)
        return address.present.warp
                   ? history->back_end->read_memory(target, address.present, space, start, bytes, size)
                   : not_kept(history);
    bool may_have_changed = kind == ITEM_GLOBAL && address.present.warp; /* the host runs on */
    if (!may_have_changed && read_kept(&address, kind, start, bytes, size))
        return NULL;
    return address.present.warp ? read_and_keep(target, &address, kind, space, start, bytes, size)
                                : not_kept(history);
}

static const char unchangeable[] = "the past cannot be changed: `timeline end` returns to the present";

static Absence write_register(Target *target, Thread thread, Bank bank, uint32_t number, uint32_t value)
{
    if (history_is_past(target->history))
        return unchangeable;
    history_before_write(target, thread);
    return target->history->back_end->write_register(target, thread, bank, number, value);
}

static Absence write_memory(Target *target, Thread thread, Space space, uint64_t start, const void *bytes,
                            size_t size)
{
    if (history_is_past(target->history))
        return unchangeable;
    history_before_write(target, thread);
    return target->history->back_end->write_memory(target, thread, space, start, bytes, size);
}

void history_keep_reads(TargetOps *ops)
{
    ops->read_registers = read_registers;
    ops->read_returns = read_returns;
    ops->read_memory = read_memory;
    ops->write_register = ops->write_register ? write_register : NULL;
    ops->write_memory = ops->write_memory ? write_memory : NULL;
}
