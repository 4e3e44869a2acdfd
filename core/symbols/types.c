#include "core/symbols/types.h"

#include <inttypes.h>

#define INTEGER(spelling, bytes, has_sign)                                                                   \
    {                                                                                                        \
        .kind = TYPE_INTEGER, .name = (spelling), .size = (bytes), .is_signed = (has_sign),                  \
        .is_character = (bytes) == 1                                                                         \
    }

enum { LONGEST_DEFINITION = 1 << 20 };

const Type type_void = {.kind = TYPE_VOID, .name = "void", .size = 1};
const Type type_damaged = {.kind = TYPE_VOID, .name = "<damaged type>", .size = 1};
const Type type_bool = {.kind = TYPE_BOOL, .name = "bool", .size = 1};
const Type type_char = INTEGER("char", 1, true);
const Type type_int = INTEGER("int", 4, true);
const Type type_unsigned = INTEGER("unsigned int", 4, false);
const Type type_long = INTEGER("long", 8, true);
const Type type_unsigned_long = INTEGER("unsigned long", 8, false);
const Type type_float = {.kind = TYPE_FLOAT, .name = "float", .size = 4};
const Type type_double = {.kind = TYPE_FLOAT, .name = "double", .size = 8};

static const Member axes[] = {{.name = "x", .type = &type_unsigned},
                              {.name = "y", .type = &type_unsigned, .offset = 4},
                              {.name = "z", .type = &type_unsigned, .offset = 8}};
const Type type_uint3 = {.kind = TYPE_STRUCT, .name = "uint3", .size = 12, .members = {axes, 3}};
const Type type_dim3 = {.kind = TYPE_STRUCT, .name = "dim3", .size = 12, .members = {axes, 3}};

static const Type *const builtins[] = {
    &type_char,
    &type_int,
    &type_unsigned,
    &type_long,
    &type_unsigned_long,
    &(Type)INTEGER("unsigned char", 1, false),
    &(Type)INTEGER("short", 2, true),
    &(Type)INTEGER("unsigned short", 2, false),
    &(Type)INTEGER("__int128", 16, true),
    &(Type)INTEGER("unsigned __int128", 16, false),
    &(Type)INTEGER("signed char", 1, true),
    &(Type)INTEGER("long long", 8, true),
    &(Type)INTEGER("unsigned long long", 8, false),
    &(Type)INTEGER("size_t", 8, false),
    &(Type)INTEGER("int8_t", 1, true),
    &(Type)INTEGER("uint8_t", 1, false),
    &(Type)INTEGER("int16_t", 2, true),
    &(Type)INTEGER("uint16_t", 2, false),
    &(Type)INTEGER("int32_t", 4, true),
    &(Type)INTEGER("uint32_t", 4, false),
    &(Type)INTEGER("int64_t", 8, true),
    &(Type)INTEGER("uint64_t", 8, false),
    &(Type)INTEGER("uintptr_t", 8, false),
    &type_void,
    &type_bool,
    &type_float,
    &type_double,
    &type_uint3,
    &type_dim3,
    /* CUDA's headers declare these as structs around an integer. */
    &(Type){.kind = TYPE_FLOAT, .name = "__half", .size = 2},
    &(Type){.kind = TYPE_FLOAT, .name = "__nv_bfloat16", .size = 2, .format = FLOAT_BRAIN},
    &(Type){.kind = TYPE_FLOAT, .name = "__nv_fp8_e4m3", .size = 1, .format = FLOAT_E4M3},
    &(Type){.kind = TYPE_FLOAT, .name = "__nv_fp8_e5m2", .size = 1, .format = FLOAT_E5M2},
};

const Type *type_builtin(const char *name)
{
    for (size_t i = 0; i < COUNT(builtins); i++)
        if (strcmp(builtins[i]->name, name) == 0)
            return builtins[i];
    return NULL;
}

const Type *type_integer(uint64_t size, bool is_signed)
{
    for (size_t i = 0; i < COUNT(builtins); i++)
        if (builtins[i]->kind == TYPE_INTEGER && builtins[i]->size == size &&
            builtins[i]->is_signed == is_signed)
            return builtins[i];
    return is_signed ? &type_long : &type_unsigned_long;
}

const Type *type_pointer(Arena *arena, const Type *target, Space space)
{
    Type pointer = {.kind = TYPE_POINTER, .size = 8, .target = target, .space = space};
    return arena_copy(arena, &pointer, sizeof pointer);
}

const Type *type_array(Arena *arena, const Type *element, uint64_t length)
{
    Type array = {.kind = TYPE_ARRAY, .target = element, .length = length};
    return arena_copy(arena, &array, sizeof array);
}

