#include "core/target/dump.h"

#include <cudacoredump.h>

#include "core/target/dump_file.h"
#include "core/target/trap.h"

/* The rows that a warp's state hangs under. */
typedef struct {
    DumpRow grid, block, warp;
    uint32_t lane_table;
    uint8_t lane_rows[WARP_LANES]; /* an exited lane has no row */
} WarpRows;

typedef struct {
    Target target;
    DumpFile file;
    LIST(WarpRows) warps;
    Table grid_rows, contexts; /* of the device that is being read, by id */
    bool contradicts_itself;
} Dump;

/* Visits the rows of a table, leaving each in `entry`. */
#define EACH_ROW(at, table_section, entry)                                                                   \
    for (DumpRow at = {(table_section), 0}; dump_row(&dump->file, at, &(entry), sizeof(entry)); (at).row++)

static const WarpRows *rows_of(const Dump *dump, Thread thread)
{
    return &dump->warps.at[thread.warp->origin];
}

static uint32_t lane_child(const Dump *dump, Thread thread, uint32_t type)
{
    const WarpRows *rows = rows_of(dump, thread);
    return dump_child(&dump->file, (DumpRow){rows->lane_table, rows->lane_rows[thread.lane]}, type);
}

static CudbgThreadTableEntry lane_entry(const Dump *dump, Thread thread)
{
    const WarpRows *rows = rows_of(dump, thread);
    CudbgThreadTableEntry entry;
    dump_row(&dump->file, (DumpRow){rows->lane_table, rows->lane_rows[thread.lane]}, &entry, sizeof entry);
    return entry;
}

static Absence read_registers(Target *target, Thread thread, Bank bank, Registers *registers)
{
    static const uint32_t types[] = {CUDBG_SHT_DEV_REGS, CUDBG_SHT_DEV_PRED, CUDBG_SHT_DEV_UREGS,
                                     CUDBG_SHT_DEV_UPRED};
    const Dump *dump = (const Dump *)target;
    uint32_t section = bank >= BANK_UNIFORM
                           ? dump_child(&dump->file, rows_of(dump, thread)->warp, types[bank])
                           : lane_child(dump, thread, types[bank]);
    Reader bytes = dump_section(&dump->file, section).bytes;
    registers->count = (uint32_t)MIN(reader_left(&bytes) / 4, MOST_REGISTERS);
    read_into(&bytes, registers->at, registers->count * sizeof *registers->at);
    return section ? NULL : "registers are not in this dump";
}

static Absence read_returns(Target *target, Thread thread, Returns *returns)
{
    const Dump *dump = (const Dump *)target;
    CudbgBacktraceTableEntry frame;
    EACH_ROW (at, lane_child(dump, thread, CUDBG_SHT_BT), frame)
        if (list_push(returns, frame.virtualReturnAddress) == &returns->at[DEEPEST_STACK])
            break;
    return returns->count || !lane_entry(dump, thread).callDepth ? NULL : "its callers are not in this dump";
}

static bool read_range(DumpRange range, uint64_t address, void *bytes, size_t size)
{
    read_bytes(&range.bytes, address - range.address);
    read_into(&range.bytes, bytes, size);
    return !range.bytes.overrun;
}

static Absence read_global(const Dump *dump, uint64_t address, uint8_t *bytes, size_t size)
{
    EACH (range, &dump->file.global) {
        uint64_t offset = address - range->address, length = reader_left(&range->bytes);
        if (offset >= length)
            continue;
        size_t part = MIN(size, length - offset);
        read_range(*range, address, bytes, part);
        address += part;
        bytes += part;
        size -= part;
        if (!size)
            return NULL;
    }
    return dump->file.global.count ? "no memory at this address in the dump"
                                   : "global memory is not in this dump";
}

static Absence read_parameter(const Dump *dump, DumpRow grid_row, uint64_t address, void *bytes, size_t size)
{
    CudbgGridTableEntry grid;
    dump_row(&dump->file, grid_row, &grid, sizeof grid);
    DumpRange parameters = dump_section(&dump->file, dump_child(&dump->file, grid_row, CUDBG_SHT_PARAM_MEM));
    parameters.address = grid.paramsOffset;
    if (read_range(parameters, address, bytes, size))
        return NULL;
    CudbgConstBankTableEntry bank;
    EACH_ROW (at, dump_child(&dump->file, grid_row, CUDBG_SHT_CB_TABLE), bank)
        if (bank.bankId == 0 && address < bank.size && size <= bank.size - address)
            return read_global(dump, bank.addr + address, bytes, size);
    return "parameters are not in this dump";
}

