#include "tests/unit/unit.h"

#include <dwarf.h>

#include "core/symbols/location.h"

/* %r1 */
#define R1 0xb1, 0xe4, 0x95, 0x01

static void assert_location(Reader expression, Location expected)
{
    Location location = location_decode(expression);
    assert_int_equal(location.kind, expected.kind);
    assert_int_equal(location.name, expected.name);
    assert_int_equal(location.offset, expected.offset);
    assert_int_equal(location.address_class, expected.address_class);
}

TEST(registers)
{
    assert_location(BYTES(DW_OP_regx, R1), (Location){LOCATION_REGISTER, 0x257231, 0, 0});
    assert_location(BYTES(DW_OP_bregx, R1, 8), (Location){LOCATION_VIA_REGISTER, 0x257231, 8, 0});
    assert_location(BYTES(DW_OP_bregx, R1, 0, DW_OP_stack_value),
                    (Location){LOCATION_REGISTER, 0x257231, 0, 0});
}

TEST(memory)
{
    assert_location(BYTES(DW_OP_fbreg, 0x70, DW_OP_nop, DW_OP_nop, DW_OP_plus_uconst, 12),
                    (Location){LOCATION_FRAME, 0, (uint64_t)-4, 0});
    assert_location(BYTES(DW_OP_addr, 0x10, 2, 0, 0, 0, 0, 0, 0), (Location){LOCATION_ADDRESS, 0, 0x210, 0});
    assert_location(BYTES(DW_OP_addr, 0, 4, 0, 0, 0, 0, 0, 0, DW_OP_lit8, DW_OP_swap, DW_OP_xderef),
                    (Location){LOCATION_ADDRESS, 0, 0x400, 8});
}

TEST(constants_keep_their_sign)
{
    assert_location(BYTES(DW_OP_const1s, 0xfe, DW_OP_stack_value),
                    (Location){LOCATION_CONSTANT, 0, (uint64_t)-2, 0});
    assert_location(BYTES(DW_OP_const2u, 0xfe, 0xff, DW_OP_stack_value),
                    (Location){LOCATION_CONSTANT, 0, 0xfffe, 0});
    assert_location(BYTES(DW_OP_lit5, DW_OP_stack_value), (Location){LOCATION_CONSTANT, 0, 5, 0});
}

TEST(other_shapes_are_not_guessed_at)
{
    const Location unknown = {.kind = LOCATION_UNKNOWN};
    assert_location(reader_of(NULL, 0), (Location){.kind = LOCATION_NONE});
    assert_location(BYTES(DW_OP_regx, R1, DW_OP_piece, 4), unknown);
    assert_location(BYTES(DW_OP_regx, R1, DW_OP_plus_uconst, 4), unknown);
    assert_location(BYTES(DW_OP_bregx, R1, 4, DW_OP_stack_value), unknown);
    assert_location(BYTES(DW_OP_fbreg, 0, DW_OP_deref), unknown);
    assert_location(BYTES(DW_OP_addr, 1, 2), unknown);
    assert_location(BYTES(DW_OP_regx), unknown);
    assert_location(BYTES(DW_OP_fbreg, 0, DW_OP_lit0, DW_OP_nop, DW_OP_nop), unknown);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(registers),
        cmocka_unit_test(memory),
        cmocka_unit_test(constants_keep_their_sign),
        cmocka_unit_test(other_shapes_are_not_guessed_at),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
