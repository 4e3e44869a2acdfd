#include "core/control/rerun.h"

#include "core/base/text.h"
#include "core/explain/exceptions.h"

/* What is looked for at the instruction. Addresses differ from run to run, so it is known by being bad. */
typedef struct {
    Target *target;
    uint32_t exception; /* that the access would raise; 0 if that is not the test */
    bool unallocated;   /* the access is outside every allocation */
    bool has_warp;      /* where it was before, in case there are too many to try */
    ThreadId before;
    bool has_thread, has_block;
    Dim3 thread, block;
    Trace *trace;
    uint64_t traced;
} Quarry;

static bool is_unallocated(Target *target, Thread thread, MemoryOp op, uint64_t address)
{
    Regions regions = {0};
    bool inside = false;
    if (target->ops->list_regions && target_resolve(target, thread, op.space, &address) == SPACE_GLOBAL)
        target->ops->list_regions(target, &regions);
    EACH (region, &regions)
        inside |= region->kind == REGION_ALLOCATED && address >= region->address &&
                  address + op.size <= region->address + region->size;
    list_free(&regions);
    return !inside;
}

static bool is_the_thread(const Quarry *quarry, Thread thread)
{
    enum { MOST_TRIED_WARPS = 256 };
    const Snapshot *snapshot = quarry->target->snapshot;
    const Grid *grid = thread_grid(snapshot, thread);
    ThreadId id = thread_id(thread);
    if (quarry->has_warp && (!quarry->exception || snapshot->warps.count > MOST_TRIED_WARPS))
        return id.block == quarry->before.block &&
               (quarry->exception ? id.thread / WARP_LANES == quarry->before.thread / WARP_LANES
                                  : id.thread == quarry->before.thread);
    return (!quarry->has_thread || (dim3_within(quarry->thread, grid->threads) &&
                                    dim3_flatten(quarry->thread, grid->threads) == id.thread)) &&
           (!quarry->has_block || (dim3_within(quarry->block, grid->blocks) &&
                                   dim3_flatten(quarry->block, grid->blocks) == id.block));
}

static bool is_quarry(void *owner, Thread thread)
{
    Quarry *quarry = owner;
    Code code = target_code(quarry->target, thread_pc(thread));
    MemoryOp op = memory_op_decode(code);
    if (!is_the_thread(quarry, thread))
        return false;
    if (!op.kind || !(quarry->exception || quarry->unallocated))
        return true;
    if (quarry->traced != thread_pc(thread)) {
        trace_close(quarry->trace);
        quarry->trace = trace_open(code, code, false);
        quarry->traced = thread_pc(thread);
    }
    LaneAddress lane = trace_address(quarry->trace, quarry->target, thread);
    return !lane.skipped && (quarry->unallocated ? is_unallocated(quarry->target, thread, op, lane.address)
                                                 : address_offends(quarry->target, thread, op,
                                                                   quarry->exception, lane.address));
}

static bool hunt(Session *session, Spec spec, Quarry *quarry, Rerun *rerun, Error *error)
{
    Breakpoints *breakpoints = &session->breakpoints;
    Numbers resting = breakpoints_rest(breakpoints);
    Breakpoint *own = breakpoints_add(breakpoints, spec, "the place of the rerun", NULL);
    own->number = 0;
    breakpoints->numbered--;
    own->test = is_quarry;
    own->owner = quarry;
    quarry->target = session->target;
    bool moved = session_move(session, (Move){.kind = MOVE_START}, error);
    breakpoints_delete(breakpoints, own);
    breakpoints_wake(breakpoints, &resting);
    trace_close(quarry->trace);
    rerun->caught = moved && session->outcome.reason == STOP_BREAKPOINT;
    return moved;
}

static bool need_program(const Session *session, Error *error)
{
    return session->launch.path ||
           fail(error, "a %s cannot run: %s", session->target->kind,
                session->diagnosis->report
                    ? "use `warpsight check --from FILE PROGRAM`"
                    : "give warpsight the program, `run` it, and `rerun` at the fault");
}