const Type *type_plain(const Type *type)
{
    while (type->kind == TYPE_ALIAS || type->kind == TYPE_QUALIFIED)
        type = type->target;
    return type;
}

uint64_t type_size(const Type *type)
{
    type = type_plain(type);
    return type->kind == TYPE_ARRAY ? type->length * type_size(type->target) : type->size;
}

bool type_is_integral(const Type *type)
{
    TypeKind kind = type_plain(type)->kind;
    return kind == TYPE_BOOL || kind == TYPE_INTEGER || kind == TYPE_ENUM;
}

bool type_is_arithmetic(const Type *type)
{
    return type_is_integral(type) || type_plain(type)->kind == TYPE_FLOAT;
}

static const char *parameter_list(Arena *arena, const Type *function)
{
    Buffer list = {0};
    EACH (parameter, &function->members)
        buffer_print(&list, "%s%s", list.count ? ", " : "", type_name(arena, parameter->type));
    return buffer_finish(&list, arena);
}

/* C reads a declaration from the name outwards: `inner` is what has been built around the name so far. */
static const char *declare(Arena *arena, const Type *type, const char *inner)
{
    const char *gap = *inner ? " " : "";
    bool indirect = *inner == '*' || *inner == '&';
    if (indirect && (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION))
        inner = arena_format(arena, "(%s)", inner);
    switch (type->kind) {
    case TYPE_POINTER: return declare(arena, type->target, arena_format(arena, "*%s", inner));
    case TYPE_REFERENCE: return declare(arena, type->target, arena_format(arena, "&%s", inner));
    case TYPE_ARRAY:
        return declare(arena, type->target, arena_format(arena, "%s[%.0" PRIu64 "]", inner, type->length));
    case TYPE_FUNCTION:
        return declare(arena, type->target,
                       arena_format(arena, "%s(%s)", inner, parameter_list(arena, type)));
    case TYPE_QUALIFIED:
        if (type->target->kind == TYPE_POINTER)
            return declare(arena, type->target, arena_format(arena, " %s%s%s", type->name, gap, inner));
        return arena_format(arena, "%s %s", type->name, declare(arena, type->target, inner));
    default:
        return arena_format(arena, "%s%s%s",
                            type->name       ? type->name
                            : type->is_union ? "union {...}"
                                             : "struct {...}",
                            gap, inner);
    }
}

const char *type_name(Arena *arena, const Type *type)
{
    return declare(arena, type, "");
}

static void define_struct(Arena *arena, Buffer *out, const Type *type, int indent)
{
    buffer_print(out, "%s%s%s", type->is_union ? "union" : "struct", type->name ? " " : "",
                 type->name ? type->name : "");
    const char *joint = " : ";
    EACH (member, &type->members) {
        if (member->is_base && out->count <= LONGEST_DEFINITION) {
            buffer_print(out, "%s%s", joint, member->name);
            joint = ", ";
        }
    }
    buffer_add_text(out, " {\n");
    EACH (member, &type->members) {
        if (member->is_base)
            continue;
        if (out->count > LONGEST_DEFINITION) {
            buffer_print(out, "%*s...\n", indent + 4, "");
            break;
        }
        buffer_print(out, "%*s", indent + 4, "");
        if (member->name || type_plain(member->type)->kind != TYPE_STRUCT)
            buffer_add_text(out, declare(arena, member->type, member->name ? member->name : ""));
        else
            define_struct(arena, out, type_plain(member->type), indent + 4);
        if (member->bits)
            buffer_print(out, " : %u", member->bits);
        buffer_add_text(out, ";\n");
    }
    buffer_print(out, "%*s}", indent, "");
}

const char *type_definition(Arena *arena, const Type *type)
{
    const Type *inner = type_plain(type);
    Buffer out = {0}, stars = {0};
    for (; inner->kind == TYPE_POINTER || inner->kind == TYPE_REFERENCE; inner = type_plain(inner->target))
        buffer_print(&stars, "%s%c", stars.count ? "" : " ", inner->kind == TYPE_POINTER ? '*' : '&');
    const char *suffix = buffer_finish(&stars, arena);
    if (inner->kind == TYPE_STRUCT) {
        define_struct(arena, &out, inner, 0);
    } else if (inner->kind == TYPE_ENUM) {
        buffer_print(&out, "enum %s {", inner->name);
        EACH (item, &inner->enumerators)
            buffer_print(&out, "%s%s = %" PRId64, item == inner->enumerators.at ? "" : ", ", item->name,
                         item->value);
        buffer_add_text(&out, "}");
    } else {
        while (type->kind == TYPE_ALIAS)
            type = type->target;
        return type_name(arena, type);
    }
    buffer_add_text(&out, suffix);
    return buffer_finish(&out, arena);
}
