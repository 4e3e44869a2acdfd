/* Reports the program's device memory as it comes and goes: the debugger API does not tell. The wrappers have
 * the driver's own names, for a program that links to it directly. */
#include <dlfcn.h>

#include "core/agent/agent.h"

/* A stream-ordered free is not among them: the call returns while kernels may still use the memory. */
#define WRAPPED(X)                                                                                           \
    X(cuGetProcAddress_v2)                                                                                   \
    X(cuMemAlloc_v2)                                                                                         \
    X(cuMemAllocPitch_v2)                                                                                    \
    X(cuMemAllocManaged)                                                                                     \
    X(cuMemAllocAsync)                                                                                       \
    X(cuMemAllocAsync_ptsz)                                                                                  \
    X(cuMemAllocFromPoolAsync)                                                                               \
    X(cuMemAllocFromPoolAsync_ptsz)                                                                          \
    X(cuMemHostAlloc)                                                                                        \
    X(cuMemMap)                                                                                              \
    X(cuMemFree_v2)                                                                                          \
    X(cuMemFreeHost)                                                                                         \
    X(cuMemUnmap)

#define NUMBER(name) FUNCTION_##name,
enum { WRAPPED(NUMBER) FUNCTION_COUNT };

static void *originals[FUNCTION_COUNT];
static void *wrapper_of(void *function);

enum { NOT_INITIALIZED = 3 };

/* Calls the driver's function of the same name and type. */
#define PASS(name, ...)                                                                                      \
    (originals[FUNCTION_##name] || (hook_allocations(), originals[FUNCTION_##name])                          \
         ? ((__typeof__(&(name)))originals[FUNCTION_##name])(__VA_ARGS__)                                    \
         : NOT_INITIALIZED)

static _Atomic uint64_t turns;

static int allocated(int result, const uint64_t *address, uint64_t size)
{
    if (!result && size)
        reports_send(
            &(AgentReport){.kind = REPORT_ALLOCATED, .address = *address, .size = size, .order = ++turns});
    return result;
}

static int freed(int result, uint64_t address, uint64_t order)
{
    if (!result && address)
        reports_send(&(AgentReport){.kind = REPORT_FREED, .address = address, .order = order});
    return result;
}

int cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags, void *status)
{
    int result = PASS(cuGetProcAddress_v2, name, function, version, flags, status);
    if (!result && *function)
        *function = wrapper_of(*function);
    return result;
}

int cuMemAlloc_v2(uint64_t *address, size_t size)
{
    return allocated(PASS(cuMemAlloc_v2, address, size), address, size);
}

int cuMemAllocPitch_v2(uint64_t *address, size_t *pitch, size_t width, size_t height, unsigned element)
{
    int result = PASS(cuMemAllocPitch_v2, address, pitch, width, height, element);
    return result ? result : allocated(result, address, *pitch * height);
}

int cuMemAllocManaged(uint64_t *address, size_t size, unsigned flags)
{
    return allocated(PASS(cuMemAllocManaged, address, size, flags), address, size);
}

int cuMemAllocAsync(uint64_t *address, size_t size, void *stream)
{
    return allocated(PASS(cuMemAllocAsync, address, size, stream), address, size);
}

int cuMemAllocAsync_ptsz(uint64_t *address, size_t size, void *stream)
{
    return allocated(PASS(cuMemAllocAsync_ptsz, address, size, stream), address, size);
}

int cuMemAllocFromPoolAsync(uint64_t *address, size_t size, void *pool, void *stream)
{
    return allocated(PASS(cuMemAllocFromPoolAsync, address, size, pool, stream), address, size);
}

int cuMemAllocFromPoolAsync_ptsz(uint64_t *address, size_t size, void *pool, void *stream)
{
    return allocated(PASS(cuMemAllocFromPoolAsync_ptsz, address, size, pool, stream), address, size);
}

int cuMemHostAlloc(uint64_t *address, size_t size, unsigned flags)
{
    return allocated(PASS(cuMemHostAlloc, address, size, flags), address, size);
}

int cuMemMap(uint64_t address, size_t size, size_t offset, uint64_t handle, uint64_t flags)
{
    return allocated(PASS(cuMemMap, address, size, offset, handle, flags), &address, size);
}

int cuMemFree_v2(uint64_t address)
{
    uint64_t order = ++turns;
    return freed(PASS(cuMemFree_v2, address), address, order);
}

int cuMemFreeHost(uint64_t address)
{
    uint64_t order = ++turns;
    return freed(PASS(cuMemFreeHost, address), address, order);
}

int cuMemUnmap(uint64_t address, size_t size)
{
    uint64_t order = ++turns;
    return freed(PASS(cuMemUnmap, address, size), address, order);
}

#define ROW(name) {#name, name},
static const struct {
    const char *name;
    void *function;
} wrappers[] = {WRAPPED(ROW)};

/* By address, not by name: another version of a function has other parameters. */
static void *wrapper_of(void *function)
{
    for (int i = 0; i < FUNCTION_COUNT; i++)
        if (function == originals[i])
            return wrappers[i].function;
    return function;
}

/* A library's constructor may call a wrapper before ours has run. */
void hook_allocations(void)
{
    driver = driver ? driver : dlopen("libcuda.so.1", RTLD_LAZY);
    for (int i = 0; driver && i < FUNCTION_COUNT; i++)
        if (!originals[i] && (originals[i] = dlsym(driver, wrappers[i].name)))
            hook_symbol(originals[i], wrappers[i].name, wrappers[i].function);
}
