#include "core/eval/access.h"

#include <inttypes.h>

#include "core/base/text.h"
#include "core/eval/evaluate.h"

enum { WIDEST_ACCESS = 16 };

const char *space_name(Space space)
{
    static const char *const names[] = {[SPACE_GENERIC] = "generic",
                                        [SPACE_GLOBAL] = "global",
                                        [SPACE_SHARED] = "shared",
                                        [SPACE_LOCAL] = "local",
                                        [SPACE_PARAMETER] = "parameter"};
    return names[space];
}

static Touch touch_of(Target *target, Thread thread, Viewpoint viewpoint, const Expression *expression)
{
    Stack stack;
    Context context = {.stack = &stack};
    Value value;
    Error ignored;
    Touch touch = {.absent = "the expression means nothing in this thread"};
    stack_open(&stack, target, thread);
    viewpoint_frame(viewpoint, &stack, &context.frame);
    if (evaluate(&context, expression, &value, &ignored)) {
        value = value_referent(&context, value);
        touch.absent = value.in_memory ? NULL : intern(value.absent ? value.absent : "it is not in memory");
        touch.address = value.address;
        touch.space = target_resolve(target, thread, value.space, &touch.address);
    }
    stack_close(&stack);
    return touch;
}

static uint32_t lanes_in(const Access *access, Space space)
{
    uint32_t lanes = 0;
    EACH_LANE (lane, access->lanes)
        if (!access->touches[lane].absent && access->touches[lane].space == space)
            lanes |= 1u << lane;
    return lanes;
}

/* The different units of so many bytes that these lanes touch. */
static Numbers units_touched(const Access *access, uint32_t lanes, uint64_t unit)
{
    Numbers units = {0};
    EACH_LANE (lane, lanes)
        for (uint64_t byte = 0; byte < access->size; byte++)
            numbers_add(&units, (access->touches[lane].address + byte) / unit);
    return units;
}

/* A pass serves 128 bytes: the whole warp's words, a half's 8-byte values or a quarter's 16-byte ones. Lanes
 * that want the same word share it. */
static void count_conflicts(Access *access, uint32_t lanes)
{
    unsigned together = access->size <= 4 ? 32 : access->size <= 8 ? 16 : 8;
    for (unsigned first = 0; first < WARP_LANES; first += together) {
        uint32_t group = (uint32_t)(((1ull << together) - 1) << first);
        Numbers words = units_touched(access, lanes & group, BANK_BYTES);
        unsigned asked[BANKS] = {0}, worst = 0;
        EACH (word, &words)
            asked[*word % BANKS]++;
        for (unsigned bank = 0; bank < BANKS; bank++) {
            access->bank_words[bank] = MAX(access->bank_words[bank], asked[bank]);
            worst = MAX(worst, asked[bank]);
        }
        access->ways = MAX(access->ways, worst);
        access->wavefronts += worst;
        list_free(&words);
    }
}

static void count_sectors(Access *access, uint32_t lanes)
{
    Numbers sectors = units_touched(access, lanes, SECTOR_BYTES), bytes = units_touched(access, lanes, 1);
    access->sectors = sectors.count;
    access->least_sectors = (bytes.count + SECTOR_BYTES - 1) / SECTOR_BYTES;
    list_free(&sectors);
    list_free(&bytes);
}

static const char *verdict_of(const Access *access, Arena *arena)
{
    Buffer text = {0};
    unsigned unknown = 0;
    EACH_LANE (lane, access->lanes)
        unknown += access->touches[lane].absent || access->touches[lane].space == SPACE_GENERIC;
    if (access->ways > 1)
        buffer_print(&text, "shared memory: %u-way bank conflict; ", access->ways);
    else if (access->ways)
        buffer_add_text(&text, "shared memory: no bank conflict; ");
    if (access->sectors)
        buffer_print(&text, "global memory: %" PRIu64 " sector%s of 32 bytes, %s; ", access->sectors,
                     plural(access->sectors),
                     access->sectors == access->least_sectors
                         ? "the fewest possible"
                         : arena_format(arena, "where %" PRIu64 " would do", access->least_sectors));
    if (lanes_in(access, SPACE_LOCAL))
        buffer_add_text(&text, "local memory: each lane has its own; ");
    if (lanes_in(access, SPACE_PARAMETER))
        buffer_add_text(&text, "a kernel parameter, in the constant bank; ");
    if (unknown)
        buffer_print(&text, "unknown in %u lane%s; ", unknown, plural(unknown));
    buffer_cut(&text, text.count - MIN(text.count, strlen("; ")));
    return buffer_finish(&text, arena);
}

bool access_study(const Context *context, Viewpoint viewpoint, const Expression *expression, Access *access,
                  Arena *arena, Error *error)
{
    const Thread focus = context->stack->thread;
    Value value;
    if (!evaluate(context, expression, &value, error))
        return false;
    value = value_referent(context, value);
    if (!value.in_memory && !value.absent)
        return fail(error, "`%s` is not in memory: give an element, as in `access tile[threadIdx.x][k]`",
                    expression->text);
    *access = (Access){.size = type_size(value.type)};
    if (!access->size || access->size > WIDEST_ACCESS)
        return fail(error,
                    "one access moves 1 to 16 bytes, and `%s` has %" PRIu64 ": give one element or member",
                    expression->text, access->size);
    EACH_LANE (lane, focus.warp->valid) {
        if (focus.warp->pc[lane] != thread_pc(focus))
            continue;
        access->lanes |= 1u << lane;
        access->touches[lane] =
            touch_of(context->stack->target, (Thread){focus.warp, lane}, viewpoint, expression);
    }
    count_conflicts(access, lanes_in(access, SPACE_SHARED));
    count_sectors(access, lanes_in(access, SPACE_GLOBAL));
    access->verdict = verdict_of(access, arena);
    return true;
}
