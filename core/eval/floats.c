#include "core/eval/floats.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct {
    int exponent_bits, fraction_bits;
    bool finite; /* E4M3 has no infinity, and one NaN: all ones */
} Layout;

static Layout layout_of(const Type *type)
{
    switch (type->format) {
    case FLOAT_BRAIN: return (Layout){8, 7, false};
    case FLOAT_E4M3: return (Layout){4, 3, true};
    case FLOAT_E5M2: return (Layout){5, 2, false};
    default:
        return type->size == 2   ? (Layout){5, 10, false}
               : type->size == 4 ? (Layout){8, 23, false}
                                 : (Layout){11, 52, false};
    }
}

static uint64_t ones(int count)
{
    return (1ull << count) - 1;
}

double float_decode(const Type *type, uint64_t bits)
{
    Layout layout = layout_of(type);
    uint64_t fraction = bits & ones(layout.fraction_bits),
             exponent = bits >> layout.fraction_bits & ones(layout.exponent_bits);
    double sign = bits >> (layout.exponent_bits + layout.fraction_bits) & 1 ? -1 : 1;
    if (exponent == ones(layout.exponent_bits) && (!layout.finite || fraction == ones(layout.fraction_bits)))
        return copysign(fraction ? NAN : INFINITY, sign);
    int power = (int)MAX(exponent, 1) - (int)ones(layout.exponent_bits - 1) - layout.fraction_bits;
    return sign * ldexp((double)(fraction | (uint64_t)(exponent != 0) << layout.fraction_bits), power);
}

uint64_t float_encode(const Type *type, double number)
{
    Layout layout = layout_of(type);
    uint64_t sign = (uint64_t)(signbit(number) != 0) << (layout.exponent_bits + layout.fraction_bits);
    uint64_t infinity = ones(layout.exponent_bits) << layout.fraction_bits;
    uint64_t overflow = layout.finite ? infinity | ones(layout.fraction_bits) : infinity;
    if (!isfinite(number))
        return sign | overflow | (isnan(number) ? 1ull << (layout.fraction_bits - 1) : 0);
    int lowest = 1 - (int)ones(layout.exponent_bits - 1),
        power = number ? MAX(ilogb(number), lowest) : lowest;
    /* A fraction that rounds up to the next power of two carries into the exponent by itself. */
    uint64_t magnitude = ((uint64_t)(power - lowest) << layout.fraction_bits) +
                         (uint64_t)nearbyint(ldexp(fabs(number), layout.fraction_bits - power));
    return sign | MIN(magnitude, overflow);
}

static bool reads_back(const Type *type, const char *text, uint64_t bits)
{
    return float_encode(type, type->size == 4 ? strtof(text, NULL) : strtod(text, NULL)) == bits;
}

void float_print(Buffer *out, const Type *type, uint64_t bits)
{
    enum { MOST_DIGITS = 17 };
    double number = float_decode(type, bits);
    if (!isfinite(number)) {
        buffer_add_text(out, signbit(number) ? "-" : "");
        if (isnan(number))
            buffer_print(out, "nan(0x%" PRIx64 ")", bits & ones(layout_of(type).fraction_bits));
        else
            buffer_add_text(out, "inf");
        return;
    }
    char text[40];
    int digits = 0;
    do
        snprintf(text, sizeof text, "%.*e", digits++, number);
    while (digits < MOST_DIGITS && !reads_back(type, text, bits));
    /* As in gdb, a whole number keeps all its digits while its type is that precise: 100000, not 1e+05. */
    long exponent = strtol(strchr(text, 'e') + 1, NULL, 10);
    bool spelled_out = exponent >= digits && exponent < (type->size == 8 ? MOST_DIGITS : 9);
    if (spelled_out)
        buffer_print(out, "%.0f", number);
    else
        buffer_print(out, "%.*g", digits, number);
}
