#include "core/control/keeper.h"

#include "core/eval/stack.h"
#include "core/target/history/store.h"

enum { MOST_PAGES = (16 << 20) / PAGE_BYTES, NESTED_BYTES = 512, STACK_POINTER = 1 };

/* A step keeps what costs well under a tenth of its time. */
const Allowance step_allowance = {.local = 1024, .shared = 8 << 10, .pointed = 4 << 10};
const Allowance recording_allowance = {
    .local = 64 << 10, .shared = 256 << 10, .pointed = 64 << 10, .thorough = true};

/* How many bytes can be read from the start of a page, up to a limit. Nothing tells an allocation's size. */
static size_t readable(Target *target, Thread thread, Space space, uint64_t start, size_t limit)
{
    size_t low = 0, high = (limit + PAGE_BYTES - 1) / PAGE_BYTES;
    for (size_t pages = high; low < high; pages = low ? (low + high + 1) / 2 : 1) {
        if (target_can_read(target, thread, space, start + low * PAGE_BYTES, (pages - low) * PAGE_BYTES))
            low = pages;
        else
            high = pages - 1;
    }
    return low * PAGE_BYTES;
}

static bool may_be_global(Target *target, Thread thread, uint64_t address)
{
    return address >> 32 && !(address >> 48) &&
           target_resolve(target, thread, SPACE_GENERIC, &address) != SPACE_LOCAL && address >> 32;
}

static void add_region(Keeper *keeper, Target *target, Thread thread, uint64_t address, size_t size)
{
    uint64_t first = address / PAGE_BYTES;
    if (!may_be_global(target, thread, address) || keeper->pages.count >= MOST_PAGES)
        return;
    size = readable(target, thread, SPACE_GLOBAL, first * PAGE_BYTES, size + address % PAGE_BYTES);
    for (uint64_t page = first; page < first + size / PAGE_BYTES && keeper->pages.count < MOST_PAGES; page++)
        numbers_add(&keeper->pages, page);
}

/* Any aligned word that can be read through is taken for a pointer, so structs need no debug information. */
static void follow_pointers(Keeper *keeper, Target *target, Thread thread, Space space, uint64_t start,
                            size_t size, bool deeper)
{
    uint64_t *words = allocate(size / 8 + 1, 8);
    size_t count = target_read(target, thread, space, start, words, size) ? 0 : size / 8;
    for (size_t i = 0; i < count; i++) {
        add_region(keeper, target, thread, words[i], keeper->allowance.pointed);
        if (deeper && numbers_has(&keeper->pages, words[i] / PAGE_BYTES))
            follow_pointers(keeper, target, thread, SPACE_GLOBAL, words[i], NESTED_BYTES, false);
    }
    free(words);
}

/* The kernel's attributes give the parameters' place in constant bank 0. */
static void find_parameters(Keeper *keeper, const Function *kernel)
{
    enum { FORMAT_SIZED = 4, ATTRIBUTE_PARAMETER_BANK = 0x0a };
    for (Reader in = kernel->attributes; reader_left(&in);) {
        uint64_t format = read_fixed(&in, 1), attribute = read_fixed(&in, 1), size = read_fixed(&in, 2);
        Reader fields = read_part(&in, format == FORMAT_SIZED ? size : 0);
        if (attribute == ATTRIBUTE_PARAMETER_BANK && read_bytes(&fields, 4)) {
            keeper->parameters = (uint32_t)read_fixed(&fields, 2);
            keeper->parameter_bytes = (uint32_t)read_fixed(&fields, 2);
        }
    }
}

