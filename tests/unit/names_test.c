#include "tests/unit/unit.h"

#include "core/symbols/names.h"

static const char plain[] = "_Z12vecAddKernelPKfS0_Pfi", template[] = "_ZN4math5scaleIiLi2EEEvPT_",
                  unsigned_argument[] = "_Z6reduceILj256EEvPf", method[] = "_ZNK5Shape9perimeterEi",
                  hidden[] = "_ZN12_GLOBAL__N_14helpEi", call[] = "_ZNK3AddclEi", less[] = "_ZNK3KeyltERKS_",
                  nested[] = "_Z3runI3RowIsLi3EEEvT_", lambda[] = "_ZZ5kindsPfENKUliE_clEi";

TEST(display_drops_return_type_and_parameters)
{
    assert_string_equal(name_for_display(plain), "vecAddKernel");
    assert_string_equal(name_for_display(template), "math::scale<int, 2>");
    assert_string_equal(name_for_display(method), "Shape::perimeter");
    assert_string_equal(name_for_display(hidden), "(anonymous namespace)::help");
    assert_string_equal(name_for_display(call), "Add::operator()");
    assert_string_equal(name_for_display(less), "Key::operator<");
    assert_string_equal(name_for_display(lambda), "kinds(float*)::{lambda(int)#1}::operator()");
    assert_string_equal(name_in_full(template), "void math::scale<int, 2>(int*)");
}

TEST(long_names_lose_their_innermost_arguments)
{
    const char *const cases[][2] = {
        {"math::scale<int, 2>", "math::scale<int, 2>"},
        {"run<Row<Pair<unsigned long long, unsigned long long>, 3>, 7>", "run<Row<Pair<…>, 3>, 7>"},
        {"cub::CUB_300001_SM_900::detail::BlockReduceWarpReductions<int, 64, 1, 1>::Sum<true>",
         "cub::detail::BlockReduceWarpReductions<…>::Sum<…>"},
        {"(anonymous namespace)::Ordered<unsigned long long, unsigned long long>::operator<",
         "(anonymous namespace)::Ordered<…>::operator<"},
        {"kinds(float const*, float const*, unsigned long)::{lambda(int)#1}::operator()",
         "kinds(…)::{lambda(…)#1}::operator()"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(name_shortened(cases[i][0]), cases[i][1]);
    names_set_full(true);
    assert_string_equal(name_shortened(cases[1][0]), cases[1][0]);
    names_set_full(false);
}

TEST(a_symbol_too_long_for_the_demangler_still_has_a_name)
{
    char *symbol = formatted("_ZN4math4gemmI1100%01100dEEvv", 0);
    memset(strstr(symbol, "1100") + 4, 'T', 1100);
    assert_string_equal(name_shortened(name_for_display(symbol)), "math::gemm<…>");
    assert_true(name_matches(symbol, "gemm"));
    assert_false(name_matches(symbol, "math"));
    free(symbol);
}

TEST(numbas_tags_are_no_part_of_a_name)
{
    assert_string_equal(name_for_display("_ZN8__main__5blendB2v1B4cw51Ed"), "__main__::blend");
    assert_true(name_matches("_ZN8__main__5blendB2v1B4cw51Ed", "blend"));
}

TEST(what_is_not_mangled_stays)
{
    const char *names[] = {"saxpy", "i", "_Zbroken", "", "$"};
    for (size_t i = 0; i < COUNT(names); i++)
        assert_string_equal(name_for_display(names[i]), names[i]);
}

TEST(the_compilers_wrappings_are_removed)
{
    assert_string_equal(name_for_display("$_Z6nestedPi$_Z7descendiRii"), "descend");
    assert_string_equal(name_for_display("_ZN14_INTERNAL_1a2b4helpEi"), "help");
    assert_string_equal(name_for_display("__nv_static_9__1a2b_a_cu__Z4helpi"), "help");
}

static void check_all(const char *const cases[][2], size_t count, bool matches)
{
    for (size_t i = 0; i < count; i++)
        check(name_matches(cases[i][0], cases[i][1]) == matches, "%s for %s", cases[i][1], cases[i][0]);
}

TEST(names_that_match)
{
    const char *const cases[][2] = {{plain, plain},
                                    {plain, "vecAddKernel"},
                                    {plain, "::vecAddKernel"},
                                    {plain, "vecAddKernel(float const*, float const *, float*, int)"},
                                    {plain, "vecAddKernel(const float *, const float *, float *, int)"},
                                    {template, "scale"},
                                    {template, "scale <int, 2> (int *)"},
                                    {template, "math::scale"},
                                    {template, "scale<int,2>"},
                                    {template, "::math::scale<int, 2>(int*)"},
                                    {template, "void math::scale<int, 2>(int*)"},
                                    {unsigned_argument, "reduce<256>"},
                                    {unsigned_argument, "reduce<256u>"},
                                    {nested, "run<Row<short, 3>>"},
                                    {method, "perimeter(int)"},
                                    {method, "Shape::perimeter(int) const"},
                                    {hidden, "help"},
                                    {call, "Add::operator()"},
                                    {call, "operator()(int)"},
                                    {less, "Key::operator<"},
                                    {"saxpy", "saxpy"},
                                    {"_Z4idlev", "idle()"}};
    check_all(cases, COUNT(cases), true);
}

TEST(names_that_do_not)
{
    const char *const cases[][2] = {{plain, "Kernel"},
                                    {plain, "vecAdd"},
                                    {plain, "vecaddkernel"},
                                    {plain, ""},
                                    {plain, "::"},
                                    {plain, "::()"},
                                    {plain, "vecAddKernel(int)"},
                                    {template, "::scale"},
                                    {template, "ath::scale"},
                                    {template, "math"},
                                    {template, "scale<int, 3>"},
                                    {template, "int"},
                                    {unsigned_argument, "reduce<25>"},
                                    {nested, "Row"},
                                    {less, "operator"},
                                    {lambda, "kinds"}};
    check_all(cases, COUNT(cases), false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(display_drops_return_type_and_parameters),
        cmocka_unit_test(long_names_lose_their_innermost_arguments),
        cmocka_unit_test(a_symbol_too_long_for_the_demangler_still_has_a_name),
        cmocka_unit_test(numbas_tags_are_no_part_of_a_name),
        cmocka_unit_test(what_is_not_mangled_stays),
        cmocka_unit_test(the_compilers_wrappings_are_removed),
        cmocka_unit_test(names_that_match),
        cmocka_unit_test(names_that_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
