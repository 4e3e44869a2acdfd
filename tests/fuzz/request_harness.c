/* What an engine hears: requests, its agent's reports, and the driver's events and packed state of a device.
 * The driver here fills every buffer that it is given, so one that is too small is seen. */
#include <fcntl.h>
#include <poll.h>

#include "core/engine/driver.h"
#include "tests/fuzz/harness.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

/* What follows the request that is being served, for the driver to answer from. */
static Reader tape;

static CUDBGResult succeed(void)
{
    return read_fixed(&tape, 1) == UINT8_MAX ? CUDBG_ERROR_UNKNOWN : CUDBG_SUCCESS;
}

static CUDBGResult fill(void *bytes, size_t size)
{
    memset(bytes, 1, size);
    return succeed();
}

static CUDBGResult next_event(CUDBGEventQueueType queue, CUDBGEvent *event)
{
    *event = (CUDBGEvent){.kind = (CUDBGEventKind)read_fixed(&tape, 1)};
    for (size_t i = 0; i < 8; i++)
        ((uint8_t *)&event->cases)[i * sizeof(uint32_t)] = (uint8_t)read_fixed(&tape, 1);
    return tape.overrun ? CUDBG_ERROR_NO_EVENT_AVAILABLE : CUDBG_SUCCESS;
}

static CUDBGResult get_count(uint32_t device, uint32_t *count)
{
    *count = 3;
    return CUDBG_SUCCESS;
}

static CUDBGResult get_sizes(uint32_t device, CUDBGDeviceInfoSizes *sizes)
{
    *sizes = (CUDBGDeviceInfoSizes){.requiredBufferSize = 1024,
                                    .deviceInfoSize = sizeof(CUDBGDeviceInfo),
                                    .deviceInfoAttributeSizes = {1, 1, 1},
                                    .smInfoSize = sizeof(CUDBGSMInfo),
                                    .smInfoAttributeSizes = {8},
                                    .warpInfoSize = sizeof(CUDBGWarpInfo),
                                    .warpInfoAttributeSizes = {4, 0, 4, 8},
                                    .laneInfoSize = sizeof(CUDBGLaneInfo)};
    return CUDBG_SUCCESS;
}

static CUDBGResult get_info(uint32_t device, CUDBGDeviceInfoQueryType_t type, void *buffer, uint32_t size,
                            uint32_t *length)
{
    *length = (uint32_t)MIN(size, reader_left(&tape));
    memcpy(buffer, tape.at, *length);
    return CUDBG_SUCCESS;
}

static CUDBGResult get_grid(uint32_t device, uint64_t grid, CUDBGGridInfo *info)
{
    *info = (CUDBGGridInfo){.gridDim = {2, 2, 2}, .blockDim = {64, 1, 1}};
    return grid % 4 ? CUDBG_SUCCESS : CUDBG_ERROR_INVALID_GRID;
}

static CUDBGResult get_bank(uint32_t device, uint64_t grid, uint32_t bank, uint64_t *address, uint32_t *size)
{
    *address = *size = 4096;
    return CUDBG_SUCCESS;
}

static CUDBGResult get_image(uint32_t device, uint64_t handle, CUDBGElfImageType type, void *image,
                             uint64_t size)
{
    return fill(image, MIN(size, 1 << 20));
}

static CUDBGResult get_functions(uint32_t device, uint64_t handle, CUDBGLoadedFunctionInfo *info,
                                 uint32_t first, uint32_t count)
{
    return fill(info, count * sizeof *info);
}

static CUDBGResult read_global(uint64_t address, void *bytes, uint32_t size)
{
    return fill(bytes, MIN(size, 1 << 20));
}

static CUDBGResult read_lanes(uint32_t device, uint32_t sm, uint32_t warp, uint32_t lane, uint64_t address,
                              void *bytes, uint32_t size)
{
    return read_global(address, bytes, size);
}

static CUDBGResult read_resources(uint32_t device, uint32_t sm, uint32_t warp, CUDBGWarpResources *resources)
{
    resources->numRegisters = (uint32_t)read_fixed(&tape, 2);
    return CUDBG_SUCCESS;
}

static CUDBGResult read_registers(uint32_t device, uint32_t sm, uint32_t warp, uint32_t lane, uint32_t first,
                                  uint32_t count, uint32_t *words)
{
    return fill(words, count * sizeof *words);
}

static CUDBGResult read_words(uint32_t device, uint32_t sm, uint32_t warp, uint32_t lane, uint32_t count,
                              uint32_t *words)
{
    return fill(words, count * sizeof *words);
}

static CUDBGResult read_depth(uint32_t device, uint32_t sm, uint32_t warp, uint32_t lane, uint32_t *depth)
{
    *depth = (uint32_t)read_fixed(&tape, 1);
    return CUDBG_SUCCESS;
}

static CUDBGResult read_returns(uint32_t device, uint32_t sm, uint32_t warp, uint32_t lane,
                                uint64_t *addresses, uint32_t room, uint32_t *depth, uint32_t *syscall_depth)
{
    *depth = (uint32_t)read_fixed(&tape, 1);
    return fill(addresses, room * sizeof *addresses);
}

