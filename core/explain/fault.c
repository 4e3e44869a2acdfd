#include "core/explain/fault.h"

#include "core/base/text.h"
#include "core/eval/access.h"
#include "core/eval/inspection.h"
#include "core/explain/exceptions.h"
#include "core/symbols/sources.h"

enum { MOST_WARPS = 64, MOST_PLACED = 32, STACK_POINTER = 1 };

static void add_culprits(Fault *fault, Target *target, const Warp *warp, const Suspects *suspects,
                         const Regions *regions)
{
    const uint64_t *neighbour = suspects->sound ? &suspects->addresses[__builtin_ctz(suspects->sound)] : NULL;
    uint64_t meant = neighbour ? *neighbour : 0;
    fault->meant_global |=
        neighbour && target_resolve(target, warp_leader(warp), fault->op.space, &meant) == SPACE_GLOBAL;
    EACH_LANE (lane, suspects->lanes) {
        Thread thread = {warp, lane};
        Culprit *culprit = list_push(&fault->culprits, {.thread = thread_id(thread),
                                                        .has_address = suspects->addressed >> lane & 1,
                                                        .address = suspects->addresses[lane]});
        if (culprit->has_address && suspects->evidence != EVIDENCE_NONE &&
            fault->culprits.count <= MOST_PLACED)
            culprit->surroundings =
                surroundings_of(&(Stray){target, thread, fault->op, culprit->address,
                                         fault->exception == EXCEPTION_MISALIGNED, neighbour, regions},
                                &fault->arena);
    }
}

static Spot spot_of_thread(Target *target, Thread thread, uint32_t *number)
{
    Stack stack;
    Frame frame;
    stack_open(&stack, target, thread);
    *number = users_frame(&stack, &frame);
    stack_close(&stack);
    return spot_of(&frame);
}

/* For when no thread stands there to be unwound. */
static Spot spot_of_code(Code code)
{
    const Site *site = site_at(code);
    Frame frame = {.code = code, .inlined = site->inlined, .line = site->line};
    while (frame.inlined && frame.line.file && path_is_toolkit(frame.line.file)) {
        frame.line = frame.inlined->call;
        frame.inlined = frame.inlined->caller;
    }
    return code.function ? spot_of(&frame) : (Spot){0};
}

static const char *explain_doubt(Fault *fault, const char *variable)
{
    switch (fault->evidence) {
    case EVIDENCE_HARDWARE:
    case EVIDENCE_ADDRESS: return NULL;
    case EVIDENCE_UNMAPPED:
        return "these addresses are in no memory that can be read, but some could be the host's or another "
               "block's.";
    case EVIDENCE_RETRACED:
        return "the warp has overwritten the address or run on, so it was worked out again from what is "
               "left.";
    case EVIDENCE_FAR: return "what is known of the address lies far from the other lanes'.";
    case EVIDENCE_VARIABLE:
        return arena_format(&fault->arena,
                            "the address does not tell, but `%s` is far from the other lanes'.", variable);
    default: return "the hardware blames a whole warp, and nothing that is left tells these lanes apart.";
    }
}

static int compare_culprits(const void *left, const void *right)
{
    return found_threads_order(&((const Culprit *)left)->thread, &((const Culprit *)right)->thread);
}

/* From the first culprit's block, as far as they do not weaken the verdict. */
static void add_unblamed(Fault *fault, Target *target, const Regions *regions)
{
    Culprit first = fault->culprits.at[0];
    Warps block = snapshot_block_warps(target->snapshot, first.thread);
    if (!first.has_address || fault->evidence > EVIDENCE_RETRACED)
        return;
    EACH (warp, &block) {
        Suspects more =
            warp->faulted
                ? (Suspects){0}
                : suspects_beside(target, warp, snapshot_warp(target->snapshot, first.thread), first.address);
        if (more.lanes && more.evidence <= MAX(fault->evidence, EVIDENCE_ADDRESS))
            add_culprits(fault, target, warp, &more, regions);
    }
}

