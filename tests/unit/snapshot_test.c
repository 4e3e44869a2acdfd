#include "tests/unit/unit.h"

#include "core/target/snapshot.h"

enum { GRID = 7 };

static ThreadId id(uint64_t block, uint32_t thread)
{
    return (ThreadId){.grid = GRID, .block = block, .thread = thread};
}

static Warp *add(Snapshot *snapshot, uint64_t grid, uint64_t block, uint32_t number, uint32_t valid)
{
    return list_push(&snapshot->warps,
                     {.grid = grid, .block = block, .number = number, .valid = valid, .active = valid});
}

/* Blocks 2 and 5 of 1000, of 72 threads each. Block 5 has lost warp 0, and lane 0 of warp 1. */
static Snapshot *sample(void)
{
    Snapshot *snapshot = snapshot_new();
    list_push(&snapshot->grids, {.id = GRID, .blocks = {1000, 1, 1}, .threads = {8, 3, 3}});
    add(snapshot, GRID, 5, 2, UINT32_MAX);
    add(snapshot, GRID, 5, 1, ~1u);
    add(snapshot, GRID, 2, 0, UINT32_MAX);
    snapshot_seal(snapshot);
    return snapshot;
}

TEST(x_runs_fastest_and_the_largest_grid_fits)
{
    const Dim3 size = {0x7fffffff, 65535, 65535}, last = {0x7ffffffe, 65534, 65534};
    assert_int_equal(dim3_flatten((Dim3){1, 2, 1}, (Dim3){5, 3, 3}), 26);
    assert_string_equal(dim3_text(dim3_unflatten(26, (Dim3){5, 3, 3})).text, "(1,2,1)");
    assert_int_equal(dim3_flatten(last, size), dim3_volume(size) - 1);
    assert_string_equal(dim3_text(dim3_unflatten(dim3_volume(size) - 1, size)).text, dim3_text(last).text);
}

TEST(sealing_drops_what_cannot_be_right)
{
    Snapshot *snapshot = sample();
    list_push(&snapshot->grids, {.id = 1, .blocks = {1, 1, 1}, .threads = {32, 1, 1}});
    list_push(&snapshot->grids, {.id = 2, .blocks = {1, 1, 1}, .threads = {64, 64, 1}});
    list_push(&snapshot->grids, {.id = 3, .blocks = {1, 0, 1}, .threads = {32, 1, 1}});
    add(snapshot, 2, 0, 0, 1);
    add(snapshot, 3, 0, 0, 1);
    add(snapshot, 4, 0, 0, 1);
    add(snapshot, GRID, 1000, 0, 1);
    add(snapshot, GRID, 2, 3, 1);
    add(snapshot, GRID, 2, 1, 0);
    add(snapshot, GRID, 2, 0, UINT32_MAX);
    snapshot_seal(snapshot);
    assert_int_equal(snapshot->grids.count, 1);
    assert_int_equal(snapshot->warps.count, 3);
    assert_int_equal(snapshot_warp(snapshot, id(5, 64))->valid, 0xff);
    snapshot_release(snapshot);
}

TEST(threads_are_found_by_name)
{
    Snapshot *snapshot = sample();
    assert_true(same_thread(thread_id(snapshot_thread(snapshot, id(5, 33))), id(5, 33)));
    assert_null(snapshot_thread(snapshot, id(5, 32)).warp);
    assert_int_equal(snapshot_block_warps(snapshot, id(5, 0)).count, 2);
    assert_int_equal(snapshot_block_warps(snapshot, id(3, 0)).count, 0);
    assert_int_equal(snapshot_grid_warps(snapshot, id(9, 9)).count, 3);
    assert_null(snapshot_thread(NULL, id(5, 33)).warp);
    snapshot_release(snapshot);
}

TEST(the_nearest_thread_is_of_the_warp_then_the_block_then_the_grid)
{
    Snapshot *snapshot = sample();
    assert_true(same_thread(thread_id(snapshot_nearest(snapshot, id(5, 80))), id(5, 64)));
    assert_true(same_thread(thread_id(snapshot_nearest(snapshot, id(5, 0))), id(5, 33)));
    assert_true(same_thread(thread_id(snapshot_nearest(snapshot, id(9, 0))), id(2, 0)));
    assert_true(same_thread(thread_id(snapshot_nearest(snapshot, (ThreadId){.grid = 1})), id(2, 0)));
    snapshot_release(snapshot);
}

TEST(an_absent_thread_has_a_reason)
{
    Snapshot *snapshot = sample();
    assert_string_equal(snapshot_why_absent(snapshot, id(5, 32)), "has exited");
    assert_non_null(strstr(snapshot_why_absent(snapshot, id(5, 72)), "does not exist"));
    assert_non_null(strstr(snapshot_why_absent(snapshot, id(3, 0)), "block that has finished"));
    assert_non_null(strstr(snapshot_why_absent(snapshot, id(6, 0)), "has not started"));
    assert_non_null(strstr(snapshot_why_absent(snapshot, (ThreadId){.grid = 1}), "kernel that has finished"));
    snapshot->has_idle_sm = true;
    assert_non_null(strstr(snapshot_why_absent(snapshot, id(6, 0)), "finished or not yet started"));
    snapshot_release(snapshot);
}

TEST(a_fault_is_shown_in_a_lane_that_ran)
{
    Snapshot *snapshot = sample();
    assert_null(snapshot_faulted(snapshot).warp);
    Warp *warp = add(snapshot, GRID, 3, 1, UINT32_MAX);
    warp->exception = 4;
    warp->faulted = UINT32_MAX;
    warp->active = 0xf0;
    snapshot_seal(snapshot);
    assert_true(same_thread(thread_id(snapshot_faulted(snapshot)), id(3, 36)));
    snapshot_release(snapshot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x_runs_fastest_and_the_largest_grid_fits),
        cmocka_unit_test(sealing_drops_what_cannot_be_right),
        cmocka_unit_test(threads_are_found_by_name),
        cmocka_unit_test(the_nearest_thread_is_of_the_warp_then_the_block_then_the_grid),
        cmocka_unit_test(an_absent_thread_has_a_reason),
        cmocka_unit_test(a_fault_is_shown_in_a_lane_that_ran),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
