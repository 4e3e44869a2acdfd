#include "tests/unit/unit.h"

#include "core/base/text.h"
#include "core/symbols/sources.h"

#define LITERAL(text) reader_of(text, sizeof(text) - 1)

static void assert_safe(Reader text, const char *expected)
{
    Buffer out = {0};
    text_add_safe(&out, (const char *)text.at, reader_left(&text));
    assert_string_equal(buffer_text(&out), expected);
    list_free(&out);
}

static void assert_lines(Reader file, const char *expected)
{
    Buffer joined = {0};
    Texts lines = text_lines(file);
    EACH (line, &lines)
        buffer_print(&joined, "[%s]", *line);
    assert_string_equal(buffer_text(&joined), expected);
    list_free(&joined);
    texts_free(&lines);
}

TEST(control_characters_are_spelled_out)
{
    assert_safe(LITERAL("\033[2J\a\0\177\r"), "^[[2J^G^@^?^M");
    assert_safe(LITERAL("a\tb\n\u00e9\u4e16"), "a\tb\n\u00e9\u4e16");
}

TEST(what_a_terminal_would_obey_or_misread_is_replaced)
{
    assert_safe(BYTES(0xc2, 0x9b, 'm'), "\ufffdm"); /* CSI */
    assert_safe(BYTES(0x9b, 'm'), "\ufffdm");
    assert_safe(BYTES(0xe2, 0x80, 0xae), "\ufffd"); /* right-to-left override */
    assert_safe(BYTES(0xc0, 0x9b), "\ufffd\ufffd"); /* an overlong escape */
    assert_safe(BYTES('a', 0xe4, 0xb8), "a\ufffd\ufffd");
}

TEST(an_unfinished_character_is_measured)
{
    const char *text = "a\U0001f600";
    for (size_t size = 1; size < 5; size++)
        assert_int_equal(text_unfinished(text, size), size - 1);
    assert_int_equal(text_unfinished(text, 5), 0);
    assert_int_equal(text_unfinished("", 0), 0);
}

TEST(lines_end_in_any_way)
{
    assert_lines(LITERAL("a\nb\r\nc\rd"), "[a][b][c][d]");
    assert_lines(LITERAL("\n\r\n"), "[][]");
    assert_lines(LITERAL(""), "");
}

TEST(byte_order_marks_are_understood)
{
    assert_lines(LITERAL("\ufeffa\n"), "[a]");
    assert_lines(BYTES(0xff, 0xfe, 0xe9, 0, '\r', 0, '\n', 0, 'b', 0), "[\u00e9][b]");
    assert_lines(BYTES(0xfe, 0xff, 0, 'a'), "[a]");
}

TEST(damaged_utf16_loses_only_the_damage)
{
    assert_lines(BYTES(0xff, 0xfe, 'a', 0, 0, 0xdc, '\n', 0, 'b', 0), "[a\ufffd][b]");
}

TEST(words_and_numbers_are_taken_whole)
{
    const char *text = "Block  12 blocks";
    uint64_t number = 0;
    assert_true(take_word(&text, "block"));
    assert_true(take_number(&text, &number));
    assert_int_equal(number, 12);
    assert_false(take_word(&text, "block"));
    assert_string_equal(text, "blocks");
    const char *bad[] = {"", "-1", "12ab", "18446744073709551616"};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_false(take_number(&bad[i], &number));
}

TEST(trimming_keeps_inner_space_and_whole_characters)
{
    const char *cases[][2] = {{" \ta b\u00a0\n", "a b"}, {"\u00a0\u00e0", "\u00e0"}, {" ", ""}, {"", ""}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *text = trimmed(cases[i][0], strlen(cases[i][0]));
        assert_string_equal(text, cases[i][1]);
        free(text);
    }
}

TEST(distance_counts_edits_and_ignores_case)
{
    assert_int_equal(text_distance("kitten", "sitting"), 3);
    assert_int_equal(text_distance("vecadd", "vecAdd"), 0);
    assert_int_equal(text_distance("", "abc"), 3);
}

TEST(a_path_matches_by_whole_components)
{
    assert_true(path_matches("/src/demos/add.cu", "add.cu"));
    assert_true(path_matches("/src/demos/add.cu", "../demos/add.cu"));
    assert_true(path_matches("/src/demos/add.cu", "/src/demos/add.cu"));
    assert_false(path_matches("/src/demos/vecadd.cu", "add.cu"));
    assert_false(path_matches("/src/demos/add.cu", "tests/add.cu"));
    assert_false(path_matches("/src/demos/add.cu", ""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(control_characters_are_spelled_out),
        cmocka_unit_test(what_a_terminal_would_obey_or_misread_is_replaced),
        cmocka_unit_test(an_unfinished_character_is_measured),
        cmocka_unit_test(lines_end_in_any_way),
        cmocka_unit_test(byte_order_marks_are_understood),
        cmocka_unit_test(damaged_utf16_loses_only_the_damage),
        cmocka_unit_test(words_and_numbers_are_taken_whole),
        cmocka_unit_test(trimming_keeps_inner_space_and_whole_characters),
        cmocka_unit_test(distance_counts_edits_and_ignores_case),
        cmocka_unit_test(a_path_matches_by_whole_components),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
