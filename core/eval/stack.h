/* One thread's frames, and its registers as each frame left them. Reads the target only when asked. */
#pragma once

#include "core/symbols/debug_info.h"
#include "core/symbols/register_map.h"
#include "core/target/target.h"

/* A real call or an inlined one. */
typedef struct {
    Code code; /* in an outer frame, the call instruction */
    uint64_t pc;
    const Inlined *inlined;
    Line line;
    uint32_t activation; /* which real call it is part of; 0 is the innermost */
} Frame;

typedef struct {
    Target *target;
    Thread thread;
    LIST(Frame) frames;
    bool complete;
    Absence broken; /* why there may be more frames than these */
    LIST(struct Activation *) activations;
    Registers *banks[BANK_COUNT];
    Absence bank_absent[BANK_COUNT];
    Arena arena; /* values read from this stack may use it too */
} Stack;

void stack_open(Stack *stack, Target *target, Thread thread);
void stack_close(Stack *stack);
/* False past the outermost frame. */
bool stack_frame(Stack *stack, size_t number, Frame *frame);
const char *frame_function(const Frame *frame);
/* For code without lines: `kernel+0x10`, or `callee at kernel+0x170` where the callee is part of the kernel.
 */
void describe_code(Buffer *out, Code code);
const Scope *frame_scope(const Frame *frame);

/* The innermost frame's registers. */
Absence stack_bank(Stack *stack, Bank bank, const Registers **registers);
/* The instruction at which the frame's registers are to be interpreted. */
Code stack_code(Stack *stack, const Frame *frame);
Absence stack_read_place(Stack *stack, const Frame *frame, Place place, uint32_t *word);
/* Why the place no longer holds what the program put there, although it can be read; else NULL. */
Absence stack_place_spoiled(Stack *stack, const Frame *frame, Place place);
/* Wherever the frame will find it when it runs again. The target must be one that can be written. */
Absence stack_write_place(Stack *stack, const Frame *frame, Place place, uint32_t word);
/* The register that a half belongs to; any other place as it is. */
Place place_whole(Place place);
/* The canonical frame address, in local memory. */
Absence stack_cfa(Stack *stack, const Frame *frame, uint64_t *cfa);
