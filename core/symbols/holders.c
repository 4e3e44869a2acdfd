#include "core/symbols/holders.h"

#include "core/symbols/flow.h"

/* What is true of the variable just before an instruction, on every path that reaches it. */
typedef struct {
    bool reached;
    bool written;   /* on some path, unlike the rest */
    bool by_chance; /* likewise; see Holding */
    uint64_t name;  /* the PTX register or the constant that it was last assigned; 0 if paths disagree */
    uint64_t registers[4]; /* the general registers that hold its value */
} State;

typedef struct {
    Variable *variable;
    Function *function;
    uint32_t word;
    State *states;
    uint64_t *assigned; /* for each instruction, the PTX register that takes over just before it */
    bool awaits_write; /* its one location covers the whole function, so only a write shows where it begins */
} Analysis;

/* Stands for an assignment to something that is no register. */
static const uint64_t NO_REGISTER = 1;

/* With the number of a list entry, stands for an assignment of that entry's constant. */
static const uint64_t CONSTANT = 1ull << 63;

Location variable_location(const Variable *variable, uint32_t offset)
{
    EACH (entry, &variable->list)
        if (offset >= entry->range.start && offset < entry->range.end)
            return entry->location;
    return variable->location;
}

static uint64_t register_name(const Variable *variable, Location location)
{
    EACH (entry, &variable->list)
        if (location.kind == LOCATION_CONSTANT && entry->location.kind == LOCATION_CONSTANT &&
            entry->location.offset == location.offset)
            return CONSTANT | (uint64_t)(entry - variable->list.at);
    return location.kind == LOCATION_REGISTER || location.kind == LOCATION_VIA_REGISTER ? location.name
                                                                                        : NO_REGISTER;
}

/* The general register whose low bits are this place, or -1. */
static int general_register(Place place)
{
    uint32_t number = place_number(place);
    if (place_class(place) == PLACE_HALF && number % 2 == 0 && number / 2 < REGISTER_ZERO)
        return (int)number / 2;
    return place_class(place) == PLACE_REGISTER && number < REGISTER_ZERO ? (int)number : -1;
}

static bool has(const State *state, unsigned number)
{
    return state->registers[number / 64] >> number % 64 & 1;
}

static void set(State *state, unsigned number, bool holds)
{
    uint64_t bit = 1ull << number % 64;
    if (number < REGISTER_ZERO)
        state->registers[number / 64] = (state->registers[number / 64] & ~bit) | (holds ? bit : 0);
}

/* Whether a tenancy begins because its first instruction fills the place, not because a block begins there.
 */
static bool begins_with_write(Function *function, const Tenancy *tenancy)
{
    const FlowNode *node = flow_at((Code){function, tenancy->start});
    if (!node)
        return true;
    const Instruction *instruction = &node->instruction;
    uint32_t number = place_number(tenancy->place) / (place_class(tenancy->place) == PLACE_HALF ? 2 : 1);
    if (place_class(tenancy->place) == PLACE_REGISTER || place_class(tenancy->place) == PLACE_HALF)
        return instruction->writes_unknown || number - instruction->destination < instruction->width;
    return !node->begins_block ||
           !(instruction->is_copy || instruction->kind == SASS_BRANCH || instruction->kind == SASS_REJOIN);
}

static bool covers(Function *function, const Tenancy *tenancy, uint32_t offset)
{
    if (offset != tenancy->start || !flow_at((Code){function, offset}))
        return offset > tenancy->start && offset <= tenancy->end;
    const Instruction *instruction = &flow_at((Code){function, offset})->instruction;
    bool arrives_there = flow_at((Code){function, offset})->begins_block && instruction->is_copy &&
                         instruction->source == instruction->destination;
    return arrives_there || !begins_with_write(function, tenancy);
}

/* Where the register map puts the PTX register. A general register comes before any other place. */
static Place mapped_place(const Analysis *analysis, uint64_t name, uint32_t offset)
{
    Place found = PLACE_NONE;
    Tenancies tenancies = tenancies_of(analysis->function, name, analysis->word);
    EACH (tenancy, &tenancies)
        if (covers(analysis->function, tenancy, offset) && (!found || general_register(tenancy->place) >= 0))
            found = tenancy->place;
    return found;
}

/* A list entry begins at an assignment. The compiler merges neighbouring entries that name one register,
 * so each further write to that register within the entry is an assignment too. */
