/* Commands that choose the thread and the frame. */
#include <inttypes.h>

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/host_commands.h"
#include "core/control/coordinates.h"
#include "core/eval/format.h"
#include "core/symbols/names.h"

typedef enum { DEVICE, KERNEL, GRID, BLOCK, THREAD, SM, WARP, LANE, COORDINATES } Coordinate;

static const char *const coordinate_names[] = {"device", "kernel", "grid", "block",
                                               "thread", "sm",     "warp", "lane"};

typedef struct {
    bool given[COORDINATES];
    Dim3 value[COORDINATES];
} Wanted;

static bool parse_wanted(const char *arguments, Wanted *wanted, Answer *answer)
{
    *wanted = (Wanted){0};
    while (*arguments) {
        size_t which = 0;
        while (which < COORDINATES && !take_word(&arguments, coordinate_names[which]))
            which++;
        if (which == COORDINATES)
            return refuse(answer,
                          "cannot read `%s`: write, for one, `cuda block (1,0,0) thread 5`; there are also "
                          "kernel, grid, device, sm, warp and lane",
                          arguments);
        wanted->given[which] = take_dim3(&arguments, &wanted->value[which]);
        if (which != BLOCK && which != THREAD && (wanted->value[which].y || wanted->value[which].z))
            return refuse(answer, "`%s` takes one number", coordinate_names[which]);
    }
    return true;
}

static bool choose_grid(const Snapshot *snapshot, const Wanted *wanted, ThreadId *id, Answer *answer)
{
    if (!wanted->given[DEVICE] && !wanted->given[KERNEL] && !wanted->given[GRID])
        return true;
    const Grid *found = NULL;
    EACH (grid, &snapshot->grids) {
        if ((wanted->given[DEVICE] && grid->device != wanted->value[DEVICE].x) ||
            (wanted->given[GRID] && grid->id != wanted->value[GRID].x) ||
            (wanted->given[KERNEL] && grid - snapshot->grids.at != wanted->value[KERNEL].x))
            continue;
        if (grid->id == id->grid && grid->device == id->device)
            return true;
        found = found ? found : grid;
    }
    if (!found && !wanted->given[KERNEL] && !wanted->given[GRID])
        return refuse(answer, "no kernel is on device %u: `info cuda kernels` lists them all",
                      wanted->value[DEVICE].x);
    if (!found)
        return refuse(answer, "no such kernel is on the GPU: `info cuda kernels` lists them");
    *id = thread_id(snapshot_nearest(snapshot, (ThreadId){.grid = found->id, .device = found->device}));
    return true;
}

/* Beside `sm`, a warp is the hardware's slot, as in cuda-gdb. Alone it is a row of the focus block. */
static bool choose_sm(const Snapshot *snapshot, const Wanted *wanted, ThreadId *id, Answer *answer)
{
    EACH (warp, &snapshot->warps) {
        if (warp->device == id->device && warp->sm == wanted->value[SM].x &&
            (!wanted->given[WARP] || warp->slot == wanted->value[WARP].x)) {
            *id = thread_id(warp_leader(warp));
            return true;
        }
    }
    return refuse(answer, "SM %u has no %s: `info cuda warps` lists those of the focus block",
                  wanted->value[SM].x, wanted->given[WARP] ? "warp in that slot" : "warp");
}

static bool choose_thread(const Snapshot *snapshot, const Wanted *wanted, ThreadId *id, Answer *answer)
{
    const Grid *grid = snapshot_grid(snapshot, id->device, id->grid);
    if (wanted->given[BLOCK] && !dim3_within(wanted->value[BLOCK], grid->blocks))
        return refuse(answer, "no block %s: the grid's size is %s", dim3_text(wanted->value[BLOCK]).text,
                      dim3_text(grid->blocks).text);
    if (wanted->given[THREAD] && !dim3_within(wanted->value[THREAD], grid->threads))
        return refuse(answer, "no thread %s: a block's size is %s", dim3_text(wanted->value[THREAD]).text,
                      dim3_text(grid->threads).text);
    uint64_t warps = (dim3_volume(grid->threads) + WARP_LANES - 1) / WARP_LANES;
    bool by_row = wanted->given[WARP] && !wanted->given[SM];
    if ((by_row && wanted->value[WARP].x >= warps) || wanted->value[LANE].x >= WARP_LANES)
        return refuse(answer, "a block has warps 0 to %" PRIu64 ", and a warp lanes 0 to 31", warps - 1);
    if (wanted->given[BLOCK])
        id->block = dim3_flatten(wanted->value[BLOCK], grid->blocks);
    if (wanted->given[THREAD])
        id->thread = (uint32_t)dim3_flatten(wanted->value[THREAD], grid->threads);
    if (by_row)
        id->thread = wanted->value[WARP].x * WARP_LANES + id->thread % WARP_LANES;
    if (wanted->given[LANE])
        id->thread += wanted->value[LANE].x - id->thread % WARP_LANES;
    bool exact = wanted->given[THREAD] || wanted->given[LANE];
    if (!exact &&
        (by_row ? snapshot_warp(snapshot, *id) != NULL : snapshot_block_warps(snapshot, *id).count > 0))
        *id = thread_id(snapshot_nearest(snapshot, *id));
    if (snapshot_thread(snapshot, *id).warp)
        return true;
    return refuse(answer, "block %s thread %s %s", dim3_text(dim3_unflatten(id->block, grid->blocks)).text,
                  dim3_text(dim3_unflatten(id->thread, grid->threads)).text,
                  snapshot_why_absent(snapshot, *id));
}

