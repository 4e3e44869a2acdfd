#include "tests/unit/unit.h"

#include "core/scene/transcript.h"

/* A pipe may cut the text anywhere, so every size of piece must give the same lines. */
static void assert_lines(const char *text, const char *expected)
{
    for (size_t size = strlen(text), piece = 1; piece <= size; piece++) {
        Transcript transcript = {0};
        Buffer joined = {0};
        for (size_t at = 0; at < size; at += piece)
            transcript_add(&transcript, TONE_PLAIN, text + at, MIN(piece, size - at));
        EACH (line, &transcript.lines)
            buffer_print(&joined, "[%s]", buffer_text(&line->text));
        assert_string_equal(buffer_text(&joined), expected);
        list_free(&joined);
        transcript_free(&transcript);
    }
}

TEST(lines_and_characters_survive_any_cut)
{
    assert_lines("one\r\n\n\u4e16\U0001f600\nopen", "[one][][\u4e16\U0001f600][open]");
}

TEST(a_progress_line_redraws_itself)
{
    assert_lines("10%\r20%\rdone\r\r\nnext", "[done][next]");
}

TEST(an_escape_is_not_passed_on)
{
    assert_lines("\033]0;title\a\n", "[^[]0;title^G]");
}

TEST(a_flood_keeps_its_latest_lines)
{
    enum { LINES = 50000 };
    Transcript transcript = {0};
    for (int i = 0; i < LINES; i++)
        transcript_add(&transcript, TONE_PLAIN, "old\n", 4);
    transcript_add(&transcript, TONE_ERROR, "new\n", 4);
    assert_in_range(transcript.lines.count, 1000, LINES / 2);
    assert_string_equal(buffer_text(&transcript.lines.at[transcript.lines.count - 1].text), "new");
    assert_int_equal(transcript.lines.at[transcript.lines.count - 1].tone, TONE_ERROR);
    transcript_free(&transcript);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_and_characters_survive_any_cut),
        cmocka_unit_test(a_progress_line_redraws_itself),
        cmocka_unit_test(an_escape_is_not_passed_on),
        cmocka_unit_test(a_flood_keeps_its_latest_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