static Absence read_memory(Target *target, Thread thread, Space space, uint64_t address, void *bytes,
                           size_t size)
{
    const Dump *dump = (const Dump *)target;
    uint32_t section;
    switch (space) {
    case SPACE_PARAMETER: return read_parameter(dump, rows_of(dump, thread)->grid, address, bytes, size);
    case SPACE_LOCAL:
        section = lane_child(dump, thread, CUDBG_SHT_LOCAL_MEM);
        if (read_range(dump_section(&dump->file, section), address, bytes, size))
            return NULL;
        return section ? "outside the thread's local memory" : "local memory is not in this dump";
    case SPACE_SHARED:
        section = dump_child(&dump->file, rows_of(dump, thread)->block, CUDBG_SHT_SHARED_MEM);
        if (read_range((DumpRange){0, dump_section(&dump->file, section).bytes}, address, bytes, size))
            return NULL;
        return section ? "outside the block's shared memory" : "shared memory is not in this dump";
    default: return read_global(dump, address, bytes, size);
    }
}

/* A driver older than 575 leaves the state out, and a live lane then reads as exited. */
static Absence read_waits(Target *target, const Warp *warp, uint32_t states[WARP_LANES])
{
    memset(states, 0, WARP_LANES * sizeof *states);
    EACH_LANE (lane, warp->valid)
        if (!(states[lane] = lane_entry((const Dump *)target, (Thread){warp, lane}).cbuThreadState))
            return "why lanes wait is not in this dump";
    return NULL;
}

static void list_regions(Target *target, Regions *regions)
{
    EACH (range, &((const Dump *)target)->file.global)
        list_push(regions,
                  {.address = range->address, .size = reader_left(&range->bytes), .kind = REGION_CHUNK});
}

static void close_dump(Target *target)
{
    Dump *dump = (Dump *)target;
    dump_file_close(&dump->file);
    list_free(&dump->warps);
    free(dump);
}

/* A module's handle here is the section that holds its image. */
static uint8_t *fetch_image(void *owner, const Module *module)
{
    Reader image = dump_section(&((Dump *)owner)->file, (uint32_t)module->handle).bytes;
    return duplicate(image.at, reader_left(&image));
}

static void add_modules(Dump *dump, DumpRow context_row, uint32_t device)
{
    CudbgModuleTableEntry entry;
    EACH_ROW (at, dump_child(&dump->file, context_row, CUDBG_SHT_MOD_TABLE), entry) {
        uint32_t section = dump_child(&dump->file, at, CUDBG_SHT_RELF_IMG);
        Reader image = dump_section(&dump->file, section).bytes;
        if (section)
            modules_add(&dump->target.modules, section, device, reader_left(&image), false);
    }
}

static void add_grids(Dump *dump, Snapshot *snapshot, DumpRow device_row, uint32_t device)
{
    CudbgGridTableEntry entry;
    EACH_ROW (at, dump_child(&dump->file, device_row, CUDBG_SHT_GRID_TABLE), entry) {
        Grid *grid =
            list_push(&snapshot->grids, {.id = entry.gridId64,
                                         .entry = entry.functionEntry,
                                         .device = device,
                                         .blocks = {entry.gridDimX, entry.gridDimY, entry.gridDimZ},
                                         .threads = {entry.blockDimX, entry.blockDimY, entry.blockDimZ}});
        table_put(&dump->grid_rows, grid->id, arena_copy(&dump->file.arena, &at, sizeof at));
        const CudbgContextTableEntry *context = table_get(&dump->contexts, entry.contextId);
        grid->local_window = context ? context->localWindowBase : 0;
        grid->shared_window = context ? context->sharedWindowBase : 0;
    }
}

static void add_lanes(Dump *dump, Warp *warp, WarpRows *rows, Dim3 threads)
{
    CudbgThreadTableEntry lane;
    EACH_ROW (at, rows->lane_table, lane) {
        Dim3 index = {lane.threadIdxX, lane.threadIdxY, lane.threadIdxZ};
        uint64_t flat = dim3_flatten(index, threads);
        if (!dim3_within(index, threads) || flat >= MOST_BLOCK_THREADS || flat % WARP_LANES != lane.ln ||
            (warp->valid && flat / WARP_LANES != warp->number)) {
            dump->contradicts_itself = true;
            continue;
        }
        rows->lane_rows[lane.ln] = (uint8_t)at.row;
        warp->valid |= 1u << lane.ln;
        warp->pc[lane.ln] = lane.virtualPC;
        warp->number = (uint32_t)(flat / WARP_LANES);
        if (lane.exception) {
            warp->exception = lane.exception;
            warp->faulted |= 1u << lane.ln;
        }
    }
}