static void find_assignments(Analysis *analysis)
{
    const Variable *variable = analysis->variable;
    const LocatedRange whole = {{0, analysis->function->size}, variable->location};
    const LocatedRange *entries = variable->list.count ? variable->list.at : &whole;
    for (const LocatedRange *entry = entries; entry < entries + MAX(variable->list.count, 1); entry++) {
        uint64_t name = register_name(variable, entry->location);
        uint32_t end = MIN(entry->range.end, analysis->function->size);
        if (entry->range.start < end)
            analysis->assigned[entry->range.start / INSTRUCTION_BYTES] = name;
        Tenancies tenancies = tenancies_of(analysis->function, name, analysis->word);
        EACH (tenancy, &tenancies) {
            uint32_t after = tenancy->start + INSTRUCTION_BYTES;
            if (tenancy->start >= entry->range.start && after > tenancy->start && after < end &&
                begins_with_write(analysis->function, tenancy)) {
                analysis->assigned[after / INSTRUCTION_BYTES] = name;
                analysis->awaits_write = !variable->list.count && !variable->is_parameter;
            }
        }
    }
}

static State execute(State state, const Instruction *instruction)
{
    bool copied = instruction->is_copy && has(&state, instruction->source);
    if (instruction->writes_unknown)
        memset(state.registers, 0, sizeof state.registers);
    for (unsigned i = 0; i < instruction->width; i++)
        set(&state, instruction->destination + i, copied);
    return state;
}

/* The registers that hold a PTX register which the map has given up a little earlier in the same block. */
static State lingering(const Analysis *analysis, uint64_t name, uint32_t offset)
{
    enum { FURTHEST = 64 * INSTRUCTION_BYTES };
    uint32_t first = offset, latest_write = 0;
    Tenancies tenancies = tenancies_of(analysis->function, name, analysis->word);
    EACH (tenancy, &tenancies)
        if (tenancy->start < offset)
            latest_write = MAX(latest_write, tenancy->start);
    while (first > latest_write + INSTRUCTION_BYTES && offset - first < FURTHEST &&
           !flow_at((Code){analysis->function, first})->begins_block)
        first -= INSTRUCTION_BYTES;
    State state = {0};
    for (uint32_t at = first; at < offset; at += INSTRUCTION_BYTES) {
        int number = general_register(mapped_place(analysis, name, at));
        if (number >= 0)
            set(&state, (unsigned)number, true);
        state = execute(state, &flow_at((Code){analysis->function, at})->instruction);
    }
    return state;
}

/* Applies what the debug information says at the offset. */
static State arrive(const Analysis *analysis, State state, uint32_t offset)
{
    uint64_t assigned = analysis->assigned[offset / INSTRUCTION_BYTES];
    if (assigned)
        state.name = assigned;
    state.written |= assigned && (offset || !analysis->awaits_write);
    int number = state.name ? general_register(mapped_place(analysis, state.name, offset)) : -1;
    /* Assigning a copy of the variable's own value leaves the older holders right. */
    if (assigned && (number < 0 || !has(&state, (unsigned)number))) {
        memset(state.registers, 0, sizeof state.registers);
        state.by_chance = false;
    }
    if (assigned && number < 0)
        memcpy(state.registers, lingering(analysis, assigned, offset).registers, sizeof state.registers);
    if (number >= 0)
        set(&state, (unsigned)number, true);
    return state;
}

static const Location *constant_of(const Analysis *analysis, const State *state)
{
    return state->name & CONSTANT ? &analysis->variable->list.at[state->name & ~CONSTANT].location : NULL;
}

/* Whether the instruction moves this number into a register, as far as its own block tells. */
static bool moves_literal(Code code, uint32_t literal)
{
    enum { FURTHEST = 64 };
    const FlowNode *node = flow_at(code);
    unsigned wanted = node->instruction.destination;
    for (int steps = 0; steps < FURTHEST; steps++) {
        const Instruction *instruction = &node->instruction;
        if (instruction->writes_unknown || instruction->kind == SASS_CALL ||
            instruction->kind == SASS_INDIRECT_CALL)
            return false;
        if (wanted - instruction->destination < instruction->width) {
            if (instruction->is_literal || !instruction->is_copy)
                return instruction->is_literal && instruction->literal == literal;
            wanted = instruction->source;
        }
        if (node->begins_block)
            return false;
        code.offset -= INSTRUCTION_BYTES;
        node = flow_at(code);
    }
    return false;
}

/* A variable that begins as a constant gets its register only where paths join, as at the top of a loop. */
static void follow_constant(const Analysis *analysis, State *state, uint32_t offset)
{
    Code code = {analysis->function, offset};
    const Location *constant = constant_of(analysis, state);
    const Instruction *instruction = &flow_at(code)->instruction;
    if (constant && (instruction->is_copy || instruction->is_literal) &&
        moves_literal(code, (uint32_t)(constant->offset >> 32 * analysis->word))) {
        set(state, instruction->destination, true);
        state->by_chance = true;
    }
}

/* A callee hands these back as it found them. */
static State after_call(State state)
{
    const uint64_t preserved[4] = {0xf0f0f0f0ffcf0004, 0xf0f0f0f0f0f0f0f0, 0xf0f0f0f0f0f0f0f0,
                                   0x00f0f0f0f0f0f0f0};
    for (size_t i = 0; i < COUNT(preserved); i++)
        state.registers[i] &= preserved[i];
    return state;
}

