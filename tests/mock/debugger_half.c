#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/engine/driver.h"
#include "tests/mock/mock.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static Mock *mock;
static CUDBGNotifyNewEventCallback notify;

static CUDBGResult initialize(void)
{
    if (mock_has("blocks"))
        pause();
    if (mock_has("displays"))
        return CUDBG_ERROR_ALL_DEVICES_WATCHDOGGED;
    mock = mock_open((uint32_t)getpid());
    return CUDBG_SUCCESS;
}

static void *watch(void *user_data)
{
    for (unsigned seen = 0;; usleep(200)) {
        if (seen != mock->notices) {
            seen = mock->notices;
            notify(&(CUDBGEventCallbackData){.userData = user_data});
        }
    }
    return NULL;
}

static CUDBGResult set_callback(CUDBGNotifyNewEventCallback callback, void *user_data)
{
    pthread_t thread;
    notify = callback;
    return pthread_create(&thread, NULL, watch, user_data) ? CUDBG_ERROR_OS_RESOURCES : CUDBG_SUCCESS;
}

static CUDBGResult next_event(CUDBGEventQueueType queue, CUDBGEvent *event)
{
    if (queue == CUDBG_EVENT_QUEUE_TYPE_SYNC && mock->posted && !atomic_exchange(&mock->read, true))
        *event = mock->event;
    else if (queue == CUDBG_EVENT_QUEUE_TYPE_ASYNC && atomic_exchange(&mock->stop_posted, false))
        *event = (CUDBGEvent){.kind = CUDBG_EVENT_ALL_DEVICES_SUSPENDED};
    else
        return CUDBG_ERROR_NO_EVENT_AVAILABLE;
    return CUDBG_SUCCESS;
}

static CUDBGResult acknowledge(void)
{
    mock->read = false;
    mock->posted = false;
    return CUDBG_SUCCESS;
}

static CUDBGResult suspend(uint32_t device)
{
    mock->devices[device].suspended = true;
    return CUDBG_SUCCESS;
}

static CUDBGResult resume(uint32_t device)
{
    mock->exception = 0;
    mock->devices[device].suspended = false;
    return CUDBG_SUCCESS;
}

static CUDBGResult replace_breakpoint(uint32_t device, uint64_t old, uint64_t new)
{
    if ((old | new) - mock_entry(device) >= MOCK_CODE_BYTES)
        return CUDBG_ERROR_INVALID_ADDRESS;
    for (int i = 0; i < MOCK_BREAKPOINTS; i++)
        if (atomic_compare_exchange_strong(&mock->breakpoints[i], &(uint64_t){old}, new))
            return CUDBG_SUCCESS;
    return CUDBG_ERROR_INVALID_ADDRESS;
}

static CUDBGResult adjust(uint32_t device, uint64_t address, uint64_t *adjusted, CUDBGAdjAddrAction action)
{
    *adjusted = address;
    return CUDBG_SUCCESS;
}

static CUDBGResult set_breakpoint(uint32_t device, uint64_t address)
{
    return replace_breakpoint(device, 0, address);
}

static CUDBGResult unset_breakpoint(uint32_t device, uint64_t address)
{
    return replace_breakpoint(device, address, 0);
}

static CUDBGResult get_image(uint32_t device, uint64_t handle, CUDBGElfImageType type, void *image,
                             uint64_t size)
{
    memcpy(image, mock->image, size);
    return CUDBG_SUCCESS;
}

static CUDBGResult get_functions(uint32_t device, uint64_t handle, CUDBGLoadedFunctionInfo *info,
                                 uint32_t first, uint32_t count)
{
    *info = (CUDBGLoadedFunctionInfo){mock->section, mock_entry(device)};
    return CUDBG_SUCCESS;
}

static CUDBGResult get_one(uint32_t device, uint32_t *count)
{
    *count = 1;
    return CUDBG_SUCCESS;
}

static CUDBGResult get_name(uint32_t device, char *name, uint32_t size)
{
    snprintf(name, size, "mock");
    return CUDBG_SUCCESS;
}

