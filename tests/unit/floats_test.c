#include "tests/unit/unit.h"

#include <math.h>

#include "core/eval/floats.h"

static const Type half = {.kind = TYPE_FLOAT, .size = 2},
                  brain = {.kind = TYPE_FLOAT, .size = 2, .format = FLOAT_BRAIN},
                  e4m3 = {.kind = TYPE_FLOAT, .size = 1, .format = FLOAT_E4M3},
                  e5m2 = {.kind = TYPE_FLOAT, .size = 1, .format = FLOAT_E5M2};

static void assert_prints(const Type *type, uint64_t bits, const char *expected)
{
    Buffer out = {0};
    float_print(&out, type, bits);
    assert_string_equal(buffer_text(&out), expected);
    list_free(&out);
}

static double printed(const Type *type, uint64_t bits)
{
    Buffer out = {0};
    float_print(&out, type, bits);
    double number = type->size == 4 ? strtof(buffer_text(&out), NULL) : strtod(buffer_text(&out), NULL);
    list_free(&out);
    return number;
}

TEST(the_notation_is_gdbs)
{
    assert_prints(&type_float, 0x3fc00000, "1.5");
    assert_prints(&type_float, 0x3dcccccd, "0.1");
    assert_prints(&type_float, 0x47c35000, "100000");
    assert_prints(&type_float, 0x501502f9, "1e+10");
    assert_prints(&type_float, 0x80000000, "-0");
    assert_prints(&type_float, 0xff800000, "-inf");
    assert_prints(&type_float, 0x7fc00000, "nan(0x400000)");
    assert_prints(&type_double, 0x3fd3333333333334, "0.30000000000000004");
}

TEST(the_limits_of_the_small_formats)
{
    assert_true(float_decode(&half, 0x7bff) == 65504);
    assert_true(float_decode(&half, 1) == 0x1p-24);
    assert_true(float_decode(&brain, 0xbfc0) == -1.5);
    assert_true(float_decode(&e4m3, 0x7e) == 448);
    assert_true(isnan(float_decode(&e4m3, 0x7f)));
    assert_true(float_decode(&e5m2, 0x7b) == 57344);
    assert_true(isinf(float_decode(&e5m2, 0x7c)));
}

TEST(ties_round_to_even)
{
    assert_int_equal(float_encode(&half, 2049), 0x6800);
    assert_int_equal(float_encode(&half, 2051), 0x6802);
    assert_int_equal(float_encode(&half, 65520), 0x7c00);
}

TEST(every_small_number_reads_back)
{
    const Type *types[] = {&half, &brain, &e4m3, &e5m2};
    for (size_t i = 0; i < COUNT(types); i++)
        for (uint64_t bits = 0; bits < 1ull << 8 * types[i]->size; bits++)
            if (!isnan(float_decode(types[i], bits)))
                assert_int_equal(float_encode(types[i], printed(types[i], bits)), bits);
}

TEST(floats_and_doubles_agree_with_the_processor)
{
    for (uint64_t i = 0; i < 5000; i++) {
        union {
            uint64_t bits;
            uint32_t low;
            double wide;
            float narrow;
        } number = {i * 0x9e3779b97f4a7c15};
        if (!isnan(number.narrow))
            assert_true(printed(&type_float, number.low) == number.narrow);
        if (!isnan(number.wide)) {
            assert_true(printed(&type_double, number.bits) == number.wide);
            assert_true(float_decode(&type_float, float_encode(&type_float, number.wide)) ==
                        (float)number.wide);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_notation_is_gdbs),
        cmocka_unit_test(the_limits_of_the_small_formats),
        cmocka_unit_test(ties_round_to_even),
        cmocka_unit_test(every_small_number_reads_back),
        cmocka_unit_test(floats_and_doubles_agree_with_the_processor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
