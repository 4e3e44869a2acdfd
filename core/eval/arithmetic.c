#include "core/eval/arithmetic.h"

#include <math.h>

#include "core/eval/syntax.h"

typedef unsigned __int128 Unsigned;

static bool is_pointer(Value value)
{
    return type_plain(value.type)->kind == TYPE_POINTER;
}

static bool is_real(const Type *type)
{
    return type_plain(type)->kind == TYPE_FLOAT;
}

bool value_is_scalar(Value value)
{
    return is_pointer(value) || type_is_arithmetic(value.type);
}

Value value_address(const Context *context, Value value)
{
    const Grid *grid = thread_grid(context->stack->target->snapshot, context->stack->thread);
    uint64_t window = value.space == SPACE_LOCAL    ? grid->local_window
                      : value.space == SPACE_SHARED ? grid->shared_window
                                                    : 0;
    const Type *type = type_pointer(context_arena(context), value.type, window ? SPACE_GENERIC : value.space);
    if (!value.in_memory)
        return value_absent(type, value.absent ? value.absent : "it is not in memory");
    return value_of_integer(context, type, window + value.address);
}

Value value_decay(const Context *context, Value value)
{
    value = value_referent(context, value);
    if (type_plain(value.type)->kind == TYPE_ARRAY)
        return value_address(context, value_element(context, value, 0));
    const Type *type = type_plain(value.type);
    if (value.bits && value.bits <= 32 && type->kind == TYPE_INTEGER && type->size >= 4)
        return value_convert(context, value, type_integer(4, type->is_signed || value.bits < 32));
    return value_is_scalar(value) ? value_load(context, value) : value;
}

bool value_truth(Value value)
{
    return is_real(value.type) ? value_real(value) != 0 : value_integer(value) != 0;
}

/* Out of range, the GPU's conversion saturates, and NaN becomes 0. */
static Wide truncate_real(double real, const Type *type)
{
    int bits = 8 * (int)CLAMP(type->size, 4, 16) - type->is_signed;
    Unsigned most = (Unsigned)-1 >> (128 - bits);
    if (isnan(real) || (real < 0 && !type->is_signed))
        return 0;
    if (fabs(real) >= ldexp(1, bits))
        return (Wide)(real > 0 ? most : ~most);
    return real < 0 ? (Wide)real : (Wide)(Unsigned)real;
}

Value value_convert(const Context *context, Value value, const Type *type)
{
    const Type *plain = type_plain(type);
    if (value.absent)
        return value_absent(type, value.absent);
    if (plain->kind == TYPE_BOOL)
        return value_of_integer(context, type, value_truth(value));
    if (plain == &type_float && type_is_integral(value.type) &&
        type_size(value.type) == 8) /* round once, not twice */
        return value_of_real(context, type, (float)value_integer(value));
    if (plain->kind == TYPE_FLOAT)
        return value_of_real(context, type, value_real(value));
    return value_of_integer(
        context, type, is_real(value.type) ? truncate_real(value_real(value), plain) : value_integer(value));
}

static const Type *promoted(const Type *type)
{
    type = type_plain(type);
    if (type->kind == TYPE_FLOAT)
        return type->size == 8 ? &type_double : &type_float;
    EACH (item, &type->enumerators)
        if (type->size == 4 && item->value > INT32_MAX)
            return &type_unsigned;
    if (type->size < 4 || (type->kind == TYPE_ENUM && type->size == 4))
        return &type_int;
    return type->kind == TYPE_INTEGER ? type : type_integer(type->size, type->is_signed);
}

const Type *common_type(const Type *a, const Type *b)
{
    a = promoted(a);
    b = promoted(b);
    if (is_real(a) != is_real(b))
        return is_real(a) ? a : b;
    if (a->size != b->size)
        return a->size > b->size ? a : b;
    return a->is_signed ? b : a;
}

const char *apply_unary(const Context *context, int operation, Value operand, Value *result)
{
    if (operation == '!'   ? !value_is_scalar(operand)
        : operation == '~' ? !type_is_integral(operand.type)
                           : !type_is_arithmetic(operand.type))
        return operation == '~' ? "this operator needs an integer" : "this operator needs a number";
    const Type *type = operation == '!' ? &type_bool : promoted(operand.type);
    if (operand.absent)
        *result = value_absent(type, operand.absent);
    else if (operation == '!')
        *result = value_of_integer(context, type, !value_truth(operand));
    else if (operation == '+')
        *result = value_convert(context, operand, type);
    else if (is_real(type))
        *result = value_of_real(context, type, -value_real(operand));
    else
        *result = value_of_integer(
            context, type,
            (Wide)(operation == '~' ? ~(Unsigned)value_integer(operand) : -(Unsigned)value_integer(operand)));
    return NULL;
}

static bool is_comparison(int operation)
{
    return operation == '<' || operation == '>' || operation >> 8 == '=';
}

