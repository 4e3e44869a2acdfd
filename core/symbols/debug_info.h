/* Scopes and variables of a -G image. A function's are read when it is first looked at. */
#pragma once

#include "core/symbols/lines.h"
#include "core/symbols/location.h"
#include "core/symbols/types.h"

typedef struct DebugInfo DebugInfo;

/* Offsets in one function, the end excluded. */
typedef struct {
    uint32_t start, end;
} Range;

typedef struct {
    Range range;
    Location location;
} LocatedRange;

typedef struct Variable {
    const char *name; /* a global's is qualified */
    const Type *type;
    Space space;
    uint32_t declared_on;
    bool is_parameter;
    bool is_cleared;   /* its memory is all zeros while it is not in use */
    Location location; /* unless there is a list */
    struct {
        const LocatedRange *at;
        size_t count;
    } list;
    Reader constant_bytes;
    struct Stretches *holders[2]; /* see holders.h */
    struct Variable *next;
} Variable;

/* A function's body, a block in it, or an inlined call. */
typedef struct Scope {
    struct {
        const Range *at;
        size_t count;
    } ranges;
    const Inlined *inlined;
    Line declared; /* where the function begins; not for a block */
    const Type *returns;
    Variable *variables;
    const struct Scope *parent, *first_child, *next;
} Scope;

/* NULL when the function was built without -G. */
const Scope *function_scope(Function *function);
/* The innermost scope at the offset that belongs to this inlined call, or to the function itself. */
const Scope *scope_at(Function *function, uint32_t offset, const Inlined *frame);
/* The next scope out, or NULL at the edge of the function or inlined call. */
const Scope *scope_outer(const Scope *scope);

/* __device__, __constant__ and `extern __shared__` variables, linked by `next`. The toolkit's own, such as
 * Thrust's policies, are left out. */
Variable *image_globals(Image *image);
const Type *image_type_named(Image *image, const char *name);
/* The enum that has this enumerator, or NULL. */
const Type *image_enumerator_named(Image *image, const char *name, int64_t *value);

void debug_info_close(DebugInfo *info);
