/* Random histories, through a save and a load. WARPSIGHT_SEED chooses others. */
#include "tests/unit/unit.h"

#include <unistd.h>

#include "core/target/history/recording.h"

enum { HISTORIES = 200, MOST_STOPS = 12, ITEMS = 16 };

/* What was put in, kept apart from the store. */
typedef struct {
    uint64_t keys[ITEMS];
    struct Contents {
        bool kept;
        uint32_t size;
        uint8_t bytes[2 * PAGE_BYTES];
    } at[MOST_STOPS][ITEMS];
} Model;

static uint64_t below(uint64_t limit)
{
    return (uint64_t)lrand48() % limit;
}

/* Of any length, so that each length of a ULEB128 comes up. */
static uint64_t any_number(void)
{
    return ((uint64_t)mrand48() << 32 ^ (uint32_t)mrand48()) >> below(64);
}

static uint32_t any_word(void)
{
    return (uint32_t)mrand48() >> below(32);
}

static void add_warp(Snapshot *snapshot, const Grid *grid)
{
    Warp *warp = list_push(&snapshot->warps, {.grid = grid->id, .device = grid->device});
    warp->block = any_number() % dim3_volume(grid->blocks);
    warp->number = (uint32_t)below(32);
    warp->slot = (uint32_t)below(64);
    uint32_t *const words[] = {&warp->sm, &warp->active, &warp->faulted, &warp->exception};
    for (size_t i = 0; i < COUNT(words); i++)
        *words[i] = any_word();
    warp->valid = any_word() | 1u << below(32);
    warp->error_pc = any_number();
    warp->moves = (uint32_t)below(2);
    warp->broken = below(2);
    warp->trapped = below(2);
    EACH_LANE (lane, warp->valid)
        warp->pc[lane] = any_number();
}

static Snapshot *any_snapshot(void)
{
    Snapshot *snapshot = snapshot_new();
    snapshot->partial = below(2);
    snapshot->has_idle_sm = below(2);
    snapshot->orphan = (OrphanFault){any_word(), any_word(), any_word(), any_number()};
    for (uint64_t grids = below(4); grids--;) {
        Grid grid = {any_number(),
                     any_number(),
                     any_number(),
                     any_number(),
                     any_word(),
                     any_word(),
                     {any_word() / 2 | 1, (uint16_t)any_word() | 1, (uint16_t)any_word() | 1},
                     {16, 16, 4}};
        list_push(&snapshot->grids, grid);
        for (uint64_t warps = below(6); warps--;)
            add_warp(snapshot, &grid);
    }
    snapshot_seal(snapshot);
    return snapshot;
}

/* From one stop to the next an item is dropped, left alone, changed in a byte, or given another size. */
static void change(struct Contents *contents)
{
    contents->kept = below(4);
    if (!below(4))
        contents->size = (uint32_t)below(sizeof contents->bytes + 1);
    if (below(2))
        contents->bytes[below(sizeof contents->bytes)] = (uint8_t)any_word();
}

static Target *any_history(Model *model)
{
    Target *target = history_new_recording();
    History *history = target->history;
    *model = (Model){0};
    history->every_line = below(2);
    snprintf(target->device_name, sizeof target->device_name, "GPU %*u", (int)below(130), any_word());
    for (size_t item = 0; item < ITEMS; item++)
        model->keys[item] = item_key((unsigned)below(ITEM_GLOBAL + 1), any_number(), item);
    for (size_t stop = 0, stops = 1 + below(MOST_STOPS); stop < stops; stop++) {
        Outcome outcome = {.reason = (StopReason)below(STOP_EXITED + 1),
                           .thread = {any_number(), any_number(), any_word(), any_word()},
                           .unentered = any_word(),
                           .status = (int)below(256),
                           .signal = (int)below(65)};
        history_add(history,
                    (Still){history->stamps + 1 + (uint32_t)below(3), any_snapshot(), NULL, outcome});
        for (size_t item = 0; item < ITEMS; item++) {
            struct Contents *contents = &model->at[stop][item];
            *contents = model->at[stop - (stop > 0)][item];
            change(contents);
            if (contents->kept)
                store_put(&history->store, model->keys[item], history->stamps, history->stamps,
                          contents->bytes, contents->size);
        }
    }
    return target;
}

