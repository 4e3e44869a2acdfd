/* `info cuda ...`: what is on the GPU, from devices down to lanes. */
#include <inttypes.h>

#include "core/base/text.h"
#include "core/commands/answer.h"
#include "core/commands/thread_json.h"
#include "core/explain/census.h"
#include "core/symbols/names.h"

static char star(bool in_focus)
{
    return in_focus ? '*' : ' ';
}

static void say_place(Answer *answer, Line line, const char *symbol, uint32_t offset)
{
    if (line.file)
        say(answer, "%s:%u", base_name(line.file), line.number);
    else
        say(answer, "%s+0x%x", name_shortened(name_for_display(symbol)), offset);
}

static void answer_pc(Target *target, uint64_t pc, json_t *object, Answer *answer)
{
    Code code = target_code(target, pc);
    Line line = target_site(target, pc).line;
    put_address(object, "pc", pc);
    put_line(object, line);
    say(answer, "0x%" PRIx64 " ", pc);
    say_place(answer, line, code.function ? code.function->symbol : "??", code.offset);
    say(answer, "\n");
}

static void say_places(Answer *answer, const Census *census)
{
    enum { MOST_PLACES = 32 };
    for (size_t i = 0; i < MIN(census->groups.count, MOST_PLACES); i++) {
        const Group *group = &census->groups.at[i];
        say(answer, " ");
        say_place(answer, group->line, group->symbol, group->offset);
    }
    say(answer, census->groups.count > MOST_PLACES ? " …\n" : "\n");
}

/* What a listing is about: the focus, or the thread that `cuda` would choose with the same arguments. */
typedef struct {
    ThreadId thread;
    const Grid *grid;
    Warps warps; /* of the grid, or of the block or warp that the arguments name */
} Subject;

static bool choose_subject(Session *session, const char *arguments, Subject *subject, Answer *answer)
{
    if (!session_need_kernel(session, &answer->error))
        return false;
    subject->thread = session->focus;
    if (*arguments) {
        const ThreadId focus = session->focus;
        const uint32_t frame = session->frame;
        char *command = formatted("cuda %s", arguments);
        Answer chosen;
        command_execute(session, command, &chosen);
        subject->thread = session->focus;
        session_focus(session, focus);
        session->frame = frame;
        answer->error = chosen.error;
        free(command);
        answer_free(&chosen);
        if (!chosen.ok)
            return false;
    }
    const Snapshot *snapshot = session->target->snapshot;
    subject->grid = snapshot_grid(snapshot, subject->thread.device, subject->thread.grid);
    if (strcasestr(arguments, "warp") || strcasestr(arguments, "thread") || strcasestr(arguments, "lane"))
        subject->warps = (Warps){snapshot_warp(snapshot, subject->thread), 1};
    else if (strcasestr(arguments, "block") || strcasestr(arguments, "sm"))
        subject->warps = snapshot_block_warps(snapshot, subject->thread);
    else
        subject->warps = snapshot_grid_warps(snapshot, subject->thread);
    return true;
}

static bool same_block(ThreadId a, ThreadId b)
{
    return a.device == b.device && a.grid == b.grid && a.block == b.block;
}

static void answer_device(Session *session, const Grid *first, Answer *answer)
{
    Target *target = session->target;
    const Function *kernel = target_code(target, first->entry).function;
    uint64_t kernels = 0, warps = 0, threads = 0;
    Numbers sms = {0};
    EACH (grid, &target->snapshot->grids)
        kernels += grid->device == first->device;
    EACH (warp, &target->snapshot->warps) {
        if (warp->device != first->device)
            continue;
        numbers_add(&sms, warp->sm);
        warps++;
        threads += (uint64_t)__builtin_popcount(warp->valid);
    }
    json_t *object = append_object(json_object_get(answer->json, "devices"));
    put_number(object, "device", first->device);
    put_text(object, "name", target->device_name);
    put_flag(object, "current", first->device == session->focus.device);
    put_number(object, "kernels", kernels);
    put_number(object, "busy_sms", sms.count);
    put_number(object, "warps", warps);
    put_number(object, "threads", threads);
    say(answer, "%c device %u: %s", star(first->device == session->focus.device), first->device,
        target->device_name);
    if (kernel) {
        put_number(object, "architecture", kernel->image->architecture);
        say(answer, ", sm_%u code", kernel->image->architecture);
    }
    say(answer, ", %" PRIu64 " kernel%s, %" PRIu64 " thread%s in %" PRIu64 " warp%s on %zu SM%s\n", kernels,
        plural(kernels), threads, plural(threads), warps, plural(warps), sms.count, plural(sms.count));
    list_free(&sms);
}

