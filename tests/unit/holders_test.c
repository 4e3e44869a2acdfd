/* Which registers hold the variables of reassigned(), whose location lists are in the wrong order. */
#include "tests/unit/unit.h"

#include "core/symbols/flow.h"
#include "core/symbols/holders.h"
#include "tests/unit/cubins.h"

static Variable *variable_in(const Scope *scope, const char *name)
{
    for (; scope; scope = scope->next) {
        for (Variable *variable = scope->variables; variable; variable = variable->next)
            if (strcmp(variable->name, name) == 0)
                return variable;
        Variable *inner = variable_in(scope->first_child, name);
        if (inner)
            return inner;
    }
    return NULL;
}

static Holding holding(Code code, const char *name)
{
    Variable *variable = variable_in(function_scope(code.function), name);
    check(variable, "variable %s", name);
    return holders_at(variable, code, 0);
}

static bool holds(Holding all, Place place)
{
    for (size_t i = 0; i < MOST_HOLDERS; i++)
        if (place && all.at[i] == place)
            return true;
    return false;
}

static Code marked(Image *image, const char *mark)
{
    return code_on_line(function_named(image, "reassigned"), marked_line("values", mark));
}

/* The variables must differ in value there, and all be needed later. */
static void assert_held_apart(Code code, const char *const *names, size_t count)
{
    unsigned sm = code.function->image->architecture;
    for (size_t i = 0; i < count; i++) {
        Holding own = holding(code, names[i]);
        check(own.at[0], "%s is held on sm_%u", names[i], sm);
        for (size_t other = 0; other < i; other++)
            for (size_t place = 0; place < MOST_HOLDERS; place++)
                check(!holds(holding(code, names[other]), own.at[place]), "%s and %s on sm_%u", names[i],
                      names[other], sm);
    }
}

TEST(past_the_limit_only_variables_that_were_followed_are_held)
{
    Image *image = cubin_open("values-debug", 90);
    Code code = marked(image, "else");
    code.function->followed = MOST_FOLLOWED - 1;
    assert_true(holding(code, "t").at[0]);
    assert_true(holding(code, "x").given_up && !holding(code, "x").at[0]);
    assert_true(holding(code, "t").at[0]);
    image_close(image);
}

TEST(an_assignment_on_the_other_side_of_a_branch_does_not_count)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("values-debug", sm);
        assert_held_apart(marked(image, "else"), (const char *[]){"t", "x", "other"}, 3);
        image_close(image);
    }
}

TEST(values_are_followed_round_a_loop)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("values-debug", sm);
        assert_held_apart(marked(image, "loop"), (const char *[]){"t", "x", "k", "sum"}, 4);
        assert_held_apart(marked(image, "loop"), (const char *[]){"old", "sum", "other"}, 3);
        assert_held_apart(marked(image, "last"), (const char *[]){"t", "sum", "other"}, 3);
        image_close(image);
    }
}

TEST(nothing_holds_a_variable_before_its_assignment)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("values-debug", sm);
        assert_int_equal(holding(marked(image, "else"), "sum").at[0], PLACE_NONE);
        assert_int_equal(holding(marked(image, "then"), "sum").at[0], PLACE_NONE);
        image_close(image);
    }
}

TEST(nothing_holds_a_variable_on_a_path_that_skips_its_assignment)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("frames-debug", sm);
        Function *descend = function_named(image, "descend");
        assert_int_equal(holding(code_on_line(descend, marked_line("frames", "bottom")), "below").at[0],
                         PLACE_NONE);
        assert_int_not_equal(holding(code_on_line(descend, marked_line("frames", "unwind")), "below").at[0],
                             PLACE_NONE);
        image_close(image);
    }
}

/* These are assigned once, before the branch, so from there on only a copy can make a new holder. */
TEST(an_overwritten_register_holds_nothing)
{
    const char *names[] = {"t", "other", "unused"};
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("values-debug", sm);
        size_t writes = 0;
        for (Code code = marked(image, "then"); flow_at(code); code.offset += INSTRUCTION_BYTES) {
            Instruction instruction = flow_at(code)->instruction;
            if (!instruction.width || instruction.writes_unknown || instruction.is_copy)
                continue;
            Code after = {code.function, code.offset + INSTRUCTION_BYTES};
            for (size_t i = 0; i < COUNT(names); i++, writes++)
                check(!holds(holding(after, names[i]), place_of(PLACE_REGISTER, instruction.destination)),
                      "%s on sm_%u at 0x%x", names[i], sm, after.offset);
        }
        assert_true(writes);
        image_close(image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(past_the_limit_only_variables_that_were_followed_are_held),
        cmocka_unit_test(an_assignment_on_the_other_side_of_a_branch_does_not_count),
        cmocka_unit_test(values_are_followed_round_a_loop),
        cmocka_unit_test(nothing_holds_a_variable_before_its_assignment),
        cmocka_unit_test(nothing_holds_a_variable_on_a_path_that_skips_its_assignment),
        cmocka_unit_test(an_overwritten_register_holds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
