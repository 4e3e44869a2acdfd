/* The runtime finds the driver's functions through dlsym and cuGetProcAddress, and the driver calls its own
 * directly. No preloaded symbol intercepts either, so the driver's code and symbols are changed in memory. */
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include "core/agent/agent.h"

#if defined(__x86_64__)
typedef struct __attribute__((packed)) {
    uint8_t code[6]; /* jmp *0(%rip) */
    void *to;
} Jump;
#define JUMP_TO(function) ((Jump){{0xff, 0x25}, function})
#elif defined(__aarch64__)
typedef struct {
    uint32_t code[2]; /* ldr x16, 8; br x16 */
    void *to;
} Jump;
#define JUMP_TO(function) ((Jump){{0x58000050, 0xd61f0200}, function})
#else
#error "NVIDIA's driver exists only for x86-64 and AArch64"
#endif

/* The symbols may share their pages with code. */
static bool overwrite(void *place, const void *bytes, size_t size)
{
    char *start = place, *page = start - (uintptr_t)start % (uintptr_t)sysconf(_SC_PAGESIZE);
    size_t length = (size_t)(start - page) + size;
    if (mprotect(page, length, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    memcpy(place, bytes, size);
    __builtin___clear_cache(start, start + size);
    mprotect(page, length, PROT_READ | PROT_EXEC);
    return true;
}

bool hook_function(void *function, void *replacement, Displaced *displaced)
{
    memcpy(displaced->bytes, function, sizeof(Jump));
    return overwrite(function, &JUMP_TO(replacement), sizeof(Jump));
}

void unhook_function(void *function, const Displaced *displaced)
{
    overwrite(function, displaced->bytes, sizeof(Jump));
}

void hook_symbol(void *function, const char *name, void *replacement)
{
    Dl_info found;
    ElfW(Sym) *symbol = NULL;
    if (!dladdr1(function, &found, (void **)&symbol, RTLD_DL_SYMENT) || !symbol ||
        strcmp(found.dli_sname, name) != 0)
        return;
    ElfW(Addr) value = symbol->st_value + ((uintptr_t)replacement - (uintptr_t)function);
    overwrite(&symbol->st_value, &value, sizeof value);
}
