#include "core/explain/retrace.h"

#include "core/explain/definitions.h"

typedef struct {
    uint32_t lane; /* counts the lanes asked about: the rest is of that one */
    uint32_t value;
    bool known, held;
} Memo;

struct Trace {
    Code access;
    Definitions definitions;
    Memo *memos;
    uint32_t lanes;
    Target *target;
    Thread thread;
};

Trace *trace_open(Code access, Code now, bool executed)
{
    Trace *trace = NEW(Trace);
    bool tried_in_place = executed && now.offset == access.offset;
    trace->access = access;
    definitions_follow(&trace->definitions, access,
                       now.function == access.function ? now.offset + (tried_in_place ? INSTRUCTION_BYTES : 0)
                                                       : UINT32_MAX);
    if (!trace->definitions.reached) /* then all that can be done is to hope that they have not changed */
        trace->definitions.after = trace->definitions.before;
    trace->memos = allocate(trace->definitions.all.count, sizeof *trace->memos);
    return trace;
}

bool trace_is_straight(const Trace *trace)
{
    return trace->definitions.straight;
}

void trace_close(Trace *trace)
{
    if (!trace)
        return;
    list_free(&trace->definitions.all);
    free(trace->memos);
    free(trace);
}

static void take_registers(Trace *trace, Bank bank, unsigned first_slot, unsigned most)
{
    Registers registers;
    if (trace->target->ops->read_registers(trace->target, trace->thread, bank, &registers))
        return;
    for (unsigned number = 0; number < MIN(registers.count, most); number++) {
        uint32_t index = trace->definitions.after.of[first_slot + number];
        if (trace->definitions.all.at[index].origin != DEFINED_CONSTANT &&
            trace->memos[index].lane != trace->lanes)
            trace->memos[index] = (Memo){trace->lanes, registers.at[number], true, true};
    }
}

static bool value_of(Trace *trace, uint32_t index, unsigned depth, uint32_t *value);

static uint32_t bit(Code code, unsigned number)
{
    return (uint32_t)sass_bits(code, number, 1);
}

static uint64_t address_from(MemoryOp op, const uint32_t in[INPUTS])
{
    uint64_t address = ((uint64_t)in[INPUT_BASE_HIGH] << 32 | in[INPUT_BASE]) * op.scale +
                       ((uint64_t)in[INPUT_UNIFORM_HIGH] << 32 | in[INPUT_UNIFORM]) +
                       (uint64_t)(int64_t)op.offset;
    return op.wide ? address : (uint32_t)address;
}

static bool special_register(const Trace *trace, unsigned number, uint64_t *result)
{
    enum { THREAD_X = 0x21, BLOCK_X = 0x25 };
    const Grid *grid = thread_grid(trace->target->snapshot, trace->thread);
    ThreadId id = thread_id(trace->thread);
    Dim3 index =
        number < BLOCK_X ? dim3_unflatten(id.thread, grid->threads) : dim3_unflatten(id.block, grid->blocks);
    unsigned axis = number - (number < BLOCK_X ? THREAD_X : BLOCK_X);
    *result = axis == 0 ? index.x : axis == 1 ? index.y : index.z;
    return axis < 3;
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
    enum { FORM_IMMEDIATE = 4 };
    return sass_bits(code, 9, 3) != FORM_IMMEDIATE && bit(code, 63);
}

static uint64_t shifted_sum(Code code, const uint32_t in[INPUTS])
{
    uint32_t high = bit(code, 73) ? -(in[INPUT_A] >> 31) : in[INPUT_C];
    uint64_t shifted = ((uint64_t)high << 32 | in[INPUT_A]) << sass_bits(code, 75, 5);
    return addend(code, (uint32_t)(bit(code, 80) ? shifted >> 32 : shifted), bit(code, 72)) +
           addend(code, in[INPUT_B], second_is_negated(code));
}

/* Which inputs an operation needs, as a mask; 0 for one that we cannot work out. */
static unsigned needs(Code code)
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
    case OP_LDC: return sass_bits(code, 54, 5) || sass_bits(code, 73, 3) < 4 ? 0 : A;
    default: return 0;
    }
}

