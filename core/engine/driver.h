/* The engine's parts: the driver's API, and the requests that each file serves. */
#pragma once

#include <cudadebugger.h>

#include "core/engine/host_side.h"

/* 13.2 gave these names to new slots, which older drivers lack, and renamed the old ones. */
#if CUDBG_API_VERSION_MAJOR * 100 + CUDBG_API_VERSION_MINOR >= 1302
#define RESUME_WARPS_UNTIL_PC resumeWarpsUntilPC60
#define READ_REGISTER_RANGE readRegisterRange60
#define FLUSH_PRINTF_ON_SUSPEND CUDBG_DEBUGGER_CAPABILITY_FLUSH_PRINTF_ON_SUSPEND
#else
#define FLUSH_PRINTF_ON_SUSPEND (1 << 6) /* the 13.0 header lacks it, but the driver may be newer */
#define RESUME_WARPS_UNTIL_PC resumeWarpsUntilPC
#define READ_REGISTER_RANGE readRegisterRange
#endif

/* Not held against getSupportedDebuggerCapabilities: driver 580 leaves logs and stacks out, yet gives both.
 */
#define ENGINE_CAPABILITIES                                                                                  \
    (CUDBG_DEBUGGER_CAPABILITY_LAZY_FUNCTION_LOADING | CUDBG_DEBUGGER_CAPABILITY_SUSPEND_EVENTS |            \
     CUDBG_DEBUGGER_CAPABILITY_REPORT_EXCEPTIONS_IN_EXITED_WARPS |                                           \
     CUDBG_DEBUGGER_CAPABILITY_NO_CONTEXT_PUSH_POP_EVENTS | CUDBG_DEBUGGER_CAPABILITY_ENABLE_CUDA_LOGS |     \
     CUDBG_DEBUGGER_CAPABILITY_COLLECT_CPU_CALL_STACK_FOR_KERNEL_LAUNCHES | FLUSH_PRINTF_ON_SUSPEND)

/* Standard input and output are moved here, out of the driver's reach. */
enum { ENGINE_INPUT = 3, ENGINE_OUTPUT };

#define ANY_SM UINT32_MAX

typedef struct {
    unsigned contexts;
    bool suspended;
    bool has_run, has_stepped; /* as a whole, or some of its warps, since `warps` were brought up to date */
    bool in_doubt;             /* the latest update of `warps` failed, perhaps halfway */
    uint32_t only_sm; /* that the step can have moved; ANY_SM for an instruction, which may cross a cluster's
                         barrier */
    uint32_t sms, slots;
    CUDBGDeviceInfoSizes sizes;
    uint8_t *info;
    Warp *warps; /* by SM and slot; one with no valid lane is free */
    bool has_idle_sm;
    OrphanFault orphan;
    char name[128];
} Device;

struct KnownGrid {
    Grid grid;
    uint64_t parameters; /* the address of constant bank 0 */
    uint32_t parameter_bytes;
    bool windows_sought;
};

typedef struct {
    void *library;
    CUDBGAPI api;
    uint32_t major, minor, revision;
    uint32_t
        session; /* part of the name of the driver's socket, so random: nobody can take that name first */
    bool unacknowledged;
    HostSide host;
    Numbers unlogged;      /* error codes that the driver has had no words for */
    uint64_t their_driver; /* where an attached process has it */
    bool attaching, stop_due, must_detach, detached;
    Device devices[CUDBG_MAX_DEVICES];
    LIST(EngineBreakpoint) breakpoints;
    LIST(struct KnownGrid) grids;
    LIST(Warp) told;          /* the warps as the debugger knows them */
    CUDBGResult grid_failure; /* in the device's update that is being read */
    /* The request being served, and the body of its reply. */
    Request request;
    Buffer body, reply;
    uint32_t register_count; /* of its warp; 0 until it has been asked for */
} Engine;

/* Puts the failure, if it is one, in the reply. */
ReplyKind engine_result(Engine *engine, const char *call, CUDBGResult result);
#define CALL(engine, function, ...) engine_result(engine, #function, (engine)->api->function(__VA_ARGS__))
/* Returns from the handler if the call fails. */
#define MUST(engine, function, ...)                                                                          \
    do {                                                                                                     \
        if (CALL(engine, function, __VA_ARGS__) != REPLY_DONE)                                               \
            return REPLY_FAILED;                                                                             \
    } while (0)

/* Reads the next request into the engine. False when the debugger has gone. */
bool engine_receive(Request *request, Buffer *body);
/* Any request but an interrupt. */
ReplyKind engine_serve(Engine *engine);

/* From any thread. No reply follows it. */
void engine_say_gone(int32_t status);
/* When the debugger has gone. An attached process is left running; any other dies with us. */
_Noreturn void engine_leave(Engine *engine);
ReplyKind engine_set_suspended(Engine *engine, bool suspended);
/* Puts the event in the reply, if a call has failed. */
bool engine_report_failed_call(Engine *engine);
ReplyKind engine_await_detach(Engine *engine, int timeout_ms);
void attach_complete(Engine *engine);
/* Brings the copy of a stopped device's warps up to date. */
ReplyKind device_refresh(Engine *engine, uint32_t index);

ReplyKind serve_load(Engine *engine);
ReplyKind serve_join(Engine *engine);
ReplyKind serve_attach(Engine *engine);
ReplyKind serve_detach(Engine *engine);
ReplyKind serve_suspend(Engine *engine);
ReplyKind serve_waits(Engine *engine);
ReplyKind serve_launch_site(Engine *engine);
ReplyKind serve_allocations(Engine *engine);
ReplyKind serve_initialize(Engine *engine);
ReplyKind serve_wait(Engine *engine);
ReplyKind serve_breakpoints(Engine *engine);
ReplyKind serve_resume_warps(Engine *engine);
ReplyKind serve_snapshot(Engine *engine);
ReplyKind serve_image(Engine *engine);
ReplyKind serve_registers(Engine *engine);
ReplyKind serve_returns(Engine *engine);
ReplyKind serve_read(Engine *engine);
ReplyKind serve_write(Engine *engine);
ReplyKind serve_write_register(Engine *engine);
ReplyKind serve_dump(Engine *engine);
