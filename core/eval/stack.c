#include "core/eval/stack.h"

#include "core/symbols/names.h"
#include "core/symbols/sass.h"

enum { STACK_POINTER = 1 };

struct Activation {
    Code code;
    bool rules_read, has_rules, cfa_read;
    FrameRules rules;
    uint64_t cfa;
    Absence cfa_absent;
};

static void add_activation(Stack *stack, Code registers_at, uint64_t pc, Code shown, Site site)
{
    struct Activation *activation =
        *list_push(&stack->activations, ARENA_NEW(&stack->arena, struct Activation));
    activation->code = registers_at;
    Frame frame = {shown, pc, site.inlined, site.line, (uint32_t)stack->activations.count - 1};
    list_push(&stack->frames, frame);
    while (frame.inlined) {
        frame.line = frame.inlined->call;
        frame.inlined = frame.inlined->caller;
        list_push(&stack->frames, frame);
    }
}

void stack_open(Stack *stack, Target *target, Thread thread)
{
    *stack = (Stack){.target = target, .thread = thread};
    uint64_t shown = target_shown_pc(target, thread);
    add_activation(stack, target_code(target, thread_pc(thread)), shown, target_code(target, shown),
                   target_site(target, shown));
}

void stack_close(Stack *stack)
{
    list_free(&stack->frames);
    list_free(&stack->activations);
    arena_free(&stack->arena);
}

bool stack_frame(Stack *stack, size_t number, Frame *frame)
{
    if (number >= stack->frames.count && !stack->complete) {
        Returns returns;
        stack->complete = true;
        stack->broken = target_returns(stack->target, stack->thread, &returns);
        EACH (address, &returns) {
            Code call = target_code(stack->target, *address - INSTRUCTION_BYTES);
            add_activation(stack, call, *address, call, *site_at(call));
        }
        list_free(&returns);
    }
    if (number < stack->frames.count)
        *frame = stack->frames.at[number];
    return number < stack->frames.count;
}

const char *frame_function(const Frame *frame)
{
    if (frame->inlined)
        return name_for_display(frame->inlined->symbol);
    return frame->code.function
               ? name_for_display(function_symbol_at(frame->code.function, frame->code.offset))
               : "??";
}

const Scope *frame_scope(const Frame *frame)
{
    return scope_at(frame->code.function, frame->code.offset, frame->inlined);
}

Code stack_code(Stack *stack, const Frame *frame)
{
    return stack->activations.at[frame->activation]->code;
}

Absence stack_bank(Stack *stack, Bank bank, const Registers **registers)
{
    if (!stack->banks[bank]) {
        stack->banks[bank] = ARENA_NEW(&stack->arena, Registers);
        stack->bank_absent[bank] =
            stack->target->ops->read_registers(stack->target, stack->thread, bank, stack->banks[bank]);
    }
    *registers = stack->banks[bank];
    return stack->bank_absent[bank];
}

static const FrameRules *rules_of(Stack *stack, uint32_t number)
{
    struct Activation *activation = stack->activations.at[number];
    if (!activation->rules_read)
        activation->has_rules = frame_rules_at(activation->code, &activation->rules);
    activation->rules_read = true;
    return activation->has_rules ? &activation->rules : NULL;
}

static const char no_rules[] = "no unwind information for an inner frame";
static const char overwritten[] = "its register was not saved by the function that it called";

static Absence read_register(Stack *stack, uint32_t activation, Bank bank, uint32_t number, uint32_t *word);

/* Each frame's address follows from the one inside it, so they are worked out in order, once. */
static Absence cfa_of(Stack *stack, uint32_t wanted, uint64_t *cfa)
{
    uint32_t first = wanted + 1;
    while (first && !stack->activations.at[first - 1]->cfa_read)
        first--;
    for (uint32_t number = first; number <= wanted; number++) {
        struct Activation *activation = stack->activations.at[number];
        const FrameRules *rules = rules_of(stack, number);
        uint32_t base = 0;
        activation->cfa_absent =
            rules ? read_register(stack, number, BANK_GENERAL, rules->cfa_register, &base) : no_rules;
        activation->cfa = rules ? base + (uint32_t)rules->cfa_offset : 0;
        activation->cfa_read = true;
    }
    *cfa = stack->activations.at[wanted]->cfa;
    return stack->activations.at[wanted]->cfa_absent;
}

/* Goes inwards until some callee has saved the register, or lost it, or it is the thread's own. */
static Absence read_register(Stack *stack, uint32_t activation, Bank bank, uint32_t number, uint32_t *word)
{
    *word = 0;
    if (bank == BANK_GENERAL && number == REGISTER_ZERO)
        return NULL;
    while (number < MOST_REGISTERS && activation--) {
        const FrameRules *rules = rules_of(stack, activation);
        if (!rules)
            return no_rules;
        Rule rule = rules->general[number];
        if (bank != BANK_GENERAL)
            rule.kind = bank == BANK_UNIFORM && rules->uniform_kept[number] ? RULE_SAME : RULE_LOST;
        bool is_stack_pointer = bank == BANK_GENERAL && number == STACK_POINTER;
        if (rule.kind == RULE_SAME && !is_stack_pointer)
            continue;
        uint64_t cfa;
        Absence absent =
            rule.kind == RULE_LOST && !is_stack_pointer ? overwritten : cfa_of(stack, activation, &cfa);
        if (absent)
            return absent;
        *word = (uint32_t)cfa;
        return is_stack_pointer ? NULL
                                : target_read(stack->target, stack->thread, SPACE_LOCAL,
                                              cfa + (uint64_t)rule.offset, word, 4);
    }
    const Registers *registers;
    Absence absent = stack_bank(stack, bank, &registers);
    if (absent || number >= registers->count)
        return absent ? absent : "the thread has no such register";
    *word = registers->at[number];
    return NULL;
}

Absence stack_cfa(Stack *stack, const Frame *frame, uint64_t *cfa)
{
    return cfa_of(stack, frame->activation, cfa);
}

Absence stack_read_place(Stack *stack, const Frame *frame, Place place, uint32_t *word)
{
    uint32_t number = place_number(place), base = 0;
    Absence absent;
    switch (place_class(place)) {
    case PLACE_REGISTER: return read_register(stack, frame->activation, BANK_GENERAL, number, word);
    case PLACE_UNIFORM: return read_register(stack, frame->activation, BANK_UNIFORM, number, word);
    case PLACE_PREDICATE: return read_register(stack, frame->activation, BANK_PREDICATE, number, word);
    case PLACE_UNIFORM_PREDICATE:
        return read_register(stack, frame->activation, BANK_UNIFORM_PREDICATE, number, word);
    case PLACE_HALF:
    case PLACE_UNIFORM_HALF:
        absent =
            read_register(stack, frame->activation,
                          place_class(place) == PLACE_HALF ? BANK_GENERAL : BANK_UNIFORM, number / 2, word);
        *word = *word >> (number % 2 * 16) & 0xffff;
        return absent;
    case PLACE_SPILL:
        absent = read_register(stack, frame->activation, BANK_GENERAL, number >> 16, &base);
        return absent ? absent
                      : target_read(stack->target, stack->thread, SPACE_LOCAL, base + (number & 0xffff), word,
                                    4);
    case PLACE_LOCAL: return target_read(stack->target, stack->thread, SPACE_LOCAL, number, word, 4);
    default: return "it is in a kind of register that warpsight does not know";
    }
}