/* In a callee of the toolkit's, such as an atomic with -G, the user's own frame is selected. */
static void select_users_frame(Session *session)
{
    Stack stack;
    Frame frame;
    stack_open(&stack, session->target, session_thread(session));
    session->frame = users_frame(&stack, &frame);
    stack_close(&stack);
}

bool rerun_to_fault(Session *session, Rerun *rerun, Error *error)
{
    const Fault *fault = diagnosis_fault(session);
    *rerun = (Rerun){0};
    if (!need_program(session, error))
        return false;
    if (!fault || !fault->code.function)
        return fail(
            error,
            fault ? "the hardware did not say which instruction faulted: `check` may find it"
                  : "there is no fault to rerun to: `run` until there is, or `check` and `rerun NUMBER`");
    bool by_address = fault->op.kind && exception_kind(fault->exception)->of_address;
    Quarry quarry = {.exception = by_address ? fault->exception : 0,
                     .has_warp = fault->culprits.count && fault->exception != EXCEPTION_ASSERT};
    quarry.before = quarry.has_warp ? fault->culprits.at[0].thread : (ThreadId){0};
    rerun->first_time = !by_address && fault->exception != EXCEPTION_ASSERT;
    Spec spec = {.kind = SPEC_INSTRUCTION,
                 .function = formatted("%s", fault->code.function->symbol),
                 .number = fault->code.offset};
    if (!hunt(session, spec, &quarry, rerun, error))
        return false;
    if (!rerun->caught)
        return true;
    select_users_frame(session);
    FoundThreads *marks = found_threads_begin(&session->inspection.found, "about to fault", session->stops);
    session->diagnosis->doomed = session->focus;
    session->diagnosis->doomed_stops = by_address ? session->stops : 0;
    if (by_address)
        rerun->preview = fault_foresee(session->target, session_thread(session).warp, quarry.exception);
    for (size_t i = 0; by_address && i < rerun->preview->culprits.count; i++)
        list_push(&marks->threads, rerun->preview->culprits.at[i].thread);
    if (!by_address)
        list_push(&marks->threads, session->focus);
    return true;
}

static void mark_reported(Session *session, const Defect *defect)
{
    const Grid *grid = session_grid(session);
    FoundThreads *marks = found_threads_begin(&session->inspection.found, defect->kind, session->stops);
    EACH (at, &defect->threads)
        if (dim3_within(at->block, grid->blocks) && dim3_within(at->thread, grid->threads))
            list_push(&marks->threads, {grid->id, dim3_flatten(at->block, grid->blocks), grid->device,
                                        (uint32_t)dim3_flatten(at->thread, grid->threads)});
    list_sort(&marks->threads, found_threads_order);
}

bool rerun_to_defect(Session *session, const Defect *defect, const Side *side, Rerun *rerun, Error *error)
{
    Quarry quarry = {.exception = defect->is_misaligned ? EXCEPTION_MISALIGNED : 0,
                     .unallocated = defect->is_out_of_bounds,
                     .has_thread = side->has_thread,
                     .has_block = side->has_thread && defect->has_block,
                     .thread = side->thread,
                     .block = defect->block};
    *rerun = (Rerun){.first_time = !quarry.exception && !quarry.unallocated};
    if (!need_program(session, error))
        return false;
    if (!side->place.has_offset && !side->users.line.file)
        return fail(error, "the report does not say where in a kernel this happened");
    /* An instruction of the toolkit's, such as __syncwarp's, may have many callers. */
    bool by_line =
        side->users.line.file &&
        (!side->place.has_offset || (rerun->first_time && !same_line(side->users.line, side->place.line)));
    const char *function = side->place.function;
    take_word(&function, "void");
    Spec spec = by_line ? (Spec){.kind = SPEC_LINE,
                                 .file = formatted("%s", side->users.line.file),
                                 .number = side->users.line.number}
                        : (Spec){.kind = SPEC_INSTRUCTION,
                                 .function = formatted("%s", function),
                                 .number = side->place.offset};
    if (!hunt(session, spec, &quarry, rerun, error))
        return false;
    if (rerun->caught) {
        select_users_frame(session);
        mark_reported(session, defect);
    }
    return true;
}
