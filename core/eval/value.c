#include "core/eval/value.h"

#include "core/eval/floats.h"
#include "core/symbols/holders.h"

enum { LARGEST_LOAD = 64 << 10 };

static const char optimised_out[] = "optimised out here: not set yet, or no longer needed";

Value value_absent(const Type *type, Absence why)
{
    return (Value){.type = type, .absent = why};
}

Value value_at(const Type *type, Space space, uint64_t address)
{
    return (Value){.type = type, .in_memory = true, .space = space, .address = address};
}

Value value_of_bytes(const Context *context, const Type *type, const void *bytes, size_t size)
{
    if (type_size(type) > size)
        return value_absent(type, "the debug information gives only a part of it");
    return (Value){.type = type, .bytes = arena_copy(context_arena(context), bytes, size)};
}

Value value_of_integer(const Context *context, const Type *type, Wide number)
{
    if (type_plain(type)->kind == TYPE_BOOL)
        number = number != 0;
    return value_of_bytes(context, type, &number, sizeof number);
}

Value value_of_real(const Context *context, const Type *type, double number)
{
    uint64_t bits = float_encode(type_plain(type), number);
    return value_of_bytes(context, type, &bits, sizeof bits);
}

static Absence read_word(const Context *context, Variable *variable, uint32_t word, uint32_t *out)
{
    Holding holding = holders_at(variable, stack_code(context->stack, &context->frame), word);
    Absence absent =
        holding.given_up ? "the function is too large to follow any more of its variables" : optimised_out;
    for (size_t i = 0; absent && i < MOST_HOLDERS && holding.at[i]; i++) {
        absent = stack_place_spoiled(context->stack, &context->frame, holding.at[i]);
        absent = absent ? absent : stack_read_place(context->stack, &context->frame, holding.at[i], out);
    }
    return absent;
}

static Absence read_words(const Context *context, Variable *variable, uint64_t size, uint64_t *out)
{
    uint32_t words[2] = {0};
    Absence absent = size > sizeof words ? "the debug information gives only a part of it"
                                         : read_word(context, variable, 0, &words[0]);
    if (!absent && size > 4)
        absent = read_word(context, variable, 1, &words[1]);
    *out = (uint64_t)words[1] << 32 | words[0];
    return absent;
}

static Value value_of_constant(const Context *context, const Type *type, uint64_t bits)
{
    Wide extended = type_plain(type)->is_signed ? (Wide)(int64_t)bits : (Wide)bits;
    return value_of_bytes(context, type, &extended, sizeof extended);
}

/* A list's constant, like its register, counts only if the thread's path has been through it. Where a list
 * has a gap, the analysis may still know either. */
static Location location_at(Variable *variable, Code code)
{
    Location location = variable_location(variable, code.offset);
    bool is_direct = location.kind == LOCATION_NONE || location.kind == LOCATION_CONSTANT ||
                     location.kind == LOCATION_REGISTER;
    if (!variable->list.count || !is_direct)
        return location;
    const Location *constant = holders_at(variable, code, 0).constant;
    if (constant || location.kind == LOCATION_REGISTER)
        return constant ? *constant : location;
    EACH (entry, &variable->list)
        if (entry->location.kind == LOCATION_VIA_REGISTER)
            return (Location){.kind = LOCATION_NONE};
    return (Location){.kind = LOCATION_REGISTER};
}

static Value unless_cleared(const Context *context, Value value)
{
    value = value_load(context, value);
    for (uint64_t i = 0; value.bytes && !value.bytes[i];)
        if (++i >= type_size(value.type))
            return value_absent(value.type,
                                "all zeros, as Numba leaves it before its first use and after its last");
    return value;
}

Value value_of_variable(const Context *context, Variable *variable)
{
    const Type *type = variable->type;
    Location location = location_at(variable, stack_code(context->stack, &context->frame));
    uint64_t base = 0;
    Absence absent = NULL;
    Value value;
    if (reader_left(&variable->constant_bytes))
        return value_of_bytes(context, type, variable->constant_bytes.at,
                              reader_left(&variable->constant_bytes));
    switch (location.kind) {
    case LOCATION_REGISTER:
        absent = read_words(context, variable, type_size(type), &base);
        value = absent ? value_absent(type, absent) : value_of_bytes(context, type, &base, sizeof base);
        value.variable = variable;
        return value;
    case LOCATION_VIA_REGISTER:
        absent = read_words(context, variable, 8, &base);
        return absent ? value_absent(type, absent) : value_at(type, variable->space, base + location.offset);
    case LOCATION_FRAME:
        absent = stack_cfa(context->stack, &context->frame, &base);
        if (!absent && !context->frame.activation &&
            stack_code(context->stack, &context->frame).offset < function_body(context->frame.code.function))
            absent = "the function has not set up its frame yet";
        value = absent ? value_absent(type, absent) : value_at(type, SPACE_LOCAL, base + location.offset);
        return variable->is_cleared && type_size(type) ? unless_cleared(context, value) : value;
    case LOCATION_ADDRESS:
        if (!location.offset && variable->space != SPACE_SHARED && variable->space != SPACE_PARAMETER)
            return value_absent(type, "it has not been loaded onto the GPU");
        return value_at(type, variable->space, location.offset);
    case LOCATION_CONSTANT: return value_of_constant(context, type, location.offset);
    case LOCATION_NONE: return value_absent(type, "optimised out");
    case LOCATION_DAMAGED: return value_absent(type, "its debug information is damaged");
    default: return value_absent(type, "its location is of a kind that warpsight does not know");
    }
}

