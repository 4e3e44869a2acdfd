#include "tests/unit/unit.h"

#include <errno.h>

TEST(numbers_are_little_endian)
{
    Reader in = BYTES(1, 2, 3, 4, 5, 6, 7);
    assert_int_equal(read_fixed(&in, 1), 1);
    assert_int_equal(read_fixed(&in, 2), 0x0302);
    assert_int_equal(read_fixed(&in, 4), 0x07060504);
    assert_false(in.overrun);
}

TEST(an_overrun_yields_zeros_and_sticks)
{
    Reader in = BYTES(0xff, 0xff, 0xff);
    assert_int_equal(read_fixed(&in, 4), 0);
    assert_int_equal(read_fixed(&in, 1), 0);
    assert_true(read_part(&in, 0).overrun);
}

TEST(a_huge_size_does_not_wrap_round)
{
    Reader in = BYTES(1, 2);
    Reader part = read_part(&in, UINT64_MAX);
    assert_true(part.overrun);
    assert_int_equal(reader_left(&part), 0);
}

TEST(a_part_ends_where_it_was_cut)
{
    Reader in = BYTES(1, 2, 3), part = read_part(&in, 1);
    assert_int_equal(read_fixed(&part, 2), 0);
    assert_int_equal(read_fixed(&in, 2), 0x0302);
    assert_false(in.overrun);
}

TEST(leb128)
{
    Reader in = BYTES(0xb9, 0x64, 0x7e, 0xff, 0x00, 0x80, 0x7f, 0x80);
    assert_int_equal(read_uleb(&in), 12857);
    assert_int_equal(read_sleb(&in), -2);
    assert_int_equal(read_sleb(&in), 127);
    assert_int_equal(read_sleb(&in), -128);
    assert_false(in.overrun);
    read_uleb(&in);
    assert_true(in.overrun);
}

TEST(leb128_of_every_length_reads_back)
{
    Buffer out = {0};
    for (unsigned shift = 0; shift < 64; shift++)
        buffer_add_uleb(&out, UINT64_MAX >> shift);
    Reader in = reader_of(out.at, out.count);
    for (unsigned shift = 0; shift < 64; shift++)
        assert_int_equal(read_uleb(&in), UINT64_MAX >> shift);
    list_free(&out);
}

TEST(text_needs_its_nul)
{
    Reader in = BYTES('a', 0, 'b');
    assert_string_equal(read_text(&in), "a");
    assert_string_equal(read_text(&in), "");
    assert_true(in.overrun);
}

TEST(a_buffer_is_always_text)
{
    Buffer out = {0};
    assert_string_equal(buffer_text(&out), "");
    buffer_print(&out, "%s%1000d", "ab", 7);
    assert_int_equal(strlen(buffer_text(&out)), 1002);
    buffer_cut(&out, 1);
    buffer_add_text(&out, "c");
    assert_string_equal(buffer_text(&out), "ac");
    list_free(&out);
}

TEST(only_regular_files_are_mapped)
{
    Reader contents;
    assert_false(map_file("tests", &contents));
    assert_int_equal(errno, EISDIR);
    assert_false(map_file("/dev/null", &contents));
    assert_int_equal(errno, ESPIPE);
    assert_false(map_file("tests/absent", &contents));
    assert_int_equal(errno, ENOENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_little_endian),
        cmocka_unit_test(an_overrun_yields_zeros_and_sticks),
        cmocka_unit_test(a_huge_size_does_not_wrap_round),
        cmocka_unit_test(a_part_ends_where_it_was_cut),
        cmocka_unit_test(leb128),
        cmocka_unit_test(leb128_of_every_length_reads_back),
        cmocka_unit_test(text_needs_its_nul),
        cmocka_unit_test(a_buffer_is_always_text),
        cmocka_unit_test(only_regular_files_are_mapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
