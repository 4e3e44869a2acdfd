/* What the debugger and its engines say to each other. Both come from one version of the binary, so the
 * structs travel as they are.
 *
 * The debugger sends a Request and the engine answers with one Reply, each followed by `size` bytes. Only
 * REQUEST_INTERRUPT may be sent while an event or a step is due, and it gets no answer of its own.
 *
 * A host stack is its depth and then, for each frame, a return address within a file and that file's path:
 * the numbers in ULEB128, the path ending in a NUL. */
#pragma once

#include "core/agent/messages.h"
#include "core/base/bytes.h"
#include "core/target/snapshot.h"

/* `warpsight --engine` talks on its standard input and output, and begins with this line. A login script on
 * another host may print something before it. */
#define HELLO_PREFIX "\177warpsight "
#define HELLO HELLO_PREFIX WARPSIGHT_VERSION " protocol 2\n"

enum { LARGEST_BODY = 2000 << 20, LARGEST_READ = 16 << 20 };

typedef enum {
    REQUEST_LOAD,       /* loads the driver */
    REQUEST_INITIALIZE, /* starts its debugger API, after the join */
    REQUEST_JOIN,       /* the name of an agent's socket */
    REQUEST_ATTACH,     /* in place of those two; `number` is the process */
    REQUEST_DETACH,
    REQUEST_SUSPEND,      /* or with a `number` of 0, resume */
    REQUEST_WAIT,         /* -> Event. Acknowledges the previous event */
    REQUEST_INTERRUPT,    /* Breakpoints that catch a warp that spins */
    REQUEST_IMAGE,        /* `address` is the handle, `number` the size -> the relocated image */
    REQUEST_BREAKPOINTS,  /* all Breakpoints, in order of address */
    REQUEST_SNAPSHOT,     /* -> SnapshotHead, Warps, Grids */
    REQUEST_RESUME_WARPS, /* `number` is the mask, `address` where to stop */
    REQUEST_STEP_WARP,
    REQUEST_REGISTERS,      /* `which` is a Bank -> 32-bit words */
    REQUEST_RETURNS,        /* -> 64-bit addresses */
    REQUEST_READ,           /* `which` is a Space, `number` the size -> bytes */
    REQUEST_WRITE,          /* `which` is a Space; the bytes */
    REQUEST_WRITE_REGISTER, /* `which` is a Bank, `address` the register, `number` its value */
    REQUEST_DUMP,           /* a path; refused if the dump lacks global memory */
    REQUEST_WAITS,          /* -> a CUDBGCbuThreadState for each lane */
    REQUEST_LAUNCH_SITE,    /* -> a host stack */
    /* -> how many host stacks, each after its key; then each allocation's address, size and two keys */
    REQUEST_ALLOCATIONS,
    REQUEST_COUNT,
} RequestKind;

typedef struct {
    uint32_t kind, which;
    uint32_t device, sm, slot, lane;
    uint64_t
        lanes; /* if not 0, it is served for each of them, and the body is a Reply and its bytes for each */
    uint64_t grid, address, number;
    uint64_t size;
} Request;

typedef enum {
    REPLY_DONE,
    REPLY_REFUSED,
    REPLY_FAILED, /* with a message */
    REPLY_GONE,   /* at any time, and the last: the process has ended. With its wait status, or -1 */
} ReplyKind;

typedef struct {
    uint64_t kind, size;
    uint64_t microseconds; /* that the engine took, nearly all of it in the driver */
} Reply;

/* After its one answer, a supervisor sends Replies of these kinds. The first two are the program's streams.
 */
enum { NEWS_OUTPUT = 1, NEWS_ERRORS, NEWS_NEWCOMER, NEWS_END };

typedef enum {
    EVENT_IMAGE_LOADED,
    EVENT_IMAGE_UNLOADED,
    EVENT_FUNCTIONS_LOADED, /* followed by pairs of section and address */
    EVENT_FAILED_CALL,      /* followed by a FailedCall, the driver's log up to a NUL, and a host stack */
    EVENT_STOPPED,
} EventKind;

typedef struct {
    uint32_t kind, device;
    uint64_t handle, size, is_drivers;
} Event;

typedef struct {
    uint64_t address, device;
} EngineBreakpoint;

typedef struct {
    uint64_t warps, has_idle_sm;
    uint64_t
        only_changes; /* the warps are those of the last snapshot, and any that is left out is as it was */
    OrphanFault orphan;
    char device_name[128];
} SnapshotHead;

/* Each returns false when the other side has gone. */
bool wire_send(int socket, const void *head, size_t head_size, const void *body, size_t body_size);
bool wire_receive(int socket, void *bytes, size_t size);
/* Replaces what the buffer held. Refuses a size that no message has. */
bool wire_receive_body(int socket, Buffer *body, uint64_t size);