Value value_load(const Context *context, Value value)
{
    uint64_t size = type_size(value.type);
    if (value.absent || value.bytes || size > LARGEST_LOAD)
        return value;
    uint8_t *bytes = arena_allocate(context_arena(context), size, 1);
    value.absent =
        target_read(context->stack->target, context->stack->thread, value.space, value.address, bytes, size);
    value.bytes = value.absent ? NULL : bytes;
    return value;
}

Value value_referent(const Context *context, Value value)
{
    return type_plain(value.type)->kind == TYPE_REFERENCE ? value_element(context, value, 0) : value;
}

Wide value_integer(Value value)
{
    const Type *type = type_plain(value.type);
    unsigned __int128 number = 0;
    uint64_t size = CLAMP(type->size, 1, sizeof number);
    memcpy(&number, value.bytes, size);
    unsigned spare = 8 * (unsigned)(sizeof number - size);
    return type->is_signed ? (Wide)(number << spare) >> spare : (Wide)number;
}

double value_real(Value value)
{
    const Type *type = type_plain(value.type);
    Wide number = value_integer(value);
    if (type->kind == TYPE_FLOAT)
        return float_decode(type, (uint64_t)number);
    return type->is_signed ? (double)number : (double)(unsigned __int128)number;
}

static Value part_of(Value whole, const Type *type, uint64_t offset)
{
    uint64_t size = type_size(whole.type);
    bool inside = offset <= size && type_size(type) <= size - offset;
    if (!whole.in_memory && (whole.absent || !inside))
        return value_absent(type, whole.absent ? whole.absent : "outside the value");
    Value part =
        whole.in_memory ? value_at(type, whole.space, whole.address + offset) : (Value){.type = type};
    part.bytes = inside && whole.bytes ? whole.bytes + offset : NULL;
    return part;
}

Value value_member(const Context *context, Value whole, const Member *member)
{
    if (!member->bits)
        return part_of(whole, member->type, member->offset);
    size_t size = (member->first_bit + member->bits + 7) / 8;
    Value storage = value_load(
        context, part_of(whole, type_array(context_arena(context), &type_char, size), member->offset));
    if (!storage.bytes)
        return value_absent(member->type, storage.absent ? storage.absent : "the bit-field is too wide");
    unsigned __int128 bits = 0;
    memcpy(&bits, storage.bytes, size);
    unsigned spare = 128 - member->bits;
    bits = bits >> member->first_bit << spare;
    Value field =
        value_of_integer(context, member->type,
                         type_plain(member->type)->is_signed ? (Wide)bits >> spare : (Wide)(bits >> spare));
    field.field = storage.in_memory ? member : NULL;
    field.bits = member->bits;
    field.space = storage.space;
    field.address = storage.address;
    return field;
}

Value value_element(const Context *context, Value whole, int64_t index)
{
    const Type *type = type_plain(whole.type);
    uint64_t offset = (uint64_t)index * type_size(type->target);
    if (type->kind == TYPE_ARRAY)
        return part_of(whole, type->target, offset);
    whole = value_load(context, whole);
    return whole.absent ? value_absent(type->target, whole.absent)
                        : value_at(type->target, type->space, (uint64_t)value_integer(whole) + offset);
}

Value value_unwrap_array(const Context *context, Value value)
{
    const Type *type = type_plain(value.type);
    if (type->kind == TYPE_STRUCT && type->members.count == 1 &&
        type_plain(type->members.at->type)->kind == TYPE_ARRAY)
        return value_member(context, value, type->members.at);
    return value;
}

bool value_find_member(const Context *context, Value whole, const char *name, Value *found)
{
    const Type *type = type_plain(whole.type);
    if (type->kind != TYPE_STRUCT)
        return false;
    EACH (member, &type->members) {
        if (member->name && strcmp(member->name, name) == 0) {
            *found = value_member(context, whole, member);
            return true;
        }
    }
    EACH (member, &type->members)
        if ((member->is_base || !member->name) &&
            value_find_member(context, value_member(context, whole, member), name, found))
            return true;
    return false;
}
