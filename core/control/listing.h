/* Where a listing of the source around one line begins and ends. A session's `listed` is such an end. */
#pragma once

#include "core/symbols/lines.h"

enum { LISTED_LINES = 10 };

static inline Line listing_before(Line line)
{
    return (Line){line.file, MAX(line.number, LISTED_LINES / 2 + 1) - LISTED_LINES / 2};
}

static inline Line listing_after(Line line)
{
    return (Line){line.file, line.number + LISTED_LINES / 2};
}
