/* How many threads stand on each source line. */
#pragma once

#include "core/target/target.h"

typedef struct {
    Line line;          /* no file: the code has no line information, and the group is one address */
    const char *symbol; /* of the function; interned */
    uint32_t offset;
    uint64_t threads;
} Group;

typedef struct {
    LIST(Group) groups; /* in order of file and line */
    Table by_pc;
} Census;

void census_take(Census *census, Target *target, Warps warps);
/* The index of the group that a counted thread is in. */
size_t census_group(const Census *census, Target *target, Thread thread);
void census_free(Census *census);

/* Whether its live lanes stand at more than one instruction. */
bool warp_is_split(const Warp *warp);
