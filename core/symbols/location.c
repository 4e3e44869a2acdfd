#include "core/symbols/location.h"

#include <dwarf.h>

static bool read_constant(Reader *in, unsigned opcode, uint64_t *constant)
{
    if (opcode >= DW_OP_lit0 && opcode <= DW_OP_lit31) {
        *constant = opcode - DW_OP_lit0;
    } else if (opcode >= DW_OP_const1u && opcode <= DW_OP_const8s) {
        unsigned size = 1u << (opcode - DW_OP_const1u) / 2;
        uint64_t sign = (opcode - DW_OP_const1u) % 2 ? 1ull << (8 * size - 1) : 0;
        *constant = (read_fixed(in, size) ^ sign) - sign;
    } else if (opcode == DW_OP_constu || opcode == DW_OP_consts) {
        *constant = opcode == DW_OP_constu ? read_uleb(in) : (uint64_t)read_sleb(in);
    } else {
        return false;
    }
    return true;
}

static Location decode_base(Reader *in)
{
    unsigned opcode = (unsigned)read_fixed(in, 1);
    Location location = {.kind = LOCATION_UNKNOWN};
    if (opcode == DW_OP_regx || opcode == DW_OP_bregx) {
        location.kind = opcode == DW_OP_regx ? LOCATION_REGISTER : LOCATION_VIA_REGISTER;
        location.name = read_uleb(in);
        location.offset = opcode == DW_OP_bregx ? (uint64_t)read_sleb(in) : 0;
    } else if (opcode == DW_OP_fbreg) {
        location = (Location){.kind = LOCATION_FRAME, .offset = (uint64_t)read_sleb(in)};
    } else if (opcode == DW_OP_addr) {
        location = (Location){.kind = LOCATION_ADDRESS, .offset = read_fixed(in, 8)};
    } else if (read_constant(in, opcode, &location.offset)) {
        location.kind = LOCATION_CONSTANT;
    }
    return location;
}

Location location_decode(Reader expression)
{
    if (!reader_left(&expression))
        return (Location){.kind = LOCATION_NONE};
    Reader *in = &expression;
    Location location = decode_base(in);
    while (reader_left(in)) {
        unsigned opcode = (unsigned)read_fixed(in, 1);
        uint64_t constant;
        if (opcode == DW_OP_plus_uconst && location.kind != LOCATION_REGISTER)
            location.offset += read_uleb(in);
        else if (opcode == DW_OP_stack_value && location.kind == LOCATION_VIA_REGISTER && !location.offset)
            location.kind = LOCATION_REGISTER;
        else if (read_constant(in, opcode, &constant) &&
                 read_fixed(in, 2) == (DW_OP_xderef << 8 | DW_OP_swap))
            location.address_class = constant;
        else if (opcode != DW_OP_nop && !(opcode == DW_OP_stack_value && location.kind == LOCATION_CONSTANT))
            return (Location){.kind = LOCATION_UNKNOWN};
    }
    return in->overrun ? (Location){.kind = LOCATION_UNKNOWN} : location;
}
