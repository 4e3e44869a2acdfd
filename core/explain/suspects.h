/* Which lanes of a faulted warp did it. The hardware blames the whole warp, and keeps no address. */
#pragma once

#include "core/explain/retrace.h"

/* The last word of a thread's local memory, which can be read if any can. */
enum { TOP_OF_STACK = (1 << 24) - 4 };

/* From the strongest to the weakest. */
typedef enum {
    EVIDENCE_HARDWARE, /* it names the lanes, or only one was there */
    EVIDENCE_ADDRESS,  /* their addresses are whole, and bad */
    EVIDENCE_UNMAPPED, /* whole, and in no memory that we know of, but it may be the host's */
    EVIDENCE_RETRACED, /* worked out again, and bad */
    EVIDENCE_FAR,      /* what is left of them lies far from the other lanes' */
    EVIDENCE_VARIABLE, /* a variable of theirs stands out */
    EVIDENCE_NONE,     /* these are all that could have */
} Evidence;

typedef struct {
    uint32_t lanes;
    Evidence evidence;
    const char *variable; /* interned */
    uint32_t addressed;   /* the lanes whose `addresses` are known */
    uint32_t sound;       /* those of them with good ones */
    uint64_t addresses[WARP_LANES];
} Suspects;

Suspects suspects_in(Target *target, const Warp *warp);
/* An SM keeps only its first fault. These are the lanes of an unblamed warp that have made the same access as
 * that one, to an address that is surely bad too, such as one in the page of its `address`. */
Suspects suspects_beside(Target *target, const Warp *warp, const Warp *faulted, uint64_t address);
/* Of a warp that has yet to run the memory instruction that it stands on. */
Suspects suspects_before(Target *target, const Warp *warp, uint32_t exception);
/* Whether the access would raise this exception, as far as reading the target tells. */
bool address_offends(Target *target, Thread thread, MemoryOp op, uint32_t exception, uint64_t address);