/* Guesses are left out where some other warp has a better answer. */
static void study_warps(Fault *fault, Target *target, const Warp *first)
{
    LIST(struct Studied {
        const Warp *warp;
        Suspects suspects;
    })
    studied = {0};
    Regions regions = {0};
    Evidence best = EVIDENCE_NONE;
    const char *variable = NULL;
    EACH (warp, &target->snapshot->warps) {
        bool alike = warp->device == first->device && warp->grid == first->grid &&
                     warp->exception == first->exception && warp->error_pc == first->error_pc;
        if ((warp->faulted || warp == first) && alike && studied.count < MOST_WARPS) {
            Evidence evidence = list_push(&studied, {warp, suspects_in(target, warp)})->suspects.evidence;
            best = MIN(best, evidence);
        } else {
            fault->other_warps += warp->faulted != 0;
        }
    }
    if (target->ops->list_regions)
        target->ops->list_regions(target, &regions);
    EACH (each, &studied) {
        if (each->suspects.evidence > MAX(best, EVIDENCE_RETRACED)) {
            fault->other_warps++;
            continue;
        }
        add_culprits(fault, target, each->warp, &each->suspects, &regions);
        fault->evidence = MAX(fault->evidence, each->suspects.evidence);
        variable = variable ? variable : each->suspects.variable;
    }
    fault->blamed = fault->culprits.at[0].thread;
    add_unblamed(fault, target, &regions);
    list_sort(&fault->culprits, compare_culprits);
    fault->doubt = explain_doubt(fault, variable);
    list_free(&regions);
    list_free(&studied);
}

/* From the pair of registers that begins with this one. */
static const char *string_argument(Fault *fault, Target *target, Thread thread, unsigned number)
{
    enum { LONGEST = 1000 };
    uint32_t low, high;
    Buffer text = {0};
    char next = 0;
    if (!argument_of_call(target, thread, fault->code, number, &low) ||
        !argument_of_call(target, thread, fault->code, number + 1, &high))
        return NULL;
    while (text.count < LONGEST &&
           !target_read(target, thread, SPACE_GLOBAL, ((uint64_t)high << 32 | low) + text.count, &next, 1) &&
           next)
        buffer_add(&text, &next, 1);
    return text.count ? buffer_finish(&text, &fault->arena) : NULL;
}

/* With -G the lane stands in a wrapper. Otherwise its address is only somewhere near, and R20 and R21 say
 * where the driver would have returned to. */
static Code assert_call(Target *target, Thread thread)
{
    enum { RETURN_ADDRESS = 20 };
    Stack stack;
    Frame frame;
    const Registers *registers;
    stack_open(&stack, target, thread);
    for (size_t number = 0; stack_frame(&stack, number, &frame); number++)
        if (frame.code.function && !starts_with(frame.code.function->symbol, "__assert") &&
            !starts_with(frame.code.function->symbol, "__syscall"))
            break;
    Code call = frame.code;
    if (!frame.activation && !stack_bank(&stack, BANK_GENERAL, &registers) &&
        registers->count > RETURN_ADDRESS + 1)
        call = target_code(
            target, ((uint64_t)registers->at[RETURN_ADDRESS + 1] << 32 | registers->at[RETURN_ADDRESS]) -
                        INSTRUCTION_BYTES);
    stack_close(&stack);
    SassKind kind =
        call.function == frame.code.function && call.function ? sass_decode(call).kind : SASS_PLAIN;
    return kind == SASS_CALL || kind == SASS_INDIRECT_CALL ? call : (Code){0};
}

/* The driver has cleared the call's arguments: the text, the file and the line. */
static void study_assertion(Fault *fault, Target *target, Thread thread)
{
    enum { TEXT = 4, FILE_NAME = 6, LINE = 8 };
    uint32_t line;
    fault->code = assert_call(target, thread);
    if (!fault->code.function)
        return;
    Spot spot = spot_of_code(fault->code);
    fault->spot = !spot.line.file || !path_is_toolkit(spot.line.file) ? spot : fault->spot;
    fault->assertion = string_argument(fault, target, thread, TEXT);
    const char *file = fault->spot.line.file ? NULL : string_argument(fault, target, thread, FILE_NAME);
    if (file && argument_of_call(target, thread, fault->code, LINE, &line))
        fault->spot.line = (Line){intern(file), line};
}

