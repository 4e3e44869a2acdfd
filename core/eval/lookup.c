#include "core/eval/lookup.h"

#include "core/base/text.h"
#include "core/symbols/holders.h"
#include "core/symbols/names.h"

static const char *const builtin_names[] = {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"};

Variables lookup_variables(const Frame *frame)
{
    Variables variables = {0};
    for (const Scope *scope = frame_scope(frame); scope; scope = scope_outer(scope))
        for (Variable *variable = scope->variables; variable; variable = variable->next)
            list_push(&variables, variable);
    return variables;
}

/* In Numba, assigning to a parameter makes a local variable of the same name. */
static Variable *latest_version(const Frame *frame, Variable *variable)
{
    for (Variable *other = variable->next; other && variable->is_parameter; other = other->next)
        if (other->name == variable->name &&
            (other->location.kind == LOCATION_FRAME ? other->declared_on < frame->line.number
                                                    : !holders_at(other, frame->code, 0).unwritten))
            return other;
    return variable;
}

/* An inner variable hides an outer one only from its declaration on. */
Variable *lookup_local(const Frame *frame, const char *name)
{
    Variable *undeclared = NULL;
    for (const Scope *scope = frame_scope(frame); scope; scope = scope_outer(scope)) {
        for (Variable *variable = scope->variables; variable; variable = variable->next) {
            if (strcmp(variable->name, name) != 0)
                continue;
            if (variable->declared_on <= frame->line.number)
                return latest_version(frame, variable);
            undeclared = undeclared ? undeclared : variable;
        }
    }
    return undeclared;
}

bool lookup_is_unset(const Context *context, Variable *local)
{
    if (local->is_parameter || local->declared_on < context->frame.line.number)
        return false;
    Value value = value_of_variable(context, local);
    return value.absent || (value.in_memory && value.space == SPACE_LOCAL);
}

static bool find_object(const Context *context, Value *object)
{
    Variable *self = lookup_local(&context->frame, "this");
    if (!self || type_plain(self->type)->kind != TYPE_POINTER)
        return false;
    *object = value_element(context, value_of_variable(context, self), 0);
    return true;
}

/* In a lambda, `this` is the closure, and may have captured an object in turn. */
static bool find_member_of_this(const Context *context, const char *name, Value *value)
{
    Value object, outer;
    if (!find_object(context, &object))
        return false;
    if (value_find_member(context, object, name, value))
        return true;
    if (!value_find_member(context, object, "__this", &outer) &&
        !value_find_member(context, object, "this", &outer))
        return false;
    return value_find_member(
        context, type_plain(outer.type)->kind == TYPE_POINTER ? value_element(context, outer, 0) : outer,
        name, value);
}

static bool find_builtin(const Context *context, const char *name, Value *value)
{
    Thread thread = context->stack->thread;
    const Grid *grid = thread_grid(context->stack->target->snapshot, thread);
    const Dim3 indices[] = {dim3_unflatten(thread_id(thread).thread, grid->threads),
                            dim3_unflatten(thread.warp->block, grid->blocks), grid->threads, grid->blocks};
    for (size_t i = 0; i < COUNT(indices); i++) {
        if (strcmp(name, builtin_names[i]) == 0) {
            *value = value_of_bytes(context, i < 2 ? &type_uint3 : &type_dim3, &indices[i], sizeof(Dim3));
            return true;
        }
    }
    if (strcmp(name, "warpSize") == 0)
        *value = value_of_integer(context, &type_int, WARP_LANES);
    else if (strcmp(name, "true") == 0 || strcmp(name, "True") == 0)
        *value = value_of_integer(context, &type_bool, true);
    else if (strcmp(name, "false") == 0 || strcmp(name, "False") == 0)
        *value = value_of_integer(context, &type_bool, false);
    else if (strcmp(name, "nullptr") == 0 || strcmp(name, "NULL") == 0)
        *value =
            value_of_integer(context, type_pointer(context_arena(context), &type_void, SPACE_GENERIC), 0);
    else
        return false;
    return true;
}

static Image *image_of(const Context *context)
{
    return context->frame.code.function ? context->frame.code.function->image : NULL;
}

static bool find_global(const Context *context, Image *image, const char *name, Value *value)
{
    Variable *found = NULL;
    for (Variable *variable = image ? image_globals(image) : NULL; variable; variable = variable->next)
        if (strcmp(variable->name, name) == 0 || (!found && name_matches(variable->name, name)))
            found = variable;
    if (found)
        *value = value_of_variable(context, found);
    return found;
}

static bool find_enumerator(const Context *context, const char *name, Value *value)
{
    int64_t number;
    const Type *type = image_of(context) ? image_enumerator_named(image_of(context), name, &number) : NULL;
    if (type)
        *value = value_of_integer(context, type, number);
    return type;
}

bool lookup_value(const Context *context, const char *name, Value *value)
{
    Variable *local = lookup_local(&context->frame, name);
    if (local)
        *value = value_of_variable(context, local);
    if (local || find_builtin(context, name, value) || find_member_of_this(context, name, value) ||
        find_global(context, image_of(context), name, value) || find_enumerator(context, name, value))
        return true;
    EACH (module, &context->stack->target->modules.all)
        if (find_global(context, (*module)->image, name, value))
            return true;
    return false;
}

const RegisterBank register_banks[BANK_COUNT] = {
    [BANK_GENERAL] = {"R", PLACE_REGISTER},
    [BANK_PREDICATE] = {"P", PLACE_PREDICATE},
    [BANK_UNIFORM] = {"UR", PLACE_UNIFORM},
    [BANK_UNIFORM_PREDICATE] = {"UP", PLACE_UNIFORM_PREDICATE},
};

uint64_t lookup_pc(const Context *context)
{
    return context->frame.activation ? context->frame.pc : thread_pc(context->stack->thread);
}

bool lookup_register(const Context *context, const char *name, Value *value)
{
    const Thread thread = context->stack->thread;
    const Type *code = type_pointer(context_arena(context), &type_void, SPACE_GENERIC);
    if (strcasecmp(name, "pc") == 0 || strcasecmp(name, "errorpc") == 0) {
        uint64_t pc = name[2] ? thread.warp->error_pc : lookup_pc(context);
        *value = pc ? value_of_integer(context, code, pc) : value_absent(code, "the warp has not faulted");
        return true;
    }
    for (size_t i = 0; i < BANK_COUNT; i++) {
        size_t length = strlen(register_banks[i].prefix);
        const char *digits = name + length;
        uint64_t number;
        uint32_t word;
        if (strncasecmp(name, register_banks[i].prefix, length) != 0 || !take_number(&digits, &number) ||
            *digits || number >= MOST_REGISTERS)
            continue;
        Place place = place_of(register_banks[i].class, (uint32_t)number);
        Absence absent = stack_read_place(context->stack, &context->frame, place, &word);
        *value =
            absent ? value_absent(&type_unsigned, absent) : value_of_integer(context, &type_unsigned, word);
        value->place = place;
        return true;
    }
    return false;
}

const Type *lookup_type(const Context *context, TypeName name)
{
    const Type *type = type_builtin(name.name);
    if (!type && image_of(context))
        type = image_type_named(image_of(context), name.name);
    for (unsigned star = 0; type && star < name.stars; star++)
        type = type_pointer(context_arena(context), type, star ? SPACE_GENERIC : name.space);
    return type;
}

void add_member_names(Names *names, const Type *type)
{
    type = type_plain(type);
    if (type->kind != TYPE_STRUCT)
        return;
    EACH (member, &type->members) {
        if (member->is_base || !member->name)
            add_member_names(names, member->type);
        else
            list_push(names, member->name);
    }
}

Names lookup_names(const Context *context)
{
    Names names = {0};
    Variables variables = lookup_variables(&context->frame);
    EACH (variable, &variables)
        list_push(&names, (*variable)->name);
    list_free(&variables);
    Value object;
    if (find_object(context, &object))
        add_member_names(&names, object.type);
    for (size_t i = 0; i < COUNT(builtin_names); i++)
        list_push(&names, builtin_names[i]);
    for (Variable *variable = image_of(context) ? image_globals(image_of(context)) : NULL; variable;
         variable = variable->next)
        list_push(&names, variable->name);
    return names;
}

const char *nearest_name(const Names *names, const char *typed)
{
    const char *nearest = NULL;
    size_t least = strlen(typed) / 3 + 2;
    EACH (name, names) {
        size_t distance = text_distance(typed, *name);
        if (distance < least && distance < MAX(strlen(typed), strlen(*name))) {
            least = distance;
            nearest = *name;
        }
    }
    return nearest;
}
