#include "tests/unit/unit.h"

#include "core/base/table.h"

TEST(a_table_keeps_its_keys_as_it_grows)
{
    static char values[1000];
    Table table = {0};
    assert_null(table_get(&table, 0));
    for (uint64_t i = 0; i < COUNT(values); i++)
        table_put(&table, i << 32, &values[i]);
    for (uint64_t i = 0; i < COUNT(values); i++)
        assert_ptr_equal(table_get(&table, i << 32), &values[i]);
    assert_null(table_get(&table, 1));
    table_put(&table, 0, &values[5]);
    assert_ptr_equal(table_get(&table, 0), &values[5]);
    table_free(&table);
}

TEST(a_set_is_ordered_and_has_no_twins)
{
    Numbers set = {0};
    for (uint64_t i = 0; i < 200; i++)
        assert_int_equal(numbers_add(&set, i * 37 % 100), i < 100);
    for (uint64_t i = 0; i < 100; i++)
        assert_int_equal(numbers_rank(&set, i), i);
    assert_false(numbers_has(&set, 100));
    list_remove(&set, set.at + 1);
    assert_false(numbers_has(&set, 1));
    assert_true(numbers_has(&set, 99));
    list_free(&set);
}

TEST(an_arena_gives_aligned_zeros)
{
    Arena arena = {0};
    for (size_t size = 1; size < 100000; size *= 3) {
        char *bytes = arena_allocate(&arena, 1, size);
        assert_int_equal((uintptr_t)bytes % 16, 0);
        assert_int_equal(bytes[0] | bytes[size - 1], 0);
        memset(bytes, 0xff, size);
    }
    arena_free(&arena);
}

TEST(interned_texts_compare_by_address)
{
    char copy[] = "warp";
    assert_ptr_equal(intern(copy), intern("warp"));
    assert_ptr_not_equal(intern("warp"), intern("lane"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_keeps_its_keys_as_it_grows),
        cmocka_unit_test(a_set_is_ordered_and_has_no_twins),
        cmocka_unit_test(an_arena_gives_aligned_zeros),
        cmocka_unit_test(interned_texts_compare_by_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
