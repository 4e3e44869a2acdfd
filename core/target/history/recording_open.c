#include <zstd.h>

#include "core/base/text.h"
#include "core/symbols/sources.h"
#include "core/target/history/recording.h"

typedef struct {
    Target *target;
    History *history;
    /* Memory, generously. A few bytes can stand for much, and time goes with it. */
    uint64_t spent, source_bytes, source_lines;
} Opener;

/* What holding each of these is taken to cost, besides its contents. */
enum { CHUNK_COST = 1024, IMAGE_COST = 16384, ITEM_COST = 256, CHANGE_COST = 96, FUNCTION_COST = 64 };

static bool is_too_large(const Opener *opener)
{
    return opener->spent > LARGEST_RECORDING || opener->source_bytes > 2ull * LARGEST_SOURCE ||
           opener->source_lines > MOST_SOURCE_LINES;
}

/* Reads a count, and pays for that many. Too many are an overrun. */
static uint64_t read_count(Opener *opener, Reader *in, uint64_t most, uint64_t cost)
{
    uint64_t count = read_uleb(in);
    in->overrun |= count > MIN(most, reader_left(in));
    opener->spent += in->overrun ? 0 : count * cost;
    in->overrun |= is_too_large(opener);
    return in->overrun ? 0 : count;
}

static uint32_t read_u32(Reader *in)
{
    return (uint32_t)read_uleb(in);
}

