#include "core/eval/format.h"

#include <inttypes.h>

#include "core/base/text.h"
#include "core/eval/floats.h"
#include "core/symbols/names.h"

/* gdb's defaults. */
enum { MOST_ELEMENTS = 200, REPEAT_THRESHOLD = 10, DEEPEST = 20 };
enum { LONGEST_TEXT = 1 << 16 };

typedef struct {
    const Context *context;
    Buffer *out;
    char letter;
    int budget, depth;
} Printer;

bool is_format_letter(char letter)
{
    return letter && strchr("xduotcfaz", letter);
}

static void print_digits(Buffer *out, unsigned __int128 number, unsigned base, size_t least)
{
    char digits[129], *first = digits + sizeof digits - 1;
    *first = '\0';
    for (size_t count = 0; number || count < least; count++, number /= base)
        *--first = "0123456789abcdef"[number % base];
    buffer_add_text(out, first);
}

static void print_decimal(Buffer *out, Wide number, bool is_signed)
{
    bool negative = is_signed && number < 0;
    buffer_add_text(out, negative ? "-" : "");
    print_digits(out, negative ? -(unsigned __int128)number : (unsigned __int128)number, 10, 1);
}

static void print_character(Buffer *out, uint8_t c, uint8_t quote)
{
    static const char controls[] = "\a\b\f\n\r\t\v";
    const char *named = c ? strchr(controls, c) : NULL;
    if (named)
        buffer_print(out, "\\%c", "abfnrtv"[named - controls]);
    else if (c < ' ' || c > '~')
        buffer_print(out, "\\%03o", c);
    else
        buffer_print(out, "%s%c", c == quote || c == '\\' ? "\\" : "", c);
}

static void print_number_and_character(Buffer *out, Wide number)
{
    print_decimal(out, number, true);
    buffer_add_text(out, " '");
    print_character(out, (uint8_t)number, '\'');
    buffer_add_text(out, "'");
}

static void print_lettered(Printer *printer, Value value)
{
    const Type *type = type_plain(value.type);
    Wide number = value_integer(value);
    if (type->kind == TYPE_FLOAT) { /* gdb shows the number's whole part, not its bits */
        double real = value_real(value);
        number = real > -0x1p63 && real < 0x1p63 ? (int64_t)real : INT64_MIN;
    }
    unsigned spare = 8 * (unsigned)(16 - CLAMP(type->size, 1, 16));
    unsigned __int128 bits = (unsigned __int128)number << spare >> spare;
    switch (printer->letter) {
    case 'd': print_decimal(printer->out, (Wide)(bits << spare) >> spare, true); break;
    case 'u': print_digits(printer->out, bits, 10, 1); break;
    case 't': print_digits(printer->out, bits, 2, 1); break;
    case 'c':
        print_number_and_character(printer->out, type->is_signed ? (int8_t)number : (uint8_t)number);
        break;
    case 'o':
        buffer_add_text(printer->out, bits ? "0" : "");
        print_digits(printer->out, bits, 8, 1);
        break;
    default:
        buffer_add_text(printer->out, "0x");
        print_digits(printer->out, bits, 16, printer->letter == 'z' ? 2 * type->size : 1);
    }
}

static bool is_flag_enum(const Type *type)
{
    EACH (item, &type->enumerators)
        if (item->value < 0 || __builtin_popcountll((uint64_t)item->value) > 1)
            return false;
    return true;
}

static void print_enum(Buffer *out, const Type *type, Wide number)
{
    uint64_t mask = type->size >= 8 ? UINT64_MAX : (1ull << 8 * type->size) - 1,
             left = (uint64_t)number & mask;
    EACH (item, &type->enumerators) {
        if (((uint64_t)item->value & mask) == left) {
            buffer_add_text(out, item->name);
            return;
        }
    }
    if (!left || !is_flag_enum(type)) {
        print_decimal(out, number, type->is_signed);
        return;
    }
    const char *joint = "(";
    EACH (item, &type->enumerators) {
        if (left & (uint64_t)item->value) {
            buffer_print(out, "%s%s", joint, item->name);
            left &= ~(uint64_t)item->value;
            joint = " | ";
        }
    }
    if (left)
        buffer_print(out, "%sunknown: 0x%" PRIx64, joint, left);
    buffer_add_text(out, ")");
}

static void print_string(Buffer *out, const uint8_t *text, size_t length)
{
    buffer_add_text(out, "\"");
    for (size_t i = 0; i < length; i++)
        print_character(out, text[i], '"');
    buffer_add_text(out, "\"");
}

/* A string may end just before unreadable memory, so it is read up to aligned boundaries. */
static void print_pointed_string(Printer *printer, Space space, uint64_t address)
{
    enum { PIECE = 16 };
    const Stack *stack = printer->context->stack;
    uint8_t text[MOST_ELEMENTS + PIECE];
    size_t length = 0;
    bool ended = false;
    while (!ended && length < MOST_ELEMENTS) {
        size_t piece = PIECE - (address + length) % PIECE;
        if (target_read(stack->target, stack->thread, space, address + length, text + length, piece) &&
            target_read(stack->target, stack->thread, space, address + length, text + length, piece = 1))
            break;
        size_t used = strnlen((const char *)text + length, piece);
        ended = used < piece;
        length += used;
    }
    if (!length && !ended)
        return;
    buffer_add_text(printer->out, " ");
    print_string(printer->out, text, MIN(length, MOST_ELEMENTS));
    buffer_add_text(printer->out, ended && length <= MOST_ELEMENTS ? "" : "...");
}

