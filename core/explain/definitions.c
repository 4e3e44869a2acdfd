#include "core/explain/definitions.h"

#include "core/symbols/flow.h"

/* The first definitions are the constants 0 and 1. */
enum { ZERO, ONE, STACK_POINTER = 1, OP_LAST_UNIFORM = 0x0cb, OP_R2UR = 0x1c2, OP_LDCU = 0x1ac };

/* Which kinds of operand come second and third. */
enum { FORM_RR = 1, FORM_RI, FORM_RC, FORM_IR, FORM_CR, FORM_UR, FORM_RU };

static uint32_t field(Code code, unsigned first, unsigned count)
{
    return (uint32_t)sass_bits(code, first, count);
}

static bool on_uniform_path(Code code)
{
    return field(code, 0, 9) >= OP_UNIFORM && field(code, 0, 9) <= OP_LAST_UNIFORM;
}

unsigned general_operation(Code code)
{
    unsigned operation = field(code, 0, 9);
    return on_uniform_path(code) && operation != OP_ULDC ? operation - OP_UNIFORM : operation;
}

static uint32_t define(Definitions *definitions, Definition definition)
{
    list_push(&definitions->all, definition);
    return (uint32_t)definitions->all.count - 1;
}

static uint32_t unknown(Definitions *definitions)
{
    return define(definitions, (Definition){0});
}

static uint32_t general(const Holdings *holdings, unsigned number, unsigned word)
{
    return number + word >= REGISTER_ZERO ? ZERO : holdings->of[number + word];
}

static uint32_t uniform(const Holdings *holdings, Code code, unsigned number, unsigned word)
{
    number &= uniform_zero(code);
    return number + word >= uniform_zero(code) ? ZERO : holdings->of[SLOT_UNIFORM + number + word];
}

void definitions_of_access(const Holdings *holdings, MemoryOp op, uint32_t inputs[INPUTS])
{
    bool has_uniform = op.uniform != NO_UNIFORM;
    inputs[INPUT_BASE] = general(holdings, op.base, 0);
    inputs[INPUT_BASE_HIGH] = op.wide_base ? general(holdings, op.base, 1) : ZERO;
    inputs[INPUT_UNIFORM] = has_uniform ? holdings->of[SLOT_UNIFORM + op.uniform] : ZERO;
    inputs[INPUT_UNIFORM_HIGH] = has_uniform && op.wide ? holdings->of[SLOT_UNIFORM + op.uniform + 1] : ZERO;
    for (unsigned i = 0; i < COUNT(op.guards); i++)
        inputs[INPUT_P + i] = op.guards[i] % GUARD_NOT == GUARD_ALWAYS
                                  ? ONE
                                  : holdings->of[SLOT_PREDICATE + op.guards[i] % GUARD_NOT];
}

static uint32_t register_operand(const Holdings *holdings, Code code, unsigned first, unsigned word)
{
    return on_uniform_path(code) ? uniform(holdings, code, field(code, first, 8), word)
                                 : general(holdings, field(code, first, 8), word);
}

/* The operand in bits 32 to 63, which may be of any kind. */
static uint32_t free_operand(Definitions *definitions, const Holdings *holdings, Code code, unsigned word)
{
    switch (field(code, 9, 3)) {
    case FORM_RR: return register_operand(holdings, code, 32, word);
    case FORM_RI:
    case FORM_IR:
        return word ? unknown(definitions)
                    : define(definitions, (Definition){.origin = DEFINED_IMMEDIATE, .number = code.offset});
    case FORM_RC:
    case FORM_CR:
        return define(definitions,
                      (Definition){DEFINED_IN_BANK, field(code, 38, 16) + 4 * word, field(code, 54, 5), {0}});
    default: return uniform(holdings, code, field(code, 32, 8), word);
    }
}

static uint32_t predicate_operand(Definitions *definitions, const Holdings *holdings, Code code,
                                  unsigned first)
{
    unsigned number = field(code, first, 3);
    return number == GUARD_ALWAYS  ? ONE
           : on_uniform_path(code) ? unknown(definitions)
                                   : holdings->of[SLOT_PREDICATE + number];
}

