/* A GPU for the stepping logic to drive. Its lanes walk the real control flow of tests/programs/steps.cu but
 * compute nothing: a script says where each branch goes. It keeps to the rules in machine.h. */
#pragma once

#include "core/target/live/machine.h"

typedef struct Scripted Scripted;

/* A lane that has come to a branch. */
typedef struct {
    Scripted *gpu;
    uint32_t block, thread, line;
    uint32_t depth;  /* of real calls */
    uint32_t visits; /* to this instruction, before this one */
} Fork;

/* Returns the line to head for, which is the fork's own to go round a loop; 0 for the shortest way out. A
 * call through a pointer goes to the function that has the line. */
typedef uint32_t Script(const Fork *fork);

struct Scripted {
    Machine machine;
    Script *script;
    Bell interrupt;
    Numbers temporary;
    Numbers lines_run;
    LIST(struct ScriptedWarp) warps;
    Grid grid;
    bool just_refused;
    bool refuses_all;           /* resumes of some warps */
    unsigned failing_snapshots; /* so many of the next fail */
    bool hasty; /* a resume of some warps ends soon after the first traps, not when all have stopped */
    /* What a real GPU would have spent time on. A resume is slow when a warp in it waits in vain. */
    unsigned resumes, slow_resumes, device_resumes, instruction_steps;
    unsigned double_resumes; /* that began by stepping a warp off a breakpoint */
};

/* Each block has an SM of its own, and every warp is trapped at the kernel's first statement. When the whole
 * GPU runs without end, the user presses Ctrl-C. */
NEVER_NULL Scripted *scripted_open(unsigned sm, const char *kernel, uint32_t blocks, uint32_t threads,
                                   Script *script);
void scripted_close(Scripted *gpu);
