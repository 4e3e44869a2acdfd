#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/mock/mock.h"

uint32_t cudbgApiClientPid, cudbgApiClientRevision, cudbgSessionId, cudbgIpcFlag;
uint64_t cudbgReportedDriverApiErrorCode, cudbgReportedDriverApiErrorFuncNameAddr,
    cudbgReportedDriverApiErrorNameAddr, cudbgReportedDriverApiErrorStringAddr;

static Mock *mock;
static bool doomed;

Mock *mock_open(uint32_t engine)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%u", getenv("MOCK_FOLDER"), engine);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0 || ftruncate(file, sizeof(Mock)) != 0)
        abort();
    return mmap(NULL, sizeof(Mock), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

/* Long enough for the agent's jump. */
__attribute__((noinline)) void cudbgReportDriverApiError(void)
{
    __asm__ volatile(".rept 16\nnop\n.endr");
}

static void post(CUDBGEvent event)
{
    mock->event = event;
    mock->posted = true;
    mock->notices++;
    while (mock->posted)
        usleep(200);
}

int cuInit(unsigned flags)
{
    enum { NO_DEVICE = 100 };
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (mock_has("old") || mock_has("crashes"))
        abort();
    if (visible && !*visible)
        return NO_DEVICE;
    if (cudbgIpcFlag && !mock)
        mock = mock_open(cudbgApiClientPid);
    return (int)flags;
}

int cuMemAlloc_v2(uint64_t *address, size_t size)
{
    static uint64_t next = 0x10000;
    if (size >> 40) {
        cudbgReportedDriverApiErrorCode = doomed ? 710 : 2;
        cudbgReportedDriverApiErrorFuncNameAddr = (uintptr_t) "cuMemAlloc_v2";
        cudbgReportedDriverApiErrorNameAddr = (uintptr_t) "CUDA_ERROR_OUT_OF_MEMORY";
        cudbgReportedDriverApiErrorStringAddr = (uintptr_t) "out of memory";
        if (mock) {
            mock->log_thread = (uint32_t)pthread_self();
            cudbgReportDriverApiError();
        }
        return 2;
    }
    *address = next;
    next += 0x10000;
    return 0;
}

void mock_load(uint32_t devices, const char *cubin, uint64_t section, uint32_t word)
{
    if (!mock)
        return;
    uint64_t size = (uint64_t)read(open(cubin, O_RDONLY | O_CLOEXEC), mock->image, sizeof mock->image);
    mock->section = section;
    mock->word = word;
    for (uint32_t i = 0; i < devices; i++) {
        post((CUDBGEvent){CUDBG_EVENT_CTX_CREATE, .cases.contextCreate.dev = i});
        post((CUDBGEvent){CUDBG_EVENT_ELF_IMAGE_LOADED,
                          .cases.elfImageLoaded = {.dev = i, .handle = i + 1, .size = size}});
        post((CUDBGEvent){CUDBG_EVENT_FUNCTIONS_LOADED,
                          .cases.functionsLoaded = {.dev = i, .module = i + 1, .count = 1}});
    }
}

static uint64_t next_breakpoint(uint32_t device)
{
    uint64_t next = 0, pc = mock->devices[device].pc;
    for (int i = 0; i < MOCK_BREAKPOINTS; i++) {
        uint64_t address = mock->breakpoints[i];
        if (address > pc && address < mock_entry(device + 1) && (!next || address < next))
            next = address;
    }
    return next;
}

/* Returns whether any warp has trapped. */
static bool run_warps(uint32_t devices)
{
    bool trapped = false;
    for (uint32_t i = 0; i < devices; i++)
        while (mock->devices[i].suspended)
            usleep(200);
    for (uint32_t i = 0; i < devices; i++) {
        uint64_t next = next_breakpoint(i);
        mock->devices[i].broken = next;
        if (next)
            mock->devices[i].pc = next;
        trapped |= next || mock->exception;
    }
    for (uint32_t i = 0; i < devices && trapped; i++)
        mock->devices[i].suspended = true;
    mock->stop_posted |= trapped;
    mock->notices += trapped;
    return trapped;
}

void mock_doom(void)
{
    doomed = true;
    mock->exception = CUDBG_EXCEPTION_WARP_ASSERT;
}

void mock_launch(uint32_t devices, const char *until)
{
    if (!mock)
        return;
    mock->grid++;
    backtrace((void **)mock->launch_stack, 8);
    for (uint32_t i = 0; i < devices; i++)
        mock->devices[i].pc = mock_entry(i);
    while (run_warps(devices) || (until && access(until, F_OK) != 0))
        usleep(200);
    for (uint32_t i = 0; i < devices; i++)
        mock->devices[i].pc = 0;
}
