#include <zstd.h>

#include "core/target/history/recording.h"

static uint32_t read_u32(Reader *in)
{
    return (uint32_t)read_uleb(in);
}

static Reader read_counted(Reader *in)
{
    return read_part(in, read_uleb(in));
}

static Buffer read_buffer(Reader *in)
{
    Reader bytes = read_counted(in);
    Buffer buffer = {0};
    buffer_extend(&buffer, 0);
    buffer_add(&buffer, bytes.at, reader_left(&bytes));
    return buffer;
}

static Dim3 read_dim3(Reader *in)
{
    Dim3 value;
    value.x = read_u32(in);
    value.y = read_u32(in);
    value.z = read_u32(in);
    return value;
}

static void read_image(Target *target, Reader *in)
{
    History *history = target->history;
    Module *module = modules_add(&target->modules, history->images.count, read_u32(in), 0, false);
    for (uint64_t loaded = read_uleb(in); loaded && !in->overrun; loaded--) {
        uint64_t section = read_uleb(in);
        module_function_loaded(module, section, read_uleb(in));
    }
    module->size = list_push(&history->images, read_buffer(in))->count;
}

static Grid read_grid(Reader *in)
{
    Grid grid = {.device = read_u32(in)};
    grid.id = read_uleb(in);
    grid.entry = read_uleb(in);
    grid.local_window = read_uleb(in);
    grid.shared_window = read_uleb(in);
    grid.blocks_begun = read_uleb(in);
    grid.blocks = read_dim3(in);
    grid.threads = read_dim3(in);
    return grid;
}

/* Leaves the stamp of its latest move in `moves`, where it survives the snapshot's sorting. */
static Warp read_warp(Reader *in)
{
    Warp warp = {.device = read_u32(in)};
    warp.grid = read_uleb(in);
    warp.block = read_uleb(in);
    uint32_t *const words[] = {&warp.number, &warp.sm,      &warp.slot,     &warp.valid,
                               &warp.active, &warp.faulted, &warp.exception};
    for (size_t i = 0; i < COUNT(words); i++)
        *words[i] = read_u32(in);
    warp.error_pc = read_uleb(in);
    warp.broken = read_uleb(in);
    warp.trapped = read_uleb(in);
    warp.moves = read_u32(in);
    uint64_t pc = 0;
    EACH_LANE (lane, warp.valid)
        warp.pc[lane] = pc ^= read_uleb(in);
    return warp;
}

static Snapshot *read_snapshot(Reader *in)
{
    enum { MOST_WARPS = 1 << 18, MOST_GRIDS = 1 << 14 };
    Snapshot *snapshot = snapshot_new();
    snapshot->partial = read_uleb(in);
    snapshot->has_idle_sm = read_uleb(in);
    snapshot->orphan.exception = read_u32(in);
    snapshot->orphan.device = read_u32(in);
    snapshot->orphan.sm = read_u32(in);
    snapshot->orphan.error_pc = read_uleb(in);
    uint64_t count = read_uleb(in);
    for (in->overrun |= count > MOST_GRIDS; count && !in->overrun; count--)
        list_push(&snapshot->grids, read_grid(in));
    count = read_uleb(in);
    for (in->overrun |= count > MOST_WARPS; count && !in->overrun; count--)
        list_push(&snapshot->warps, read_warp(in));
    snapshot_seal(snapshot);
    return snapshot;
}

static void read_changes(Store *store, Reader *in)
{
    for (uint64_t key = 0; reader_left(in) && store->bytes < LARGEST_RECORDING;) {
        key ^= read_uleb(in);
        uint32_t from = read_u32(in), to = from + read_u32(in);
        Buffer bytes = read_buffer(in);
        const Item *item = table_get(&store->items, key);
        const Version *before =
            item && item->versions.count ? &item->versions.at[item->versions.count - 1] : NULL;
        for (size_t i = 0; before && i < MIN(before->size, bytes.count); i++)
            ((uint8_t *)bytes.at)[i] ^= before->bytes[i];
        if (!in->overrun)
            store_put(store, key, from, MIN(to, UINT32_MAX - 1), bytes.at, bytes.count);
        list_free(&bytes);
    }
}

