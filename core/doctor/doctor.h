/* What would keep a breakpoint from being hit, found out before the program runs. Each check adds to a
 * Checkup; showing it is the caller's job. */
#pragma once

#include "core/symbols/sources.h"

typedef enum { GRADE_OK, GRADE_WARNING, GRADE_FAILURE } Grade;

typedef struct {
    Grade verdict;
    const char *topic, *text;
    const char *fix; /* every warning and failure has one */
} Check;

typedef enum { DEBUG_NONE, DEBUG_LINES, DEBUG_FULL } DebugLevel;

typedef struct {
    const char *name, *file;
    const char *targets; /* `sm_80, sm_90, PTX for compute_75` */
    DebugLevel level;
} KernelFacts;

/* A zeroed one is empty. */
typedef struct {
    LIST(Check) checks;
    Numbers architectures; /* of the GPUs found */
    LIST(KernelFacts) kernels;
    Arena arena;
} Checkup;

/* `fix` is copied. */
PRINTF(5)
void checkup_add(Checkup *checkup, Grade verdict, const char *topic, const char *fix, const char *format,
                 ...);
void checkup_free(Checkup *checkup);

/* The driver and its GPUs. It is called in other processes, each of which gets so long. */
void check_driver(Checkup *checkup, unsigned seconds);
/* Device files, other debuggers, and tools. */
void check_system(Checkup *checkup);
bool in_container(void);
/* After check_driver(), whose GPUs the code is held against. The arguments end in NULL. */
void check_program(Checkup *checkup, Sources *sources, char *const arguments[]);
