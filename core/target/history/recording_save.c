#include <sys/stat.h>
#include <zstd.h>

#include "core/base/draft.h"
#include "core/target/history/recording.h"

typedef struct {
    FILE *file;
    ZSTD_CCtx *compressor;
    Buffer chunk;
    uint64_t unpacked;
    const char *trouble;
} Writer;

static void put(Writer *writer, uint64_t number)
{
    buffer_add_uleb(&writer->chunk, number);
}

static void put_bytes(Writer *writer, const void *bytes, size_t size)
{
    put(writer, size);
    buffer_add(&writer->chunk, bytes, size);
}

static void put_all(Writer *writer, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put(writer, numbers[i]);
}

#define PUT(writer, ...)                                                                                     \
    put_all(writer, (const uint64_t[]){__VA_ARGS__}, COUNT(((const uint64_t[]){__VA_ARGS__})))

static void end_chunk(Writer *writer)
{
    if ((writer->unpacked += writer->chunk.count) > LARGEST_UNPACKED) {
        writer->trouble = "it would unpack to over 512 MB, and so could not be opened";
        buffer_cut(&writer->chunk, 0);
        return;
    }
    size_t room = ZSTD_compressBound(writer->chunk.count);
    void *frame = allocate(room, 1);
    size_t size = ZSTD_compress2(writer->compressor, frame, room, writer->chunk.at, writer->chunk.count);
    if (ZSTD_isError(size))
        writer->trouble = ZSTD_getErrorName(size);
    else
        fwrite(frame, 1, size, writer->file);
    buffer_cut(&writer->chunk, 0);
    free(frame);
}

ModuleList recording_modules(Target *target)
{
    Numbers images = {0};
    ModuleList modules = {0};
    EACH (still, &target->history->stills) {
        EACH (grid, &still->snapshot->grids) {
            const Function *kernel = target_code(target, grid->entry).function;
            numbers_add(&images, kernel ? (uintptr_t)kernel->image : 0);
        }
    }
    EACH (module, &target->modules.all)
        if ((*module)->image && !(*module)->is_drivers && numbers_has(&images, (uintptr_t)(*module)->image))
            list_push(&modules, *module);
    list_free(&images);
    return modules;
}

static void write_image(Writer *writer, const Module *module)
{
    size_t loaded = 0;
    EACH (function, &module->image->functions)
        loaded += function->address != 0;
    PUT(writer, CHUNK_IMAGE, module->device, loaded);
    EACH (function, &module->image->functions)
        if (function->address)
            PUT(writer, function->section, function->address);
    put_bytes(writer, module->image->bytes, module->image->size);
    end_chunk(writer);
}

static void write_snapshot(Writer *writer, const Still *still)
{
    const Snapshot *snapshot = still->snapshot;
    const OrphanFault *orphan = &snapshot->orphan;
    PUT(writer, snapshot->partial, snapshot->has_idle_sm, orphan->exception, orphan->device, orphan->sm,
        orphan->error_pc, snapshot->grids.count);
    EACH (grid, &snapshot->grids)
        PUT(writer, grid->device, grid->id, grid->entry, grid->local_window, grid->shared_window,
            grid->blocks_begun, grid->blocks.x, grid->blocks.y, grid->blocks.z, grid->threads.x,
            grid->threads.y, grid->threads.z);
    put(writer, snapshot->warps.count);
    EACH (warp, &snapshot->warps) {
        PUT(writer, warp->device, warp->grid, warp->block, warp->number, warp->sm, warp->slot, warp->valid,
            warp->active, warp->faulted, warp->exception, warp->error_pc, warp->broken, warp->trapped,
            still_moved(still, warp));
        uint64_t previous = 0;
        EACH_LANE (lane, warp->valid) {
            put(writer, warp->pc[lane] ^ previous);
            previous = warp->pc[lane];
        }
    }
}

typedef struct {
    const Item *item;
    const Version *version;
} Change;

typedef LIST(Change) Changes;

static int compare_changes(const void *left, const void *right)
{
    const Change *a = left, *b = right;
    return a->version->from != b->version->from ? ORDER(a->version->from, b->version->from)
                                                : ORDER(a->item->key, b->item->key);
}

/* Little changes from stop to stop, so the difference from the item's previous version is mostly zeros. */
static void write_change(Writer *writer, const Change *change, uint64_t previous_key)
{
    const Version *version = change->version,
                  *before = version > change->item->versions.at ? version - 1 : NULL;
    PUT(writer, change->item->key ^ previous_key, version->from, version->to - version->from, version->size);
    uint8_t *bytes = buffer_extend(&writer->chunk, version->size);
    for (size_t i = 0; i < version->size; i++)
        bytes[i] = version->bytes[i] ^ (before && i < before->size ? before->bytes[i] : 0);
}

static void write_stops(Writer *writer, const History *history)
{
    Changes changes = {0};
    EACH (slot, &history->store.items) {
        const Item *item = slot->value;
        for (size_t i = 0; item && i < item->versions.count; i++)
            list_push(&changes, {item, &item->versions.at[i]});
    }
    list_sort(&changes, compare_changes);
    size_t next = 0;
    EACH (still, &history->stills) {
        const Outcome *outcome = &still->outcome;
        PUT(writer, CHUNK_STOP, still->stamp, outcome->reason, outcome->thread.device, outcome->thread.grid,
            outcome->thread.block, outcome->thread.thread, outcome->unentered, (uint64_t)outcome->status,
            (uint64_t)outcome->signal);
        write_snapshot(writer, still);
        for (uint64_t key = 0; next < changes.count && changes.at[next].version->from <= still->stamp;
             key = changes.at[next++].item->key)
            write_change(writer, &changes.at[next], key);
        end_chunk(writer);
    }
    list_free(&changes);
}

static void write_recording(Writer *writer, Target *target, const KeptSource *sources, size_t source_count)
{
    const uint32_t version = RECORDING_VERSION;
    fputs(RECORDING_MAGIC, writer->file);
    fwrite(&version, sizeof version, 1, writer->file);
    PUT(writer, CHUNK_ABOUT, target->history->every_line);
    put_bytes(writer, target->device_name, strlen(target->device_name));
    end_chunk(writer);
    ModuleList modules = recording_modules(target);
    EACH (module, &modules)
        write_image(writer, *module);
    list_free(&modules);
    for (size_t i = 0; i < source_count; i++) {
        const KeptSource *source = &sources[i];
        put(writer, CHUNK_SOURCE);
        put_bytes(writer, source->path, strlen(source->path));
        put_bytes(writer, source->text.at, source->text.count);
        end_chunk(writer);
    }
    write_stops(writer, target->history);
    put(writer, CHUNK_END);
    end_chunk(writer);
}

bool recording_save(Target *target, const KeptSource *sources, size_t source_count, const char *path,
                    Error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(error, "cannot write %s: it is not a regular file", path);
    Draft draft;
    if (!draft_open(&draft, path, error))
        return false;
    Writer writer = {.file = draft.file, .compressor = ZSTD_createCCtx()};
    ZSTD_CCtx_setParameter(writer.compressor, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(writer.compressor, ZSTD_c_compressionLevel, 9);
    write_recording(&writer, target, sources, source_count);
    ZSTD_freeCCtx(writer.compressor);
    list_free(&writer.chunk);
    if (!writer.trouble)
        return draft_commit(&draft, error);
    draft_discard(&draft);
    return fail(error, "cannot write %s: %s", path, writer.trouble);
}
