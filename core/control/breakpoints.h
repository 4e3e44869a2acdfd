/* The user's breakpoints: binding them as code comes and goes, and deciding which arrivals are stops. */
#pragma once

#include "core/control/spec.h"
#include "core/eval/syntax.h"
#include "core/target/target.h"

typedef struct {
    uint32_t process;
    uint64_t handle;
    Matches matches;
} ModuleMatches;

/* What a breakpoint has done in one process. */
typedef struct {
    uint32_t process;
    uint64_t ignored;
    bool spent; /* a temporary one stays until the other ranks have had their turn */
    /* The blocks that were resident when it last stopped a kernel at its entry. Their slower warps arrive
     * later, which is no news. */
    ThreadId launch;
    Numbers launch_blocks;
} Visit;

typedef struct {
    unsigned number; /* 0 for those that `start` and `rerun` set */
    char *text;
    Spec spec;
    bool enabled, temporary;
    Expression *condition;
    /* A condition of our own, which may be NULL. */
    bool (*test)(void *owner, Thread thread);
    void *owner;
    uint64_t hits, ignore; /* each rank passes over so many stops */
    Numbers ranks;         /* none: all */

    LIST(ModuleMatches) modules;
    Clues clues;
    Numbers addresses;
    Line line;                    /* of its first match, kept after the program ends */
    bool was_matched, ever_bound; /* in this run */
    char *why;                    /* it is not bound; NULL when it is */

    LIST(Visit) visits;
} Breakpoint;

typedef struct {
    LIST(Breakpoint *) all;
    unsigned numbered;
    Target *target;
    const char *program;
    bool reviewing; /* a live run's past, which must not count as hits */
    bool cut_short; /* an interrupt left conditions untested */
} Breakpoints;

/* What made a stop. */
typedef struct {
    unsigned number;
    bool temporary;
    Line line;
    char trouble[256]; /* with its condition, if there was any */
    char others[256];  /* the breakpoints that other threads reached at the same stop */
} Hit;

/* Takes over the spec and the condition. */
Breakpoint *breakpoints_add(Breakpoints *breakpoints, Spec spec, const char *text, Expression *condition);
Breakpoint *breakpoints_find(const Breakpoints *breakpoints, uint64_t number);
void breakpoints_delete(Breakpoints *breakpoints, Breakpoint *breakpoint);
/* The temporary ones that have stopped something. */
void breakpoints_drop_spent(Breakpoints *breakpoints);
void breakpoint_ignore(Breakpoint *breakpoint, uint64_t stops);
/* By the rank that is furthest on. */
uint64_t breakpoint_left_to_ignore(const Breakpoint *breakpoint);
void breakpoints_free(Breakpoints *breakpoints);
/* After any change to them or to the code. */
void breakpoints_bind(Breakpoints *breakpoints);
void breakpoints_new_run(Breakpoints *breakpoints);
/* Disables them all, for a move of our own, and returns those to wake afterwards. */
Numbers breakpoints_rest(Breakpoints *breakpoints);
void breakpoints_wake(Breakpoints *breakpoints, Numbers *resting);
/* After going back in time, a launch's entry is news again. */
void breakpoints_forget_launches(Breakpoints *breakpoints);
/* The first thread that one of them stops, or `preferred` if it is among those. */
bool breakpoints_choose(Breakpoints *breakpoints, const Arrivals *arrivals, ThreadId preferred,
                        ThreadId *chosen, Hit *hit);
/* The same among all the warps that have trapped at this stop. */
bool breakpoints_choose_again(Breakpoints *breakpoints, ThreadId preferred, ThreadId *chosen, Hit *hit);
/* The loaded instructions that a spec means. */
Numbers spec_addresses(const Spec *spec, Target *target);
