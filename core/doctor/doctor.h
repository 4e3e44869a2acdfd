/* What would keep a breakpoint from being hit, found out before the program runs. Each check adds to a
 * Report; showing it is the caller's job. */
#pragma once

#include "core/symbols/sources.h"

typedef enum { VERDICT_OK, VERDICT_WARNING, VERDICT_FAILURE } Verdict;

typedef struct {
    Verdict verdict;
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
} Report;

/* `fix` is copied. */
PRINTF(5)
void report_add(Report *report, Verdict verdict, const char *topic, const char *fix, const char *format, ...);
void report_free(Report *report);

/* The driver and its GPUs. It is called in other processes, each of which gets so long. */
void check_driver(Report *report, unsigned seconds);
/* Device files, other debuggers, and tools. */
void check_system(Report *report);
bool in_container(void);
/* After check_driver(), whose GPUs the code is held against. The arguments end in NULL. */
void check_program(Report *report, Sources *sources, char *const arguments[]);
