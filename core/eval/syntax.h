/* C expressions, parsed once and evaluated for any thread. Parsing needs no symbols, so a breakpoint's
 * condition can be accepted before its code is loaded. */
#pragma once

#include "core/base/error.h"
#include "core/symbols/types.h"

typedef enum {
    NODE_NUMBER,
    NODE_NAME,
    NODE_REGISTER,
    NODE_UNARY,
    NODE_BINARY,
    NODE_CHOICE,
    NODE_MEMBER,
    NODE_INDEX,
    NODE_CAST,
    NODE_SIZEOF,
    NODE_CALL,
} NodeKind;

/* An operator is its one or two characters: OPERATOR('<', '='). */
#define OPERATOR(first, second) ((first) | (second) << 8)

typedef struct {
    const char *name; /* NULL when there is none */
    unsigned stars;
    Space space;
} TypeName;

typedef struct Node {
    NodeKind kind;
    int operation;
    size_t column;
    const struct Node *left, *right, *third;
    const char *name;
    TypeName type_name;
    const Type *type; /* of a number */
    uint64_t integer;
    double real;
} Node;

typedef struct {
    const char *text;
    const Node *root;
    Arena arena;
} Expression;

Expression *expression_parse(const char *text, Error *error);
void expression_free(Expression *expression);
/* Whether the whole text could be the name of a type. */
bool type_name_parse(Arena *arena, const char *text, size_t length, TypeName *name);
/* Words an error, with the expression under it and a mark at the column. Returns false. */
PRINTF(4) bool expression_fail(Error *error, const char *text, size_t column, const char *format, ...);
