#include "core/explain/memory_op.h"

const char *const memory_kind_names[] = {
    [MEMORY_LOAD] = "load", [MEMORY_STORE] = "store", [MEMORY_ATOMIC] = "atomic"};

typedef enum { SIZE_PLAIN, SIZE_ATOMIC, SIZE_FLOAT_ATOMIC } Sizing;

typedef struct {
    unsigned operation;
    MemoryKind kind;
    Space space;
    Sizing sizing;
} Form;

enum { OP_RED = 0x18e, OP_FLOAT_RED = 0x1a6, OP_LDGSTS = 0x1ae };

static const Form forms[] = {
    {0x180, MEMORY_LOAD, SPACE_GENERIC, SIZE_PLAIN},
    {0x181, MEMORY_LOAD, SPACE_GLOBAL, SIZE_PLAIN},
    {0x183, MEMORY_LOAD, SPACE_LOCAL, SIZE_PLAIN},
    {0x184, MEMORY_LOAD, SPACE_SHARED, SIZE_PLAIN},
    {0x185, MEMORY_STORE, SPACE_GENERIC, SIZE_PLAIN},
    {0x186, MEMORY_STORE, SPACE_GLOBAL, SIZE_PLAIN},
    {0x187, MEMORY_STORE, SPACE_LOCAL, SIZE_PLAIN},
    {0x188, MEMORY_STORE, SPACE_SHARED, SIZE_PLAIN},
    {0x18a, MEMORY_ATOMIC, SPACE_GENERIC, SIZE_ATOMIC},
    {0x18b, MEMORY_ATOMIC, SPACE_GENERIC, SIZE_ATOMIC},
    {0x18c, MEMORY_ATOMIC, SPACE_SHARED, SIZE_ATOMIC},
    {0x18d, MEMORY_ATOMIC, SPACE_SHARED, SIZE_ATOMIC},
    {OP_RED, MEMORY_ATOMIC, SPACE_GLOBAL, SIZE_ATOMIC},
    {0x1a2, MEMORY_ATOMIC, SPACE_GENERIC, SIZE_FLOAT_ATOMIC},
    {0x1a3, MEMORY_ATOMIC, SPACE_GLOBAL, SIZE_FLOAT_ATOMIC},
    {OP_FLOAT_RED, MEMORY_ATOMIC, SPACE_GLOBAL, SIZE_FLOAT_ATOMIC},
    {0x1a8, MEMORY_ATOMIC, SPACE_GLOBAL, SIZE_ATOMIC},
    {0x1a9, MEMORY_ATOMIC, SPACE_GLOBAL, SIZE_ATOMIC},
    {OP_LDGSTS, MEMORY_LOAD, SPACE_GLOBAL, SIZE_PLAIN},
};

static unsigned architecture(Code code)
{
    return code.function->image->architecture;
}

unsigned uniform_zero(Code code)
{
    return architecture(code) >= 100 ? 255 : 63;
}

static int32_t signed_bits(Code code, unsigned first, unsigned count)
{
    uint32_t sign = 1u << (count - 1);
    return (int32_t)(((uint32_t)sass_bits(code, first, count) ^ sign) - sign);
}

/* 0 for a size that we do not know. */
static unsigned size_of(Code code, const Form *form)
{
    static const uint8_t plain[8] = {1, 1, 2, 2, 4, 8, 16, 16}, new_copy[8] = {4, 0, 8, 0, 16},
                         old_atomic[8] = {4, 4, 8, 4, 4, 8, 8}, new_atomic[8] = {4, 4, 8, 8, 16},
                         floats[16] = {4, 8, 16, 4, 8, 16, 0, 0, 0, 4, 8, 16, 4, 8, 16, 8};
    if (form->sizing == SIZE_FLOAT_ATOMIC)
        return floats[sass_bits(code, 73, 4)];
    if (form->sizing == SIZE_ATOMIC)
        return (architecture(code) >= 90 ? new_atomic : old_atomic)[sass_bits(code, 73, 3)];
    return (form->operation == OP_LDGSTS && architecture(code) >= 100 ? new_copy
                                                                      : plain)[sass_bits(code, 73, 3)];
}

/* From sm_80 on, the uniform register of a 64-bit access is mostly a cache descriptor, and no part of the
 * address. */
static void decode_uniform(Code code, const Form *form, MemoryOp *op)
{
    bool is_atomic = op->kind == MEMORY_ATOMIC, is_descriptor = false;
    bool reduces = form->operation == OP_RED || form->operation == OP_FLOAT_RED;
    if (op->wide && architecture(code) >= 100 && (is_atomic || op->is_copy)) {
        is_descriptor = true;
        op->offset = is_atomic && !reduces ? signed_bits(code, 40, 23) : op->offset;
    } else if (op->wide) {
        is_descriptor = architecture(code) >= 80 && sass_bits(code, is_atomic ? 71 : 76, 1);
        op->wide_base = sass_bits(code, (is_atomic && !reduces) || op->is_copy ? 70 : 90, 1);
    }
    unsigned first = op->kind == MEMORY_LOAD && !op->is_copy ? 32 : 64;
    unsigned number = (unsigned)sass_bits(code, first, architecture(code) >= 100 ? 8 : 6);
    if (!is_descriptor && number != uniform_zero(code))
        op->uniform = (int)number;
}

MemoryOp memory_op_decode(Code code)
{
    const Form *form = forms;
    while (code.function && form < forms + COUNT(forms) && form->operation != sass_bits(code, 0, 9))
        form++;
    if (!code.function || form == forms + COUNT(forms) || !size_of(code, form))
        return (MemoryOp){0};
    static const uint8_t scales[4] = {1, 4, 8, 16};
    bool is_copy = form->operation == OP_LDGSTS;
    bool wide = is_copy || (form->space <= SPACE_GLOBAL && sass_bits(code, 72, 1));
    MemoryOp op = {
        .kind = form->kind,
        .space = form->space,
        .size = size_of(code, form),
        .base = (unsigned)sass_bits(code, 24, 8),
        .scale = form->space == SPACE_SHARED && architecture(code) < 90 ? scales[sass_bits(code, 78, 2)] : 1,
        .uniform = NO_UNIFORM,
        .offset = is_copy ? signed_bits(code, 32, 12) : signed_bits(code, 40, 24),
        .wide = wide,
        .wide_base = wide,
        .is_copy = is_copy,
        .guards = {(unsigned)sass_bits(code, 12, 4),
                   is_copy ? (unsigned)sass_bits(code, 87, 4) : GUARD_ALWAYS},
    };
    if (sass_bits(code, 91, 1))
        decode_uniform(code, form, &op);
    else if (form->space == SPACE_GENERIC && form->sizing == SIZE_PLAIN)
        op.offset = signed_bits(code, 32, 32);
    return op;
}