static CUDBGResult read_orphan(uint32_t device, uint32_t sm, CUDBGException_t *exception, uint64_t *pc,
                               bool *has_pc)
{
    *exception = CUDBG_EXCEPTION_WARP_ILLEGAL_ADDRESS;
    *has_pc = false;
    return succeed();
}

static CUDBGResult adjust(uint32_t device, uint64_t address, uint64_t *adjusted, CUDBGAdjAddrAction action)
{
    *adjusted = address;
    return succeed();
}
// NOLINTEND(misc-unused-parameters)

/* Any other call only succeeds or fails. */
static CUDBGAPI driver(void)
{
    static union {
        struct CUDBGAPI_st api;
        CUDBGResult (*slots[sizeof(struct CUDBGAPI_st) / sizeof(void *)])(void);
    } table = {{.getNextEvent = next_event,
                .getNumSMs = get_count,
                .getNumWarps = get_count,
                .getNumPredicates = get_count,
                .getNumUniformPredicates = get_count,
                .getNumUniformRegisters = get_count,
                .getDeviceInfoSizes = get_sizes,
                .getDeviceInfo = get_info,
                .getGridInfo = get_grid,
                .getConstBankAddress = get_bank,
                .getElfImageByHandle = get_image,
                .getLoadedFunctionInfo = get_functions,
                .readGlobalMemory = read_global,
                .readLocalMemory = read_lanes,
                .readGenericMemory = read_lanes,
                .readWarpResources = read_resources,
                .READ_REGISTER_RANGE = read_registers,
                .readPredicates = read_words,
                .readUniformRegisterRange = read_words,
                .readCallDepth = read_depth,
                .readAllVirtualReturnAddresses = read_returns,
                .readSmException = read_orphan,
                .getAdjustedCodeAddress = adjust}};
    for (size_t i = 0; i < COUNT(table.slots); i++)
        table.slots[i] = table.slots[i] ? table.slots[i] : succeed;
    return &table.api;
}

/* The debugger's end. Neither end blocks, so a request that is cut short ends there. */
static int line;

/* Before libFuzzer can take the engine's number for something else. */
static void open_line(void)
{
    int ends[2];
    if (pipe2(ends, O_NONBLOCK) != 0 || (line = fcntl(ends[1], F_DUPFD, ENGINE_OUTPUT + 1)) < 0)
        abort();
    close(ends[1]);
    dup2(ends[0], ENGINE_INPUT);
}

static void empty_line(void)
{
    for (char rest[256]; read(ENGINE_INPUT, rest, sizeof rest) > 0;)
        continue;
}

/* The others reach for another process, a file, or the real driver. */
static bool stays_inside(uint32_t kind)
{
    return kind > REQUEST_DETACH && kind != REQUEST_DUMP && kind != REQUEST_INTERRUPT;
}

static void serve(Engine *engine, Reader message)
{
    empty_line();
    (void)!write(line, message.at, reader_left(&message));
    if (engine_receive(&engine->request, &engine->body) && stays_inside(engine->request.kind)) {
        empty_line();
        wire_send(line, &(Request){.kind = REQUEST_INTERRUPT}, sizeof(Request), NULL, 0); /* ends any wait */
        engine_serve(engine);
    }
}

static void report(Engine *engine, Reader *in)
{
    AgentReport report = {.kind = (uint32_t)read_fixed(in, 1) % REPORT_ERROR, .depth = 1};
    report.address = read_uleb(in);
    report.size = read_uleb(in);
    report.order = read_uleb(in);
    report.frames[0] = read_uleb(in);
    allocations_note(&engine->host, &report);
}

static void engine_free(Engine *engine)
{
    for (size_t i = 0; i < COUNT(engine->devices); i++) {
        free(engine->devices[i].info);
        free(engine->devices[i].warps);
    }
    EACH (slot, &engine->host.stacks)
        free(slot->value);
    table_free(&engine->host.stacks);
    list_free(&engine->host.allocations);
    list_free(&engine->breakpoints);
    list_free(&engine->grids);
    list_free(&engine->told);
    list_free(&engine->body);
    list_free(&engine->reply);
    free(engine);
}

/* The input is pairs of a message and a tape, each after its size. A short message is the agent's. */
static void fuzz_requests(Reader input)
{
    if (!line)
        open_line();
    Engine *engine = NEW(Engine);
    engine->api = driver();
    engine->host = (HostSide){.wakeup = -1, .lock = PTHREAD_MUTEX_INITIALIZER};
    engine->devices[0].contexts = 1;
    while (reader_left(&input)) {
        Reader message = read_part(&input, read_fixed(&input, 1));
        tape = read_part(&input, read_fixed(&input, 1));
        if (reader_left(&message) < sizeof(Request) / 2)
            report(engine, &message);
        else
            serve(engine, message);
    }
    engine_free(engine);
}

const Harness request_harnesses[] = {{"requests", fuzz_requests}, {0}};
