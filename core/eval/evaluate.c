#include "core/eval/evaluate.h"

#include <math.h>

#include "core/eval/arithmetic.h"
#include "core/eval/lookup.h"
#include "core/eval/numba.h"
#include "core/symbols/names.h"

typedef struct {
    const Context *context;
    const char *text;
    Error *error;
} Evaluation;

#define COMPLAIN(node, ...) expression_fail(e->error, e->text, (node)->column, __VA_ARGS__)

static bool visit(const Evaluation *e, const Node *node, Value *value);

static const char *name_of(const Evaluation *e, const Type *type)
{
    return type_name(context_arena(e->context), type);
}

static bool visit_decayed(const Evaluation *e, const Node *node, Value *value)
{
    if (!visit(e, node, value))
        return false;
    *value = value_decay(e->context, *value);
    return true;
}

static bool visit_truth(const Evaluation *e, const Node *node, Value *value)
{
    if (!visit_decayed(e, node, value))
        return false;
    if (!value_is_scalar(*value))
        return COMPLAIN(node, "a `%s` is neither true nor false", name_of(e, value->type));
    *value = value_convert(e->context, *value, &type_bool);
    return true;
}

static bool complain_of_name(const Evaluation *e, const Node *node, const char *complaint, Names names)
{
    const char *nearest = nearest_name(&names, node->name);
    list_free(&names);
    return nearest ? COMPLAIN(node, "%s; did you mean `%s`?", complaint, nearest)
                   : COMPLAIN(node, "%s", complaint);
}

static bool visit_name(const Evaluation *e, const Node *node, Value *value)
{
    if (lookup_value(e->context, node->name, value))
        return true;
    const Frame *frame = &e->context->frame;
    const char *hint = frame_scope(frame)
                           ? ""
                           : arena_format(context_arena(e->context), ", which has no debug information: %s",
                                          code_remedy(frame->code, "rebuild with nvcc -G"));
    return complain_of_name(e, node,
                            arena_format(context_arena(e->context), "no variable `%s` in %s%s", node->name,
                                         name_shortened(frame_function(frame)), hint),
                            lookup_names(e->context));
}

static bool visit_member(const Evaluation *e, const Node *node, Value *value)
{
    Value whole;
    /* Numba's spelling: `cuda.threadIdx`. */
    if (node->left->kind == NODE_NAME && strcmp(node->left->name, "cuda") == 0 &&
        !lookup_value(e->context, "cuda", &whole))
        return visit_name(e, node, value);
    if (!visit(e, node->left, &whole))
        return false;
    whole = value_referent(e->context, whole);
    TypeKind kind = type_plain(whole.type)->kind;
    if (kind == TYPE_POINTER || kind == TYPE_ARRAY)
        whole = value_element(e->context, whole, 0);
    if (value_find_member(e->context, whole, node->name, value))
        return true;
    Names names = {0};
    add_member_names(&names, whole.type);
    return complain_of_name(e, node,
                            arena_format(context_arena(e->context), "`%s` has no member `%s`",
                                         name_of(e, whole.type), node->name),
                            names);
}

static bool element_of(const Evaluation *e, const Node *node, Value whole, Value index, Value *value)
{
    whole = value_referent(e->context, whole);
    if (is_numba_array(whole.type) && type_is_integral(index.type)) {
        *value = numba_element(e->context, whole, index.absent ? 0 : (int64_t)value_integer(index));
        *value = index.absent ? value_absent(value->type, index.absent) : *value;
        return true;
    }
    if (node->operation == ',' || is_numba_array(whole.type))
        return COMPLAIN(node, "%s",
                        node->operation == ',' && type_is_integral(index.type)
                            ? "a comma is for the axes of a Numba array: in C, write a[y][x]"
                            : "an index must be an integer");
    whole = value_unwrap_array(e->context, whole);
    const Type *type = type_plain(whole.type);
    if (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY)
        return COMPLAIN(node, "`%s` is not a pointer or an array", name_of(e, whole.type));
    if (type_plain(type->target)->kind == TYPE_VOID)
        return COMPLAIN(node, "a void pointer has nothing to show: cast it, as in *(float *)p");
    if (!type_is_integral(index.type))
        return COMPLAIN(node, "an index must be an integer");
    *value = index.absent ? value_absent(type->target, index.absent)
                          : value_element(e->context, whole, (int64_t)value_integer(index));
    return true;
}

