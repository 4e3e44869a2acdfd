#include "core/target/target.h"

#include "core/symbols/sass.h"

void target_show(Target *target, Snapshot *snapshot)
{
    snapshot_release(target->snapshot);
    target->snapshot = snapshot;
}

void target_close(Target *target)
{
    if (!target)
        return;
    if (target->ops->kill)
        target->ops->kill(target);
    target_show(target, NULL);
    modules_clear(&target->modules);
    list_free(&target->breakpoints);
    texts_free(&target->damage);
    target->ops->close(target);
}

Space target_resolve(const Target *target, Thread thread, Space space, uint64_t *address)
{
    enum { WINDOW_BYTES = 1 << 24 };
    const Grid *grid = thread_grid(target->snapshot, thread);
    if (space != SPACE_GENERIC || !grid->local_window)
        return space;
    if (*address - grid->local_window < WINDOW_BYTES) {
        *address -= grid->local_window;
        return SPACE_LOCAL;
    }
    if (grid->shared_window && *address - grid->shared_window < WINDOW_BYTES) {
        *address -= grid->shared_window;
        return SPACE_SHARED;
    }
    return grid->shared_window ? SPACE_GLOBAL : SPACE_GENERIC;
}

Absence target_read(Target *target, Thread thread, Space space, uint64_t address, void *bytes, size_t size)
{
    space = target_resolve(target, thread, space, &address);
    return size ? target->ops->read_memory(target, thread, space, address, bytes, size) : NULL;
}

bool target_can_read(Target *target, Thread thread, Space space, uint64_t address, size_t size)
{
    void *bytes = reallocate(NULL, size, 1);
    bool read = !target_read(target, thread, space, address, bytes, size);
    free(bytes);
    return read;
}

Absence target_returns(Target *target, Thread thread, Returns *returns)
{
    *returns = (Returns){0};
    const Function *function = target_code(target, thread_pc(thread)).function;
    if (function && function->is_kernel && !function->subroutines.count)
        return NULL;
    return target->ops->read_returns(target, thread, returns);
}

Code target_code(Target *target, uint64_t address)
{
    return modules_code_at(&target->modules, address);
}

uint64_t target_shown_pc(Target *target, Thread thread)
{
    uint64_t pc = thread_pc(thread), fault = thread.warp->error_pc;
    if (!fault || !(thread.warp->active >> thread.lane & 1))
        return pc;
    return target_code(target, fault).function == target_code(target, pc).function ? fault : pc;
}

Site target_site(Target *target, uint64_t pc)
{
    Site site = *site_at(target_code(target, pc));
    for (uint32_t calls = pc == target->unentered.pc ? target->unentered.calls : 0; calls && site.inlined;
         calls--) {
        site.line = site.inlined->call;
        site.inlined = site.inlined->caller;
    }
    return site;
}

bool target_may_wait_at_barrier(Target *target, const Warp *warp)
{
    Code code = target_code(target, warp_pc(warp));
    if (warp->trapped || !code.function || !code.offset)
        return false;
    code.offset -= INSTRUCTION_BYTES;
    return sass_decode(code).kind == SASS_BARRIER;
}
