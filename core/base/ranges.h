/* Lists of numbers as people write them: `0-2,5`, or `0-2 5`. */
#pragma once

#include "core/base/bytes.h"

typedef struct {
    uint64_t first, last;
} Interval;

/* Takes `5` or `0-2` off the front of the text, with the comma after it. */
bool take_range(const char **text, Interval *range);
/* The same, for ends that are more than plain numbers. */
typedef bool EndTaker(const char **text, const void *owner, uint64_t *number);
bool take_range_of(const char **text, EndTaker *take, const void *owner, Interval *range);

bool interval_holds(Interval range, uint64_t number);
/* The caller has checked its size. */
void numbers_add_range(Numbers *set, Interval range);
void describe_ranges(const Numbers *numbers, Buffer *out);
