#include "core/explain/retrace.h"

#include "core/eval/stack.h"
#include "core/explain/integer_ops.h"
#include "core/explain/relocated.h"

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
    bool in_function;    /* the lane has not left it, so its caller is known */
    uint32_t activation; /* 0, or which caller this is of */
    Trace *caller;
    uint32_t caller_lane;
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
    trace->definitions.straight &= !tried_in_place; /* or it has come round a loop */
    trace->in_function = now.function == access.function;
    trace->memos = allocate(trace->definitions.all.count, sizeof *trace->memos);
    return trace;
}

bool trace_follows(const Trace *trace)
{
    return trace->definitions.reached;
}

bool trace_is_straight(const Trace *trace)
{
    return trace->definitions.straight;
}

void trace_close(Trace *trace)
{
    if (!trace)
        return;
    trace_close(trace->caller);
    list_free(&trace->definitions.all);
    free(trace->memos);
    free(trace);
}

static void begin_lane(Trace *trace, Target *target, Thread thread)
{
    trace->target = target;
    trace->thread = thread;
    trace->lanes++;
}

/* A loop's counter may have been counted on since, which is undone. */
static void learn(Trace *trace, uint32_t index, uint32_t value, bool held)
{
    const Definition *definition = &trace->definitions.all.at[index];
    Memo *memo = &trace->memos[index];
    Code code = {trace->access.function, definition->number};
    if (definition->origin == DEFINED_CONSTANT || (memo->lane == trace->lanes && (memo->held || !held)))
        return;
    *memo = (Memo){trace->lanes, value, true, held};
    if (held && definition->origin == DEFINED_BY_INSTRUCTION && !definition->part &&
        integer_op_adds_constant(code))
        learn(trace, definition->inputs[INPUT_A], value - (uint32_t)sass_bits(code, 32, 32), false);
}

static void take_registers(Trace *trace, Bank bank, unsigned first_slot, unsigned most)
{
    Registers registers;
    if (trace->target->ops->read_registers(trace->target, trace->thread, bank, &registers))
        return;
    for (unsigned number = 0; number < MIN(registers.count, most); number++)
        learn(trace, trace->definitions.after.of[first_slot + number], registers.at[number], true);
}

static bool value_of(Trace *trace, uint32_t index, unsigned depth, uint32_t *value);

/* The caller's registers are those that its callees have kept for it. */
static void enter_caller(Trace *trace)
{
    Stack stack;
    Frame frame = {0};
    uint32_t word;
    stack_open(&stack, trace->target, trace->thread);
    for (size_t number = 0; frame.activation <= trace->activation && stack_frame(&stack, number, &frame);)
        number++;
    bool found = frame.activation > trace->activation && frame.code.function &&
                 frame.code.offset < frame.code.function->size;
    if (trace->caller && (!found || code_address(trace->caller->access) != code_address(frame.code))) {
        trace_close(trace->caller);
        trace->caller = NULL;
    }
    if (found && !trace->caller)
        trace->caller = trace_open(frame.code, frame.code, false);
    if (found) {
        trace->caller->activation = frame.activation;
        begin_lane(trace->caller, trace->target, trace->thread);
    }
    for (unsigned number = 0; found && number < REGISTER_ZERO; number++)
        if (!stack_read_place(&stack, &frame, place_of(PLACE_REGISTER, number), &word))
            learn(trace->caller, trace->caller->definitions.before.of[number], word, true);
    stack_close(&stack);
    trace->caller_lane = trace->lanes;
}

