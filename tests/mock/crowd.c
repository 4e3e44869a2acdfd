/* With MOCK_DRIVER=crowd, the kernel fills a GPU as large as an H100, and its warps can be stepped. As with
 * driver 580, the report after a step tells only of the SM that stepped. */
#include <elf.h>
#include <string.h>

#include "core/engine/driver.h"
#include "tests/mock/mock.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

enum { SMS = 132, SLOTS = 64, BLOCK_WARPS = 8, MASK_BYTES = 24, ALL_SMS = -1 };

static Mock *mock;
static uint64_t stopped_at, pcs[SMS][SLOTS]; /* 0 for a warp that has exited */
static int stepped = ALL_SMS;

static CUDBGResult count_sms(uint32_t device, uint32_t *count)
{
    mock = mock_open((uint32_t)getpid());
    *count = SMS;
    return CUDBG_SUCCESS;
}

static CUDBGResult count_slots(uint32_t device, uint32_t *count)
{
    *count = SLOTS;
    return CUDBG_SUCCESS;
}

static CUDBGResult get_sizes(uint32_t device, CUDBGDeviceInfoSizes *sizes)
{
    *sizes =
        (CUDBGDeviceInfoSizes){.requiredBufferSize = SMS * SLOTS * 512,
                               .deviceInfoSize = sizeof(CUDBGDeviceInfo),
                               .deviceInfoAttributeSizes[CUDBG_DEVICE_ATTRIBUTE_SM_ACTIVE_MASK] = MASK_BYTES,
                               .smInfoSize = sizeof(CUDBGSMInfo),
                               .warpInfoSize = sizeof(CUDBGWarpInfo),
                               .laneInfoSize = sizeof(CUDBGLaneInfo)};
    return CUDBG_SUCCESS;
}

static CUDBGResult read_valid(uint32_t device, uint32_t sm, uint64_t *valid)
{
    *valid = 0;
    for (int slot = 0; slot < SLOTS; slot++)
        *valid |= (uint64_t)(pcs[sm][slot] != 0) << slot;
    return CUDBG_SUCCESS;
}

/* Blocks are dealt out to the SMs in turn. */
static char *put_sm(char *out, uint32_t sm)
{
    uint64_t valid;
    read_valid(0, sm, &valid);
    out = mempcpy(out, &(CUDBGSMInfo){valid, valid, 0}, sizeof(CUDBGSMInfo));
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        CUDBGWarpInfo warp = {mock->grid,
                              {slot / BLOCK_WARPS * SMS + sm, 0, 0},
                              {slot % BLOCK_WARPS * 32, 0, 0},
                              UINT32_MAX,
                              UINT32_MAX,
                              0};
        out = mempcpy(out, &warp, pcs[sm][slot] ? sizeof warp : 0);
        for (int lane = 0; pcs[sm][slot] && lane < 32; lane++)
            out = mempcpy(out, &pcs[sm][slot], sizeof(CUDBGLaneInfo));
    }
    return out;
}

static CUDBGResult get_info(uint32_t device, CUDBGDeviceInfoQueryType_t type, void *buffer, uint32_t size,
                            uint32_t *length)
{
    if (stopped_at != mock->devices[0].pc) {
        stopped_at = mock->devices[0].pc;
        stepped = ALL_SMS;
        for (int i = 0; i < SMS * SLOTS; i++)
            pcs[i / SLOTS][i % SLOTS] = stopped_at;
    }
    char *active = mempcpy(buffer, &(CUDBGDeviceInfo){type, 1 << CUDBG_DEVICE_ATTRIBUTE_SM_ACTIVE_MASK},
                           sizeof(CUDBGDeviceInfo));
    char *out = (char *)memset(active, 0, MASK_BYTES) + MASK_BYTES;
    for (int sm = 0; sm < SMS; sm++) {
        if (stepped == ALL_SMS || stepped == sm) {
            active[sm / 8] = (char)(active[sm / 8] | 1 << sm % 8);
            out = put_sm(out, (uint32_t)sm);
        }
    }
    *length = (uint32_t)(out - (char *)buffer);
    return CUDBG_SUCCESS;
}

static CUDBGResult get_grid(uint32_t device, uint64_t grid, CUDBGGridInfo *info)
{
    *info = (CUDBGGridInfo){
        .functionEntry = mock_entry(0), .gridDim = {4096, 1, 1}, .blockDim = {BLOCK_WARPS * 32, 1, 1}};
    return CUDBG_SUCCESS;
}

static uint64_t padding(void)
{
    const Elf64_Ehdr *header = (const void *)mock->image;
    const Elf64_Shdr *sections = (const void *)(mock->image + header->e_shoff);
    return mock_entry(0) + sections[mock->section].sh_size - 16;
}

/* A warp goes to the nearest stop after it, or exits. */
static CUDBGResult resume_warps(uint32_t device, uint32_t sm, uint64_t slots, uint64_t until)
{
    stepped = (int)sm;
    for (int slot = 0; slot < SLOTS; slot++) {
        uint64_t *pc = &pcs[sm][slot], next = until;
        for (int i = 0; i < MOCK_BREAKPOINTS; i++)
            if (mock->breakpoints[i] > *pc && mock->breakpoints[i] < next)
                next = mock->breakpoints[i];
        if (slots >> slot & 1)
            *pc = next == padding() ? 0 : next;
    }
    return CUDBG_SUCCESS;
}

static CUDBGResult read_depth(uint32_t device, uint32_t sm, uint32_t warp, uint32_t lane, uint32_t *depth)
{
    *depth = 0;
    return CUDBG_SUCCESS;
}

void mock_crowd(struct CUDBGAPI_st *api)
{
    api->getNumSMs = count_sms;
    api->getNumWarps = count_slots;
    api->getDeviceInfoSizes = get_sizes;
    api->getDeviceInfo = get_info;
    api->readValidWarps = read_valid;
    api->getGridInfo = get_grid;
    api->RESUME_WARPS_UNTIL_PC = resume_warps;
    api->readCallDepth = read_depth;
}
/* NOLINTEND(misc-unused-parameters) */