typedef struct __attribute__((packed)) {
    CUDBGDeviceInfo device;
    uint8_t active_sms;
    CUDBGSMInfo sm;
    CUDBGWarpInfo warp;
    uint32_t exception;
    CUDBGLaneInfo lanes[32];
} Info;

static CUDBGResult get_sizes(uint32_t device, CUDBGDeviceInfoSizes *sizes)
{
    *sizes =
        (CUDBGDeviceInfoSizes){.requiredBufferSize = sizeof(Info),
                               .deviceInfoSize = sizeof(CUDBGDeviceInfo),
                               .deviceInfoAttributeSizes[CUDBG_DEVICE_ATTRIBUTE_SM_ACTIVE_MASK] = 1,
                               .smInfoSize = sizeof(CUDBGSMInfo),
                               .warpInfoSize = sizeof(CUDBGWarpInfo),
                               .warpInfoAttributeSizes[CUDBG_WARP_ATTRIBUTE_EXCEPTION] = sizeof(uint32_t),
                               .laneInfoSize = sizeof(CUDBGLaneInfo)};
    return CUDBG_SUCCESS;
}

static CUDBGResult get_info(uint32_t device, CUDBGDeviceInfoQueryType_t type, void *buffer, uint32_t size,
                            uint32_t *length)
{
    uint64_t pc = mock->devices[device].pc;
    Info info = {.device.deviceAttributeFlags = 1 << CUDBG_DEVICE_ATTRIBUTE_SM_ACTIVE_MASK,
                 .active_sms = pc != 0,
                 .sm = {.warpValidMask = 1, .warpBrokenMask = mock->devices[device].broken},
                 .warp = {.gridId = mock->grid,
                          .validLanes = UINT32_MAX,
                          .activeLanes = UINT32_MAX,
                          .warpAttributeFlags = 1 << CUDBG_WARP_ATTRIBUTE_EXCEPTION},
                 .exception = mock->exception};
    for (int i = 0; i < 32; i++)
        info.lanes[i].virtualPC = pc;
    *length = pc ? sizeof info : offsetof(Info, sm);
    memcpy(buffer, &info, *length);
    return CUDBG_SUCCESS;
}

static CUDBGResult read_warp(uint32_t device, uint32_t sm, uint32_t warp, CUDBGWarpState *state)
{
    *state = (CUDBGWarpState){.lane[5].exception = mock->exception};
    return CUDBG_SUCCESS;
}

static CUDBGResult get_grid(uint32_t device, uint64_t grid, CUDBGGridInfo *info)
{
    *info =
        (CUDBGGridInfo){.functionEntry = mock_entry(device), .gridDim = {1, 1, 1}, .blockDim = {32, 1, 1}};
    return CUDBG_SUCCESS;
}

static CUDBGResult read_resources(uint32_t device, uint32_t sm, uint32_t warp, CUDBGWarpResources *resources)
{
    resources->numRegisters = 16;
    return CUDBG_SUCCESS;
}

/* The digits of a register: the grid, the lane, its number. Lane 9 cannot be read. */
static CUDBGResult read_registers(uint32_t device, uint32_t sm, uint32_t warp, uint32_t lane, uint32_t first,
                                  uint32_t count, uint32_t *words)
{
    for (uint32_t i = 0; i < count; i++)
        words[i] = (uint32_t)mock->grid * 10000 + lane * 100 + first + i;
    return lane == 9 ? CUDBG_ERROR_INVALID_LANE : CUDBG_SUCCESS;
}

static CUDBGResult read_global(uint64_t address, void *bytes, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)(mock->word >> (address + i) % 4 * 8);
    return CUDBG_SUCCESS;
}

static CUDBGResult read_generic(uint32_t device, uint32_t sm, uint32_t warp, uint32_t lane, uint64_t address,
                                void *bytes, uint32_t size)
{
    return read_global(address, bytes, size);
}

static CUDBGResult read_launch_stack(uint32_t device, uint64_t grid, uint64_t *frames, uint32_t room,
                                     uint32_t *depth)
{
    for (*depth = 0; *depth < room && *depth < 8 && mock->launch_stack[*depth]; ++*depth)
        frames[*depth] = mock->launch_stack[*depth];
    return CUDBG_SUCCESS;
}

