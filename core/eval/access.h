/* Which lane of a warp touches which address in an access such as `tile[threadIdx.x][k]`, and what that
 * costs. */
#pragma once

#include "core/eval/column.h"

enum { BANKS = 32, BANK_BYTES = 4, SECTOR_BYTES = 32 };

typedef struct {
    Absence absent;
    Space space;
    uint64_t address;
} Touch;

typedef struct {
    uint32_t lanes; /* those that stand at the same instruction, and so go together */
    Touch touches[WARP_LANES];
    uint64_t size;
    /* Shared memory: the most different words that one pass asks of each bank, the worst of those, and the
     * passes that the whole access takes. */
    unsigned bank_words[BANKS], ways, wavefronts;
    /* Global memory: the sectors touched, and the fewest that could hold as many bytes. */
    uint64_t sectors, least_sectors;
    const char *verdict;
} Access;

/* For the context's warp. The texts go in the arena. */
bool access_study(const Context *context, Viewpoint viewpoint, const Expression *expression, Access *access,
                  Arena *arena, Error *error);
const char *space_name(Space space);

static inline unsigned bank_of(uint64_t address)
{
    return (unsigned)(address / BANK_BYTES % BANKS);
}
