#include "core/base/ranges.h"

#include <inttypes.h>

#include "core/base/text.h"

bool take_range_of(const char **text, EndTaker *take, const void *owner, Interval *range)
{
    if (!take(text, owner, &range->first))
        return false;
    range->last = range->first;
    if (**text == '-') {
        *text = skip_space(*text + 1);
        if (!take(text, owner, &range->last) || range->last < range->first)
            return false;
    }
    *text = skip_space(*text + (**text == ','));
    return true;
}

static bool take_plain(const char **text, const void *owner, uint64_t *number)
{
    (void)owner;
    return take_number(text, number);
}

bool take_range(const char **text, Interval *range)
{
    return take_range_of(text, take_plain, NULL, range);
}

bool interval_holds(Interval range, uint64_t number)
{
    return number >= range.first && number <= range.last;
}

void numbers_add_range(Numbers *set, Interval range)
{
    for (uint64_t past = 0; past <= range.last - range.first; past++)
        numbers_add(set, range.first + past);
}

void describe_ranges(const Numbers *numbers, Buffer *out)
{
    for (size_t first = 0, last; first < numbers->count; first = last + 1) {
        for (last = first; last + 1 < numbers->count && numbers->at[last + 1] == numbers->at[last] + 1;)
            last++;
        buffer_print(out, "%s%" PRIu64, first ? "," : "", numbers->at[first]);
        if (last > first)
            buffer_print(out, "-%" PRIu64, numbers->at[last]);
    }
}
