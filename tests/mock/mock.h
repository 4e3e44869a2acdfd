/* A stand-in for libcuda.so.1, so that engines, agents, ranks and ssh can be tested with no GPU. The
 * program's half and the debugger's half share one file in $MOCK_FOLDER. It runs no code: a kernel is one
 * warp on each device, which visits its breakpoints in order of address. */
#pragma once

#include <cudadebugger.h>
#include <stdatomic.h>

enum { MOCK_DEVICES = 2, MOCK_BREAKPOINTS = 64, MOCK_IMAGE_BYTES = 1 << 20, MOCK_CODE_BYTES = 1 << 20 };

typedef struct {
    atomic_bool posted, read, stop_posted;
    CUDBGEvent event;
    atomic_uint notices;
    struct MockDevice {
        atomic_bool suspended, broken;
        _Atomic uint64_t pc; /* 0 while no kernel runs */
    } devices[MOCK_DEVICES];
    _Atomic uint64_t breakpoints[MOCK_BREAKPOINTS];
    uint64_t grid, section, launch_stack[8];
    uint32_t word; /* that all of global memory holds */
    uint32_t log_thread;
    atomic_uint exception;
    uint8_t image[MOCK_IMAGE_BYTES];
} Mock;

static inline uint64_t mock_entry(uint32_t device)
{
    return 0x7000000 + (uint64_t)device * MOCK_CODE_BYTES;
}

Mock *mock_open(uint32_t engine);
bool mock_has(const char *trouble);
void mock_crowd(struct CUDBGAPI_st *api);

/* For the program. */
int cuInit(unsigned flags);
int cuMemAlloc_v2(uint64_t *address, size_t size);
void mock_load(uint32_t devices, const char *cubin, uint64_t section, uint32_t word);
/* With `until`, the kernel ends only once that file exists. */
void mock_launch(uint32_t devices, const char *until);
/* The next kernel fails an assert, and later calls repeat that. */
void mock_doom(void);