static bool visit_unary(const Evaluation *e, const Node *node, Value *value)
{
    Value operand;
    if (!visit(e, node->left, &operand))
        return false;
    if (node->operation == '*')
        return element_of(e, node, operand, value_of_integer(e->context, &type_int, 0), value);
    if (node->operation == '&') {
        operand = value_referent(e->context, operand);
        *value = value_address(e->context, operand);
        return operand.in_memory || operand.absent ||
               COMPLAIN(node, "this has no address: it is in a register, or was computed");
    }
    const char *complaint = apply_unary(e->context, node->operation, value_decay(e->context, operand), value);
    return !complaint || COMPLAIN(node, "%s", complaint);
}

/* One side decides it even where the other is absent. */
static bool visit_logical(const Evaluation *e, const Node *node, Value *value)
{
    bool deciding = node->operation == OPERATOR('|', '|');
    Value right;
    if (!visit_truth(e, node->left, value))
        return false;
    if (!value->absent && value_truth(*value) == deciding)
        return true;
    if (!visit_truth(e, node->right, &right))
        return false;
    if (!value->absent || (!right.absent && value_truth(right) == deciding))
        *value = right;
    return true;
}

static bool visit_repeat(const Evaluation *e, const Node *node, Value first, Value count, Value *value)
{
    first = value_referent(e->context, first);
    if (!type_is_integral(count.type) ||
        (!count.absent && (value_integer(count) < 1 || value_integer(count) > INT32_MAX)))
        return COMPLAIN(node, "the count after `@` must be a positive integer");
    if (!first.in_memory && !first.absent)
        return COMPLAIN(node, "only a value in memory can be repeated, as in p[0]@16");
    const Type *type =
        type_array(context_arena(e->context), first.type, count.absent ? 0 : (uint64_t)value_integer(count));
    *value = first.in_memory && !count.absent
                 ? value_at(type, first.space, first.address)
                 : value_absent(type, count.absent ? count.absent : first.absent);
    return true;
}

static bool visit_binary(const Evaluation *e, const Node *node, Value *value)
{
    if (node->operation == OPERATOR('&', '&') || node->operation == OPERATOR('|', '|'))
        return visit_logical(e, node, value);
    Value left, right;
    if (!visit(e, node->left, &left) || !visit_decayed(e, node->right, &right))
        return false;
    if (node->kind == NODE_INDEX)
        return element_of(e, node, left, right, value);
    if (node->operation == '@')
        return visit_repeat(e, node, left, right, value);
    const char *complaint =
        apply_binary(e->context, node->operation, value_decay(e->context, left), right, value);
    return !complaint || COMPLAIN(node, "%s", complaint);
}

/* A literal's `char` and the debug information's are two objects. */
static bool same_arithmetic(const Type *a, const Type *b)
{
    a = type_plain(a);
    b = type_plain(b);
    return a == b || (a->kind == b->kind && a->kind != TYPE_ENUM && a->size == b->size &&
                      a->is_signed == b->is_signed && a->format == b->format);
}

/* Both sides are evaluated, for the type that they share. Nothing here has side effects. */
static bool visit_choice(const Evaluation *e, const Node *node, Value *value)
{
    Value condition, yes, no;
    if (!visit_truth(e, node->left, &condition) || !visit_decayed(e, node->right, &yes) ||
        !visit_decayed(e, node->third, &no))
        return false;
    *value = condition.absent ? value_absent(yes.type, condition.absent) : value_truth(condition) ? yes : no;
    if (type_is_arithmetic(yes.type) && type_is_arithmetic(no.type) && !same_arithmetic(yes.type, no.type))
        *value = value_convert(e->context, *value, common_type(yes.type, no.type));
    return true;
}

static bool visit_cast(const Evaluation *e, const Node *node, Value *value)
{
    Value operand;
    TypeName name = node->type_name;
    if (!visit_decayed(e, node->left, &operand))
        return false;
    if (name.space == SPACE_GENERIC && type_plain(operand.type)->kind == TYPE_POINTER)
        name.space = type_plain(operand.type)->space;
    const Type *type = lookup_type(e->context, name);
    if (!type)
        return COMPLAIN(node, "no type `%s` here", name.name);
    if (!value_is_scalar(operand) || !value_is_scalar((Value){.type = type}))
        return COMPLAIN(node, "cannot convert `%s` to `%s`", name_of(e, operand.type), name_of(e, type));
    *value = value_convert(e->context, operand, type);
    if (name.space != SPACE_GENERIC && name.stars == 1 &&
        !value->absent) { /* the address may be a generic one */
        uint64_t address = (uint64_t)value_integer(*value);
        if (target_resolve(e->context->stack->target, e->context->stack->thread, SPACE_GENERIC, &address) ==
            name.space)
            *value = value_of_integer(e->context, type, address);
    }
    return true;
}

