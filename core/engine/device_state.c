/* Keeps a copy of every warp's state, brought up to date from getDeviceInfo's packed list of changes. */
#include "core/engine/driver.h"

enum { ATTRIBUTES = 32 };

/* The optional fields after a record, in the order of their flags. An absent one has no bytes. */
typedef struct {
    uint32_t flags;
    Reader at[ATTRIBUTES];
} Attributes;

static Attributes read_attributes(Reader *in, uint32_t flags, const void *packed_sizes)
{
    uint32_t sizes[ATTRIBUTES];
    memcpy(sizes, packed_sizes, sizeof sizes);
    Attributes attributes;
    attributes.flags = flags;
    EACH_LANE (bit, flags)
        attributes.at[bit] = read_part(in, sizes[bit]);
    return attributes;
}

static uint64_t number_or(const Attributes *attributes, unsigned which, uint64_t absent)
{
    if (!(attributes->flags >> which & 1))
        return absent;
    Reader field = attributes->at[which];
    return read_fixed(&field, reader_left(&field));
}

static bool bit_or(const Attributes *attributes, unsigned which, uint32_t bit, bool absent)
{
    if (!(attributes->flags >> which & 1))
        return absent;
    Reader field = attributes->at[which];
    read_bytes(&field, bit / 8);
    return read_fixed(&field, 1) >> bit % 8 & 1;
}

/* The driver says how long its records are; they may be longer than our header's. */
static void read_record(Reader *in, uint32_t length, void *record, size_t size)
{
    Reader part = read_part(in, length);
    memset(record, 0, size);
    read_into(&part, record, MIN(size, reader_left(&part)));
}

static Dim3 to_dim3(CuDim3 value)
{
    return (Dim3){value.x, value.y, value.z};
}

/* NULL if the driver cannot tell, which is a failure unless the grid's context has been destroyed. */
static const struct KnownGrid *grid_of(Engine *engine, uint32_t device, uint64_t id)
{
    EACH (known, &engine->grids)
        if (known->grid.id == id && known->grid.device == device)
            return known;
    CUDBGGridInfo info;
    CUDBGResult result = engine->api->getGridInfo(device, id, &info);
    if (result != CUDBG_SUCCESS) {
        if (result != CUDBG_ERROR_INVALID_GRID && result != CUDBG_ERROR_INVALID_CONTEXT)
            engine->grid_failure = result;
        return NULL;
    }
    struct KnownGrid known = {.grid = {.id = id,
                                       .entry = info.functionEntry,
                                       .device = device,
                                       .blocks = to_dim3(info.gridDim),
                                       .threads = to_dim3(info.blockDim)}};
    if (engine->api->getConstBankAddress(device, id, 0, &known.parameters, &known.parameter_bytes) !=
        CUDBG_SUCCESS)
        known.parameter_bytes = 0;
    return list_push(&engine->grids, known);
}

static void read_warp(Engine *engine, const Device *device, Reader *in, Warp *warp)
{
    CUDBGWarpInfo info;
    read_record(in, device->sizes.warpInfoSize, &info, sizeof info);
    Attributes attributes =
        read_attributes(in, info.warpAttributeFlags, device->sizes.warpInfoAttributeSizes);
    const struct KnownGrid *known = grid_of(engine, warp->device, info.gridId);
    warp->grid = info.gridId;
    warp->block = known ? dim3_flatten(to_dim3(info.blockIdx), known->grid.blocks) : 0;
    warp->number =
        known ? (uint32_t)dim3_flatten(to_dim3(info.baseThreadIdx), known->grid.threads) / WARP_LANES : 0;
    warp->valid = info.validLanes;
    warp->active = info.activeLanes;
    warp->exception = (uint32_t)number_or(&attributes, CUDBG_WARP_ATTRIBUTE_EXCEPTION, CUDBG_EXCEPTION_NONE);
    warp->error_pc = number_or(&attributes, CUDBG_WARP_ATTRIBUTE_ERRORPC, 0);
    EACH_LANE (lane, info.validLanes & (uint32_t)number_or(&attributes, CUDBG_WARP_ATTRIBUTE_LANE_UPDATE_MASK,
                                                           UINT32_MAX)) {
        CUDBGLaneInfo lane_info;
        read_record(in, device->sizes.laneInfoSize, &lane_info, sizeof lane_info);
        warp->pc[lane] = lane_info.virtualPC;
        if (attributes.flags >> CUDBG_WARP_ATTRIBUTE_LANE_ATTRIBUTES & 1)
            read_attributes(in, (uint32_t)read_fixed(in, 4), device->sizes.laneInfoAttributeSizes);
    }
    warp->faulted = 0;
    CUDBGWarpState state;
    if (warp->exception &&
        engine->api->readWarpState(warp->device, warp->sm, warp->slot, &state) == CUDBG_SUCCESS)
        EACH_LANE (lane, warp->valid)
            warp->faulted |= (uint32_t)(state.lane[lane].exception != CUDBG_EXCEPTION_NONE) << lane;
}

static void read_sm(Engine *engine, const Device *device, Reader *in, Warp *warps)
{
    CUDBGSMInfo info;
    read_record(in, device->sizes.smInfoSize, &info, sizeof info);
    Attributes attributes = read_attributes(in, info.smAttributeFlags, device->sizes.smInfoAttributeSizes);
    uint64_t changed = number_or(&attributes, CUDBG_SM_ATTRIBUTE_WARP_UPDATE_MASK, UINT64_MAX);
    for (uint32_t slot = 0; slot < device->slots; slot++) {
        if (!(info.warpValidMask >> slot & 1))
            warps[slot].valid = 0;
        else if (changed >> slot & 1)
            read_warp(engine, device, in, &warps[slot]);
        warps[slot].broken = info.warpBrokenMask >> slot & 1;
    }
}

