#include "core/explain/suspects.h"

#include "core/eval/lookup.h"
#include "core/explain/divergence.h"
#include "core/explain/exceptions.h"

enum {
    SMALLEST_PAGE = 4096,
    NEVER_MAPPED_BELOW = 1 << 16,
    ADDRESS_BITS = 57,
    RANK_SHIFT = 24,
    MOST_RANKS = 16
};

bool address_offends(Target *target, Thread thread, MemoryOp op, uint32_t exception, uint64_t address)
{
    if (exception == EXCEPTION_MISALIGNED)
        return address % op.size;
    Space space = target_resolve(target, thread, op.space, &address);
    if (exception == EXCEPTION_WRONG_SPACE && space == SPACE_LOCAL && op.kind == MEMORY_ATOMIC)
        return true;
    return !target_can_read(target, thread, space, address, op.size);
}

/* A global address that cannot be read may yet be good: pinned host memory is in no dump, and a light dump
 * has no memory at all. From sm_90 on, the top byte of a shared address is a block's rank in its cluster. */
static bool is_beyond_doubt(Target *target, Thread thread, MemoryOp op, uint64_t address)
{

    Space space = target_resolve(target, thread, op.space, &address);
    if (space == SPACE_LOCAL)
        return target_can_read(target, thread, space, TOP_OF_STACK, 4);
    if (space == SPACE_SHARED)
        return (address >> RANK_SHIFT) - 1 >= MOST_RANKS - 1 && target_can_read(target, thread, space, 0, 4);
    return address < NEVER_MAPPED_BELOW || address >> ADDRESS_BITS;
}

/* Whether the lanes' addresses, good and bad, step evenly through one array. */
static bool is_progression(const Suspects *suspects)
{
    uint32_t lanes = suspects->lanes | suspects->sound, first = (uint32_t)__builtin_ctz(lanes);
    uint32_t last = WARP_LANES - 1 - (uint32_t)__builtin_clz(lanes);
    const uint64_t *at = suspects->addresses;
    bool even = suspects->sound && __builtin_popcount(lanes) > 2;
    EACH_LANE (lane, lanes)
        even &= (at[lane] - at[first]) * (last - first) == (at[last] - at[first]) * (lane - first);
    return even;
}

/* One of them at least is guilty, and a page is mapped or not as a whole. */
static bool all_are_guilty(Target *target, const Warp *warp, MemoryOp op, const Suspects *suspects)
{
    bool proven = true, one_page = true;
    uint32_t first = (uint32_t)__builtin_ctz(suspects->lanes);
    EACH_LANE (lane, suspects->lanes) {
        uint64_t address = suspects->addresses[lane];
        proven &= is_beyond_doubt(target, (Thread){warp, lane}, op, address);
        Space space = target_resolve(target, (Thread){warp, lane}, op.space, &address);
        uint64_t page =
            space <= SPACE_GLOBAL && warp->exception == EXCEPTION_ILLEGAL_ADDRESS ? SMALLEST_PAGE : 1;
        one_page &= suspects->addresses[lane] / page == suspects->addresses[first] / page;
    }
    return warp->exception == EXCEPTION_MISALIGNED || proven || one_page ||
           (warp->exception == EXCEPTION_ILLEGAL_ADDRESS && is_progression(suspects));
}

static int compare_numbers(const void *a, const void *b)
{
    return ORDER(*(const double *)a, *(const double *)b);
}

/* The few lanes whose values lie far outside the middle half, and by what factor. */
static uint32_t outliers(const double values[WARP_LANES], uint32_t lanes, double least_gap, double *score)
{
    enum { FAR = 16 };
    double sorted[WARP_LANES];
    size_t count = 0;
    uint32_t found = 0;
    EACH_LANE (lane, lanes)
        sorted[count++] = values[lane];
    if (count < 4)
        return 0;
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    double bound = FAR * (sorted[count - 1 - count / 4] - sorted[count / 4]) + least_gap;
    *score = 0;
    EACH_LANE (lane, lanes) {
        double factor = __builtin_fabs(values[lane] - sorted[count / 2]) / bound;
        found |= (uint32_t)(factor > 1) << lane;
        *score = MAX(*score, factor);
    }
    return found;
}