/* With -G, an atomic's address is an argument that has come through two calls. */
static bool value_on_entry(Trace *trace, unsigned number, unsigned depth, uint32_t *value)
{
    enum { MOST_CALLERS = 4 };
    if (!trace->in_function || trace->activation >= MOST_CALLERS)
        return false;
    if (trace->caller_lane != trace->lanes)
        enter_caller(trace);
    return trace->caller &&
           value_of(trace->caller, trace->caller->definitions.before.of[number], depth + 1, value);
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

static bool read_word(const Trace *trace, Space space, uint64_t address, uint32_t *value)
{
    return !target_read(trace->target, trace->thread, space, address, value, sizeof *value);
}

static bool read_bank(const Trace *trace, unsigned bank, uint32_t offset, uint32_t *value)
{
    return bank ? relocated_constant(trace->access.function->image, bank, offset, value)
                : read_word(trace, SPACE_PARAMETER, offset, value);
}

/* A load is done again, in the hope that nobody has written there since. */
static bool result_of(Trace *trace, const Definition *definition, unsigned depth, uint32_t *value)
{
    enum { WHOLE_WORDS = 4 };
    Code code = {trace->access.function, definition->number};
    MemoryOp op = memory_op_decode(code);
    unsigned operation = general_operation(code), further = 4 * definition->part;
    unsigned needed = op.kind == MEMORY_LOAD && op.size >= 4 ? (1u << INPUT_P) - 1
                      : operation == OP_LDC                  ? 1u << INPUT_A
                                                             : integer_op_needs(code);
    uint32_t in[INPUTS] = {0};
    uint64_t result = 0;
    bool known = needed || operation == OP_ULDC;
    for (unsigned i = 0; known && i < INPUTS; i++)
        known = !(needed >> i & 1) || value_of(trace, definition->inputs[i], depth + 1, &in[i]);
    if (known && op.kind)
        return read_word(trace, op.space, address_from(op, in) + further, value);
    if (known && (operation == OP_LDC || operation == OP_ULDC))
        return sass_bits(code, 73, 3) >= WHOLE_WORDS &&
               read_bank(trace, (unsigned)sass_bits(code, 54, 5),
                         in[INPUT_A] + (uint32_t)sass_bits(code, 38, 16) + further, value);
    if (operation == OP_S2R || operation == OP_S2UR)
        known = special_register(trace, (unsigned)sass_bits(code, 72, 8), &result);
    else if (known)
        result = integer_op_compute(code, in);
    *value = (uint32_t)(definition->part ? result >> 32 : result);
    return known;
}

static bool work_out(Trace *trace, const Definition *definition, unsigned depth, uint32_t *value)
{
    *value = definition->number;
    switch (definition->origin) {
    case DEFINED_CONSTANT: return true;
    case DEFINED_IMMEDIATE:
        *value = relocated_immediate((Code){trace->access.function, definition->number});
        return true;
    case DEFINED_IN_BANK: return read_bank(trace, definition->part, definition->number, value);
    case DEFINED_ON_ENTRY: return value_on_entry(trace, definition->number, depth, value);
    case DEFINED_EITHER:
        return value_of(trace, definition->inputs[INPUT_P], depth + 1, value) &&
               value_of(trace, definition->inputs[(*value != 0) == definition->number ? INPUT_A : INPUT_B],
                        depth + 1, value);
    case DEFINED_BY_INSTRUCTION: return result_of(trace, definition, depth, value);
    default: return false;
    }
}

static bool value_of(Trace *trace, uint32_t index, unsigned depth, uint32_t *value)
{
    enum { DEEPEST = 200 };
    const Definition *definition = &trace->definitions.all.at[index];
    Memo *memo = &trace->memos[index];
    if (memo->lane != trace->lanes) {
        *memo = (Memo){.lane = trace->lanes, .held = definition->origin == DEFINED_CONSTANT};
        memo->known = depth < DEEPEST && work_out(trace, definition, depth, &memo->value);
    }
    *value = memo->known ? memo->value : 0;
    return memo->known;
}

bool argument_of_call(Target *target, Thread thread, Code call, unsigned number, uint32_t *value)
{
    Trace *trace = trace_open(call, call, false);
    trace->in_function = false;
    begin_lane(trace, target, thread);
    bool known = value_of(trace, trace->definitions.before.of[number], 0, value);
    trace_close(trace);
    return known;
}

/* Lanes that have joined since may never have come by. */
static bool went_elsewhere(Trace *trace)
{
    const Holdings *before = &trace->definitions.before;
    uint32_t value;
    for (unsigned i = 0;
         trace->definitions.reached && !trace->definitions.straight && i < before->branch_count; i++)
        if (value_of(trace, before->branches[i].predicate, 0, &value) &&
            (value != 0) != before->branches[i].value)
            return true;
    return false;
}

LaneAddress trace_address(Trace *trace, Target *target, Thread thread)
{
    MemoryOp op = memory_op_decode(trace->access);
    uint32_t inputs[INPUTS], in[INPUTS];
    bool known[INPUTS];
    LaneAddress lane = {.intact = trace->definitions.straight};
    begin_lane(trace, target, thread);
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
    lane.skipped |= went_elsewhere(trace);
    lane.has_low = known[INPUT_BASE] && known[INPUT_UNIFORM];
    lane.has_high = known[INPUT_BASE_HIGH] && known[INPUT_UNIFORM_HIGH] && (lane.has_low || op.wide);
    if (!lane.has_low) /* which would otherwise borrow from the high half */
        op.offset = 0;
    lane.address = address_from(op, in);
    return lane;
}