static bool info_devices(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    if (!session_need_kernel(session, &answer->error))
        return false;
    Numbers seen = {0};
    put_array(answer->json, "devices");
    EACH (grid, &session->target->snapshot->grids)
        if (numbers_add(&seen, grid->device))
            answer_device(session, grid, answer);
    list_free(&seen);
    return true;
}

static bool info_kernels(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    if (!session_need_kernel(session, &answer->error))
        return false;
    const Snapshot *snapshot = session->target->snapshot;
    json_t *array = put_array(answer->json, "kernels");
    EACH (grid, &snapshot->grids) {
        const Function *kernel = target_code(session->target, grid->entry).function;
        Warps warps = snapshot_grid_warps(snapshot, (ThreadId){.grid = grid->id, .device = grid->device});
        uint64_t resident = 0;
        EACH (warp, &warps)
            resident += warp == warps.at || warp->block != warp[-1].block;
        json_t *object = append_object(array);
        put_number(object, "kernel", json_array_size(array) - 1);
        put_text(object, "name", kernel ? name_for_display(kernel->symbol) : "??");
        put_flag(object, "current", grid == session_grid(session));
        put_number(object, "device", grid->device);
        put_number(object, "grid", grid->id);
        put_dim3(object, "grid_dim", grid->blocks);
        put_dim3(object, "block_dim", grid->threads);
        put_number(object, "resident_blocks", resident);
        /* A grid that a kernel has launched has a negative number. */
        say(answer, "%c kernel %zu: ", star(grid == session_grid(session)), json_array_size(array) - 1);
        describe_launch(&answer->text, session->target, grid);
        say(answer, ", grid %" PRId64 " on device %u, %" PRIu64 " of %" PRIu64 " blocks resident\n",
            (int64_t)grid->id, grid->device, resident, dim3_volume(grid->blocks));
    }
    return true;
}

static bool info_blocks(Session *session, const char *arguments, Answer *answer)
{
    Subject subject;
    if (!choose_subject(session, arguments, &subject, answer))
        return false;
    json_t *array = put_array(answer->json, "blocks");
    EACH (warp, &subject.warps) {
        if (warp != subject.warps.at && warp->block == warp[-1].block)
            continue;
        ThreadId id = thread_id(warp_leader(warp));
        Dim3 block = dim3_unflatten(warp->block, subject.grid->blocks);
        Warps warps = snapshot_block_warps(session->target->snapshot, id);
        Census census;
        uint64_t threads = 0;
        census_take(&census, session->target, warps);
        EACH (group, &census.groups)
            threads += group->threads;
        json_t *object = append_object(array);
        put_dim3(object, "block", block);
        put_flag(object, "current", same_block(id, session->focus));
        put_number(object, "sm", warp->sm);
        put_number(object, "warps", warps.count);
        put_number(object, "threads", threads);
        say(answer, "%c block %-11s sm %-3u %2zu warp%-1s %4" PRIu64 " thread%-1s ",
            star(same_block(id, session->focus)), dim3_text(block).text, warp->sm, warps.count,
            plural(warps.count), threads, plural(threads));
        say_places(answer, &census);
        census_free(&census);
    }
    uint64_t absent = dim3_volume(subject.grid->blocks) - json_array_size(array);
    if (absent && !*arguments)
        say(answer, "  %" PRIu64 " more %s\n", absent,
            session->target->snapshot->partial ? "not in this recording" : "finished or not yet started");
    return true;
}

static bool info_warps(Session *session, const char *arguments, Answer *answer)
{
    Subject subject;
    if (!choose_subject(session, arguments, &subject, answer))
        return false;
    json_t *array = put_array(answer->json, "warps");
    const Snapshot *snapshot = session->target->snapshot;
    Warps warps = subject.warps.count == 1 && *arguments ? subject.warps
                                                         : snapshot_block_warps(snapshot, subject.thread);
    EACH (warp, &warps) {
        Census census;
        census_take(&census, session->target, (Warps){warp, 1});
        json_t *object = append_object(array);
        put_number(object, "warp", warp->number);
        put_flag(object, "current", warp == snapshot_warp(snapshot, session->focus));
        put_number(object, "sm", warp->sm);
        put_number(object, "warp_slot", warp->slot);
        put_number(object, "live_lanes", warp->valid);
        put_number(object, "active_lanes", warp->active);
        put_address(object, "pc", target_shown_pc(session->target, warp_leader(warp)));
        put_line(object, census.groups.at[census_group(&census, session->target, warp_leader(warp))].line);
        say(answer, "%c warp %-2u sm %u slot %-2u live %08x active %08x ",
            star(warp == snapshot_warp(snapshot, session->focus)), warp->number, warp->sm, warp->slot,
            warp->valid, warp->active);
        say_places(answer, &census);
        census_free(&census);
    }
    return true;
}

