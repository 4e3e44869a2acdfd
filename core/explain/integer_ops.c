#include "core/explain/integer_ops.h"

enum { FORM_IMMEDIATE = 4 };

static uint32_t bit(Code code, unsigned number)
{
    return (uint32_t)sass_bits(code, number, 1);
}

static uint32_t logic(unsigned table, const uint32_t in[INPUTS])
{
    uint32_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? in[INPUT_A] : ~in[INPUT_A]) & (row & 2 ? in[INPUT_B] : ~in[INPUT_B]) &
                      (row & 1 ? in[INPUT_C] : ~in[INPUT_C]);
    return result;
}

static uint32_t funnel_shift(Code code, const uint32_t in[INPUTS])
{
    unsigned bits = bit(code, 74) ? 32 : 64, by = bit(code, 75) ? in[INPUT_B] % bits : MIN(in[INPUT_B], bits);
    unsigned __int128 pair = (uint64_t)in[INPUT_C] << 32 | in[INPUT_A];
    if (!bit(code, 73) && in[INPUT_C] >> 31)
        pair |= (unsigned __int128)UINT64_MAX << 64;
    return (uint32_t)((bit(code, 76) ? pair >> by : pair << by) >> (bit(code, 80) ? 32 : 0));
}

/* In a sum that takes a carry in, a negated operand is only inverted. */
static uint64_t addend(Code code, uint32_t value, bool negated)
{
    return negated ? (uint64_t)~value + !bit(code, 74) : value;
}

static bool second_is_negated(Code code)
{
    return sass_bits(code, 9, 3) != FORM_IMMEDIATE && bit(code, 63);
}

static uint64_t shifted_sum(Code code, const uint32_t in[INPUTS])
{
    uint32_t high = bit(code, 73) ? -(in[INPUT_A] >> 31) : in[INPUT_C];
    uint64_t shifted = ((uint64_t)high << 32 | in[INPUT_A]) << sass_bits(code, 75, 5);
    return addend(code, (uint32_t)(bit(code, 80) ? shifted >> 32 : shifted), bit(code, 72)) +
           addend(code, in[INPUT_B], second_is_negated(code));
}

/* Bits 76 to 78 ask for less, equal and greater; 74 and 75 say how the answer joins the predicate. */
static bool compare(Code code, const uint32_t in[INPUTS], bool other)
{
    uint32_t a = in[INPUT_A], b = in[INPUT_B];
    bool holds = bit(code, 77 + (unsigned)(bit(code, 73) ? ORDER((int32_t)a, (int32_t)b) : ORDER(a, b)));
    return bit(code, 75) ? holds != other : bit(code, 74) ? holds || other : holds && other;
}

static bool predicate_logic(Code code, bool first, bool second, bool third)
{
    return (sass_bits(code, 72, 5) << 3 | sass_bits(code, 64, 3)) >> (4 * first + 2 * second + third) & 1;
}

bool integer_op_adds_constant(Code code)
{
    unsigned operation = general_operation(code);
    return sass_bits(code, 9, 3) == FORM_IMMEDIATE && !sass_bits(code, 72, 4) &&
           (operation == OP_VIADD || (operation == OP_IADD3 && sass_bits(code, 64, 8) == REGISTER_ZERO));
}

unsigned integer_op_needs(Code code)
{
    enum {
        A = 1 << INPUT_A,
        B = 1 << INPUT_B,
        C = 1 << INPUT_C,
        HIGH = 1 << INPUT_C_HIGH,
        P = 1 << INPUT_P,
        Q = 1 << INPUT_Q
    };
    unsigned carry = bit(code, 74) ? P : 0;
    switch (general_operation(code)) {
    case OP_SEL: return code.function->image->architecture < 100 ? A | B | P : 0;
    case OP_IADD3: return sass_bits(code, 84, 3) == GUARD_ALWAYS ? A | B | C | (carry ? P | Q : 0) : 0;
    case OP_LEA: return A | B | (bit(code, 80) && !bit(code, 73) ? C : 0) | carry;
    case OP_LOP3:
    case OP_SHF: return A | B | C;
    case OP_IMAD: return A | B | C | carry;
    case OP_IMAD_WIDE: return carry || bit(code, 75) ? 0 : A | B | C | HIGH;
    case OP_VIADD: return A | B;
    case OP_ISETP: return bit(code, 72) || code.function->image->architecture >= 100 ? 0 : A | B | P;
    case OP_PLOP3: return sass_bits(code, 67, 1) ? 0 : A | P | Q;
    default: return 0;
    }
}

uint64_t integer_op_compute(Code code, const uint32_t in[INPUTS])
{
    uint32_t a = in[INPUT_A], b = in[INPUT_B], c = in[INPUT_C];
    bool p = (in[INPUT_P] != 0) != bit(code, 90), q = (in[INPUT_Q] != 0) != bit(code, 80),
         carries = bit(code, 74);
    switch (general_operation(code)) {
    case OP_SEL: return p ? a : b;
    case OP_ISETP: return (uint64_t)compare(code, in, p) << 32;
    case OP_PLOP3: return (uint64_t)predicate_logic(code, p, q, (a != 0) != bit(code, 71)) << 32;
    case OP_IADD3:
        return addend(code, a, bit(code, 72)) + addend(code, b, second_is_negated(code)) +
               addend(code, c, bit(code, 75)) + (carries ? (unsigned)p + q : 0);
    case OP_LEA: return shifted_sum(code, in) + (carries && p);
    case OP_LOP3: return logic((unsigned)sass_bits(code, 72, 8), in);
    case OP_SHF: return funnel_shift(code, in);
    case OP_IMAD: return (uint64_t)a * b + addend(code, c, bit(code, 75)) + (carries && p);
    case OP_IMAD_WIDE:
        return (bit(code, 73) ? (uint64_t)((int64_t)(int32_t)a * (int32_t)b) : (uint64_t)a * b) +
               ((uint64_t)in[INPUT_C_HIGH] << 32 | c);
    default: return a + addend(code, b, second_is_negated(code));
    }
}
