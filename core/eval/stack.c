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
            if (stack->frames.count >= DEEPEST_STACK) {
                stack->broken = "a stack is read only up to 20,000 frames";
                break;
            }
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

void describe_code(Buffer *out, Code code)
{
    const char *whole = code.function ? code.function->symbol : "??";
    const char *part = code.function ? function_symbol_at(code.function, code.offset) : whole;
    if (part != whole)
        buffer_print(out, "%s at ", name_shortened(name_for_display(part)));
    buffer_print(out, "%s+0x%x", name_shortened(name_for_display(whole)), code.offset);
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

/* Where a frame's 32 bits are just now. */
typedef struct {
    enum { HOME_REGISTER, HOME_LOCAL, HOME_COMPUTED } kind;
    Bank bank;
    uint64_t at; /* a register's number, an address in local memory, or the value itself */
} Home;

/* Goes inwards until some callee has saved the register, or lost it, or it is the thread's own. */
static Absence locate_register(Stack *stack, uint32_t activation, Bank bank, uint32_t number, Home *home)
{
    *home = (Home){HOME_COMPUTED, bank, 0};
    if (bank == BANK_GENERAL && number == REGISTER_ZERO)
        return NULL;
    while (number < MOST_REGISTERS && activation--) {
        const FrameRules *rules = rules_of(stack, activation);
        if (!rules)
            return no_rules;
        Rule rule = rules->general[number];
        if (bank != BANK_GENERAL)
            rule.kind = bank == BANK_UNIFORM && rules->uniform_kept[number] ? RULE_SAME : RULE_LOST;
        if (bank == BANK_GENERAL && number == STACK_POINTER)
            return cfa_of(stack, activation, &home->at);
        if (rule.kind == RULE_SAME)
            continue;
        Absence absent = rule.kind == RULE_LOST ? overwritten : cfa_of(stack, activation, &home->at);
        *home = (Home){HOME_LOCAL, bank, home->at + (uint64_t)rule.offset};
        return absent;
    }
    *home = (Home){HOME_REGISTER, bank, number};
    return NULL;
}

static Absence read_home(Stack *stack, Home home, uint32_t *word)
{
    const Registers *registers;
    *word = home.kind == HOME_COMPUTED ? (uint32_t)home.at : 0;
    if (home.kind != HOME_REGISTER)
        return home.kind == HOME_LOCAL
                   ? target_read(stack->target, stack->thread, SPACE_LOCAL, home.at, word, 4)
                   : NULL;
    Absence absent = stack_bank(stack, home.bank, &registers);
    if (absent || home.at >= registers->count)
        return absent ? absent : "the thread has no such register";
    *word = registers->at[home.at];
    return NULL;
}

static Absence read_register(Stack *stack, uint32_t activation, Bank bank, uint32_t number, uint32_t *word)
{
    Home home;
    Absence absent = locate_register(stack, activation, bank, number, &home);
    return absent ? absent : read_home(stack, home, word);
}

Absence stack_cfa(Stack *stack, const Frame *frame, uint64_t *cfa)
{
    return cfa_of(stack, frame->activation, cfa);
}

Place place_whole(Place place)
{
    if (place_class(place) != PLACE_HALF && place_class(place) != PLACE_UNIFORM_HALF)
        return place;
    return place_of(place_class(place) == PLACE_HALF ? PLACE_REGISTER : PLACE_UNIFORM,
                    place_number(place) / 2);
}

static Absence locate_place(Stack *stack, uint32_t activation, Place place, Home *home)
{
    uint32_t number = place_number(place), base = 0;
    Absence absent = NULL;
    switch (place_class(place)) {
    case PLACE_REGISTER: return locate_register(stack, activation, BANK_GENERAL, number, home);
    case PLACE_UNIFORM: return locate_register(stack, activation, BANK_UNIFORM, number, home);
    case PLACE_PREDICATE: return locate_register(stack, activation, BANK_PREDICATE, number, home);
    case PLACE_UNIFORM_PREDICATE:
        return locate_register(stack, activation, BANK_UNIFORM_PREDICATE, number, home);
    case PLACE_SPILL:
        absent = read_register(stack, activation, BANK_GENERAL, number >> 16, &base);
        number = base + (number & 0xffff);
        break;
    case PLACE_LOCAL: break;
    default: absent = "it is in a kind of register that warpsight does not know";
    }
    *home = (Home){.kind = HOME_LOCAL, .at = number};
    return absent;
}

static unsigned half_shift(Place place)
{
    return place_number(place) % 2 * 16;
}

Absence stack_read_place(Stack *stack, const Frame *frame, Place place, uint32_t *word)
{
    Home home;
    Absence absent = locate_place(stack, frame->activation, place_whole(place), &home);
    *word = 0;
    absent = absent ? absent : read_home(stack, home, word);
    if (place != place_whole(place))
        *word = *word >> half_shift(place) & 0xffff;
    return absent;
}

/* The driver's code for a failed assert does not return, and so saves no register that it uses. */
Absence stack_place_spoiled(Stack *stack, const Frame *frame, Place place)
{
    const Warp *warp = stack->thread.warp;
    Home home;
    bool asserted = warp->exception == EXCEPTION_ASSERT && warp->faulted >> stack->thread.lane & 1;
    return asserted && !locate_place(stack, frame->activation, place_whole(place), &home) &&
                   home.kind == HOME_REGISTER
               ? "the driver's assert overwrote its register; `rerun` stops just before"
               : NULL;
}

Absence stack_write_place(Stack *stack, const Frame *frame, Place place, uint32_t word)
{
    Target *target = stack->target;
    Home home;
    uint32_t old = 0;
    Absence absent = locate_place(stack, frame->activation, place_whole(place), &home);
    absent = absent ? absent : read_home(stack, home, &old);
    if (absent || home.kind == HOME_COMPUTED)
        return absent ? absent : "its value follows from others, and is kept nowhere";
    if (place != place_whole(place))
        word = (old & ~(0xffffu << half_shift(place))) | (word & 0xffff) << half_shift(place);
    if (home.kind == HOME_LOCAL)
        return target->ops->write_memory(target, stack->thread, SPACE_LOCAL, home.at, &word, sizeof word);
    stack->banks[home.bank] = NULL;
    return target->ops->write_register(target, stack->thread, home.bank, (uint32_t)home.at, word);
}