static ReplyKind meet_device(Engine *engine, uint32_t index)
{
    Device *device = &engine->devices[index];
    MUST(engine, getNumSMs, index, &device->sms);
    MUST(engine, getNumWarps, index, &device->slots);
    MUST(engine, getDeviceName, index, device->name, sizeof device->name);
    MUST(engine, getDeviceInfoSizes, index, &device->sizes);
    device->slots = MIN(device->slots, CUDBG_MAX_WARPS);
    device->info = allocate(device->sizes.requiredBufferSize, 1);
    device->warps = allocate((size_t)device->sms * device->slots, sizeof(Warp));
    for (uint32_t i = 0; i < device->sms * device->slots; i++)
        device->warps[i] = (Warp){.device = index, .sm = i / device->slots, .slot = i % device->slots};
    return REPLY_DONE;
}

static ReplyKind read_orphan(Engine *engine, uint32_t device, uint32_t sm, OrphanFault *orphan)
{
    CUDBGException_t exception;
    uint64_t error_pc;
    bool has_pc;
    MUST(engine, readSmException, device, sm, &exception, &error_pc, &has_pc);
    *orphan = (OrphanFault){exception, device, sm, has_pc ? error_pc : 0};
    return REPLY_DONE;
}

/* After a step on a full device, only the SM that stepped is reported as active. The others still hold their
 * warps, just as they were. */
static ReplyKind keep_unreported(Engine *engine, Device *device, Warp *warps)
{
    uint64_t known = 0, valid = 0;
    for (uint32_t slot = 0; slot < device->slots; slot++)
        known |= (uint64_t)(warps[slot].valid != 0) << slot;
    if (!device->has_run && device->only_sm != ANY_SM && device->only_sm != warps->sm)
        valid = known;
    else if (!device->has_run && known)
        MUST(engine, readValidWarps, warps->device, warps->sm, &valid);
    for (uint32_t slot = 0; slot < device->slots; slot++)
        if (!(valid >> slot & 1))
            warps[slot].valid = 0;
    device->has_idle_sm |= !(valid & known);
    return REPLY_DONE;
}

static ReplyKind update_device(Engine *engine, uint32_t index, bool whole)
{
    Device *device = &engine->devices[index];
    bool first = !device->warps;
    if (first && meet_device(engine, index) != REPLY_DONE)
        return REPLY_FAILED;
    uint32_t length = 0;
    MUST(engine, getDeviceInfo, index, first || whole ? CUDBG_RESPONSE_TYPE_FULL : CUDBG_RESPONSE_TYPE_UPDATE,
         device->info, device->sizes.requiredBufferSize, &length);
    Reader in = reader_of(device->info, MIN(length, device->sizes.requiredBufferSize));
    CUDBGDeviceInfo info;
    read_record(&in, device->sizes.deviceInfoSize, &info, sizeof info);
    Attributes attributes =
        read_attributes(&in, info.deviceAttributeFlags, device->sizes.deviceInfoAttributeSizes);
    /* When nothing has changed since the last call, the reply is empty or has no mask of active SMs. */
    if (!(attributes.flags >> CUDBG_DEVICE_ATTRIBUTE_SM_ACTIVE_MASK & 1))
        return REPLY_DONE;
    device->has_idle_sm = false;
    engine->grid_failure = CUDBG_SUCCESS;
    if (device->has_run)
        device->orphan = (OrphanFault){0};
    for (uint32_t sm = 0; sm < device->sms; sm++) {
        Warp *warps = device->warps + (size_t)sm * device->slots;
        if (!bit_or(&attributes, CUDBG_DEVICE_ATTRIBUTE_SM_ACTIVE_MASK, sm, false)) {
            if (keep_unreported(engine, device, warps) != REPLY_DONE)
                return REPLY_FAILED;
        } else if (bit_or(&attributes, CUDBG_DEVICE_ATTRIBUTE_SM_UPDATE_MASK, sm, true)) {
            read_sm(engine, device, &in, warps);
        }
        if (!device->orphan.exception &&
            bit_or(&attributes, CUDBG_DEVICE_ATTRIBUTE_SM_EXCEPTION_MASK, sm, false) &&
            read_orphan(engine, index, sm, &device->orphan) != REPLY_DONE)
            return REPLY_FAILED;
    }
    if (engine->grid_failure != CUDBG_SUCCESS)
        return engine_result(engine, "getGridInfo", engine->grid_failure);
    return engine_result(engine, "getDeviceInfo",
                         in.overrun || reader_left(&in) ? CUDBG_ERROR_MISSING_DATA : CUDBG_SUCCESS);
}

static bool is_idle(const Device *device)
{
    for (size_t i = 0; i < (size_t)device->sms * device->slots; i++)
        if (device->warps[i].valid)
            return false;
    return true;
}

ReplyKind device_refresh(Engine *engine, uint32_t index)
{
    Device *device = &engine->devices[index];
    /* Nothing has changed, and after a refused step the driver's answer could not be trusted. */
    if (device->warps && !device->has_run && !device->has_stepped)
        return REPLY_DONE;
    /* An empty device ends a step, so a full reply has to confirm it. */
    device->in_doubt = update_device(engine, index, device->in_doubt) != REPLY_DONE ||
                       (is_idle(device) && update_device(engine, index, true) != REPLY_DONE);
    if (device->in_doubt)
        return REPLY_FAILED;
    device->has_run = device->has_stepped = false;
    return REPLY_DONE;
}