static bool info_lanes(Session *session, const char *arguments, Answer *answer)
{
    Subject subject;
    if (!choose_subject(session, arguments, &subject, answer))
        return false;
    const Warp *warp = snapshot_warp(session->target->snapshot, subject.thread);
    if (!warp)
        return session_need_thread(session, &answer->error);
    json_t *array = put_array(answer->json, "lanes");
    EACH_LANE (lane, warp->valid) {
        ThreadId id = thread_id((Thread){warp, lane});
        const char *state = warp->active >> lane & 1 ? "active" : "divergent";
        json_t *object = append_object(array);
        put_number(object, "lane", lane);
        put_flag(object, "current", same_thread(id, session->focus));
        put_text(object, "state", state);
        put_thread(object, subject.grid, id);
        say(answer, "%c lane %-2u %-9s thread %-11s ", star(same_thread(id, session->focus)), lane, state,
            dim3_text(dim3_unflatten(id.thread, subject.grid->threads)).text);
        answer_pc(session->target, target_shown_pc(session->target, (Thread){warp, lane}), object, answer);
    }
    return true;
}

/* Threads in a row that stand on one instruction. */
typedef struct {
    ThreadId first, last;
    uint64_t pc, count;
    bool has_focus;
} Run;

static void answer_run(Target *target, Run run, Coordinates *known, Answer *answer)
{
    const Grid *grid = known->grid;
    json_t *object = append_thread(json_object_get(answer->json, "threads"), known, run.first);
    put_number(object, "count", run.count);
    if (run.has_focus)
        put_flag(object, "current", true);
    say(answer, "%c ", star(run.has_focus));
    describe_thread(&answer->text, grid, run.first);
    if (run.count > 1) {
        put_dim3(object, "to_block", dim3_unflatten(run.last.block, grid->blocks));
        put_dim3(object, "to_thread", dim3_unflatten(run.last.thread, grid->threads));
        say(answer, " to ");
        describe_thread(&answer->text, grid, run.last);
    }
    say(answer, ": %" PRIu64 " at ", run.count);
    answer_pc(target, run.pc, object, answer);
}

static bool info_threads(Session *session, const char *arguments, Answer *answer)
{
    Subject subject;
    if (!choose_subject(session, arguments, &subject, answer))
        return false;
    bool only_one = strcasestr(arguments, "thread") || strcasestr(arguments, "lane");
    uint64_t block_size = dim3_volume(subject.grid->threads);
    Coordinates known = {.grid = subject.grid};
    Run run = {0};
    put_array(answer->json, "threads");
    EACH (warp, &subject.warps) {
        EACH_LANE (lane, only_one ? 1u << subject.thread.thread % WARP_LANES : warp->valid) {
            ThreadId id = thread_id((Thread){warp, lane});
            uint64_t pc = target_shown_pc(session->target, (Thread){warp, lane});
            bool follows =
                id.block * block_size + id.thread == run.last.block * block_size + run.last.thread + 1;
            if (run.count && (pc != run.pc || !follows)) {
                answer_run(session->target, run, &known, answer);
                run.count = 0;
            }
            if (!run.count)
                run = (Run){.first = id, .pc = pc};
            run.last = id;
            run.count++;
            run.has_focus |= same_thread(id, session->focus);
        }
    }
    if (run.count)
        answer_run(session->target, run, &known, answer);
    coordinates_free(&known);
    return true;
}

const Command cuda_commands[] = {
    {"info cuda devices", "", "", "list the GPUs that run a kernel", info_devices, false},
    {"info cuda kernels", "", "", "list the kernels on the GPU", info_kernels, false},
    {"info cuda blocks", "", "[kernel K]", "list the focus grid's resident blocks", info_blocks, false},
    {"info cuda warps", "", "[block B]", "list the focus block's warps", info_warps, false},
    {"info cuda lanes", "", "[block B] [warp W]", "list the focus warp's live lanes", info_lanes, false},
    {"info cuda threads", "", "[block B] [warp W]", "list the focus grid's threads, in runs at one address",
     info_threads, false},
    {0},
};
