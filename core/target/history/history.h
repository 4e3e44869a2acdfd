/* The stops that were kept, and moving among them.
 *
 * A History stands between a target and its back end and keeps whatever is read through it; what was not read
 * at a stop is not kept. A recording is a History with no back end behind it. */
#pragma once

#include "core/target/history/store.h"

/* One kept stop. */
typedef struct {
    uint32_t stamp; /* counts up from 1, with gaps */
    Snapshot *snapshot;
    uint32_t *moved; /* for each warp, the stamp of the stop that its latest move led to */
    Outcome outcome;

} Still;

typedef struct {
    char *path;
    Buffer text;
} KeptSource;

typedef struct History {
    LIST(Still) stills;
    size_t current;
    Store store;
    bool every_line; /* each thread was stopped on each line that it ran, so any can be stepped */
    size_t budget;   /* in bytes; past it the oldest stops go */
    size_t snapshot_bytes;
    uint32_t stamps;
    uint64_t code_epoch;
    LIST(KeptSource) sources; /* a recording's */
    LIST(Buffer) images;      /* likewise, by module handle */

    const TargetOps *back_end; /* NULL for a recording */
    TargetOps ops;
    const char *own_kind;
    char past_kind[64];
    bool switched_off;
    bool bypassed; /* while the back end moves, its reads are of no stop */
} History;

/* Starts keeping stops, the present one first. */
void history_attach(Target *target);
/* A target with no stops yet. */
Target *history_new_recording(void);
/* Takes over the hold on the snapshot. `moved` may be NULL, to have it worked out. */
void history_add(History *history, Still still);
/* Only changes what the target shows. */
void history_show(Target *target, size_t index);
bool history_is_past(const History *history);
/* Whether the move stays among a live run's kept stops, and leaves the program where it is. */
bool history_reviews(const History *history, const Move *move);
/* Keeps only these blocks of the launch at the latest stop, and drops a stop that then has none. */
void history_narrow_last(History *history, ThreadId launch, const Numbers *blocks);
void history_forget(History *history);

/* The parts of a History. */
void history_keep_reads(TargetOps *ops);
/* Makes a stop of what a write is about to change. */
void history_before_write(Target *target, Thread thread);
/* A move among the kept stops. */
bool history_seek(Target *target, const Move *move, Outcome *outcome, Error *error);

static inline uint32_t still_moved(const Still *still, const Warp *warp)
{
    return still->moved[warp - still->snapshot->warps.at];
}
