#include "core/target/snapshot.h"

#include <stdio.h>

uint64_t dim3_volume(Dim3 size)
{
    return (uint64_t)size.x * size.y * size.z;
}

uint64_t dim3_flatten(Dim3 index, Dim3 size)
{
    return ((uint64_t)index.z * size.y + index.y) * size.x + index.x;
}

Dim3 dim3_unflatten(uint64_t flat, Dim3 size)
{
    return (Dim3){(uint32_t)(flat % size.x), (uint32_t)(flat / size.x % size.y),
                  (uint32_t)(flat / size.x / size.y)};
}

bool dim3_within(Dim3 index, Dim3 size)
{
    return index.x < size.x && index.y < size.y && index.z < size.z;
}

Dim3Text dim3_text(Dim3 value)
{
    Dim3Text out;
    snprintf(out.text, sizeof out.text, "(%u,%u,%u)", value.x, value.y, value.z);
    return out;
}

Snapshot *snapshot_new(void)
{
    return snapshot_hold(NEW(Snapshot));
}

Snapshot *snapshot_hold(Snapshot *snapshot)
{
    if (snapshot)
        snapshot->holders++;
    return snapshot;
}

void snapshot_release(Snapshot *snapshot)
{
    if (!snapshot || --snapshot->holders)
        return;
    list_free(&snapshot->grids);
    list_free(&snapshot->warps);
    free(snapshot);
}

static int compare_to_id(const Warp *warp, ThreadId id)
{
    if (warp->device != id.device)
        return ORDER(warp->device, id.device);
    if (warp->grid != id.grid)
        return ORDER(warp->grid, id.grid);
    return warp->block != id.block ? ORDER(warp->block, id.block)
                                   : ORDER(warp->number, id.thread / WARP_LANES);
}

static int compare_warps(const void *a, const void *b)
{
    return compare_to_id(a, thread_id((Thread){b, 0}));
}

static int compare_grids(const void *left, const void *right)
{
    const Grid *a = left, *b = right;
    return a->device != b->device ? ORDER(a->device, b->device) : ORDER(a->id, b->id);
}

static bool is_launchable(const Grid *grid)
{
    const Dim3 most_blocks = {1u << 31, 1u << 16, 1u << 16}, most_threads = {1025, 1025, 1025};
    return dim3_within(grid->blocks, most_blocks) && dim3_within(grid->threads, most_threads) &&
           dim3_volume(grid->threads) <= MOST_BLOCK_THREADS;
}

static bool fits(Warp *warp, const Grid *grid)
{
    enum { SLOTS = 64 }; /* on an SM: the debugger API names them in a mask */
    if (!grid || !is_launchable(grid) || warp->slot >= SLOTS || warp->block >= dim3_volume(grid->blocks) ||
        (uint64_t)warp->number * WARP_LANES >= dim3_volume(grid->threads))
        return false;
    uint64_t lanes = dim3_volume(grid->threads) - (uint64_t)warp->number * WARP_LANES;
    if (lanes < WARP_LANES)
        warp->valid &= (1u << lanes) - 1;
    warp->active &= warp->valid;
    warp->faulted &= warp->valid;
    return warp->valid;
}

void snapshot_seal(Snapshot *snapshot)
{
    list_sort(&snapshot->grids, compare_grids);
    size_t kept = 0;
    EACH (warp, &snapshot->warps)
        if (fits(warp, snapshot_grid(snapshot, warp->device, warp->grid)))
            snapshot->warps.at[kept++] = *warp;
    snapshot->warps.count = kept;
    list_sort(&snapshot->warps, compare_warps);
    kept = 0;
    EACH (warp, &snapshot->warps)
        if (!kept || compare_warps(warp, &snapshot->warps.at[kept - 1]))
            snapshot->warps.at[kept++] = *warp;
    snapshot->warps.count = kept;
    kept = 0;
    EACH (grid, &snapshot->grids) {
        Warps warps = snapshot_grid_warps(snapshot, (ThreadId){.grid = grid->id, .device = grid->device});
        if (!warps.count || (kept && !compare_grids(grid, &snapshot->grids.at[kept - 1])))
            continue;
        grid->blocks_begun = MAX(grid->blocks_begun, warps.at[warps.count - 1].block + 1);
        snapshot->grids.at[kept++] = *grid;
    }
    snapshot->grids.count = kept;
}

const Grid *snapshot_grid(const Snapshot *snapshot, uint32_t device, uint64_t id)
{
    const Grid key = {.device = device, .id = id};
    return snapshot ? list_search(&snapshot->grids, &key, compare_grids) : NULL;
}

