#include "core/eval/assign.h"

#include <ctype.h>

#include "core/eval/arithmetic.h"
#include "core/eval/lookup.h"
#include "core/symbols/holders.h"

static bool done(Absence trouble, Error *error)
{
    return !trouble || fail(error, "cannot write it: %s", trouble);
}

static bool write_memory(const Context *context, Space space, uint64_t address, const void *bytes,
                         size_t size, Error *error)
{
    Stack *stack = context->stack;
    space = target_resolve(stack->target, stack->thread, space, &address);
    if (space == SPACE_PARAMETER)
        return fail(error, "this kernel parameter is the whole grid's, and threads have taken copies of it: "
                           "set a local variable, or what the parameter points to");
    return done(stack->target->ops->write_memory(stack->target, stack->thread, space, address, bytes, size),
                error);
}

static bool write_field(const Context *context, Value destination, Value source, Error *error)
{
    const Member *field = destination.field;
    Stack *stack = context->stack;
    size_t size = (field->first_bit + field->bits + 7) / 8;
    unsigned __int128 storage = 0, mask = (((unsigned __int128)1 << field->bits) - 1) << field->first_bit;
    if (!done(
            target_read(stack->target, stack->thread, destination.space, destination.address, &storage, size),
            error))
        return false;
    storage = (storage & ~mask) | ((unsigned __int128)value_integer(source) << field->first_bit & mask);
    return write_memory(context, destination.space, destination.address, &storage, size, error);
}

/* PTX names its 32-bit registers %r1, %r2 and so on; a narrow variable in any other kind has half a register.
 */
static bool fills_register(const Variable *variable, Code code)
{
    uint64_t name = variable_location(variable, code.offset).name;
    while (name >> 24)
        name >>= 8;
    return type_size(variable->type) >= 4 || (name >> 8 == ('%' << 8 | 'r') && isdigit((int)(name & 0xff)));
}

static Holding places_of(Variable *variable, Code code, uint32_t word)
{
    Holding holding = holders_at(variable, code, word);
    for (size_t i = 0; i < MOST_HOLDERS && !fills_register(variable, code); i++)
        if (place_class(holding.at[i]) == PLACE_REGISTER)
            holding.at[i] = place_of(PLACE_HALF, 2 * place_number(holding.at[i]));
    return holding;
}

static uint32_t word_count(const Variable *variable)
{
    return type_size(variable->type) > 4 ? 2 : 1;
}

static bool occupies(Variable *variable, Code code, Place place)
{
    LocationKind kind = variable_location(variable, code.offset).kind;
    if (kind != LOCATION_REGISTER && kind != LOCATION_VIA_REGISTER && !variable->list.count)
        return false;
    for (uint32_t word = 0; word < (kind == LOCATION_VIA_REGISTER ? 2 : word_count(variable)); word++) {
        Holding holding = places_of(variable, code, word);
        if (holding.given_up)
            return true;
        for (size_t i = 0; i < MOST_HOLDERS && holding.at[i]; i++)
            if (holding.at[i] == place || place_whole(holding.at[i]) == place ||
                holding.at[i] == place_whole(place))
                return true;
    }
    return false;
}

/* Inlined calls share their caller's registers, so their variables count too. */
static const Variable *other_tenant(const Context *context, const Variable *variable, Place place)
{
    const Variable *tenant = NULL;
    EACH (frame, &context->stack->frames) {
        Variables variables =
            frame->activation == context->frame.activation ? lookup_variables(frame) : (Variables){0};
        EACH (other, &variables)
            if (*other != variable && occupies(*other, stack_code(context->stack, frame), place))
                tenant = *other;
        list_free(&variables);
    }
    return tenant;
}

static bool check_holding(const Context *context, const Variable *variable, Holding holding, Error *error)
{
    if (holding.by_chance)
        return fail(error,
                    "`%s` began as a constant, and it is not certain here which register is its own: try a "
                    "line later",
                    variable->name);
    if (holding.at[MOST_HOLDERS - 1])
        return fail(error,
                    "the compiler keeps `%s` in too many registers here to write them all: try a line later",
                    variable->name);
    for (size_t i = 0; i < MOST_HOLDERS && holding.at[i]; i++) {
        const Variable *tenant = other_tenant(context, variable, holding.at[i]);
        if (tenant)
            return fail(error, "`%s` shares a register with `%s` here, which would change too",
                        variable->name, tenant->name);
        if (place_class(holding.at[i]) >= PLACE_UNIFORM_PREDICATE)
            return fail(error, "`%s` is in a uniform register here, so the whole warp would change",
                        variable->name);
    }
    return true;
}

/* Every copy is written: the program may go on with any of them, and so may the display. */
static bool write_variable(const Context *context, Variable *variable, Value source, Error *error)
{
    Code code = stack_code(context->stack, &context->frame);
    uint64_t bits = 0;
    /* nvcc may work a bool out afresh for each use, into registers that no debug information names. */
    if (type_plain(variable->type)->kind == TYPE_BOOL)
        return fail(error,
                    "`%s` is a bool in a register, and the program may use copies that cannot be found: "
                    "declare it `volatile`, or set what it is computed from, earlier",
                    variable->name);
    if (type_is_integral(source.type))
        bits = (uint64_t)value_integer(source);
    else
        memcpy(&bits, source.bytes, MIN(type_size(source.type), sizeof bits));
    for (uint32_t word = 0; word < word_count(variable); word++)
        if (!check_holding(context, variable, places_of(variable, code, word), error))
            return false;
    for (uint32_t word = 0; word < word_count(variable); word++, bits >>= 32) {
        Holding holding = places_of(variable, code, word);
        for (size_t i = 0; i < MOST_HOLDERS && holding.at[i]; i++) {
            uint32_t old;
            bool lost = stack_read_place(context->stack, &context->frame, holding.at[i], &old);
            if (!lost &&
                !done(stack_write_place(context->stack, &context->frame, holding.at[i], (uint32_t)bits),
                      error))
                return false;
        }
    }
    return true;
}

static bool convert(const Context *context, const Type *type, Value *source, Error *error)
{
    Arena *arena = context_arena(context);
    bool scalar = value_is_scalar((Value){.type = type});
    *source = scalar ? value_decay(context, *source) : value_load(context, value_referent(context, *source));
    if (scalar ? !value_is_scalar(*source) : type_plain(source->type) != type_plain(type))
        return fail(error, "cannot convert `%s` to `%s`", type_name(arena, source->type),
                    type_name(arena, type));
    if (source->absent || !source->bytes)
        return fail(error, "the new value cannot be had: %s",
                    source->absent ? source->absent : "it is too large");
    if (scalar)
        *source = value_convert(context, *source, type);
    return true;
}

bool value_assign(const Context *context, Value destination, Value source, Error *error)
{
    const Target *target = context->stack->target;
    if (!target->ops->write_memory || !target->ops->write_register)
        return fail(error, "a %s cannot be changed: give warpsight the program to do that", target->kind);
    destination = value_referent(context, destination);
    if (!done(destination.absent, error) || !convert(context, destination.type, &source, error))
        return false;
    if (destination.field)
        return write_field(context, destination, source, error);
    if (destination.in_memory)
        return write_memory(context, destination.space, destination.address, source.bytes,
                            type_size(destination.type), error);
    if (destination.place)
        return done(stack_write_place(context->stack, &context->frame, destination.place,
                                      (uint32_t)value_integer(source)),
                    error);
    if (destination.variable)
        return write_variable(context, destination.variable, source, error);
    return fail(error, "only a variable, a register or something in memory can be set");
}