/* The lanes in which the variable is a whole number or a pointer that can be read. */
static uint32_t read_variable(Stack stacks[WARP_LANES], uint32_t lanes, uint32_t frame, Variable *variable,
                              double *values)
{
    uint32_t read = 0;
    EACH_LANE (lane, lanes) {
        Context context = {.stack = &stacks[lane]};
        if (!stack_frame(context.stack, frame, &context.frame) ||
            lookup_local(&context.frame, variable->name) != variable || lookup_is_unset(&context, variable))
            continue;
        Value value = value_referent(&context, value_of_variable(&context, variable));
        if (!type_is_integral(value.type) && type_plain(value.type)->kind != TYPE_POINTER)
            return 0;
        value = value_load(&context, value);
        values[lane] = value.absent ? 0 : (double)value_integer(value);
        read |= (uint32_t)!value.absent << lane;
    }
    return read;
}

static void compare_variables(Target *target, const Warp *warp, Suspects *suspects)
{
    enum { LEAST_GAP = 32 };
    Stack stacks[WARP_LANES];
    Frame frame;
    uint32_t lanes = suspects->lanes;
    double best = 0, score = 0, values[WARP_LANES];
    EACH_LANE (lane, lanes)
        stack_open(&stacks[lane], target, (Thread){warp, lane});
    uint32_t number = users_frame(&stacks[__builtin_ctz(lanes)], &frame);
    Variables variables = lookup_variables(&frame);
    EACH (variable, &variables) {
        uint32_t found =
            outliers(values, read_variable(stacks, lanes, number, *variable, values), LEAST_GAP, &score);
        if (found && score > best) {
            best = score;
            suspects->lanes = found;
            suspects->evidence = EVIDENCE_VARIABLE;
            suspects->variable = intern((*variable)->name);
        }
    }
    list_free(&variables);
    EACH_LANE (lane, lanes)
        stack_close(&stacks[lane]);
}

static uint32_t lanes_at(const Warp *warp, uint64_t pc)
{
    uint32_t lanes = 0;
    EACH_LANE (lane, warp->valid)
        lanes |= (uint32_t)(warp->pc[lane] == pc) << lane;
    return lanes;
}

typedef struct {
    uint32_t lanes; /* that may have made the access */
    uint32_t whole, low, high;
    bool intact;
} Remains;

static void add_remains(Remains *remains, Trace *trace, Target *target, Thread thread, uint64_t *address)
{
    LaneAddress found = trace_address(trace, target, thread);
    uint32_t used = (uint32_t)!found.skipped << thread.lane;
    *address = found.address;
    remains->lanes |= used;
    remains->low |= found.has_low ? used : 0;
    remains->high |= found.has_high ? used : 0;
    remains->intact &= found.intact;
}

/* Of the lanes that stand just after the instruction; or, `widely`, of all that may have passed it, since the
 * warp may have turned to another branch. */
static Remains gather_remains(Target *target, const Warp *warp, Code access, bool widely,
                              uint64_t addresses[WARP_LANES])
{
    Remains remains = {.intact = true};
    for (uint32_t left = warp->valid; left;) {
        uint64_t pc = warp->pc[__builtin_ctz(left)];
        uint32_t lanes = lanes_at(warp, pc);
        Trace *trace = trace_open(access, target_code(target, pc), true);
        bool counts = widely ? (trace_follows(trace) && pc != warp->error_pc) || lanes & warp->active
                             : trace_is_straight(trace);
        EACH_LANE (lane, counts ? lanes : 0)
            add_remains(&remains, trace, target, (Thread){warp, lane}, &addresses[lane]);
        trace_close(trace);
        left &= ~lanes;
    }
    remains.whole = remains.low & remains.high;
    return remains;
}

static void compare_addresses(const Remains *remains, Suspects *suspects)
{
    double values[WARP_LANES], score;
    uint32_t known = remains->whole ? remains->whole : remains->high ? remains->high : remains->low;
    uint64_t mask = remains->whole ? UINT64_MAX : remains->high ? ~(uint64_t)UINT32_MAX : UINT32_MAX;
    EACH_LANE (lane, known)
        values[lane] = (double)(suspects->addresses[lane] & mask);
    uint32_t found = outliers(values, known, SMALLEST_PAGE, &score) & suspects->lanes;
    if (found) {
        suspects->lanes = found;
        suspects->evidence = EVIDENCE_FAR;
    }
}

static bool knows_memory(Target *target)
{
    Regions regions = {0};
    if (target->ops->list_regions)
        target->ops->list_regions(target, &regions);
    bool knows = regions.count;
    list_free(&regions);
    return knows;
}

