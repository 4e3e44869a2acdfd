/* A GPU as the debugger API lets one drive it, and the user's moves built from that. The tests put a scripted
 * machine here.
 *
 * How the hardware behaves, as measured:
 * - resume_warps() returns when a warp of the mask traps, or all have exited or waited at a barrier for a
 *   quarter of a second. The others may have come to a breakpoint without trapping, or still be on their way.
 * - It may refuse a mask with a waiting warp in it. Nothing has moved then, and a snapshot cannot be trusted.
 * - A warp steps over the breakpoint under it if it has trapped on that one, and it has stayed planted. The
 *   driver's `broken` flag lasts only until the next resume on the SM, so machine_refresh() carries it on.
 *   Any other warp traps there at once.
 * - Leaving a breakpoint doubles the cost of a resume, even if it has been lifted. The call's own `until`
 *   address is free to leave, but counts for nothing if a breakpoint is planted there later. */
#pragma once

#include "core/target/target.h"

typedef enum {
    RESUME_FAILED,
    RESUME_STOPPED,
    RESUME_REFUSED,
    RESUME_CUT_SHORT, /* by the user, or because it took too long */
    RESUME_EXITED,
    RESUME_CAUGHT, /* a stop, with or without a breakpoint; the outcome has the reason */
} Resumed;

typedef struct Machine Machine;

typedef struct {
    /* Makes the breakpoints exactly the machine's temporary ones and the target's own. */
    bool (*plant)(Machine *machine, Error *error);
    /* Warps on the same SM as `first`. `until` is one more breakpoint, for this call only. */
    Resumed (*resume_warps)(Machine *machine, const Warp *first, uint64_t slots, uint64_t until,
                            Error *error);
    Resumed (*step_instruction)(Machine *machine, Thread thread, Error *error);
    /* Fills in how the program ended, if it did. */
    Resumed (*resume_all)(Machine *machine, Outcome *outcome, Error *error);
    /* Sealed, and held for the caller. */
    Snapshot *(*take_snapshot)(Machine *machine, Error *error);
} MachineOps;

struct Machine {
    Target target;
    const MachineOps *ops;
    uint32_t refreshes;
    bool stale;     /* warps may have moved since the target's snapshot */
    bool cut_short; /* the latest resume was, so a warp may have gone round a loop and trapped where it began
                     */
    Numbers temporary;      /* as last planted; the owner frees it */
    const Numbers *planted; /* all, when the GPU stopped, if some may have been deleted since; else NULL */
    bool running_on;        /* a `continue` is under way, which a stop in any process ends */
};

/* Any move but MOVE_START. One that fails leaves a snapshot of the present, or none. */
bool machine_move(Machine *machine, const Move *move, Outcome *outcome, Error *error);

/* After resume_all(): takes the snapshot, and tells whether there is a reason to stop. */
bool machine_judge(Machine *machine, Resumed resumed, Outcome *outcome, bool *stop, Error *error);

/* Shared by machine.c and stepper.c. */

/* `resumed` lists warps by warp_key(); NULL means all. */
bool machine_refresh(Machine *machine, const Numbers *resumed, Error *error);
/* The same after machine_resume_warps(), whose warps may have come to their stops without trapping. */
bool machine_refresh_arrivals(Machine *machine, const Numbers *resumed, uint64_t until, Error *error);
bool machine_plant(Machine *machine, const Numbers *temporary, Error *error);
/* Whether the warp stands on a breakpoint of any kind. */
bool machine_has_planted(const Machine *machine, const Warp *warp);
/* `until` is 0, or a stop that is not planted and that none of the warps stands on. */
Resumed machine_resume_warps(Machine *machine, const Warp *first, uint64_t slots, uint64_t until,
                             Error *error);
Resumed machine_resume_all(Machine *machine, Outcome *outcome, Error *error);
/* Fills in the outcome if a warp has faulted. */
bool machine_faulted(const Machine *machine, Outcome *outcome);
/* Leaves `thread_exited` set, and the reason not, when the stepped thread is gone. */
bool machine_step_line(Machine *machine, const Move *move, Outcome *outcome, Error *error);

bool machine_tick(Machine *machine, const Move *move, Outcome *outcome, Error *error);

static inline uint64_t warp_key(const Warp *warp)
{
    return (uint64_t)warp->device << 32 | warp->sm << 8 | warp->slot;
}

static inline bool machine_interrupted(const Machine *machine)
{
    return bell_rings(machine->target.hooks.interrupt);
}

Warps machine_reach(const Machine *machine, const Move *move);