static void add_block(Dump *dump, Snapshot *snapshot, DumpRow block_row, const CudbgCTATableEntry *block,
                      Warp common)
{
    const DumpRow *grid_row = table_get(&dump->grid_rows, block->gridId64);
    CudbgGridTableEntry grid;
    CudbgWarpTableEntry entry;
    dump_row(&dump->file, grid_row ? *grid_row : (DumpRow){0}, &grid, sizeof grid);
    Dim3 index = {block->blockIdxX, block->blockIdxY, block->blockIdxZ},
         blocks = {grid.gridDimX, grid.gridDimY, grid.gridDimZ};
    uint32_t warp_table = dump_child(&dump->file, block_row, CUDBG_SHT_WP_TABLE);
    if (!grid_row || !dim3_within(index, blocks) || !warp_table || dump->warps.count >= MOST_FILED_WARPS) {
        dump->contradicts_itself = true;
        return;
    }
    common.grid = block->gridId64;
    common.block = dim3_flatten(index, blocks);
    EACH_ROW (at, warp_table, entry) {
        Warp *warp = list_push(&snapshot->warps, common);
        warp->slot = entry.warpId;
        warp->active = entry.activeLanesMask;
        warp->broken = warp->trapped = entry.isWarpBroken;
        warp->error_pc = entry.errorPCValid ? entry.errorPC : 0;
        warp->origin = (uint32_t)dump->warps.count;
        WarpRows *rows = list_push(
            &dump->warps, {*grid_row, block_row, at, dump_child(&dump->file, at, CUDBG_SHT_LN_TABLE), {0}});
        add_lanes(dump, warp, rows, (Dim3){grid.blockDimX, grid.blockDimY, grid.blockDimZ});
        dump->contradicts_itself |= (entry.validLanesMask & ~warp->valid) != 0;
        snapshot->warps.count -= !warp->valid;
    }
}

static void add_device(Dump *dump, Snapshot *snapshot, DumpRow device_row,
                       const CudbgDeviceTableEntry *device)
{
    CudbgContextTableEntry context;
    CudbgSmTableEntry sm;
    CudbgCTATableEntry block;
    size_t warps_before = snapshot->warps.count;
    EACH_ROW (at, dump_child(&dump->file, device_row, CUDBG_SHT_CTX_TABLE), context) {
        table_put(&dump->contexts, context.contextId,
                  arena_copy(&dump->file.arena, &context, sizeof context));
        add_modules(dump, at, device->devId);
    }
    add_grids(dump, snapshot, device_row, device->devId);
    EACH_ROW (at, dump_child(&dump->file, device_row, CUDBG_SHT_SM_TABLE), sm) {
        size_t before = snapshot->warps.count;
        EACH_ROW (row, dump_child(&dump->file, at, CUDBG_SHT_CTA_TABLE), block)
            add_block(dump, snapshot, row, &block, (Warp){.device = device->devId, .sm = sm.smId});
        snapshot->has_idle_sm |= before == snapshot->warps.count;
        if (sm.exception && !snapshot->orphan.exception)
            snapshot->orphan =
                (OrphanFault){sm.exception, device->devId, sm.smId, sm.errorPCValid ? sm.errorPC : 0};
    }
    table_free(&dump->grid_rows);
    table_free(&dump->contexts);
    if (snapshot->warps.count > warps_before || !*dump->target.device_name)
        snprintf(dump->target.device_name, sizeof dump->target.device_name, "%s",
                 dump_string(&dump->file, device->devName));
}

Target *dump_open(Reader file, const char *path, Error *error)
{
    static const TargetOps ops = {.read_registers = read_registers,
                                  .read_returns = read_returns,
                                  .read_memory = read_memory,
                                  .read_waits = read_waits,
                                  .list_regions = list_regions,
                                  .close = close_dump};
    Dump *dump = NEW(Dump);
    if (!dump_file_open(&dump->file, file, path, error)) {
        free(dump);
        return NULL;
    }
    dump->target = (Target){
        .ops = &ops, .kind = "core dump", .started = true, .modules = {.fetch = fetch_image, .owner = dump}};
    Snapshot *snapshot = snapshot_new();
    CudbgDeviceTableEntry device;
    EACH_ROW (at, dump->file.device_table, device)
        add_device(dump, snapshot, at, &device);
    size_t listed = snapshot->warps.count;
    snapshot_seal(snapshot);
    snapshot->partial = dump->contradicts_itself || snapshot->warps.count < listed;
    if (snapshot->partial)
        list_push(&dump->target.damage,
                  formatted("%s is damaged: threads whose entries contradict each other are left out", path));
    target_show(&dump->target, snapshot);
    EACH (warp, &snapshot->warps)
        warp_note_trap(&dump->target, warp);
    return &dump->target;
}