/* `order` is -1, 0 or 1; or 2 when a NaN leaves none. */
static bool compare(int operation, int order)
{
    switch (operation) {
    case '<': return order == -1;
    case '>': return order == 1;
    case OPERATOR('<', '='): return order == -1 || order == 0;
    case OPERATOR('>', '='): return order == 1 || order == 0;
    case OPERATOR('=', '='): return order == 0;
    default: return order != 0;
    }
}

static Value apply_real(const Context *context, int operation, const Type *type, double a, double b)
{
    if (is_comparison(operation))
        return value_of_integer(context, &type_bool, compare(operation, isunordered(a, b) ? 2 : ORDER(a, b)));
    double result = operation == '+' ? a + b : operation == '-' ? a - b : operation == '*' ? a * b : a / b;
    return value_of_real(context, type, result);
}

static Wide divide(int operation, Wide a, Wide b, bool is_signed)
{
    if (!is_signed)
        return (Wide)(operation == '/' ? (Unsigned)a / (Unsigned)b : (Unsigned)a % (Unsigned)b);
    if (b == -1)
        return operation == '/' ? (Wide) - (Unsigned)a : 0;
    return operation == '/' ? a / b : a % b;
}

static Value apply_integer(const Context *context, int operation, const Type *type, Wide a, Wide b)
{
    Unsigned x = (Unsigned)a, y = (Unsigned)b, result;
    bool too_far = y >= 8 * (Unsigned)type->size; /* the GPU shifts everything out */
    switch (operation) {
    case '+': result = x + y; break;
    case '-': result = x - y; break;
    case '*': result = x * y; break;
    case '&': result = x & y; break;
    case '|': result = x | y; break;
    case '^': result = x ^ y; break;
    case OPERATOR('<', '<'): result = too_far ? 0 : x << y; break;
    case OPERATOR('>', '>'):
        result = type->is_signed ? (Unsigned)(a >> (too_far ? 127 : y)) : too_far ? 0 : x >> y;
        break;
    case '/':
    case '%':
        if (!b)
            return value_absent(type, "division by zero");
        result = (Unsigned)divide(operation, a, b, type->is_signed);
        break;
    default:
        return value_of_integer(context, &type_bool,
                                compare(operation, type->is_signed ? ORDER(a, b) : ORDER(x, y)));
    }
    return value_of_integer(context, type, (Wide)result);
}

static const char *apply_to_pointer(const Context *context, int operation, Value left, Value right,
                                    Value *result)
{
    Value pointer = is_pointer(left) ? left : right, other = is_pointer(left) ? right : left;
    bool distance = operation == '-' && is_pointer(other);
    bool moves = type_is_integral(other.type) && (operation == '+' || (operation == '-' && is_pointer(left)));
    if (is_real(other.type) || !(distance || moves || is_comparison(operation)))
        return "a pointer can only be compared, subtracted, or moved by an integer";
    const Type *type = distance ? &type_long : moves ? pointer.type : &type_bool;
    if (left.absent || right.absent) {
        *result = value_absent(type, left.absent ? left.absent : right.absent);
        return NULL;
    }
    int64_t size = (int64_t)CLAMP(type_size(type_plain(pointer.type)->target), 1, INT64_MAX);
    uint64_t a = (uint64_t)value_integer(left), b = (uint64_t)value_integer(right),
             step = (uint64_t)value_integer(other) * (uint64_t)size;
    if (moves)
        *result = value_of_integer(context, type,
                                   (uint64_t)value_integer(pointer) + (operation == '+' ? step : -step));
    else
        *result = value_of_integer(context, type,
                                   distance ? (int64_t)(a - b) / size : compare(operation, ORDER(a, b)));
    return NULL;
}

const char *apply_binary(const Context *context, int operation, Value left, Value right, Value *result)
{
    if (!value_is_scalar(left) || !value_is_scalar(right))
        return "this operator needs numbers or pointers";
    if (is_pointer(left) || is_pointer(right))
        return apply_to_pointer(context, operation, left, right, result);
    bool shifts = operation == OPERATOR('<', '<') || operation == OPERATOR('>', '>');
    const Type *type = common_type(left.type, right.type);
    if (is_real(type) && !is_comparison(operation) && (shifts || !strchr("+-*/", operation)))
        return "this operator needs integers";
    type = shifts ? promoted(left.type) : type;
    left = value_convert(context, left, type);
    right = shifts ? right : value_convert(context, right, type);
    if (left.absent || right.absent)
        *result = value_absent(is_comparison(operation) ? &type_bool : type,
                               left.absent ? left.absent : right.absent);
    else if (is_real(type))
        *result = apply_real(context, operation, type, value_real(left), value_real(right));
    else
        *result = apply_integer(context, operation, type, value_integer(left), value_integer(right));
    return NULL;
}
