/* Functions, scopes, types, inlining and call frames, as the source of frames.cu and values.cu has them. */
#include "tests/unit/unit.h"

#include "core/symbols/call_frames.h"
#include "core/symbols/debug_info.h"
#include "core/symbols/flow.h"
#include "core/symbols/names.h"
#include "tests/unit/cubins.h"

static Code marked(Function *function, const char *program, const char *mark)
{
    return code_on_line(function, marked_line(program, mark));
}

static const Variable *find(const Variable *variable, const char *name)
{
    while (variable && strcmp(variable->name, name) != 0)
        variable = variable->next;
    return variable;
}

static const Variable *visible(Code code, const Inlined *frame, const char *name)
{
    for (const Scope *scope = scope_at(code.function, code.offset, frame); scope; scope = scope_outer(scope))
        if (find(scope->variables, name))
            return find(scope->variables, name);
    return NULL;
}

static void assert_type(const Variable *variable, const char *name, uint64_t size)
{
    Arena arena = {0};
    check(variable, "a variable of type %s", name);
    assert_string_equal(type_name(&arena, variable->type), name);
    assert_int_equal(type_size(variable->type), size);
    arena_free(&arena);
}

TEST(kernels_are_told_from_device_functions)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("frames-debug", sm);
        assert_int_equal(image->architecture, sm);
        assert_true(function_named(image, "nested")->is_kernel);
        assert_true(function_named(image, "math::scale<unsigned int, 3>")->is_kernel);
        assert_false(function_named(image, "descend")->is_kernel);
        image_close(image);
    }
}

TEST(a_body_begins_at_its_first_statement)
{
    const char *names[] = {"nested", "descend", "hidden", "increment", "meet"};
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("frames-debug", sm);
        for (size_t i = 0; i < COUNT(names); i++) {
            Function *function = function_named(image, names[i]);
            const Site *site = site_at((Code){function, function_body(function)});
            assert_int_equal(site->line.number, marked_line("frames", names[i]));
            assert_true(site->begins_line);
        }
        image_close(image);
    }
}

static void assert_square_in_twice(Code code)
{
    const Inlined *square = site_at(code)->inlined;
    check(inlined_depth(square) == 2, "two inlined calls on sm_%u", code.function->image->architecture);
    assert_string_equal(name_for_display(square->symbol), "square");
    assert_int_equal(square->call.number, marked_line("frames", "twice"));
    assert_string_equal(name_for_display(square->caller->symbol), "twice");
    assert_int_equal(square->caller->call.number, marked_line("frames", "inline"));
}

TEST(each_inlined_call_has_its_own_variables)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("frames-debug", sm);
        Code code = marked(function_named(image, "nested"), "frames", "square");
        assert_square_in_twice(code);
        const Inlined *square = site_at(code)->inlined, *frames[] = {square, square->caller, NULL};
        const char *names[][2] = {{"side", "area"}, {"seed", "doubled"}, {"out", "visits"}};
        for (size_t frame = 0; frame < COUNT(frames); frame++)
            for (size_t owner = 0; owner < COUNT(names); owner++)
                for (size_t i = 0; i < 2; i++)
                    assert_int_equal(visible(code, frames[frame], names[owner][i]) != NULL, frame == owner);
        image_close(image);
    }
}

TEST(an_optimised_build_has_inlining_but_no_variables)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("frames-optimised", sm);
        Function *nested = function_named(image, "nested");
        Code code = {nested, 0};
        while (code.offset < nested->size && !site_at(code)->inlined)
            code.offset += INSTRUCTION_BYTES;
        const Inlined *twice = site_at(code)->inlined;
        check(twice, "an inlined call on sm_%u", sm);
        assert_string_equal(name_for_display(twice->symbol), "twice");
        assert_int_equal(twice->call.number, marked_line("frames", "inline"));
        assert_null(function_scope(nested));
        assert_null(image_globals(image));
        Code recursion = marked(nested, "frames", "recurse");
        assert_string_equal(name_for_display(function_symbol_at(nested, recursion.offset)), "descend");
        image_close(image);
    }
}

TEST(a_loops_variables_end_with_it)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("values-debug", sm);
        Function *function = function_named(image, "reassigned");
        assert_non_null(visible(marked(function, "values", "loop"), NULL, "old"));
        assert_non_null(visible(marked(function, "values", "loop"), NULL, "k"));
        assert_null(visible(marked(function, "values", "last"), NULL, "old"));
        assert_null(visible(marked(function, "values", "last"), NULL, "k"));
        image_close(image);
    }
}

