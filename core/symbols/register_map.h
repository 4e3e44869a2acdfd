/* .nv_debug_info_reg_sass: which hardware register holds a PTX register, and over which instructions. */
#pragma once

#include "core/symbols/image.h"

/* The classes of CUDBGRegClass that the map and .debug_frame use. */
typedef enum {
    PLACE_NONE = 0,
    PLACE_PREDICATE = 2,
    PLACE_HALF = 4, /* the number is twice the register's, plus 1 for the upper half */
    PLACE_REGISTER = 5,
    PLACE_LOCAL = 6, /* the number is an address in local memory */
    PLACE_SPILL = 7, /* a register in bits 16-23, and an offset from it in local memory below them */
    PLACE_UNIFORM_PREDICATE = 9,
    PLACE_UNIFORM_HALF = 10,
    PLACE_UNIFORM = 11,
} PlaceClass;

/* A class in the top byte and a number below it. */
typedef uint32_t Place;

static inline Place place_of(PlaceClass class, uint32_t number)
{
    return (uint32_t) class << 24 | number;
}

static inline PlaceClass place_class(Place place)
{
    return (PlaceClass)(place >> 24);
}

static inline uint32_t place_number(Place place)
{
    return place & 0xffffff;
}

/* `start` may be the instruction that writes the place; `end` is the last one before which it is intact. */
typedef struct {
    uint64_t name; /* as in Location */
    uint32_t word; /* 0 for the low 32 bits, 1 for the high */
    Place place;
    uint32_t start, end;
} Tenancy;

typedef struct RegisterMap {
    const Tenancy *at;
    size_t count;
} Tenancies;

Tenancies tenancies_of(Function *function, uint64_t name, uint32_t word);