#define SAME(field) assert_memory_equal(&a->field, &b->field, sizeof a->field)

static void assert_same_grid(const Grid *a, const Grid *b)
{
    assert_memory_equal(a, b, offsetof(Grid, threads) + sizeof a->threads);
}

static void assert_same_warp(const Warp *a, const Warp *b)
{
    assert_memory_equal(a, b, offsetof(Warp, exception) + sizeof a->exception);
    SAME(error_pc);
    SAME(broken);
    SAME(trapped);
    SAME(pc);
}

static void assert_same_stop(const Still *a, const Still *b)
{
    SAME(stamp);
    SAME(outcome.reason);
    SAME(outcome.thread);
    SAME(outcome.unentered);
    SAME(outcome.status);
    SAME(outcome.signal);
    SAME(snapshot->partial);
    SAME(snapshot->has_idle_sm);
    SAME(snapshot->orphan.exception);
    SAME(snapshot->orphan.device);
    SAME(snapshot->orphan.sm);
    SAME(snapshot->orphan.error_pc);
    SAME(snapshot->grids.count);
    SAME(snapshot->warps.count);
    for (size_t i = 0; i < a->snapshot->grids.count; i++)
        assert_same_grid(&a->snapshot->grids.at[i], &b->snapshot->grids.at[i]);
    for (size_t i = 0; i < a->snapshot->warps.count; i++) {
        assert_same_warp(&a->snapshot->warps.at[i], &b->snapshot->warps.at[i]);
        SAME(moved[i]);
    }
}

/* As far as the loaded one goes. */
static void assert_same_history(const History *saved, const History *loaded, const Model *model)
{
    assert_int_equal(saved->every_line, loaded->every_line);
    for (size_t stop = 0; stop < loaded->stills.count; stop++) {
        assert_same_stop(&saved->stills.at[stop], &loaded->stills.at[stop]);
        for (size_t item = 0; item < ITEMS; item++) {
            const struct Contents *expected = &model->at[stop][item];
            const Version *found =
                store_get(&loaded->store, model->keys[item], loaded->stills.at[stop].stamp);
            check(expected->kept ? found && found->size == expected->size &&
                                       memcmp(found->bytes, expected->bytes, found->size) == 0
                                 : !found,
                  "item %zu at stop %zu", item, stop);
        }
    }
}

static Target *load(const char *path, size_t *size)
{
    Reader file;
    assert_true(map_file(path, &file));
    *size = reader_left(&file);
    return recording_open(file, path, &(Error){0});
}

TEST(what_is_saved_is_loaded_and_so_is_any_first_part_of_it)
{
    char path[] = "/tmp/warpsight-recording-XXXXXX";
    close(mkstemp(path));
    const char *seed = getenv("WARPSIGHT_SEED");
    srand48(seed ? strtol(seed, NULL, 10) : 1);
    Model *model = NEW(Model);
    for (int round = 0; round < HISTORIES; round++) {
        size_t size;
        Target *saved = any_history(model);
        KeptSource source = {"a.cu", {(char *)model->at, below(sizeof model->at), 0}};
        assert_true(recording_save(saved, &source, 1, path, &(Error){0}));
        Target *whole = load(path, &size);
        check(whole && !whole->damage.count, "round %d", round);
        assert_int_equal(whole->history->stills.count, saved->history->stills.count);
        assert_string_equal(whole->device_name, saved->device_name);
        assert_int_equal(whole->history->sources.at[0].text.count, source.text.count);
        assert_memory_equal(whole->history->sources.at[0].text.at, source.text.at, source.text.count);
        assert_same_history(saved->history, whole->history, model);

        assert_int_equal(truncate(path, (off_t)below(size)), 0);
        Target *part = load(path, &size);
        check(!part || part->damage.count, "round %d, cut to %zu", round, size);
        if (part)
            assert_same_history(saved->history, part->history, model);
        target_close(part);
        target_close(whole);
        target_close(saved);
    }
    free(model);
    unlink(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_saved_is_loaded_and_so_is_any_first_part_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