static void survey(Keeper *keeper, Target *target, Thread thread)
{
    const Function *kernel = target_code(target, thread_grid(target->snapshot, thread)->entry).function;
    keeper_free(keeper);
    keeper->launch = thread_id(thread);
    keeper->surveyed = true;
    keeper->shared_bytes = readable(target, thread, SPACE_SHARED, 0, keeper->allowance.shared);
    if (!kernel)
        return;
    find_parameters(keeper, kernel);
    follow_pointers(keeper, target, thread, SPACE_PARAMETER, keeper->parameters, keeper->parameter_bytes,
                    keeper->allowance.thorough);
    for (const Variable *variable = keeper->allowance.thorough ? image_globals(kernel->image) : NULL;
         variable; variable = variable->next) {
        if (variable->location.kind != LOCATION_ADDRESS || variable->space != SPACE_GLOBAL)
            continue;
        size_t size = MIN(type_size(variable->type), keeper->allowance.pointed);
        add_region(keeper, target, thread, variable->location.offset, size);
        follow_pointers(keeper, target, thread, SPACE_GLOBAL, variable->location.offset,
                        MIN(size, NESTED_BYTES), false);
    }
}

/* A thread far into a grid works far from where the parameters point, but its registers show where. */
static void follow_registers(Keeper *keeper, Target *target, Thread thread, const Registers *registers)
{
    for (uint32_t i = 0; i + 1 < registers->count; i += 2) {
        uint64_t address = (uint64_t)registers->at[i + 1] << 32 | registers->at[i];
        size_t rank = numbers_rank(&keeper->pages, (address >> 32 << 32) / PAGE_BYTES);
        bool near_known =
            rank < keeper->pages.count && keeper->pages.at[rank] * PAGE_BYTES >> 32 == address >> 32;
        if (near_known && !numbers_has(&keeper->pages, address / PAGE_BYTES) &&
            numbers_add(&keeper->tried, address / PAGE_BYTES))
            add_region(keeper, target, thread, address, 1);
    }
}

static void keep_thread(Keeper *keeper, Target *target, Thread thread)
{
    Stack stack;
    Frame outermost;
    const Registers *registers;
    uint64_t top;
    stack_open(&stack, target, thread);
    for (Bank bank = keeper->allowance.thorough ? BANK_COUNT : BANK_PREDICATE + 1; bank--;)
        stack_bank(&stack, bank, &registers);
    stack_frame(&stack, SIZE_MAX, &outermost);
    outermost = stack.frames.at[stack.frames.count - 1];
    if (registers->count > STACK_POINTER && !stack_cfa(&stack, &outermost, &top) &&
        top > registers->at[STACK_POINTER])
        target_can_read(target, thread, SPACE_LOCAL, registers->at[STACK_POINTER],
                        MIN(top - registers->at[STACK_POINTER], keeper->allowance.local));
    if (keeper->allowance.thorough)
        follow_registers(keeper, target, thread, registers);
    stack_close(&stack);
}

void keeper_keep(Keeper *keeper, Target *target, Warps warps, uint32_t lanes)
{
    if (!warps.count)
        return;
    Thread any = warp_leader(warps.at);
    if (!keeper->surveyed || keeper->launch.grid != any.warp->grid ||
        keeper->launch.device != any.warp->device)
        survey(keeper, target, any);
    EACH (warp, &warps) {
        if (warp == warps.at || warp->block != warp[-1].block)
            target_can_read(target, warp_leader(warp), SPACE_SHARED, 0, keeper->shared_bytes);
        EACH_LANE (lane, warp->valid & lanes)
            keep_thread(keeper, target, (Thread){warp, lane});
    }
    target_can_read(target, any, SPACE_PARAMETER, keeper->parameters, keeper->parameter_bytes);
    for (size_t first = 0, end; first < keeper->pages.count; first = end) {
        for (end = first + 1;
             end < keeper->pages.count && keeper->pages.at[end] == keeper->pages.at[end - 1] + 1;)
            end++;
        target_can_read(target, any, SPACE_GLOBAL, keeper->pages.at[first] * PAGE_BYTES,
                        (end - first) * PAGE_BYTES);
    }
}

void keeper_free(Keeper *keeper)
{
    list_free(&keeper->pages);
    list_free(&keeper->tried);
    keeper->surveyed = false;
    keeper->parameters = keeper->parameter_bytes = 0;
}