/* The address has strayed into the range through which a warp sees shared or local memory. */
static bool is_wild(const Fault *fault)
{
    bool of_window = fault->exception == EXCEPTION_OUT_OF_RANGE || fault->exception == EXCEPTION_WRONG_SPACE;
    return fault->exception == EXCEPTION_ILLEGAL_INSTRUCTION || (of_window && fault->meant_global);
}

/* Optimised code does not check its stack, and just faults below it. */
static bool is_out_of_stack(Target *target, Thread thread)
{
    Registers registers;
    return !target->ops->read_registers(target, thread, BANK_GENERAL, &registers) &&
           registers.count > STACK_POINTER && registers.at[STACK_POINTER] < TOP_OF_STACK &&
           target_can_read(target, thread, SPACE_LOCAL, TOP_OF_STACK, 1) &&
           !target_can_read(target, thread, SPACE_LOCAL, registers.at[STACK_POINTER], 1);
}

static const char *describe_access(Fault *fault)
{
    bool named = fault->op.space != SPACE_GENERIC;
    return arena_format(&fault->arena, "A%s %u-byte %s%s%s", fault->op.size == 8 ? "n" : "", fault->op.size,
                        named ? space_name(fault->op.space) : "", named ? " " : "",
                        memory_kind_names[fault->op.kind]);
}

static void put_in_words(Fault *fault)
{
    const ExceptionKind *kind = exception_kind(fault->exception);
    bool addresses = kind->of_address && fault->op.kind;
    fault->what = kind->meaning;
    if (addresses && is_wild(fault)) {
        fault->what = arena_format(&fault->arena,
                                   "%s went to a wild address. The hardware's word for it, \"%s\", only "
                                   "tells where that happened to land.",
                                   describe_access(fault), kind->name);
        kind = exception_kind(EXCEPTION_ILLEGAL_ADDRESS);
    } else if (addresses && fault->out_of_stack) {
        kind = exception_kind(EXCEPTION_STACK_OVERFLOW);
        fault->what = kind->meaning;
    } else if (addresses) {
        fault->what = arena_format(&fault->arena, "%s failed. %s", describe_access(fault), kind->meaning);
    }
    fault->kind = kind->name;
    fault->advice =
        fault->culprits.count && fault->culprits.at[0].surroundings.is_null
            ? "Check that the pointer was set, and that the allocation that it comes from succeeded."
            : kind->advice;
}

Fault *fault_study(Target *target)
{
    const Snapshot *snapshot = target->snapshot;
    const Warp *first = snapshot_faulted(snapshot).warp;
    Fault *fault = NEW(Fault);
    fault->exception = snapshot_exception(snapshot);
    fault->code = target_code(target, first ? first->error_pc : snapshot->orphan.error_pc);
    fault->op = memory_op_decode(fault->code);
    fault->spot = spot_of_code(fault->code);
    if (first) {
        study_warps(fault, target, first);
        Thread thread = snapshot_thread(snapshot, fault->blamed);
        fault->has_left = fault->code.function && target_shown_pc(target, thread) != first->error_pc;
        if (!fault->has_left)
            fault->spot = spot_of_thread(target, thread, &fault->frame);
        fault->out_of_stack = fault->exception == EXCEPTION_OUT_OF_RANGE && is_out_of_stack(target, thread);
        if (fault->exception == EXCEPTION_ASSERT)
            study_assertion(fault, target, thread);
    } else {
        fault->evidence = EVIDENCE_NONE;
        fault->doubt = "the warp had exited when the fault was noticed, so its threads are gone.";
    }
    put_in_words(fault);
    return fault;
}

Fault *fault_foresee(Target *target, const Warp *warp, uint32_t exception)
{
    Fault *fault = NEW(Fault);
    Regions regions = {0};
    Suspects suspects = suspects_before(target, warp, exception);
    fault->exception = exception;
    fault->code = target_code(target, warp_pc(warp));
    fault->op = memory_op_decode(fault->code);
    if (target->ops->list_regions)
        target->ops->list_regions(target, &regions);
    add_culprits(fault, target, warp, &suspects, &regions);
    list_free(&regions);
    return fault;
}

void fault_free(Fault *fault)
{
    if (!fault)
        return;
    list_free(&fault->culprits);
    arena_free(&fault->arena);
    free(fault);
}
