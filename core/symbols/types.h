/* C++ types as values need them. Reading them from DWARF is type_reader's job. */
#pragma once

#include "core/base/bytes.h"

typedef enum { SPACE_GENERIC, SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL, SPACE_PARAMETER } Space;

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_ENUM,
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_REFERENCE,
    TYPE_ARRAY,
    TYPE_STRUCT, /* classes and unions too */
    TYPE_FUNCTION,
    TYPE_ALIAS,     /* a typedef */
    TYPE_QUALIFIED, /* `name` is the qualifier */
} TypeKind;

typedef enum { FLOAT_IEEE, FLOAT_BRAIN, FLOAT_E4M3, FLOAT_E5M2 } FloatFormat;

typedef struct Type Type;

typedef struct {
    const char *name; /* NULL for an anonymous struct or union */
    const Type *type;
    uint64_t offset;
    unsigned first_bit, bits; /* of a bit-field, from `offset` */
    bool is_base;
} Member;

typedef struct {
    const char *name; /* qualified */
    int64_t value;
} Enumerator;

struct Type {
    TypeKind kind;
    const char *name;
    uint64_t size; /* use type_size() */
    bool is_signed, is_character, is_union;
    FloatFormat format;
    const Type *target; /* pointed to, held, returned or renamed */
    Space space;        /* that a pointer points into */
    uint64_t length;    /* of an array; 0 when unknown */
    struct {
        const Member *at;
        size_t count;
    } members; /* a function's parameters too */
    struct {
        const Enumerator *at;
        size_t count;
    } enumerators;
};

extern const Type type_void, type_bool, type_char, type_int, type_unsigned, type_long, type_unsigned_long,
    type_float, type_double, type_uint3, type_dim3;

/* Stands for one that cannot be read. Like void, it has no values. */
extern const Type type_damaged;

/* A built-in type by any of its C spellings, or NULL. */
const Type *type_builtin(const char *name);
const Type *type_integer(uint64_t size, bool is_signed);
const Type *type_pointer(Arena *arena, const Type *target, Space space);
const Type *type_array(Arena *arena, const Type *element, uint64_t length);

/* Without typedefs and qualifiers. */
const Type *type_plain(const Type *type);
uint64_t type_size(const Type *type);
bool type_is_integral(const Type *type);
bool type_is_arithmetic(const Type *type);
/* As C declares it: `const float *`, `int [2][3]`. */
const char *type_name(Arena *arena, const Type *type);
/* With its members or enumerators, over several lines. */
const char *type_definition(Arena *arena, const Type *type);