static void print_pointer(Printer *printer, const Type *type, uint64_t address)
{
    buffer_print(printer->out, "0x%" PRIx64, address);
    const Type *target = type_plain(type->target);
    if (address && target->is_character)
        print_pointed_string(printer, type->space, address);
    Code code =
        target->kind == TYPE_FUNCTION ? target_code(printer->context->stack->target, address) : (Code){0};
    if (code.function && !code.offset)
        buffer_print(printer->out, " <%s>", name_in_full(code.function->symbol));
}

static void print_scalar(Printer *printer, Value value)
{
    const Type *type = type_plain(value.type);
    Wide number = value_integer(value);
    if (printer->letter && printer->letter != 'f')
        print_lettered(printer, value);
    else if (type->kind == TYPE_FLOAT)
        float_print(printer->out, type, (uint64_t)number);
    else if (type->kind == TYPE_POINTER)
        print_pointer(printer, type, (uint64_t)number);
    else if (type->kind == TYPE_ENUM)
        print_enum(printer->out, type, number);
    else if (type->kind == TYPE_BOOL && number <= 1)
        buffer_add_text(printer->out, number ? "true" : "false");
    else if (type->is_character && !printer->letter)
        print_number_and_character(printer->out, number);
    else
        print_decimal(printer->out, number, type->is_signed);
}

static void print_part(Printer *printer, Value value);

static uint64_t run_length(Value array, uint64_t first, uint64_t length, uint64_t size)
{
    uint64_t end = first + 1;
    while (array.bytes && end < length &&
           memcmp(array.bytes + first * size, array.bytes + end * size, size) == 0)
        end++;
    return end - first;
}

/* Like gdb, leaves out one final NUL and counts a long run of them. */
static void print_characters(Printer *printer, const uint8_t *text, uint64_t length)
{
    uint64_t used = length;
    while (used && !text[used - 1])
        used--;
    uint64_t nuls = length - used - (used < length);
    bool counted = nuls > REPEAT_THRESHOLD;
    if (used || !counted)
        print_string(printer->out, text, MIN(counted ? used : used + nuls, MOST_ELEMENTS));
    if (used > MOST_ELEMENTS)
        buffer_add_text(printer->out, "...");
    else if (counted)
        buffer_print(printer->out, "%s'\\000' <repeats %" PRIu64 " times>", used ? ", " : "", nuls);
}

static void print_array(Printer *printer, Value array)
{
    const Type *type = type_plain(array.type);
    if (!type->length) { /* `extern __shared__`, whose size only the launch knows */
        buffer_print(printer->out, "0x%" PRIx64, array.address);
        return;
    }
    if (array.bytes && !printer->letter && type_plain(type->target)->is_character) {
        print_characters(printer, array.bytes, type->length);
        return;
    }
    uint64_t index = 0, size = type_size(type->target);
    buffer_add_text(printer->out, "{");
    while (index < type->length && printer->budget > 0) {
        uint64_t run = size ? run_length(array, index, type->length, size) : type->length;
        int before = printer->budget;
        buffer_add_text(printer->out, index ? ", " : "");
        print_part(printer, value_element(printer->context, array, (int64_t)index));
        bool repeats = run > REPEAT_THRESHOLD;
        if (repeats)
            buffer_print(printer->out, " <repeats %" PRIu64 " times>", run);
        printer->budget = MIN(printer->budget, before - (repeats ? REPEAT_THRESHOLD : 1));
        index += repeats ? run : 1;
    }
    buffer_add_text(printer->out, index < type->length ? "...}" : "}");
}

static void print_struct(Printer *printer, Value value)
{
    const Type *type = type_plain(value.type);
    buffer_add_text(printer->out, type->members.count ? "{" : "{<No data fields>");
    EACH (member, &type->members) {
        buffer_add_text(printer->out, member == type->members.at ? "" : ", ");
        if (printer->out->count > LONGEST_TEXT) {
            buffer_add_text(printer->out, "...");
            break;
        }
        if (member->name)
            buffer_print(printer->out, member->is_base ? "<%s> = " : "%s = ", member->name);
        print_part(printer, value_member(printer->context, value, member));
    }
    buffer_add_text(printer->out, "}");
}

static Absence print_value(Printer *printer, Value value)
{
    value = value_referent(printer->context, value);
    TypeKind kind = type_plain(value.type)->kind;
    if (!value.absent && (kind == TYPE_VOID || kind == TYPE_FUNCTION || kind == TYPE_REFERENCE))
        return type_plain(value.type) == &type_damaged ? "its type is damaged"
                                                       : "its type has no value to show";
    value = value_load(printer->context, value);
    if (value.absent)
        return value.absent;
    printer->depth++;
    if (kind != TYPE_ARRAY && kind != TYPE_STRUCT)
        print_scalar(printer, value);
    else if (printer->depth > DEEPEST || printer->out->count > LONGEST_TEXT)
        buffer_add_text(printer->out, "{...}");
    else
        (kind == TYPE_ARRAY ? print_array : print_struct)(printer, value);
    printer->depth--;
    return NULL;
}

static void print_part(Printer *printer, Value value)
{
    Absence absent = print_value(printer, value);
    if (absent)
        buffer_print(printer->out, "<%s>", absent);
}

Absence value_format(const Context *context, Value value, char letter, Buffer *out)
{
    return print_value(&(Printer){context, out, letter, MOST_ELEMENTS, 0}, value);
}
