/* One debugging session: the target, the breakpoints, and which thread and frame are in focus.
 * Only one thread may use it; `interrupt` may be rung from anywhere. */
#pragma once

#include "core/control/api_log.h"
#include "core/control/breakpoints.h"
#include "core/control/keeper.h"
#include "core/control/ranks.h"
#include "core/eval/inspection.h"
#include "core/symbols/sources.h"
#include "core/target/launch.h"

/* Whoever shows the session to the user. */
typedef struct {
    void *owner;
    void (*notice)(void *owner, const char *text);
    /* Something slow is under way. `total` is 0 when it cannot be measured. */
    void (*progress)(void *owner, const char *what, uint64_t done, uint64_t total);
} Listener;

typedef struct Session {
    char *name;
    Target *target;
    Launch launch;
    Listener listener;
    Bell interrupt;
    Sources sources;
    Breakpoints breakpoints;
    Keeper keeper;
    Inspection inspection;
    struct Diagnosis *diagnosis;
    ApiLog api_log;
    RankStops rank_stops;
    unsigned chosen_rank; /* which keeps the focus when several stop together */

    /* The map may put the focus on a thread that is not alive. */
    ThreadId focus;
    bool strayed; /* the timeline has left the life of `chosen`, and the focus is on a stand-in */
    ThreadId chosen;
    uint32_t frame;
    Reach reach;

    uint64_t stops; /* counts them */
    bool has_outcome;
    Outcome outcome;
    Hit hit;
    Line listed;        /* the next line for a bare `list` */
    uint64_t driver_us; /* at the latest `info timing` */
    bool quit;
} Session;

/* The session must stay where it is. Its `launch` and `listener` are the caller's to fill in, beforehand. */
bool session_open(Session *session, const char *name, Error *error);
void session_close(Session *session);
PRINTF(2) void session_notice(Session *session, const char *format, ...);

/* Files are read as they are needed, so anything that looks at the target may come upon damage. */
void session_tell_damage(Session *session);

/* The focus thread, if it lives. */
Thread session_thread(const Session *session);
/* NULL while no kernel is stopped. */
const Grid *session_grid(const Session *session);
/* Each says what is missing, and what to do about it. */
bool session_need_kernel(const Session *session, Error *error);
bool session_need_thread(const Session *session, Error *error);
/* Opens the focus thread's stack, which the caller closes, at the selected frame. */
bool session_context(Session *session, Stack *stack, Context *context, Error *error);
/* Of the selected frame; no file when there is none. */
Line session_line(Session *session);
/* Of the focus kernel; empty when it is not known. Free it. */
HostStack session_launch_site(Session *session);
/* NULL unless the program has stopped in one. */
const LoggedError *session_failed_call(const Session *session);
/* The process that was attached to, or 0. */
int session_attached(const Session *session);

void session_focus(Session *session, ThreadId thread);
/* For a target that is stopped already: puts the fault, else the breakpoint, else any thread in `outcome`. */
void session_find_cause(Session *session);
/* Takes the focus to the stop that is in `outcome`. */
void session_arrive(Session *session);

/* Leaves what happened in `outcome` and `hit`. Fills in the move's thread, reach and frame. */
bool session_move(Session *session, Move move, Error *error);