static uint64_t compute(Code code, const uint32_t in[INPUTS])
{
    uint32_t a = in[INPUT_A], b = in[INPUT_B], c = in[INPUT_C];
    bool p = (in[INPUT_P] != 0) != bit(code, 90), q = (in[INPUT_Q] != 0) != bit(code, 80),
         carries = bit(code, 74);
    switch (general_operation(code)) {
    case OP_SEL: return p ? a : b;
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

static bool read_word(const Trace *trace, Space space, uint64_t address, uint32_t *value)
{
    return !target_read(trace->target, trace->thread, space, address, value, sizeof *value);
}

/* A load is done again, in the hope that nobody has written there since. */
static bool result_of(Trace *trace, const Definition *definition, unsigned depth, uint32_t *value)
{
    Code code = {trace->access.function, definition->number};
    MemoryOp op = memory_op_decode(code);
    unsigned operation = general_operation(code), further = 4 * definition->part;
    unsigned needed = op.kind == MEMORY_LOAD && op.size >= 4 ? (1u << INPUT_P) - 1 : needs(code);
    uint32_t in[INPUTS] = {0};
    uint64_t result = 0;
    bool known = needed;
    for (unsigned i = 0; known && i < INPUTS; i++)
        known = !(needed >> i & 1) || value_of(trace, definition->inputs[i], depth + 1, &in[i]);
    if (operation == OP_ULDC)
        return !sass_bits(code, 54, 5) && sass_bits(code, 73, 3) >= 4 &&
               read_word(trace, SPACE_PARAMETER, sass_bits(code, 38, 16) + further, value);
    if (known && op.kind)
        return read_word(trace, op.space, address_from(op, in) + further, value);
    if (known && operation == OP_LDC)
        return read_word(trace, SPACE_PARAMETER, in[INPUT_A] + sass_bits(code, 38, 16) + further, value);
    if (operation == OP_S2R || operation == OP_S2UR)
        known = special_register(trace, (unsigned)sass_bits(code, 72, 8), &result);
    else if (known)
        result = compute(code, in);
    *value = (uint32_t)(definition->part ? result >> 32 : result);
    return known;
}

static bool value_of(Trace *trace, uint32_t index, unsigned depth, uint32_t *value)
{
    enum { DEEPEST = 200 };
    const Definition *definition = &trace->definitions.all.at[index];
    Memo *memo = &trace->memos[index];
    if (memo->lane != trace->lanes) {
        *memo = (Memo){trace->lanes, definition->number, false, definition->origin == DEFINED_CONSTANT};
        if (definition->origin == DEFINED_PARAMETER)
            memo->known = read_word(trace, SPACE_PARAMETER, definition->number, &memo->value);
        else if (definition->origin == DEFINED_BY_INSTRUCTION)
            memo->known = depth < DEEPEST && result_of(trace, definition, depth, &memo->value);
        else
            memo->known = memo->held;
    }
    *value = memo->known ? memo->value : 0;
    return memo->known;
}

LaneAddress trace_address(Trace *trace, Target *target, Thread thread)
{
    MemoryOp op = memory_op_decode(trace->access);
    uint32_t inputs[INPUTS], in[INPUTS];
    bool known[INPUTS];
    LaneAddress lane = {.intact = trace->definitions.straight};
    trace->target = target;
    trace->thread = thread;
    trace->lanes++;
    take_registers(trace, BANK_GENERAL, 0, REGISTER_ZERO);
    take_registers(trace, BANK_UNIFORM, SLOT_UNIFORM, uniform_zero(trace->access));
    take_registers(trace, BANK_PREDICATE, SLOT_PREDICATE, GUARD_ALWAYS);
    definitions_of_access(&trace->definitions.before, op, inputs);
    for (unsigned i = 0; i < INPUTS; i++) {
        known[i] = value_of(trace, inputs[i], 0, &in[i]);
        lane.intact &= trace->memos[inputs[i]].held;
    }
    for (unsigned i = 0; i < COUNT(op.guards); i++)
        lane.skipped |= known[INPUT_P + i] && (in[INPUT_P + i] != 0) == (op.guards[i] >= GUARD_NOT);
    lane.has_low = known[INPUT_BASE] && known[INPUT_UNIFORM];
    lane.has_high = known[INPUT_BASE_HIGH] && known[INPUT_UNIFORM_HIGH] && (lane.has_low || op.wide);
    if (!lane.has_low) /* which would otherwise borrow from the high half */
        op.offset = 0;
    lane.address = address_from(op, in);
    return lane;
}
