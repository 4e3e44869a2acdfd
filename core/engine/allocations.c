/* The process's device memory, from its agent's reports. */
#include <zlib.h>

#include "core/engine/host_side.h"

enum { FREES_KEPT = 4096 };

/* A program allocates from few places, so each stack is kept once. */
static const struct KeptStack *keep_stack(HostSide *host, const AgentReport *report)
{
    size_t size = report->depth * sizeof *report->frames;
    uint64_t key = crc32_z(0, (const Bytef *)report->frames, size);
    struct KeptStack *kept;
    while ((kept = table_get(&host->stacks, key)) &&
           (kept->depth != report->depth || memcmp(kept->frames, report->frames, size) != 0))
        key++;
    if (!kept) {
        kept = allocate(1, sizeof *kept + size);
        kept->depth = report->depth;
        memcpy(kept->frames, report->frames, size);
        table_put(&host->stacks, key, kept);
    }
    return kept;
}

/* The first that ends after the address. */
static size_t rank_of(const HostSide *host, uint64_t address)
{
    size_t low = 0, high = host->allocations.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (host->allocations.at[middle].address + host->allocations.at[middle].size <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void forget_old_frees(HostSide *host)
{
    size_t kept = 0;
    EACH (allocation, &host->allocations)
        if (!allocation->freed || allocation->freed_at + FREES_KEPT > host->frees)
            host->allocations.at[kept++] = *allocation;
    host->allocations.count = kept;
}

void allocations_note(HostSide *host, const AgentReport *report)
{
    size_t first = rank_of(host, report->address), end = first, count = host->allocations.count;
    if (report->kind == REPORT_FREED) {
        if (first == count || host->allocations.at[first].address != report->address ||
            host->allocations.at[first].order > report->order)
            return;
        host->allocations.at[first].freed = keep_stack(host, report);
        host->allocations.at[first].freed_at = ++host->frees;
        if (host->frees % FREES_KEPT == 0)
            forget_old_frees(host);
        return;
    }
    while (end < count && host->allocations.at[end].address < report->address + report->size)
        end++;
    Allocation *all = list_reserve(&host->allocations, 1);
    memmove(all + first + 1, all + end, (count - end) * sizeof *all);
    all[first] =
        (Allocation){report->address, report->size, report->order, keep_stack(host, report), NULL, 0};
    host->allocations.count = count + 1 - (end - first);
}

void allocations_describe(const HostSide *host, Buffer *out)
{
    Mappings mappings = mappings_read(host->pid);
    buffer_add_uleb(out, host->stacks.used);
    EACH (slot, &host->stacks) {
        const struct KeptStack *stack = slot->value;
        if (!stack)
            continue;
        buffer_add_uleb(out, (uintptr_t)stack);
        describe_stack(&mappings, stack->frames, stack->depth, out);
    }
    EACH (allocation, &host->allocations) {
        buffer_add_uleb(out, allocation->address);
        buffer_add_uleb(out, allocation->size);
        buffer_add_uleb(out, (uintptr_t)allocation->made);
        buffer_add_uleb(out, (uintptr_t)allocation->freed);
    }
    list_free(&mappings);
}
