/* DWARF location expressions, in the few shapes that nvcc writes. Reading the place is core/eval's job. */
#pragma once

#include "core/base/bytes.h"

typedef enum {
    LOCATION_NONE,
    LOCATION_UNKNOWN, /* an expression of a shape that we do not know */
    LOCATION_DAMAGED,
    LOCATION_REGISTER,     /* in the PTX register `name` */
    LOCATION_VIA_REGISTER, /* in memory, `offset` from where that register points */
    LOCATION_FRAME,        /* in local memory, `offset` from the frame's CFA */
    LOCATION_ADDRESS,      /* in memory at `offset` */
    LOCATION_CONSTANT,     /* `offset` is the value */
} LocationKind;

typedef struct {
    LocationKind kind;
    uint64_t name; /* in ASCII, the first letter highest: 0x257231 is %r1 */
    uint64_t offset;
    uint64_t address_class; /* 0 unless the expression names one */
} Location;

Location location_decode(Reader expression);
