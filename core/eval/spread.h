/* What a column's values have in common, in a few words. */
#pragma once

#include "core/eval/column.h"

enum { FEW_VALUES = 8, PLOT_BARS = 6, LEVELS = 8 };

/* The finite numbers among some samples. */
typedef struct {
    const Sample *least, *most; /* NULL when there are none */
    size_t nans, infinities, absent;
} Extent;

typedef enum { SPREAD_NONE, SPREAD_SAME, SPREAD_LINEAR, SPREAD_FEW, SPREAD_RANGE, SPREAD_MANY } SpreadKind;

typedef struct {
    SpreadKind kind;
    Extent extent;
    /* The first few different values, rising, NaN and Inf aside. With more than FEW_VALUES, it stops at one
     * more.
     */
    const Sample *values[FEW_VALUES + 1];
    size_t value_count;
    const char *text;    /* `same in all`, `512+tx`, `7 values`, `0…31.5` */
    const char *plot;    /* of a range, in thread order; else empty */
    const char *alarm;   /* `1 NaN 2 Inf`, or empty */
    const char *missing; /* `3 absent`, or empty */
} Spread;

void extent_add(Extent *extent, const Sample *sample);
/* From 0 to LEVELS - 1, for a finite number within it. */
unsigned extent_level(const Extent *extent, long double number);
bool sample_is_finite(const Sample *sample);

/* Of a complete column, which it points into. */
Spread spread_of(const Column *column, Arena *arena);
/* All of it on one line. */
void spread_describe(const Spread *spread, Buffer *out);
