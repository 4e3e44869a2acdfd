/* A typed value of one thread. It is right, or it is absent and says why. */
#pragma once

#include "core/eval/stack.h"

typedef __int128 Wide;

typedef struct {
    const Type *type;
    Absence absent;
    bool in_memory;
    Space space;
    uint64_t address;
    const uint8_t *bytes; /* NULL until a value in memory is loaded */
    Variable *variable;   /* when it is a whole variable that lives in registers */
    Place place;          /* when it is a register, such as $R4 */
    const Member *field;  /* when it is a bit-field, whose storage is at `address` */
    unsigned bits;        /* of a bit-field, wherever it is */
} Value;

/* Values live in the stack's arena. */
typedef struct {
    Stack *stack;
    Frame frame;
} Context;

static inline Arena *context_arena(const Context *context)
{
    return &context->stack->arena;
}

Value value_absent(const Type *type, Absence why);
Value value_at(const Type *type, Space space, uint64_t address);
Value value_of_bytes(const Context *context, const Type *type, const void *bytes, size_t size);
Value value_of_integer(const Context *context, const Type *type, Wide number);
Value value_of_real(const Context *context, const Type *type, double number);
Value value_of_variable(const Context *context, Variable *variable);

/* Reads it, unless it is too large to read whole; then its parts are read one by one. */
Value value_load(const Context *context, Value value);
/* What a reference refers to; any other value as it is. */
Value value_referent(const Context *context, Value value);
/* Of a loaded scalar. */
Wide value_integer(Value value);
double value_real(Value value);

Value value_member(const Context *context, Value whole, const Member *member);
/* Of an array, or from a pointer. */
Value value_element(const Context *context, Value whole, int64_t index);
/* The array inside a wrapper that holds nothing else, such as cuda::std::array; any other value as it is. */
Value value_unwrap_array(const Context *context, Value value);
/* Also finds the members of bases and of anonymous structs and unions. */
bool value_find_member(const Context *context, Value whole, const char *name, Value *found);