static bool cuda(Session *session, const char *arguments, Answer *answer)
{
    const Snapshot *snapshot = session->target->snapshot;
    Wanted wanted;
    ThreadId id = session->focus;
    if (!parse_wanted(arguments, &wanted, answer) || !session_need_kernel(session, &answer->error) ||
        !choose_grid(snapshot, &wanted, &id, answer) ||
        (wanted.given[SM] && !choose_sm(snapshot, &wanted, &id, answer)) ||
        !choose_thread(snapshot, &wanted, &id, answer))
        return false;
    if (memchr(wanted.given, true, sizeof wanted.given))
        session_focus(session, id);
    Thread thread = session_thread(session);
    size_t kernel = (size_t)(session_grid(session) - snapshot->grids.at);
    put_number(answer->json, "kernel", kernel);
    say(answer, "kernel %zu, warp %u lane %u (device %u, sm %u, slot %u)\n", kernel, thread.warp->number,
        thread.lane, thread.warp->device, thread.warp->sm, thread.warp->slot);
    answer_position(session, answer);
    return true;
}

static void say_arguments(const Context *context, Answer *answer)
{
    const Scope *scope = frame_scope(&context->frame);
    while (scope && scope_outer(scope))
        scope = scope_outer(scope);
    for (Variable *variable = scope ? scope->variables : NULL; variable && variable->is_parameter;
         variable = variable->next) {
        Value value = value_referent(context, value_of_variable(context, variable));
        TypeKind kind = type_plain(value.type)->kind;
        say(answer, "%s%s=", variable == scope->variables ? "" : ", ", variable->name);
        if (kind == TYPE_STRUCT || kind == TYPE_ARRAY)
            say(answer, "...");
        else if (value_format(context, value, 0, &answer->text))
            say(answer, "?");
    }
}

static bool backtrace(Session *session, const char *arguments, Answer *answer)
{
    uint64_t most = UINT64_MAX;
    Stack stack;
    Context context;
    if (*arguments && (!take_number(&arguments, &most) || *arguments))
        return refuse(answer, "the argument is how many frames to show");
    json_t *frames = put_array(answer->json, "frames");
    if (session_failed_call(session)) {
        answer_failed_call_stack(session, answer);
        return true;
    }
    if (!session_context(session, &stack, &context, &answer->error))
        return false;
    for (size_t number = 0; number < most && stack_frame(&stack, number, &context.frame); number++) {
        const Frame *frame = &context.frame;
        json_t *object = append_object(frames);
        put_text(object, "function", frame_function(frame));
        put_line(object, frame->line);
        put_flag(object, "inlined", frame->inlined);
        say(answer, "#%-2zu %s (", number, name_shortened(frame_function(frame)));
        say_arguments(&context, answer);
        if (frame->line.file)
            say(answer, ") at %s:%u%s\n", base_name(frame->line.file), frame->line.number,
                frame->inlined ? ", inlined" : "");
        else
            say(answer, ") at offset 0x%x\n", frame->code.offset);
    }
    if (stack.broken) {
        put_text(answer->json, "incomplete", stack.broken);
        say(answer, "there may be more frames: %s\n", stack.broken);
    }
    stack_close(&stack);
    answer_launch_site(session, answer);
    return true;
}

/* `direction` is 1 for outwards, -1 for inwards, and 0 when the argument is the frame itself. */
static bool select_frame(Session *session, const char *arguments, int direction, Answer *answer)
{
    uint64_t number = direction ? 1 : session->frame;
    Stack stack;
    Context context;
    if (*arguments && (!take_number(&arguments, &number) || *arguments))
        return refuse(answer, "the argument is a number, as `backtrace` shows them");
    if (!session_context(session, &stack, &context, &answer->error))
        return false;
    stack_frame(&stack, SIZE_MAX, &context.frame);
    uint64_t last = stack.frames.count - 1, current = session->frame;
    stack_close(&stack);
    if (!direction && number > last)
        return refuse(answer, "no frame %" PRIu64 ": the outermost is %" PRIu64, number, last);
    if (direction && number && current == (direction > 0 ? last : 0))
        return refuse(answer, "this is the %s frame already", direction > 0 ? "outermost" : "innermost");
    session->frame = (uint32_t)(!direction      ? number
                                : direction > 0 ? current + MIN(number, last - current)
                                                : current - MIN(number, current));
    session->listed = (Line){0};
    say(answer, "#%u ", session->frame);
    answer_position(session, answer);
    return true;
}

static bool frame(Session *session, const char *arguments, Answer *answer)
{
    return select_frame(session, arguments, 0, answer);
}

static bool up(Session *session, const char *arguments, Answer *answer)
{
    return select_frame(session, arguments, 1, answer);
}

static bool down(Session *session, const char *arguments, Answer *answer)
{
    return select_frame(session, arguments, -1, answer);
}

const Command focus_commands[] = {
    {"cuda", "", "[device D] [kernel K] [block B] [thread T] [sm S] [warp W] [lane L]",
     "switch the focus, or show it", cuda, false},
    {"backtrace", "bt where", "[COUNT]", "list the focus thread's frames", backtrace, false},
    {"frame", "f", "[NUMBER]", "select a frame, or show it", frame, false},
    {"up", "", "[COUNT]", "select the caller's frame", up, true},
    {"down", "", "[COUNT]", "select the callee's frame", down, true},
    {0},
};