static Definition computation(Definitions *definitions, const Holdings *holdings, Code code)
{
    Definition made = {.origin = DEFINED_BY_INSTRUCTION, .number = code.offset};
    MemoryOp op = memory_op_decode(code);
    unsigned form = field(code, 9, 3);
    bool swapped = form == FORM_RI || form == FORM_RC || form == FORM_RU;
    if (op.kind) {
        definitions_of_access(holdings, op, made.inputs);
        return made;
    }
    made.inputs[INPUT_A] = general_operation(code) == OP_PLOP3
                               ? predicate_operand(definitions, holdings, code, 68)
                               : register_operand(holdings, code, 24, 0);
    made.inputs[swapped ? INPUT_C : INPUT_B] = free_operand(definitions, holdings, code, 0);
    made.inputs[swapped ? INPUT_B : INPUT_C] = register_operand(holdings, code, 64, 0);
    made.inputs[INPUT_C_HIGH] =
        swapped ? free_operand(definitions, holdings, code, 1) : register_operand(holdings, code, 64, 1);
    made.inputs[INPUT_P] = predicate_operand(definitions, holdings, code, 87);
    made.inputs[INPUT_Q] = predicate_operand(definitions, holdings, code, 77);
    return made;
}

/* The slots that an instruction may write. */
typedef struct {
    unsigned first, count;
    uint8_t predicates; /* a mask */
    bool guessed;
} Written;

static uint8_t written_predicates(Code code)
{
    static const uint16_t two[] = {0x00b, OP_ISETP, OP_IADD3, OP_PLOP3, 0x02a, 0x035, 0x048};
    static const uint16_t one[] = {0x006, OP_LEA, OP_LOP3, 0x017, OP_IMAD_WIDE, 0x027, 0x100,
                                   0x102, 0x181,  0x189,   0x18a, 0x18b,        0x18d, 0x1a1,
                                   0x1a2, 0x1a3,  0x1a8,   0x1a9, 0x1aa};
    for (size_t i = 0; i < COUNT(two); i++)
        if (two[i] == field(code, 0, 9))
            return (uint8_t)(1u << field(code, 81, 3) | 1u << field(code, 84, 3));
    for (size_t i = 0; i < COUNT(one); i++)
        if (one[i] == field(code, 0, 9))
            return (uint8_t)(1u << field(code, 81, 3));
    return 0;
}

static Written written_by(Code code)
{
    const Instruction *instruction = &flow_at(code)->instruction;
    unsigned operation = field(code, 0, 9), destination = field(code, 16, 8);
    MemoryOp op = memory_op_decode(code);
    if (instruction->kind == SASS_CALL || instruction->kind == SASS_INDIRECT_CALL)
        return (Written){STACK_POINTER + 1, SLOT_PREDICATE - STACK_POINTER - 1, UINT8_MAX, true};
    if (on_uniform_path(code) || operation == OP_S2UR || operation == OP_R2UR || operation == OP_LDCU) {
        unsigned size = operation == OP_ULDC || operation == OP_LDCU ? field(code, 73, 3) : 0;
        bool pair = general_operation(code) == OP_IMAD_WIDE || operation == OP_LAST_UNIFORM || size == 5;
        return (Written){SLOT_UNIFORM + destination, MIN(size > 5 ? 4u : 1u + pair, 256 - destination), 0,
                         false};
    }
    unsigned count = op.is_copy || op.kind == MEMORY_STORE ? 0
                     : op.kind                             ? (op.size + 3) / 4
                     : instruction->writes_unknown         ? 8
                                                           : instruction->width;
    bool guessed = !op.kind && instruction->writes_unknown;
    if (operation == 0x18e || operation == 0x1a6) /* a reduction returns nothing */
        count = 0;
    return (Written){destination, MIN(count, REGISTER_ZERO - destination),
                     guessed ? UINT8_MAX : written_predicates(code), guessed};
}

static void forget(Definitions *definitions, Holdings *holdings, Written written)
{
    for (unsigned i = 0; i < written.count; i++)
        holdings->of[written.first + i] = unknown(definitions);
    for (unsigned number = 0; number < GUARD_ALWAYS; number++)
        if (written.predicates >> number & 1)
            holdings->of[SLOT_PREDICATE + number] = unknown(definitions);
}