/* How many warps come before the thread's. */
static size_t rank(const Snapshot *snapshot, ThreadId id)
{
    size_t low = 0, high = snapshot->warps.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_to_id(&snapshot->warps.at[middle], id) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Warps between(const Snapshot *snapshot, ThreadId first, ThreadId end)
{
    if (!snapshot || !snapshot->warps.count)
        return (Warps){0};
    size_t start = rank(snapshot, first);
    return (Warps){snapshot->warps.at + start, rank(snapshot, end) - start};
}

Warps snapshot_grid_warps(const Snapshot *snapshot, ThreadId id)
{
    return between(snapshot, (ThreadId){id.grid, 0, id.device, 0},
                   (ThreadId){id.grid, UINT64_MAX, id.device, 0});
}

Warps snapshot_block_warps(const Snapshot *snapshot, ThreadId id)
{
    return between(snapshot, (ThreadId){id.grid, id.block, id.device, 0},
                   (ThreadId){id.grid, id.block, id.device, UINT32_MAX});
}

const Warp *snapshot_warp(const Snapshot *snapshot, ThreadId id)
{
    size_t index = snapshot ? rank(snapshot, id) : 0;
    bool found =
        snapshot && index < snapshot->warps.count && compare_to_id(&snapshot->warps.at[index], id) == 0;
    return found ? &snapshot->warps.at[index] : NULL;
}

bool same_warp(const Warp *a, const Warp *b)
{
    return compare_warps(a, b) == 0;
}

const Warp *snapshot_twin(const Snapshot *snapshot, const Warp *warp, size_t index)
{
    if (snapshot && index < snapshot->warps.count && same_warp(&snapshot->warps.at[index], warp))
        return &snapshot->warps.at[index];
    return snapshot_warp(snapshot, thread_id((Thread){warp, 0}));
}

void snapshot_update(Snapshot *snapshot, Warp warp)
{
    const Warp *old = snapshot_twin(snapshot, &warp, 0);
    if (old && fits(&warp, snapshot_grid(snapshot, warp.device, warp.grid)))
        snapshot->warps.at[old - snapshot->warps.at] = warp;
}

Snapshot *snapshot_copy(const Snapshot *snapshot)
{
    Snapshot *copy = duplicate(snapshot, sizeof *snapshot);
    copy->holders = 1;
    copy->warps.at = duplicate(copy->warps.at, (copy->warps.room = copy->warps.count) * sizeof(Warp));
    copy->grids.at = duplicate(copy->grids.at, (copy->grids.room = copy->grids.count) * sizeof(Grid));
    return copy;
}

Thread snapshot_thread(const Snapshot *snapshot, ThreadId id)
{
    const Warp *warp = snapshot_warp(snapshot, id);
    uint32_t lane = id.thread % WARP_LANES;
    return warp && warp->valid >> lane & 1 ? (Thread){warp, lane} : (Thread){0};
}

Thread snapshot_nearest(const Snapshot *snapshot, ThreadId id)
{
    Thread thread = snapshot_thread(snapshot, id);
    if (thread.warp || !snapshot || !snapshot->warps.count)
        return thread;
    const Warp *warp = snapshot_warp(snapshot, id);
    Warps block = snapshot_block_warps(snapshot, id), grid = snapshot_grid_warps(snapshot, id);
    return warp_leader(warp ? warp : block.count ? block.at : grid.count ? grid.at : snapshot->warps.at);
}

Thread snapshot_faulted(const Snapshot *snapshot)
{
    EACH (warp, &snapshot->warps) {
        uint32_t running = warp->faulted & warp->active;
        if (warp->exception)
            return warp->faulted ? (Thread){warp, (uint32_t)__builtin_ctz(running ? running : warp->faulted)}
                                 : warp_leader(warp);
    }
    return (Thread){0};
}

/* Blocks start in order of index, as soon as there is room. So one below the highest seen has finished, and
 * one above it is still to come if the device is full; except near the end, where it may have overtaken. */
BlockState snapshot_absent_block(const Snapshot *snapshot, const Grid *grid, uint64_t block)
{
    if (snapshot->partial)
        return BLOCK_NOT_RECORDED;
    if (block < grid->blocks_begun)
        return BLOCK_FINISHED;
    uint64_t warps_each = (dim3_volume(grid->threads) + WARP_LANES - 1) / WARP_LANES;
    bool many_left = dim3_volume(grid->blocks) - grid->blocks_begun > snapshot->warps.count / warps_each;
    return !snapshot->has_idle_sm && many_left ? BLOCK_NOT_STARTED : BLOCK_AWAY;
}

const char *snapshot_why_absent(const Snapshot *snapshot, ThreadId id)
{
    const Grid *grid = snapshot_grid(snapshot, id.device, id.grid);
    if (!grid)
        return "is in a kernel that has finished";
    if (id.thread >= dim3_volume(grid->threads))
        return "does not exist: the block ends part-way through this warp";
    if (snapshot_block_warps(snapshot, id).count)
        return "has exited";
    switch (snapshot_absent_block(snapshot, grid, id.block)) {
    case BLOCK_FINISHED: return "is in a block that has finished";
    case BLOCK_NOT_STARTED: return "is in a block that has not started";
    case BLOCK_NOT_RECORDED: return "is in a block that was not kept, or has finished";
    default: return "is in a block that is not on the GPU: it has finished or not yet started";
    }
}

void describe_thread(Buffer *out, const Grid *grid, ThreadId thread)
{
    buffer_print(out, "block %s thread %s", dim3_text(dim3_unflatten(thread.block, grid->blocks)).text,
                 dim3_text(dim3_unflatten(thread.thread, grid->threads)).text);
}