static void judge_addresses(Target *target, const Warp *warp, Code access, bool widely, Suspects *suspects)
{
    MemoryOp op = memory_op_decode(access);
    Remains remains = gather_remains(target, warp, access, widely, suspects->addresses);
    uint32_t judged = warp->exception == EXCEPTION_MISALIGNED ? remains.low : remains.whole, bad = 0;
    if (!remains.lanes)
        return;
    EACH_LANE (lane, judged)
        if (address_offends(target, (Thread){warp, lane}, op, warp->exception, suspects->addresses[lane]))
            bad |= 1u << lane;
    suspects->addressed = remains.whole;
    suspects->sound = remains.whole & ~bad;
    suspects->lanes = bad ? bad : remains.lanes;
    bool sure = bad && all_are_guilty(target, warp, op, suspects);
    if (!sure && (!bad || bad == remains.lanes))
        compare_addresses(&remains, suspects);
    if (bad && suspects->evidence == EVIDENCE_NONE && (sure || bad != remains.lanes || knows_memory(target)))
        suspects->evidence = !remains.intact ? EVIDENCE_RETRACED
                             : sure          ? EVIDENCE_ADDRESS
                                             : EVIDENCE_UNMAPPED;
}

Suspects suspects_beside(Target *target, const Warp *warp, const Warp *faulted, uint64_t address)
{
    Code access = target_code(target, faulted->error_pc);
    MemoryOp op = memory_op_decode(access);
    Suspects suspects = {0};
    Remains remains = {.intact = true};
    Trace *trace = trace_open(access, target_code(target, warp_pc(warp)), true);
    EACH_LANE (lane,
               trace_follows(trace) && warp_pc(warp) != faulted->error_pc ? lanes_at(warp, warp_pc(warp)) : 0)
        add_remains(&remains, trace, target, (Thread){warp, lane}, &suspects.addresses[lane]);
    trace_close(trace);
    suspects.addressed = remains.low & remains.high;
    suspects.evidence = remains.intact ? EVIDENCE_ADDRESS : EVIDENCE_RETRACED;
    EACH_LANE (lane, suspects.addressed) {
        uint64_t own = suspects.addresses[lane];
        bool same_page =
            faulted->exception == EXCEPTION_ILLEGAL_ADDRESS && own / SMALLEST_PAGE == address / SMALLEST_PAGE;
        if (!address_offends(target, (Thread){warp, lane}, op, faulted->exception, own))
            suspects.sound |= 1u << lane;
        else if (same_page || faulted->exception == EXCEPTION_MISALIGNED ||
                 is_beyond_doubt(target, (Thread){warp, lane}, op, own))
            suspects.lanes |= 1u << lane;
    }
    return suspects;
}

Suspects suspects_before(Target *target, const Warp *warp, uint32_t exception)
{
    Code access = target_code(target, warp_pc(warp));
    Trace *trace = trace_open(access, access, false);
    Suspects suspects = {.evidence = EVIDENCE_ADDRESS};
    EACH_LANE (lane, warp->active) {
        Thread thread = {warp, lane};
        LaneAddress found = trace_address(trace, target, thread);
        if (found.skipped)
            continue;
        suspects.addresses[lane] = found.address;
        suspects.addressed |= 1u << lane;
        suspects.lanes |=
            (uint32_t)address_offends(target, thread, memory_op_decode(access), exception, found.address)
            << lane;
    }
    suspects.sound = suspects.addressed & ~suspects.lanes;
    trace_close(trace);
    return suspects;
}

Suspects suspects_in(Target *target, const Warp *warp)
{
    if (!warp->faulted) /* the driver named the warp's exception, but none of its lanes */
        return (Suspects){.lanes = warp->active ? warp->active : warp->valid, .evidence = EVIDENCE_NONE};
    Suspects suspects = {.lanes = warp->faulted, .evidence = EVIDENCE_HARDWARE};
    if (exception_kind(warp->exception)->per_lane)
        return suspects;
    Code access = target_code(target, warp->error_pc);
    suspects.lanes = warp->faulted & warp->active ? warp->faulted & warp->active : warp->faulted;
    suspects.evidence = EVIDENCE_NONE;
    bool by_address = exception_kind(warp->exception)->of_address && memory_op_decode(access).kind;
    for (int widely = 0; by_address && widely < 2 && suspects.evidence == EVIDENCE_NONE; widely++)
        judge_addresses(target, warp, access, widely, &suspects);
    bool alone =
        !(suspects.lanes & (suspects.lanes - 1)) && warp_pc(warp) == warp->error_pc + INSTRUCTION_BYTES;
    if (alone && lanes_at(warp, warp_pc(warp)) == suspects.lanes)
        suspects.evidence = EVIDENCE_HARDWARE;
    if (suspects.evidence == EVIDENCE_NONE)
        compare_variables(target, warp, &suspects);
    return suspects;
}
