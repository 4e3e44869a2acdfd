#include "core/symbols/numba_info.h"

#include "core/base/text.h"
#include "core/symbols/flow.h"
#include "core/symbols/register_map.h"

enum { DEEPEST_TYPE = 8, MOST_PARAMETERS = 4096 };

/* A pane has room for an array's first member or two. `meminfo` and `parent` are always null on a GPU. */
static void put_shape_first(Type *array)
{
    static const char *const order[] = {"shape", "data", "strides", "nitems", "itemsize"};
    Member kept[COUNT(order)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT(order); i++)
        EACH (member, &array->members)
            if (count == i && member->name && strcmp(member->name, order[i]) == 0)
                kept[count++] = *member;
    if (count < COUNT(order))
        return;
    memcpy((Member *)array->members.at, kept, sizeof kept);
    array->members.count = count;
}

/* Returns the type's alignment. */
static uint64_t correct_type(const Type *type, int depth)
{
    type = type_plain(type);
    if (depth > DEEPEST_TYPE || (type->kind != TYPE_STRUCT && type->kind != TYPE_ARRAY))
        return CLAMP(type_size(type), 1, 8);
    if (type->kind == TYPE_ARRAY)
        return correct_type(type->target, depth + 1);
    if (type->name && starts_with(type->name, NUMBA_ARRAY)) {
        put_shape_first((Type *)type);
        return 8;
    }
    uint64_t offset = 0, strictest = 1;
    EACH (member, &type->members) {
        uint64_t alignment = correct_type(member->type, depth + 1);
        offset = (offset + alignment - 1) / alignment * alignment;
        if (!type->is_union)
            ((Member *)member)->offset = offset;
        offset += type_size(member->type);
        strictest = MAX(strictest, alignment);
    }
    return strictest;
}

typedef struct {
    uint32_t base; /* in constant bank 0; 0 when the kernel does not say */
    struct {
        uint32_t offset, size;
    } at[MOST_PARAMETERS];
} Parameters;

static void read_parameters(const Function *kernel, Parameters *parameters)
{
    enum { ATTRIBUTE_BANK = 0x0a, ATTRIBUTE_PARAMETER = 0x17 };
    Reader in = kernel->attributes, body;
    for (unsigned attribute; attribute_next(&in, &attribute, &body);) {
        read_bytes(&body, 4);
        uint32_t number = (uint32_t)read_fixed(&body, 2), offset = (uint32_t)read_fixed(&body, 2);
        if (attribute == ATTRIBUTE_BANK)
            parameters->base = number;
        if (attribute == ATTRIBUTE_PARAMETER && number < MOST_PARAMETERS) {
            parameters->at[number].offset = offset;
            parameters->at[number].size = (uint32_t)read_fixed(&body, 4) >> 18;
        }
    }
}

/* A kernel's arguments stay in constant memory, each spread over one parameter for each of its scalars.
 * Nothing is moved unless all of them fit. */
static bool place_in_bank(const Function *kernel, Variable *variables, bool in_earnest)
{
    Parameters *parameters = NEW(Parameters);
    read_parameters(kernel, parameters);
    bool fit = parameters->base;
    size_t next = 0;
    for (Variable *variable = variables; fit && variable && variable->is_parameter;
         variable = variable->next) {
        uint64_t start = next < MOST_PARAMETERS ? parameters->at[next].offset : 0, end = start;
        for (; next < MOST_PARAMETERS && parameters->at[next].size && end < start + type_size(variable->type);
             next++)
            end = parameters->at[next].offset + parameters->at[next].size;
        fit = end == start + type_size(variable->type);
        if (!in_earnest)
            continue;
        variable->location = (Location){.kind = LOCATION_ADDRESS, .offset = parameters->base + start};
        variable->space = SPACE_PARAMETER;
        variable->list.count = 0;
    }
    fit &= next < MOST_PARAMETERS && !parameters->at[next].size;
    free(parameters);
    return fit;
}

/* Whether the prologue leaves an argument in the PTX register, rather than a zero. */
static bool receives_argument(Function *function, uint64_t name)
{
    bool is_argument[REGISTER_ZERO + 1];
    memset(is_argument, true, REGISTER_ZERO);
    is_argument[REGISTER_ZERO] = false;
    Tenancies tenancies = tenancies_of(function, name, 0);
    for (Code code = {function, 0}; code.offset < function_body(function) && flow_at(code);
         code.offset += INSTRUCTION_BYTES) {
        const Instruction *instruction = &flow_at(code)->instruction;
        bool copied = instruction->is_copy && is_argument[instruction->source];
        for (unsigned i = 0; i < instruction->width && instruction->destination + i < REGISTER_ZERO; i++)
            is_argument[instruction->destination + i] = copied;
        EACH (tenancy, &tenancies)
            if (tenancy->start == code.offset && instruction->width)
                return copied;
    }
    return false;
}

/* Numba gives a parameter that is assigned to a new variable of its name, so this one has only one value. */
static void keep_argument(Function *function, Variable *parameter)
{
    Location found = {.kind = LOCATION_NONE};
    EACH (entry, &parameter->list)
        if (entry->location.kind == LOCATION_REGISTER && receives_argument(function, entry->location.name))
            found = entry->location;
    parameter->location = found;
    parameter->list.count = 0;
}

static void correct_scope(Function *function, const Scope *scope)
{
    for (Variable *variable = scope->variables; variable; variable = variable->next) {
        correct_type(variable->type, 0);
        variable->is_cleared =
            variable->location.kind == LOCATION_FRAME && !type_plain(variable->type)->is_union;
        if (variable->is_parameter && variable->list.count > 1)
            keep_argument(function, variable);
    }
    for (const Scope *child = scope->first_child; child; child = child->next)
        correct_scope(function, child);
}

void numba_correct(Function *function, Scope *scope)
{
    if (function->is_kernel && place_in_bank(function, scope->variables, false))
        place_in_bank(function, scope->variables, true);
    correct_scope(function, scope);
}