static Buffer read_buffer(Opener *opener, Reader *in)
{
    Reader bytes = read_part(in, read_count(opener, in, UINT32_MAX, 1));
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

/* An image is held three times once it is looked at: here, parsed, and with its sections relocated. */
static void read_image(Opener *opener, Reader *in)
{
    History *history = opener->history;
    Module *module = modules_add(&opener->target->modules, history->images.count, read_u32(in), 0, false);
    for (uint64_t loaded = read_count(opener, in, UINT32_MAX, FUNCTION_COST); loaded; loaded--) {
        uint64_t section = read_uleb(in);
        module_function_loaded(module, section, read_uleb(in));
    }
    module->size = list_push(&history->images, read_buffer(opener, in))->count;
    opener->spent += IMAGE_COST + 2 * module->size;
}

static void read_source(Opener *opener, Reader *in)
{
    char *path = read_buffer(opener, in).at;
    const Buffer *text = &list_push(&opener->history->sources, {path, read_buffer(opener, in)})->text;
    opener->source_bytes += strlen(path) + text->count;
    if (!is_too_large(opener))
        opener->source_lines += text_count_lines(reader_of(text->at, text->count));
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

/* It was sealed when it was saved, so sealing it again must drop nothing. */
static Snapshot *read_snapshot(Opener *opener, Reader *in)
{
    Snapshot *snapshot = snapshot_new();
    snapshot->partial = read_uleb(in);
    snapshot->has_idle_sm = read_uleb(in);
    snapshot->orphan.exception = read_u32(in);
    snapshot->orphan.device = read_u32(in);
    snapshot->orphan.sm = read_u32(in);
    snapshot->orphan.error_pc = read_uleb(in);
    uint64_t grids = read_count(opener, in, MOST_FILED_WARPS, sizeof(Grid));
    for (list_reserve(&snapshot->grids, grids); snapshot->grids.count < grids;)
        list_push(&snapshot->grids, read_grid(in));
    uint64_t warps = read_count(opener, in, MOST_FILED_WARPS, sizeof(Warp));
    for (list_reserve(&snapshot->warps, warps); snapshot->warps.count < warps;)
        list_push(&snapshot->warps, read_warp(in));
    snapshot_seal(snapshot);
    in->overrun |= snapshot->grids.count < grids || snapshot->warps.count < warps;
    return snapshot;
}

static void read_changes(Opener *opener, Reader *in)
{
    Store *store = &opener->history->store;
    for (uint64_t key = 0; reader_left(in) && !in->overrun;) {
        key ^= read_uleb(in);
        uint32_t from = read_u32(in), to = from + read_u32(in);
        const Item *item = table_get(&store->items, key);
        opener->spent += item ? CHANGE_COST : ITEM_COST;
        Buffer bytes = read_buffer(opener, in);
        const Version *before =
            item && item->versions.count ? &item->versions.at[item->versions.count - 1] : NULL;
        for (size_t i = 0; before && i < MIN(before->size, bytes.count); i++)
            ((uint8_t *)bytes.at)[i] ^= before->bytes[i];
        in->overrun |= before && before->from >= from;
        if (!in->overrun)
            store_put(store, key, from, MIN(to, UINT32_MAX - 1), bytes.at, bytes.count);
        list_free(&bytes);
    }
}

static void read_stop(Opener *opener, Reader *in)
{
    History *history = opener->history;
    Still still = {.stamp = read_u32(in)};
    in->overrun |= still.stamp <= history->stamps;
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
    still.snapshot = read_snapshot(opener, in);
    read_changes(opener, in);
    if (in->overrun) {
        snapshot_release(still.snapshot);
        return;
    }
    still.moved = allocate(still.snapshot->warps.count, sizeof *still.moved);
    for (size_t i = 0; i < still.snapshot->warps.count; i++)
        still.moved[i] = still.snapshot->warps.at[i].moves;
    history_add(history, still);
}

static void read_about(Opener *opener, Reader *in)
{
    Target *target = opener->target;
    opener->history->every_line = read_uleb(in);
    Reader name = read_part(in, read_uleb(in));
    snprintf(target->device_name, sizeof target->device_name, "%.*s",
             (int)MIN(reader_left(&name), sizeof target->device_name), name.at);
}

/* Each chunk is one zstd frame, which carries its own size and checksum. Empty if there is none. */
static Reader next_frame(Reader *file, uint64_t *size)
{
    size_t packed = ZSTD_findFrameCompressedSize(file->at, reader_left(file));
    *size = ZSTD_getFrameContentSize(file->at, reader_left(file));
    return read_part(file, ZSTD_isError(packed) || *size > UINT32_MAX ? 0 : packed);
}

static uint64_t unpacked_size(Reader file)
{
    uint64_t total = 0, size;
    for (Reader frame; frame = next_frame(&file, &size), reader_left(&frame) && total <= LARGEST_UNPACKED;)
        total += size;
    return total;
}

/* Returns whether it came to the last one. */
static bool read_chunks(Opener *opener, Reader file)
{
    static void (*const readers[CHUNK_END])(Opener *, Reader *) = {[CHUNK_ABOUT] = read_about,
                                                                   [CHUNK_IMAGE] = read_image,
                                                                   [CHUNK_SOURCE] = read_source,
                                                                   [CHUNK_STOP] = read_stop};
    ZSTD_DCtx *decompressor = ZSTD_createDCtx();
    uint64_t kind = 0, size;
    for (bool sound = true; sound && kind != CHUNK_END;) {
        Reader frame = next_frame(&file, &size);
        if (!reader_left(&frame))
            break;
        void *chunk = reallocate(NULL, size, 1);
        bool unpacked = ZSTD_decompressDCtx(decompressor, chunk, size, frame.at, reader_left(&frame)) == size;
        Reader in = reader_of(chunk, unpacked ? size : 0);
        opener->spent += CHUNK_COST;
        kind = read_uleb(&in);
        if (kind < CHUNK_END && readers[kind])
            readers[kind](opener, &in);
        sound = !in.overrun && !is_too_large(opener);
        free(chunk);
    }
    ZSTD_freeDCtx(decompressor);
    return kind == CHUNK_END;
}

static bool read_file(Target *target, Reader file, const char *path, Error *error)
{
    read_bytes(&file, strlen(RECORDING_MAGIC));
    uint32_t version = (uint32_t)read_fixed(&file, 4);
    if (version > RECORDING_VERSION)
        return fail(
            error,
            "%s is a recording of format version %u, and this warpsight reads up to %d: install a newer one",
            path, version, RECORDING_VERSION);
    if (unpacked_size(file) > LARGEST_UNPACKED)
        return fail(
            error,
            "%s unpacks to more than %d MB, the most that a recording may: record fewer blocks or stops",
            path, LARGEST_UNPACKED >> 20);
    Opener opener = {target, target->history, 0, 0, 0};
    bool whole = read_chunks(&opener, file);
    size_t stops = target->history->stills.count;
    if (is_too_large(&opener))
        return fail(error,
                    "%s holds more than a recording may (1 GB in memory; 128 MB or 4 million lines of "
                    "source): record fewer blocks or stops",
                    path);
    if (!stops)
        return fail(error, "%s is cut short or damaged before its first stop: copy or record it again", path);
    if (!whole)
        list_push(&target->damage, formatted("%s is cut short or damaged: showing its first %zu stop%s",
                                             base_name(path), stops, plural(stops)));
    history_show(target, 0);
    return true;
}

bool recording_recognises(Reader file)
{
    return reader_starts_with(file, RECORDING_MAGIC);
}

Target *recording_open(Reader file, const char *path, Error *error)
{
    Target *target = history_new_recording();
    bool opened = read_file(target, file, path, error);
    unmap_file(file);
    if (!opened)
        target_close(target);
    return opened ? target : NULL;
}