static bool is_move(Code code, const Definition *made, Written written, uint32_t *source)
{
    unsigned operation = general_operation(code);
    bool as_product = operation == OP_IMAD && made->inputs[INPUT_A] == ZERO && !field(code, 74, 2);
    *source = made->inputs[as_product ? INPUT_C : INPUT_B];
    return written.count == 1 && (as_product || operation == OP_MOV);
}

static uint32_t either(Definitions *definitions, Code code, uint32_t guard, uint32_t fresh, uint32_t old)
{
    if (field(code, 12, 4) == GUARD_ALWAYS)
        return fresh;
    return define(definitions, (Definition){DEFINED_EITHER,
                                            !field(code, 15, 1),
                                            0,
                                            {[INPUT_A] = fresh, [INPUT_B] = old, [INPUT_P] = guard}});
}

static void execute(Definitions *definitions, Holdings *holdings, Code code)
{
    Written written = written_by(code);
    if (written.guessed) {
        forget(definitions, holdings, written);
        return;
    }
    Definition made = computation(definitions, holdings, code);
    unsigned operation = field(code, 0, 9), predicate = field(code, 81, 3);
    uint32_t source, guard = predicate_operand(definitions, holdings, code, 12),
                     old = holdings->of[SLOT_PREDICATE + predicate];
    bool moves = is_move(code, &made, written, &source);
    forget(definitions, holdings, (Written){.predicates = written.predicates});
    for (made.part = 0; made.part < written.count; made.part++) {
        uint32_t *slot = &holdings->of[written.first + made.part];
        *slot = either(definitions, code, guard, moves ? source : define(definitions, made), *slot);
    }
    made.part = PART_PREDICATE;
    if (predicate != GUARD_ALWAYS &&
        (operation == OP_IADD3 || operation == OP_LEA || operation == OP_ISETP || operation == OP_PLOP3))
        holdings->of[SLOT_PREDICATE + predicate] =
            either(definitions, code, guard, define(definitions, made), old);
}

/* What is known of one instruction before the walk gets there. */
typedef struct {
    Holdings *incoming; /* from branches above it */
    uint32_t loop_end;  /* the last branch back to it, or 0 */
} Junction;

static void merge(Definitions *definitions, Holdings *into, const Holdings *other)
{
    for (unsigned slot = 0; slot < SLOTS; slot++)
        if (into->of[slot] != other->of[slot])
            into->of[slot] = unknown(definitions);
    unsigned shared = 0;
    while (shared < MIN(into->branch_count, other->branch_count) &&
           into->branches[shared].predicate == other->branches[shared].predicate &&
           into->branches[shared].value == other->branches[shared].value)
        shared++;
    into->branch_count = shared;
}

static Junction *find_junctions(Function *function)
{
    Junction *junctions = allocate(function->size / INSTRUCTION_BYTES + 1, sizeof *junctions);
    for (Code code = {function, 0}; code.offset < function->size; code.offset += INSTRUCTION_BYTES)
        EACH (next, &flow_at(code)->next)
            if (*next <= code.offset)
                junctions[*next / INSTRUCTION_BYTES].loop_end = code.offset;
    return junctions;
}

static void forget_loop(Definitions *definitions, Holdings *holdings, Code head, uint32_t end)
{
    bool changes[SLOTS] = {0};
    uint8_t predicates = 0;
    for (; head.offset <= end; head.offset += INSTRUCTION_BYTES) {
        Written written = written_by(head);
        memset(changes + written.first, true, written.count);
        predicates |= written.predicates;
    }
    for (unsigned slot = 0; slot < SLOT_PREDICATE; slot++)
        forget(definitions, holdings, (Written){.first = slot, .count = changes[slot]});
    forget(definitions, holdings, (Written){.predicates = predicates});
}

/* `first` is where a predicate's number stands, with its negation after it. */
static void note_predicate(Holdings *holdings, Code code, unsigned first, bool held)
{
    if (field(code, first, 3) != GUARD_ALWAYS && holdings->branch_count < MOST_BRANCHES)
        holdings->branches[holdings->branch_count++] = (struct Branch){
            holdings->of[SLOT_PREDICATE + field(code, first, 3)], held != field(code, first + 3, 1)};
}