static CUDBGResult consume_logs(CUDBGCudaLogMessage *messages, uint32_t room, uint32_t *count)
{
    *messages = (CUDBGCudaLogMessage){.unixTimestampNs = ((uint64_t)time(NULL) + 1) * 1000000000,
                                      .osThreadId = mock->log_thread,
                                      .message = "far too much \033[2J"};
    *count = mock->log_thread != 0;
    mock->log_thread = 0;
    return CUDBG_SUCCESS;
}

/* Copies $MOCK_DUMP, which may be a pipe, and takes no notice of a write that fails. */
static CUDBGResult write_dump(const char *path, CUDBGCoredumpGenerationFlags flags)
{
    const char *model = getenv("MOCK_DUMP");
    FILE *to = model ? fopen(path, "we") : NULL, *from = to ? fopen(model, "re") : NULL;
    char bytes[4096];
    for (size_t size; from && (size = fread(bytes, 1, sizeof bytes, from));)
        fwrite(bytes, 1, size, to);
    if (from)
        fclose(from);
    if (to)
        fclose(to);
    return from ? CUDBG_SUCCESS : CUDBG_ERROR_INVALID_ARGS;
}

static CUDBGResult decline(void)
{
    return CUDBG_ERROR_UNKNOWN_FUNCTION;
}

static CUDBGResult go_wrong(void)
{
    return CUDBG_ERROR_INVALID_ARGS;
}

/* Driver 580's, whichever header this is built with. */
enum { MAJOR = 13, MINOR = 0, REVISION = 163 };

CUDBGResult cudbgGetAPIVersion(uint32_t *major, uint32_t *minor, uint32_t *rev)
{
    *major = mock_has("old") ? 12 : MAJOR;
    *minor = mock_has("old") ? 2 : MINOR;
    *rev = mock_has("old") ? 135 : REVISION;
    return CUDBG_SUCCESS;
}

CUDBGResult cudbgGetAPI(uint32_t major, uint32_t minor, uint32_t rev, CUDBGAPI *api)
{
    static union {
        struct CUDBGAPI_st api;
        CUDBGResult (*slots[sizeof(struct CUDBGAPI_st) / sizeof(void *)])(void);
    } table = {{.initialize = initialize,
                .setNotifyNewEventCallback = set_callback,
                .getNextEvent = next_event,
                .acknowledgeSyncEvents = acknowledge,
                .suspendDevice = suspend,
                .resumeDevice = resume,

                .getAdjustedCodeAddress = adjust,
                .setBreakpoint = set_breakpoint,
                .unsetBreakpoint = unset_breakpoint,
                .getElfImageByHandle = get_image,
                .getLoadedFunctionInfo = get_functions,
                .getNumSMs = get_one,
                .getNumWarps = get_one,
                .getDeviceName = get_name,
                .getDeviceInfoSizes = get_sizes,
                .getDeviceInfo = get_info,
                .readWarpState = read_warp,
                .getGridInfo = get_grid,
                .readWarpResources = read_resources,
                .READ_REGISTER_RANGE = read_registers,
                .readGlobalMemory = read_global,
                .readGenericMemory = read_generic,
                .generateCoredump = write_dump,
                .readCPUCallStack = read_launch_stack,
                .consumeCudaLogs = consume_logs}};
    if (major != MAJOR || minor > MINOR || rev > REVISION)
        abort();
    for (size_t i = 0; i < sizeof table.slots / sizeof *table.slots; i++)
        table.slots[i] = table.slots[i] ? table.slots[i] : decline;
    if (mock_has("crowd"))
        mock_crowd(&table.api);
    const char *failing = getenv("MOCK_FAILING_SLOT");
    if (failing)
        table.slots[strtoul(failing, NULL, 10) % COUNT(table.slots)] = go_wrong;
    *api = &table.api;
    return CUDBG_SUCCESS;
}
/* NOLINTEND(misc-unused-parameters) */
