/* Tells the debugger of the warps and grids that are on the GPUs. */
#include "core/engine/driver.h"

typedef LIST(const Warp *) Resident;

/* The API does not tell where generic addresses see local and shared memory, but a kernel has to know, so
 * both bases are in constant bank 0. They are the aligned words there that can be read only as generic
 * addresses. */
static void find_windows(Engine *engine, struct KnownGrid *known, const Warp *warp)
{
    enum { WINDOW = 1 << 24 };
    uint64_t words[128], lane = warp_leader(warp).lane;
    uint32_t size = (uint32_t)MIN(sizeof words, known->parameter_bytes), probe;
    if (!size || engine->api->readGlobalMemory(known->parameters, words, size) != CUDBG_SUCCESS)
        return;
    for (const uint64_t *base = words;
         base < words + size / 8 && !(known->grid.local_window && known->grid.shared_window); base++) {
        if (*base % WINDOW || !(*base >> 32) || *base >> 48 ||
            engine->api->readGlobalMemory(*base, &probe, 4) == CUDBG_SUCCESS)
            continue;
        if (engine->api->readGenericMemory(warp->device, warp->sm, warp->slot, (uint32_t)lane,
                                           *base + WINDOW - 4, &probe, 4) == CUDBG_SUCCESS)
            known->grid.local_window = *base;
        else if (engine->api->readGenericMemory(warp->device, warp->sm, warp->slot, (uint32_t)lane, *base,
                                                &probe, 4) == CUDBG_SUCCESS)
            known->grid.shared_window = *base;
    }
}

/* Forgets the grids that have no warp. */
static Resident list_resident(Engine *engine)
{
    Resident resident = {0};
    for (size_t i = engine->grids.count; i--;) {
        struct KnownGrid *known = &engine->grids.at[i];
        const Device *device = &engine->devices[known->grid.device];
        size_t before = resident.count;
        for (const Warp *warp = device->warps;
             device->contexts && warp < device->warps + (size_t)device->sms * device->slots; warp++)
            if (warp->valid && warp->grid == known->grid.id)
                list_push(&resident, warp);
        if (resident.count == before) {
            list_remove(&engine->grids, known);
        } else if (!known->windows_sought) {
            find_windows(engine, known, resident.at[before]);
            known->windows_sought = true;
        }
    }
    return resident;
}

static bool are_those_told(const Engine *engine, const Resident *resident)
{
    if (resident->count != engine->told.count)
        return false;
    for (size_t i = 0; i < resident->count; i++)
        if (!same_warp(resident->at[i], &engine->told.at[i]))
            return false;
    return true;
}

/* A step changes a few warps of thousands. */
static void add_warps(Engine *engine, SnapshotHead *head)
{
    Resident resident = list_resident(engine);
    head->only_changes = are_those_told(engine, &resident);
    engine->told.count = 0;
    list_reserve(&engine->told, resident.count);
    EACH (warp, &resident) {
        Warp *told = &engine->told.at[engine->told.count++];
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): a false difference does no harm */
        if (head->only_changes && memcmp(told, *warp, sizeof *told) == 0)
            continue;
        buffer_add(&engine->reply, memcpy(told, *warp, sizeof *told), sizeof *told);
        head->warps++;
    }
    list_free(&resident);
}

ReplyKind serve_snapshot(Engine *engine)
{
    SnapshotHead head = {0};
    for (uint32_t i = 0; i < CUDBG_MAX_DEVICES; i++) {
        const Device *device = &engine->devices[i];
        if (!device->contexts || !device->suspended)
            continue;
        if (device_refresh(engine, i) != REPLY_DONE)
            return REPLY_FAILED;
        head.has_idle_sm |= device->has_idle_sm;
        head.orphan = head.orphan.exception ? head.orphan : device->orphan;
    }
    buffer_extend(&engine->reply, sizeof head);
    add_warps(engine, &head);
    EACH (known, &engine->grids) {
        buffer_add(&engine->reply, &known->grid, sizeof known->grid);
        memcpy(head.device_name, engine->devices[known->grid.device].name, sizeof head.device_name);
    }
    memcpy(engine->reply.at, &head, sizeof head);
    return REPLY_DONE;
}
