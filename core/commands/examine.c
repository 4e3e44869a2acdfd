#include "core/commands/examine.h"

#include <ctype.h>
#include <inttypes.h>

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/code_commands.h"
#include "core/commands/query.h"
#include "core/eval/arithmetic.h"
#include "core/eval/format.h"

enum { MOST_UNITS = 1 << 16, LONGEST_STRING = 200 };

typedef struct {
    uint64_t count, size; /* the size is 0 until something decides it */
    char letter;
} Units;

static bool take_units(const char **arguments, Units *units, Answer *answer)
{
    static const char sizes[] = "bhwg";
    *units = (Units){.count = 1, .letter = 'x'};
    if (**arguments != '/')
        return true;
    char *at = (char *)*arguments + 1;
    if (isdigit((unsigned char)*at))
        units->count = strtoull(at, &at, 10);
    for (; *at && !isspace((unsigned char)*at); at++) {
        if (strchr(sizes, *at))
            units->size = 1ull << (strchr(sizes, *at) - sizes);
        else if (is_format_letter(*at) || *at == 'i' || *at == 's')
            units->letter = *at;
        else
            return refuse(answer,
                          "write a count, a format of xduotcfazsi and a size of bhwg, as in `x/8fw p`");
    }
    *arguments = skip_space(at);
    if (units->letter == 'f' && units->size == 1)
        return refuse(answer, "a float has the size h, w or g; for fp8, cast the pointer and use `print`");
    return (units->count && units->count <= MOST_UNITS) ||
           refuse(answer, "the count is from 1 to %d", MOST_UNITS);
}

/* With no size given, /f reads the kind of float that the pointer points to. */
static const Type *unit_type(Units units, const Type *pointed)
{
    static const Type half = {.kind = TYPE_FLOAT, .name = "__half", .size = 2};
    if (units.letter == 'f' && !units.size && pointed->kind == TYPE_FLOAT)
        return pointed;
    if (units.letter == 'f')
        return units.size == 8 ? &type_double : units.size == 2 ? &half : &type_float;
    if (units.letter == 'c' || units.letter == 's')
        return &type_char;
    return type_integer(units.letter == 'a' ? 8 : units.size ? units.size : 4, units.letter == 'd');
}

/* With its NUL, if that comes soon enough. */
static Value string_at(const Context *context, Value first)
{
    uint64_t length = 0;
    for (bool ended = false; !ended && length < LONGEST_STRING; length++) {
        Value next = value_load(context, value_at(&type_char, first.space, first.address + length));
        if (next.absent)
            break;
        ended = !value_integer(next);
    }
    return value_at(type_array(context_arena(context), &type_char, MAX(length, 1)), first.space,
                    first.address);
}

static void say_units(const Context *context, Value next, Units units, Answer *answer)
{
    uint64_t size = type_size(next.type), across = units.letter == 's' ? 1
                                                   : size == 8         ? 2
                                                   : size == 4         ? 4
                                                                       : 8;
    char letter = (char)(units.letter == 'x' ? 'z' : units.letter == 's' ? 0 : units.letter);
    json_t *array = put_array(answer->json, "values");
    for (uint64_t i = 0; i < units.count; i++) {
        Value value = value_load(context, units.letter == 's' ? string_at(context, next) : next);
        json_t *object = append_object(array);
        const char *address = arena_format(context_arena(context), "0x%" PRIx64, next.address);
        put_text(object, "address", address);
        if (i % across == 0)
            say(answer, "%s%s:", i ? "\n" : "", address);
        say(answer, "\t");
        put_value(object, &answer->text, context, value, letter);
        if (value.absent)
            break;
        next.address += type_size(value.type);
    }
    say(answer, "\n");
}

bool examine(Session *session, const char *arguments, Answer *answer)
{
    Units units;
    Query query;
    if (!take_units(&arguments, &units, answer) || !query_open(&query, session, arguments, answer))
        return false;
    Value address = value_decay(&query.context, query.value);
    const Type *type = type_plain(address.type);
    bool is_pointer = type->kind == TYPE_POINTER, valid = false;
    if (!is_pointer && !type_is_integral(type))
        (void)refuse(answer, "`%s` is not an address: give a pointer, an array, or `&` and a variable",
                     arguments);
    else
        valid = !address.absent || refuse(answer, "the address cannot be had: %s", address.absent);
    if (valid && units.letter == 'i')
        valid = examine_instructions(session, (uint64_t)value_integer(address), units.count, answer);
    else if (valid)
        say_units(&query.context,
                  value_at(unit_type(units, is_pointer ? type_plain(type->target) : &type_void),
                           is_pointer ? type->space : SPACE_GENERIC, (uint64_t)value_integer(address)),
                  units, answer);
    query_close(&query);
    return valid;
}