TEST(variables_have_their_types_and_memories)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("values-debug", sm);
        Code code = marked(function_named(image, "storage"), "values", "stop");
        assert_type(visible(code, NULL, "in"), "const float *", 8);
        assert_type(visible(code, NULL, "byte"), "unsigned char", 1);
        assert_type(visible(code, NULL, "color"), "Color", 4);
        assert_type(visible(code, NULL, "grid"), "int [2][3]", 24);
        assert_type(visible(code, NULL, "box"), "Box", 40);
        assert_type(visible(code, NULL, "table"), "int [40]", 160);
        assert_type(find(image_globals(image), "weights"), "float [4]", 16);
        assert_type(find(image_globals(image), "config::depth"), "int", 4);
        assert_int_equal(visible(code, NULL, "table")->space, SPACE_SHARED);
        assert_int_equal(visible(code, NULL, "grid")->location.kind, LOCATION_FRAME);
        assert_true(visible(code, NULL, "big")->is_parameter);
        assert_false(visible(code, NULL, "wide")->is_parameter);
        image_close(image);
    }
}

/* The stack pointer is R1, and a function begins with `IADD R1, R1, -size`. */
static int32_t frame_size(Function *function)
{
    for (Code code = {function, 0}; code.offset < function->size; code.offset += INSTRUCTION_BYTES)
        if (sass_decode(code).width && sass_decode(code).destination == 1 && sass_bits(code, 24, 8) == 1)
            return -(int32_t)sass_bits(code, 32, 32);
    return 0;
}

TEST(a_recursive_function_saves_its_return_address_in_its_frame)
{
    enum { RETURN_REGISTER = 20 };
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("frames-debug", sm);
        Function *descend = function_named(image, "descend");
        FrameRules rules;
        assert_true(frame_rules_at((Code){descend, 0}, &rules));
        assert_int_equal(rules.cfa_offset, 0);
        assert_int_equal(rules.general[RETURN_REGISTER].kind, RULE_SAME);
        assert_true(frame_rules_at(marked(descend, "frames", "recurse"), &rules));
        assert_int_equal(rules.cfa_register, 1);
        assert_int_equal(rules.cfa_offset, frame_size(descend));
        assert_int_equal(rules.general[RETURN_REGISTER].kind, RULE_SAVED);
        assert_in_range(-rules.general[RETURN_REGISTER].offset, 4, rules.cfa_offset);
        assert_int_equal(rules.general[4].kind, RULE_LOST);
        assert_false(frame_rules_at((Code){descend, descend->size}, &rules));
        image_close(image);
    }
}

TEST(a_register_that_is_written_is_not_said_to_be_the_callers)
{
    for (unsigned sm = 0; next_architecture(&sm);) {
        Image *image = cubin_open("frames-debug", sm);
        Function *descend = function_named(image, "descend");
        uint32_t end = marked(descend, "frames", "unwind").offset;
        for (Code code = {descend, function_body(descend)}; code.offset < end;
             code.offset += INSTRUCTION_BYTES) {
            Instruction instruction = sass_decode(code);
            FrameRules rules;
            assert_true(frame_rules_at((Code){descend, code.offset + INSTRUCTION_BYTES}, &rules));
            if (instruction.is_copy && instruction.source != instruction.destination)
                check(rules.general[instruction.destination].kind != RULE_SAME, "sm_%u at 0x%x", sm,
                      code.offset);
        }
        image_close(image);
    }
}

TEST(what_is_no_cubin_is_refused)
{
    Error error;
    assert_null(image_open(duplicate("\177ELF", 4), 4, &error));
    assert_non_null(strstr(error.text, "not a 64-bit CUDA ELF file"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_are_told_from_device_functions),
        cmocka_unit_test(a_body_begins_at_its_first_statement),
        cmocka_unit_test(each_inlined_call_has_its_own_variables),
        cmocka_unit_test(an_optimised_build_has_inlining_but_no_variables),
        cmocka_unit_test(a_loops_variables_end_with_it),
        cmocka_unit_test(variables_have_their_types_and_memories),
        cmocka_unit_test(a_recursive_function_saves_its_return_address_in_its_frame),
        cmocka_unit_test(a_register_that_is_written_is_not_said_to_be_the_callers),
        cmocka_unit_test(what_is_no_cubin_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
