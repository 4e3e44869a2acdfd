#include "tests/unit/unit.h"

#include "core/commands/command.h"

static void check_found(const char *line, const char *name, const char *arguments)
{
    Error error = {{0}};
    const char *rest = line;
    const Command *command = command_find(&rest, &error);
    check(command && strcmp(command->name, name) == 0, "`%s` is %s (%s)", line, name, error.text);
    assert_string_equal(rest, arguments);
}

static void check_refused(const char *line, const char *advice)
{
    Error error;
    assert_null(command_find(&line, &error));
    check(strstr(error.text, advice), "%s in `%s`", advice, error.text);
}

TEST(every_command_is_found_by_its_name_and_its_aliases)
{
    for (const Topic *topic = command_topics; topic->title; topic++) {
        for (const Command *command = topic->commands; command->name; command++) {
            check_found(command->name, command->name, "");
            char *aliases = formatted("%s", command->aliases), *rest = aliases;
            for (char *alias; (alias = strtok_r(rest, " ", &rest));)
                check_found(alias, command->name, "");
            free(aliases);
        }
    }
}

TEST(the_short_forms_of_gdb)
{
    const char *forms[][2] = {{"b", "break"},
                              {"r", "run"},
                              {"n", "next"},
                              {"s", "step"},
                              {"c", "continue"},
                              {"p", "print"},
                              {"bt", "backtrace"},
                              {"fin", "finish"},
                              {"tb", "tbreak"},
                              {"si", "stepi"},
                              {"cont", "continue"},
                              {"de", "delete"},
                              {"disa", "disable"},
                              {"i a", "info args"},
                              {"i r", "info registers"},
                              {"i b", "info breakpoints"},
                              {"info loc", "info locals"}};
    for (size_t i = 0; i < COUNT(forms); i++)
        check_found(forms[i][0], forms[i][1], "");
}

TEST(arguments_begin_where_the_name_ends)
{
    check_found("\tINFO \t Locals", "info locals", "");
    check_found("p/x Total", "print", "/x Total");
    check_found("p-1", "print", "-1");
    check_found("b*0x10", "break", "*0x10");
    check_found("cuda block (1,0,0)", "cuda", "block (1,0,0)");
}

TEST(a_wrong_command_gets_advice)
{
    check_refused("contineu", "`continue`");
    check_refused("info", "info locals");
    check_refused("xyzzyplugh", "`help`");
    check_refused("?!?!?!", "`help`");
}

TEST(comments_are_blank)
{
    assert_true(command_is_blank(" \t"));
    assert_true(command_is_blank("  # print i"));
    assert_false(command_is_blank("print '#'"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_is_found_by_its_name_and_its_aliases),
        cmocka_unit_test(the_short_forms_of_gdb),
        cmocka_unit_test(arguments_begin_where_the_name_ends),
        cmocka_unit_test(a_wrong_command_gets_advice),
        cmocka_unit_test(comments_are_blank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
