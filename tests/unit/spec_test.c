/* Where a breakpoint lands in frames.cu, and why it lands nowhere. */
#include "tests/unit/unit.h"

#include "core/control/spec.h"
#include "tests/unit/cubins.h"

static Spec parsed(const char *text)
{
    Spec spec;
    Error error;
    check(spec_parse(&spec, text, (Line){0}, &error), "%s", error.text);
    return spec;
}

/* With no mark, any line will do. */
static void assert_lands(Image *image, const char *text, size_t places, const char *mark)
{
    Spec spec = parsed(text);
    Matches matches = {0};
    spec_resolve(&spec, image, &matches);
    check(matches.count == places, "`%s` on sm_%u is in %zu places", text, image->architecture,
          matches.count);
    EACH (match, &matches)
        check(!mark || match->line.number == marked_line("frames", mark), "`%s` on sm_%u is at line %u", text,
              image->architecture, match->line.number);
    list_free(&matches);
    spec_free(&spec);
}

static void assert_line_lands(Image *image, const char *from, int distance, size_t places, const char *mark)
{
    char *text = formatted("programs/frames.cu:%d", (int)marked_line("frames", from) + distance);
    assert_lands(image, text, places, mark);
    free(text);
}

static void assert_explains(Image *image, const char *text, const char *words)
{
    Spec spec = parsed(text);
    Clues clues = {0};
    assert_lands(image, text, 0, NULL);
    spec_gather_clues(&spec, image, &clues);
    char *why = spec_explain(&spec, &clues, "frames");
    check(strstr(why, words), "`%s` in `%s`", words, why);
    free(why);
    spec_free(&spec);
}

TEST(by_name)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("frames-debug", sm);
        assert_lands(image, "nested", 1, "nested");
        assert_lands(image, "_Z6nestedPi", 1, "nested");
        assert_lands(image, "frames.cu:descend", 1, "descend");
        assert_lands(image, "other.cu:descend", 0, NULL);
        assert_lands(image, "scale", 2, "scale");
        assert_lands(image, "math::scale<int, 2>", 1, "scale");
        assert_lands(image, "'scale<unsigned int,3>'", 1, "scale");
        assert_lands(image, "void math::scale<int, 2>(int*)", 1, "scale");
        assert_lands(image, "square", 2, NULL);
        image_close(image);
    }
}

TEST(by_line)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("frames-debug", sm);
        assert_line_lands(image, "call", 0, 1, "call");
        assert_line_lands(image, "looped", 0, 1, "looped");
        assert_line_lands(image, "scale", 0, 2, "scale");
        assert_line_lands(image, "square", 0, 2, "square");
        assert_line_lands(image, "twice", 0, 2, "twice");
        image_close(image);
    }
}

TEST(a_line_without_code_means_the_next_in_its_function)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("frames-debug", sm);
        assert_line_lands(image, "nested", -2, 1, "nested");
        assert_line_lands(image, "nested", -1, 1, "nested");
        assert_line_lands(image, "meet", -1, 1, "meet");
        assert_line_lands(image, "nested", -3, 0, NULL);
        image_close(image);
    }
}

TEST(in_an_optimised_build)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("frames-optimised", sm);
        assert_lands(image, "nested", 1, NULL);
        assert_lands(image, "descend", 1, NULL);
        assert_lands(image, "twice", 2, NULL);
        assert_line_lands(image, "scale", 0, 2, "scale");
        assert_line_lands(image, "store", 0, 1, "store");
        image_close(image);
    }
}

TEST(a_miss_is_explained)
{
    Image *image = cubin_open("frames-debug", 90);
    assert_explains(image, "nestde", "did you mean nested?");
    assert_explains(image, "frame.cu:30", "did you mean frames.cu?");
    assert_explains(image, "main", "host code");
    assert_explains(image, "frames.cu:999", "line 999 has no device code");
    image_close(image);
}

TEST(what_is_no_location_is_refused)
{
    const char *texts[] = {"", "+1", "a.cu:", "a.cu:0", "a.cu:12x", "12 13", "*", "*0x11", "a.cu:4294967296"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        Spec spec;
        Error error;
        check(!spec_parse(&spec, texts[i], (Line){0}, &error), "`%s`", texts[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_name),
        cmocka_unit_test(by_line),
        cmocka_unit_test(a_line_without_code_means_the_next_in_its_function),
        cmocka_unit_test(in_an_optimised_build),
        cmocka_unit_test(a_miss_is_explained),
        cmocka_unit_test(what_is_no_location_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