/* A branch or an exit is taken if both its predicates hold. Not taking it tells only of a lone one. */
static void note_branch(Holdings *holdings, Code code, bool taken)
{
    const Instruction *instruction = &flow_at(code)->instruction;
    bool jumps_away = instruction->kind == SASS_BRANCH &&
                      instruction->target != code.offset + INSTRUCTION_BYTES && !field(code, 32, 2) &&
                      field(code, 9, 3) == FORM_IR;
    if ((!jumps_away && instruction->kind != SASS_EXIT) || (!taken && field(code, 87, 4) != GUARD_ALWAYS))
        return;
    note_predicate(holdings, code, 12, taken);
    note_predicate(holdings, code, 87, taken);
}

/* Returns whether the next instruction is among those that follow. */
static bool send_ahead(Definitions *definitions, Holdings *holdings, Code code, Junction *junctions,
                       uint32_t last)
{
    bool falls_through = false;
    EACH (next, &flow_at(code)->next) {
        Holdings **incoming = &junctions[*next / INSTRUCTION_BYTES].incoming;
        falls_through |= *next == code.offset + INSTRUCTION_BYTES;
        if (*next <= code.offset + INSTRUCTION_BYTES || *next > last)
            continue;
        Holdings taken = *holdings;
        note_branch(&taken, code, true);
        if (*incoming)
            merge(definitions, *incoming, &taken);
        else
            *incoming = duplicate(&taken, sizeof taken);
    }
    note_branch(holdings, code, false);
    return falls_through;
}

static void begin_afresh(Definitions *definitions, Holdings *holdings, Code code)
{
    holdings->branch_count = 0;
    forget(definitions, holdings, (Written){0, SLOT_PREDICATE, UINT8_MAX, true});
    for (unsigned number = 0; !code.offset && !code.function->is_kernel && number < REGISTER_ZERO; number++)
        definitions->all.at[holdings->of[number]] =
            (Definition){.origin = DEFINED_ON_ENTRY, .number = number};
}

/* From `code` up to `last`, which is not executed. Returns whether any path gets there; with `anywhere`, code
 * that none reaches is a subroutine, and begins afresh. */
static bool walk(Definitions *definitions, Holdings *holdings, Code code, uint32_t last, bool anywhere)
{
    Junction *junctions = find_junctions(code.function);
    bool alive = !anywhere;
    for (uint32_t first = code.offset;; code.offset += INSTRUCTION_BYTES) {
        Junction *here = &junctions[code.offset / INSTRUCTION_BYTES];
        if (here->incoming && alive)
            merge(definitions, holdings, here->incoming);
        else if (here->incoming)
            *holdings = *here->incoming;
        else if (!alive && anywhere)
            begin_afresh(definitions, holdings, code);
        alive |= here->incoming || anywhere;
        free(here->incoming);
        if (here->loop_end && (anywhere || code.offset > first))
            forget_loop(definitions, holdings, code, here->loop_end);
        if (code.offset >= last)
            break;
        if (alive) {
            execute(definitions, holdings, code);
            alive = send_ahead(definitions, holdings, code, junctions, last);
        }
    }
    free(junctions);
    return alive;
}

static bool is_straight(Code code, uint32_t last)
{
    for (; code.offset < last; code.offset += INSTRUCTION_BYTES) {
        const FlowNode *node = flow_at(code),
                       *next = flow_at((Code){code.function, code.offset + INSTRUCTION_BYTES});
        if (!next || next->begins_block || node->next.count != 1 || node->instruction.kind == SASS_EXIT ||
            node->instruction.kind == SASS_RETURN || written_by(code).guessed)
            return false;
    }
    return true;
}

void definitions_follow(Definitions *definitions, Code access, uint32_t later)
{
    *definitions = (Definitions){0};
    define(definitions, (Definition){.origin = DEFINED_CONSTANT, .number = 0});
    define(definitions, (Definition){.origin = DEFINED_CONSTANT, .number = 1});
    walk(definitions, &definitions->before, (Code){access.function, 0}, access.offset, true);
    definitions->after = definitions->before;
    definitions->reached =
        later >= access.offset && later < access.function->size &&
        (later == access.offset || walk(definitions, &definitions->after, access, later, false));
    definitions->straight = definitions->reached && is_straight(access, later);
}
