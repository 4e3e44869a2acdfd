#include "core/explain/exceptions.h"

#include "core/base/alloc.h"

const char *exception_name(uint32_t exception)
{
    static const char *const names[] = {
        [4] = "illegal instruction",
        [5] = "address out of range",
        [6] = "misaligned address",
        [7] = "address in the wrong memory space",
        [8] = "invalid program counter",
        [9] = "hardware stack overflow",
        [10] = "illegal address",
        [12] = "failed assert",
        [14] = "illegal address",
        [17] = "cluster address out of range",
        [18] = "block of the cluster not present",
        [19] = "stack canary overwritten",
        [20] = "invalid tensor memory access",
        [21] = "tensor memory not freed",
        [22] = "call needs a newer driver",
        [23] = "misaligned program counter",
        [24] = "program counter overflow",
        [25] = "misaligned register",
        [26] = "illegal instruction encoding",
        [27] = "illegal instruction parameter",
        [28] = "register out of range",
        [29] = "invalid constant memory address",
        [30] = "access to unmapped memory",
        [31] = "too many arrivals at a barrier",
        [32] = "uncorrectable error in a cluster access",
        [33] = "call stack limit exceeded",
        [34] = "block not present",
        [35] = "stack overflow",
    };
    return exception < COUNT(names) && names[exception] ? names[exception] : "unknown exception";
}