static bool visit_sizeof(const Evaluation *e, const Node *node, Value *value)
{
    Value operand = {0};
    if (node->left && !visit(e, node->left, &operand))
        return false;
    if (!node->left && (node->type_name.stars || !lookup_value(e->context, node->type_name.name, &operand)))
        operand.type = lookup_type(e->context, node->type_name);
    if (!operand.type)
        return COMPLAIN(node, "no variable or type `%s` here", node->type_name.name);
    const Type *type = type_plain(operand.type);
    *value = value_of_integer(e->context, &type_unsigned_long,
                              type_size(type->kind == TYPE_REFERENCE ? type->target : type));
    return true;
}

static bool visit_call(const Evaluation *e, const Node *node, Value *value)
{
    enum { ISNAN, ISINF, ISFINITE, ABS, FABS, FABSF, MINIMUM, MAXIMUM };
    static const char *const names[] = {"isnan", "isinf", "isfinite", "abs", "fabs", "fabsf", "min", "max"};
    size_t which = 0;
    while (which < COUNT(names) && strcmp(names[which], node->name) != 0)
        which++;
    if (which == COUNT(names))
        return COMPLAIN(node, "cannot call `%s`: only isnan, isinf, isfinite, abs, min and max are known",
                        node->name);
    if ((which >= MINIMUM) != (node->right != NULL))
        return COMPLAIN(node, "`%s` takes %s", node->name,
                        which >= MINIMUM ? "two arguments" : "one argument");
    Value a, b = value_of_integer(e->context, &type_int, 0), less;
    if (!visit_decayed(e, node->left, &a) || (node->right && !visit_decayed(e, node->right, &b)))
        return false;
    if (!type_is_arithmetic(a.type) || !type_is_arithmetic(b.type))
        return COMPLAIN(node, "`%s` needs a number", node->name);
    const Type *type = which < ABS ? &type_bool : common_type(a.type, b.type);
    apply_binary(e->context, '<', a, b, &less);
    if (less.absent)
        *value = value_absent(type, less.absent);
    else if (which < ABS)
        *value = value_of_integer(e->context, type,
                                  which == ISNAN   ? isnan(value_real(a))
                                  : which == ISINF ? isinf(value_real(a))
                                                   : isfinite(value_real(a)));
    else if (which >= MINIMUM)
        *value = value_convert(e->context, value_truth(less) == (which == MINIMUM) ? a : b, type);
    else
        apply_unary(e->context, signbit(value_real(a)) ? '-' : '+', a, value);
    return true;
}

static bool visit(const Evaluation *e, const Node *node, Value *value)
{
    *value = value_absent(&type_void, "the expression has a mistake");
    switch (node->kind) {
    case NODE_NUMBER:
        *value = node->type->kind == TYPE_FLOAT ? value_of_real(e->context, node->type, node->real)
                                                : value_of_integer(e->context, node->type, node->integer);
        return true;
    case NODE_NAME: return visit_name(e, node, value);
    case NODE_REGISTER:
        return lookup_register(e->context, node->name, value) ||
               COMPLAIN(node, "no register `$%s`: there are $R0, $P0, $UR0, $UP0 and so on, $pc and $errorpc",
                        node->name);
    case NODE_UNARY: return visit_unary(e, node, value);
    case NODE_CHOICE: return visit_choice(e, node, value);
    case NODE_MEMBER: return visit_member(e, node, value);
    case NODE_CAST: return visit_cast(e, node, value);
    case NODE_SIZEOF: return visit_sizeof(e, node, value);
    case NODE_CALL: return visit_call(e, node, value);
    default: return visit_binary(e, node, value);
    }
}

bool evaluate(const Context *context, const Expression *expression, Value *value, Error *error)
{
    return visit(&(Evaluation){context, expression->text, error}, expression->root, value);
}

bool evaluate_truth(const Context *context, const Expression *expression, Value *value, Error *error)
{
    return visit_truth(&(Evaluation){context, expression->text, error}, expression->root, value);
}
