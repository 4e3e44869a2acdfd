/* Where every resident thread stands at one stop. Never changes once sealed, so the screen may share it. */
#pragma once

#include <stdatomic.h>

#include "core/base/bytes.h"

enum { WARP_LANES = 32, MOST_BLOCK_THREADS = 1024 };
enum { MOST_FILED_WARPS = 1 << 19 }; /* in a file: a full H100 has 8,448 */
/* The one CUDBGException_t that a kernel can go on from. */
enum { EXCEPTION_ASSERT = 12 };

#define EACH_LANE(lane, mask)                                                                                \
    for (uint32_t lane##s_left = (mask), lane;                                                               \
         lane##s_left && ((lane) = (uint32_t)__builtin_ctz(lane##s_left), true);                             \
         lane##s_left &= lane##s_left - 1)

typedef struct {
    uint32_t x, y, z;
} Dim3;

uint64_t dim3_volume(Dim3 size);
uint64_t dim3_flatten(Dim3 index, Dim3 size);
Dim3 dim3_unflatten(uint64_t flat, Dim3 size);
bool dim3_within(Dim3 index, Dim3 size);

typedef struct {
    char text[40];
} Dim3Text;

/* `(1,0,0)` */
Dim3Text dim3_text(Dim3 value);

/* One kernel launch. */
typedef struct {
    uint64_t id, entry;
    uint64_t local_window, shared_window; /* where generic addresses see those memories; 0 when unknown */
    uint64_t blocks_begun;                /* one past the highest block that was ever seen resident */
    uint32_t device;
    Dim3 blocks, threads;
} Grid;

typedef struct {
    uint64_t grid, block;            /* the block's flat index */
    uint32_t device, number;         /* the warp's number in its block */
    uint32_t sm, slot;               /* where the hardware runs it */
    uint32_t valid, active, faulted; /* lane masks */
    uint32_t exception;              /* a CUDBGException_t */
    uint64_t error_pc;               /* 0 when there is none */
    uint32_t moves;                  /* changes whenever it may have run */
    uint32_t origin;                 /* for the target's own use */
    bool broken;                     /* it has trapped on the breakpoint that it stands on */
    bool remembered;                 /* and that breakpoint has stayed planted since */
    bool trapped; /* it is broken, or a breakpoint stopped it short of that: it is in no barrier */
    uint64_t pc[WARP_LANES];
} Warp;

/* A thread's name, which holds from stop to stop. The thread need not be alive. */
typedef struct {
    uint64_t grid, block;
    uint32_t device, thread;
} ThreadId;

/* A live thread in one snapshot. `warp` is NULL for none. */
typedef struct {
    const Warp *warp;
    uint32_t lane;
} Thread;

typedef struct {
    const Warp *at;
    size_t count;
} Warps;

typedef struct {
    uint32_t exception; /* 0: none */
    uint32_t device, sm;
    uint64_t error_pc;
} OrphanFault;

typedef struct {
    atomic_int holders;
    LIST(Grid) grids;
    LIST(Warp) warps; /* in order of device, grid, block and number */
    bool has_idle_sm;
    bool partial;       /* a recording of chosen blocks: of the others nothing is known */
    OrphanFault orphan; /* a fault in a warp that has exited since */
} Snapshot;

Snapshot *snapshot_new(void);
/* Sorts, and drops what cannot be right: a warp with no grid or outside it, a twin, a grid with no warp. */
void snapshot_seal(Snapshot *snapshot);
Snapshot *snapshot_hold(Snapshot *snapshot);
void snapshot_release(Snapshot *snapshot);

const Grid *snapshot_grid(const Snapshot *snapshot, uint32_t device, uint64_t id);
Warps snapshot_grid_warps(const Snapshot *snapshot, ThreadId id);
Warps snapshot_block_warps(const Snapshot *snapshot, ThreadId id);
const Warp *snapshot_warp(const Snapshot *snapshot, ThreadId id);
/* The same for a warp of another snapshot; quickest if it has the same `index` in both. */
const Warp *snapshot_twin(const Snapshot *snapshot, const Warp *warp, size_t index);
bool same_warp(const Warp *a, const Warp *b);
/* Puts a newer state of one of its warps in place, as far as that can be right. */
void snapshot_update(Snapshot *snapshot, Warp warp);
/* With warps and grids of its own. */
Snapshot *snapshot_copy(const Snapshot *snapshot);
Thread snapshot_thread(const Snapshot *snapshot, ThreadId id);
/* The thread itself if it lives, else another of its warp, block or grid, else any. */
Thread snapshot_nearest(const Snapshot *snapshot, ThreadId id);
/* `block (2,0,0) thread (33,0,0)` */
void describe_thread(Buffer *out, const Grid *grid, ThreadId thread);
/* The first thread that has a fault. */
Thread snapshot_faulted(const Snapshot *snapshot);

/* Of that thread, or of a warp that has exited; 0 when there is none. */
static inline uint32_t snapshot_exception(const Snapshot *snapshot)
{
    Thread thread = snapshot_faulted(snapshot);
    return thread.warp ? thread.warp->exception : snapshot->orphan.exception;
}

typedef enum { BLOCK_RESIDENT, BLOCK_FINISHED, BLOCK_NOT_STARTED, BLOCK_AWAY, BLOCK_NOT_RECORDED } BlockState;

/* Of a block that is not resident. The driver does not tell; this infers it, or says BLOCK_AWAY. */
BlockState snapshot_absent_block(const Snapshot *snapshot, const Grid *grid, uint64_t block);
/* Why this thread is not alive, as the end of a sentence about it. */
const char *snapshot_why_absent(const Snapshot *snapshot, ThreadId id);

static inline ThreadId thread_id(Thread thread)
{
    const Warp *warp = thread.warp;
    return (ThreadId){warp->grid, warp->block, warp->device, warp->number * WARP_LANES + thread.lane};
}

static inline bool same_thread(ThreadId a, ThreadId b)
{
    return a.grid == b.grid && a.block == b.block && a.device == b.device && a.thread == b.thread;
}

static inline uint64_t thread_pc(Thread thread)
{
    return thread.warp->pc[thread.lane];
}

/* The first lane that runs. */
static inline Thread warp_leader(const Warp *warp)
{
    return (Thread){warp, (uint32_t)__builtin_ctz(warp->active ? warp->active : warp->valid)};
}

static inline uint64_t warp_pc(const Warp *warp)
{
    return thread_pc(warp_leader(warp));
}

static inline const Grid *thread_grid(const Snapshot *snapshot, Thread thread)
{
    return snapshot_grid(snapshot, thread.warp->device, thread.warp->grid);
}
