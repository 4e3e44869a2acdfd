/* What a name means in one frame of one thread. */
#pragma once

#include "core/eval/syntax.h"
#include "core/eval/value.h"

typedef LIST(Variable *) Variables;
typedef LIST(const char *) Names;

typedef struct {
    const char *prefix;
    PlaceClass class;
} RegisterBank;

extern const RegisterBank register_banks[BANK_COUNT];

/* The frame's parameters and locals, those of the innermost block first. */
Variables lookup_variables(const Frame *frame);
/* NULL when the frame has none of this name. */
Variable *lookup_local(const Frame *frame, const char *name);
/* Whether the thread has yet to pass its declaration, so that its memory holds only leftovers. */
bool lookup_is_unset(const Context *context, Variable *local);
/* Locals, then members of `this`, built-ins, globals and enumerators. */
bool lookup_value(const Context *context, const char *name, Value *value);
uint64_t lookup_pc(const Context *context);
/* `name` is without its `$`. */
bool lookup_register(const Context *context, const char *name, Value *value);
const Type *lookup_type(const Context *context, TypeName name);

/* Every name that lookup_value() would find but enumerators, for completion and suggestions. */
Names lookup_names(const Context *context);
void add_member_names(Names *names, const Type *type);
/* NULL unless one is near enough to be a slip of the hand. */
const char *nearest_name(const Names *names, const char *typed);