/* Returns whether `into` changed. */
static bool merge(State *into, const State *from)
{
    State before = *into;
    if (!into->reached) {
        *into = *from;
        return true;
    }
    into->written |= from->written;
    into->by_chance |= from->by_chance;
    into->name = into->name == from->name ? into->name : 0;
    for (size_t i = 0; i < COUNT(into->registers); i++)
        into->registers[i] &= from->registers[i];
    return into->written != before.written || into->by_chance != before.by_chance ||
           into->name != before.name ||
           memcmp(into->registers, before.registers, sizeof before.registers) != 0;
}

static void propagate(Analysis *analysis)
{
    LIST(uint32_t) pending = {0};
    analysis->states[0].reached = true;
    list_push(&pending, 0);
    while (pending.count) {
        uint32_t offset = pending.at[--pending.count];
        const FlowNode *node = flow_at((Code){analysis->function, offset});
        State state = arrive(analysis, analysis->states[offset / INSTRUCTION_BYTES], offset);
        /* Only a call that goes through a relocation or a pointer is sure to follow the ABI. */
        bool abi_call = node->instruction.kind == SASS_INDIRECT_CALL ||
                        (node->instruction.kind == SASS_CALL && node->instruction.callee.offset == 0);
        state = abi_call ? after_call(state) : execute(state, &node->instruction);
        follow_constant(analysis, &state, offset);
        EACH (next, &node->next)
            if (merge(&analysis->states[*next / INSTRUCTION_BYTES], &state))
                list_push(&pending, *next);
    }
    list_free(&pending);
}

static Holding holding_at(const Analysis *analysis, uint32_t offset)
{
    State state = analysis->states[offset / INSTRUCTION_BYTES];
    if (!state.reached)
        state.name = register_name(analysis->variable, variable_location(analysis->variable, offset));
    state = arrive(analysis, state, offset);
    /* The map gives a register even on a path that skips the assignment, if that path joins the other later.
     */
    if (state.reached && !state.written)
        return (Holding){.unwritten = true};
    Holding holding = {.at = {state.name ? mapped_place(analysis, state.name, offset) : PLACE_NONE},
                       .by_chance = state.by_chance,
                       .constant = constant_of(analysis, &state)};
    size_t count = holding.at[0] != PLACE_NONE;
    /* High registers first: those are the ones that a callee saves for an outer frame. */
    for (unsigned number = REGISTER_ZERO; number-- && count < MOST_HOLDERS;)
        if (has(&state, number) && (int)number != general_register(holding.at[0]))
            holding.at[count++] = place_of(PLACE_REGISTER, number);
    return holding;
}

/* Each holds from its offset to the next one's. */
typedef struct {
    uint32_t offset;
    Holding holding;
} Stretch;

struct Stretches {
    const Stretch *at;
    size_t count;
};

static bool same_holding(const Holding *a, const Holding *b)
{
    return memcmp(a->at, b->at, sizeof a->at) == 0 && a->unwritten == b->unwritten &&
           a->by_chance == b->by_chance && a->constant == b->constant;
}

static struct Stretches *follow(Variable *variable, Function *function, uint32_t word)
{
    size_t count = function->size / INSTRUCTION_BYTES;
    Analysis analysis = {
        variable, function, word, allocate(count, sizeof(State)), allocate(count, sizeof(uint64_t)), false};
    find_assignments(&analysis);
    propagate(&analysis);
    LIST(Stretch) found = {0};
    for (uint32_t i = 0; i < count; i++) {
        Holding holding = holding_at(&analysis, i * INSTRUCTION_BYTES);
        if (!i || !same_holding(&holding, &found.at[found.count - 1].holding))
            list_push(&found, {i * INSTRUCTION_BYTES, holding});
    }
    Arena *arena = &function->image->arena;
    struct Stretches kept = {arena_copy(arena, found.at, found.count * sizeof(Stretch)), found.count};
    list_free(&found);
    free(analysis.states);
    free(analysis.assigned);
    return arena_copy(arena, &kept, sizeof kept);
}

Holding holders_at(Variable *variable, Code code, uint32_t word)
{
    if (!flow_at(code) || word >= COUNT(variable->holders))
        return (Holding){0};
    if (!variable->holders[word]) {
        if (code.function->followed >= MOST_FOLLOWED)
            return (Holding){.given_up = true};
        code.function->followed += code.function->size / INSTRUCTION_BYTES;
        variable->holders[word] = follow(variable, code.function, word);
    }
    const Stretch *first = variable->holders[word]->at;
    for (size_t count = variable->holders[word]->count; count > 1; count -= count / 2)
        if (first[count / 2].offset <= code.offset)
            first += count / 2;
    return first->holding;
}