static void read_stop(History *history, Reader *in)
{
    Still still = {.stamp = read_u32(in)};
    Outcome *outcome = &still.outcome;
    uint64_t reason = read_uleb(in);
    outcome->reason = reason <= STOP_EXITED ? (StopReason)reason : STOP_INTERRUPT;
    outcome->thread.device = read_u32(in);
    outcome->thread.grid = read_uleb(in);
    outcome->thread.block = read_uleb(in);
    outcome->thread.thread = read_u32(in);
    outcome->unentered = read_u32(in);
    outcome->status = (int)(read_u32(in) & 0xff);
    outcome->signal = (int)(read_u32(in) & 0xff);
    still.snapshot = read_snapshot(in);
    read_changes(&history->store, in);
    if (in->overrun) {
        snapshot_release(still.snapshot);
        return;
    }
    still.moved = allocate(still.snapshot->warps.count, sizeof *still.moved);
    for (size_t i = 0; i < still.snapshot->warps.count; i++)
        still.moved[i] = still.snapshot->warps.at[i].moves;
    history_add(history, still);
}

static ChunkKind read_chunk(Target *target, Reader *in)
{
    History *history = target->history;
    uint64_t kind = read_uleb(in);
    if (kind == CHUNK_ABOUT) {
        history->every_line = read_uleb(in);
        Reader name = read_counted(in);
        snprintf(target->device_name, sizeof target->device_name, "%.*s", (int)MIN(reader_left(&name), 127),
                 name.at);
    } else if (kind == CHUNK_IMAGE) {
        read_image(target, in);
    } else if (kind == CHUNK_SOURCE) {
        char *path = read_buffer(in).at;
        list_push(&history->sources, {path, read_buffer(in)});
    } else if (kind == CHUNK_STOP) {
        read_stop(history, in);
    }
    return kind <= CHUNK_END ? (ChunkKind)kind : CHUNK_ABOUT;
}

typedef enum { READ_ALL, READ_CUT_SHORT, READ_TOO_LARGE } Reading;

/* Each chunk is one zstd frame, which carries its own size and checksum. */
static Reading read_chunks(Target *target, Reader file)
{
    const History *history = target->history;
    ZSTD_DCtx *decompressor = ZSTD_createDCtx();
    Reading reading = READ_CUT_SHORT;
    uint64_t unpacked = 0;
    for (bool sound = true; sound && reading == READ_CUT_SHORT;) {
        size_t packed = ZSTD_findFrameCompressedSize(file.at, reader_left(&file));
        uint64_t size = ZSTD_getFrameContentSize(file.at, reader_left(&file));
        if (ZSTD_isError(packed) || size >= ZSTD_CONTENTSIZE_ERROR || size > LARGEST_RECORDING)
            break;
        if ((unpacked += size) > LARGEST_RECORDING / 2 ||
            history->store.bytes + history->snapshot_bytes >= LARGEST_RECORDING) {
            reading = READ_TOO_LARGE;
            break;
        }
        void *chunk = reallocate(NULL, size, 1);
        Reader in = reader_of(chunk, size);
        sound = ZSTD_decompressDCtx(decompressor, chunk, size, read_bytes(&file, packed), packed) == size;
        if (sound && read_chunk(target, &in) == CHUNK_END)
            reading = READ_ALL;
        sound &= !in.overrun;
        free(chunk);
    }
    ZSTD_freeDCtx(decompressor);
    return reading;
}

static Target *read_recording(Reader file, const char *path, Error *error)
{
    read_bytes(&file, strlen(RECORDING_MAGIC));
    uint32_t version = (uint32_t)read_fixed(&file, 4);
    if (version > RECORDING_VERSION) {
        (void)fail(
            error,
            "%s is a recording of format version %u, and this warpsight reads up to %d: install a newer one",
            path, version, RECORDING_VERSION);
        return NULL;
    }
    Target *target = history_new_recording();
    Reading reading = read_chunks(target, file);
    target->history->cut_short = reading != READ_ALL;
    if (reading != READ_TOO_LARGE && target->history->stills.count) {
        history_show(target, 0);
        return target;
    }
    if (reading == READ_TOO_LARGE)
        (void)fail(
            error,
            "%s unpacks to more than %d MB, the most that a recording may: record fewer blocks or stops",
            path, LARGEST_RECORDING >> 21);
    else
        (void)fail(error, "%s is cut short or damaged before its first stop: copy or record it again", path);
    target_close(target);
    return NULL;
}

bool recording_recognises(Reader file)
{
    return reader_starts_with(file, RECORDING_MAGIC);
}

Target *recording_open(Reader file, const char *path, Error *error)
{
    Target *target = read_recording(file, path, error);
    unmap_file(file);
    return target;
}
