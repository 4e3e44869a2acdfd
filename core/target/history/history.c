#include "core/target/history/history.h"

#include "core/base/text.h"

enum { LIVE_BUDGET = 48 << 20 };

static size_t snapshot_bytes(const Snapshot *snapshot)
{
    return sizeof(Still) + snapshot->warps.count * (sizeof(Warp) + sizeof(uint32_t));
}

static void release(History *history, Still *still)
{
    history->snapshot_bytes -= snapshot_bytes(still->snapshot);
    snapshot_release(still->snapshot);
    free(still->moved);
}

void history_forget(History *history)
{
    EACH (still, &history->stills)
        release(history, still);
    list_free(&history->stills);
    store_free(&history->store);
    history->current = 0;
}

static void narrow(History *history, Still *still, ThreadId launch, const Numbers *blocks)
{
    const Grid *grid = snapshot_grid(still->snapshot, launch.device, launch.grid);
    Still narrowed = *still;
    Snapshot *snapshot = narrowed.snapshot = snapshot_new();
    LIST(uint32_t) moved = {0};
    EACH (block, blocks) {
        launch.block = *block;
        Warps warps = snapshot_block_warps(still->snapshot, launch);
        EACH (warp, &warps) {
            list_push(&snapshot->warps, *warp);
            list_push(&moved, still_moved(still, warp));
        }
    }
    if (snapshot->warps.count)
        list_push(&snapshot->grids, *grid);
    snapshot->partial = still->snapshot->partial ||
                        snapshot->warps.count < snapshot_grid_warps(still->snapshot, launch).count;
    snapshot->has_idle_sm = still->snapshot->has_idle_sm;
    snapshot->orphan = still->snapshot->orphan;
    narrowed.moved = moved.at;
    release(history, still);
    *still = narrowed;
    history->snapshot_bytes += snapshot_bytes(snapshot);
}

void history_narrow_last(History *history, ThreadId launch, const Numbers *blocks)
{
    Still *last = history->stills.count ? &history->stills.at[history->stills.count - 1] : NULL;
    if (!last || last->outcome.reason == STOP_EXITED)
        return;
    narrow(history, last, launch, blocks);
    if (!last->snapshot->warps.count && last->outcome.reason != STOP_FAULT)
        release(history, &history->stills.at[--history->stills.count]);
    history->current = MAX(history->stills.count, 1) - 1;
}

/* Of an old stop on a large grid, only the focus block's map is worth its memory. */
static void thin(History *history, Still *still)
{
    ThreadId focus = still->outcome.thread;
    size_t warps = snapshot_block_warps(still->snapshot, focus).count;
    if (warps && warps < still->snapshot->warps.count)
        narrow(history, still, focus, &(Numbers){&focus.block, 1, 1});
}

static void keep_to_budget(History *history)
{
    for (size_t i = 0; i + 2 < history->stills.count && history->snapshot_bytes > history->budget / 2; i++)
        thin(history, &history->stills.at[i]);
    if (history->snapshot_bytes + history->store.bytes <= history->budget)
        return;
    size_t dropped = history->stills.count / 2;
    for (size_t i = 0; i < dropped; i++)
        release(history, &history->stills.at[i]);
    history->stills.count -= dropped;
    memmove(history->stills.at, history->stills.at + dropped, history->stills.count * sizeof(Still));
    const Still *oldest = history->stills.at;
    uint32_t earliest_move = oldest->stamp;
    for (size_t i = 0; dropped && i < oldest->snapshot->warps.count; i++)
        earliest_move = MIN(earliest_move, oldest->moved[i]);
    store_forget_before(&history->store, oldest->stamp, earliest_move);
}

static uint32_t *find_moves(const History *history, const Still *still)
{
    const Still *before = history->stills.count ? &history->stills.at[history->stills.count - 1] : NULL;
    uint32_t *moved = allocate(still->snapshot->warps.count, sizeof *moved), *next = moved;
    EACH (warp, &still->snapshot->warps) {
        const Warp *old = before ? snapshot_twin(before->snapshot, warp, (size_t)(next - moved)) : NULL;
        *next++ = old && old->moves == warp->moves && old->sm == warp->sm && old->slot == warp->slot
                      ? still_moved(before, old)
                      : still->stamp;
    }
    return moved;
}

void history_add(History *history, Still still)
{
    /* The failed call itself is not kept. */
    still.outcome.reason = still.outcome.reason == STOP_API_ERROR ? STOP_INTERRUPT : still.outcome.reason;
    still.stamp = history->stamps = MAX(still.stamp, history->stamps + 1);
    still.moved = still.moved ? still.moved : find_moves(history, &still);
    list_push(&history->stills, still);
    history->snapshot_bytes += snapshot_bytes(still.snapshot);
    keep_to_budget(history);
    history->current = history->stills.count - 1;
}

bool history_is_past(const History *history)
{
    return history && history->back_end && history->current + 1 < history->stills.count;
}

bool history_reviews(const History *history, const Move *move)
{
    return history->back_end && move->kind != MOVE_START &&
           (history_is_past(history) || move->backward || move->kind == MOVE_GO_TO);
}

void history_show(Target *target, size_t index)
{
    History *history = target->history;
    const Still *still = &history->stills.at[history->current = index];
    Thread thread = snapshot_thread(still->snapshot, still->outcome.thread);
    target_show(target, snapshot_hold(still->snapshot));
    target->unentered = (struct Unentered){thread.warp ? thread_pc(thread) : 0, still->outcome.unentered};
    size_t back = history->stills.count - 1 - index;
    snprintf(history->past_kind, sizeof history->past_kind, "the past, %zu stop%s back", back, plural(back));
    target->kind = history_is_past(history) ? history->past_kind : history->own_kind;
    target->started = !history->back_end || history_is_past(history) || still->outcome.reason != STOP_EXITED;
}

void history_before_write(Target *target, Thread thread)
{
    History *history = target->history;
    if (!history->stills.count)
        return;
    Still still = history->stills.at[history->current];
    bool again = history->current && history->stills.at[history->current - 1].snapshot == still.snapshot;
    still.snapshot = snapshot_hold(still.snapshot);
    still.moved = duplicate(still.moved, still.snapshot->warps.count * sizeof *still.moved);
    still.stamp = history->stamps + 1;
    still.moved[thread.warp - still.snapshot->warps.at] = still.stamp;
    if (again)
        release(history, &history->stills.at[--history->stills.count]);
    history_add(history, still);
}

static bool move(Target *target, const Move *move, Outcome *outcome, Error *error)
{
    History *history = target->history;
    if (!history->back_end || history_reviews(history, move))
        return history_seek(target, move, outcome, error);
    target->kind = history->own_kind;
    uint32_t process = target->process;
    history->bypassed = true;
    bool moved = history->back_end->move(target, move, outcome, error);
    history->bypassed = false;
    /* Old stops mean nothing without the code that they stood in. */
    if (move->kind == MOVE_START || history->code_epoch != target->code_epoch || process != target->process ||
        (!moved && !target->started && !history->every_line))
        history_forget(history);
    history->code_epoch = target->code_epoch;
    bool changed =
        moved || !history->stills.count || history->stills.at[history->current].snapshot != target->snapshot;
    if (changed && !history->switched_off && (target->snapshot || (moved && history->stills.count)))
        history_add(history,
                    (Still){.snapshot = target->snapshot ? snapshot_hold(target->snapshot) : snapshot_new(),
                            .outcome = moved ? *outcome
                                             : (Outcome){.reason = STOP_INTERRUPT, .thread = move->thread}});
    return moved;
}

/* The stops are of one process, so they begin anew with another. */
static void follow_process(Target *target, uint32_t former, Outcome outcome)
{
    History *history = target->history;
    history->bypassed = false;
    if (target->process == former)
        return;
    history_forget(history);
    history->code_epoch = target->code_epoch;
    if (target->snapshot && !history->switched_off)
        history_add(history, (Still){.snapshot = snapshot_hold(target->snapshot), .outcome = outcome});
}

/* Only in the present, where the target has the back end's own snapshot. */
static uint32_t leave_to_back_end(Target *target)
{
    target->history->bypassed = true;
    return target->process;
}

static bool select_rank(Target *target, unsigned rank, Error *error)
{
    uint32_t former = leave_to_back_end(target);
    bool selected = target->history->back_end->select_rank(target, rank, error);
    follow_process(target, former, (Outcome){.reason = STOP_INTERRUPT});
    return selected;
}

static bool gather(Target *target, int rank, Outcome *outcome)
{
    uint32_t former = leave_to_back_end(target);
    bool found = target->history->back_end->gather(target, rank, outcome);
    follow_process(target, former, found ? *outcome : (Outcome){0});
    return found;
}

static Absence read_waits(Target *target, const Warp *warp, uint32_t states[WARP_LANES])
{
    return history_is_past(target->history) ? "not kept at this stop"
                                            : target->history->back_end->read_waits(target, warp, states);
}

static bool write_dump(Target *target, const char *path, Error *error)
{
    if (history_is_past(target->history))
        return fail(error, "only the present can be dumped: `timeline end` returns to it");
    return target->history->back_end->write_dump(target, path, error);
}

static void kill_program(Target *target)
{
    history_forget(target->history);
    target->kind = target->history->own_kind;
    target->history->back_end->kill(target);
}

static void close_history(Target *target)
{
    History *history = target->history;
    history_forget(history);
    EACH (source, &history->sources) {
        free(source->path);
        list_free(&source->text);
    }
    EACH (image, &history->images)
        list_free(image);
    list_free(&history->sources);
    list_free(&history->images);
    if (history->back_end)
        history->back_end->close(target);
    else
        free(target);
    free(history);
}

static History *interpose(Target *target, const TargetOps *back_end)
{
    History *history = target->history = NEW(History);
    *history = (History){.budget = back_end && back_end->move ? LIVE_BUDGET : SIZE_MAX,
                         .back_end = back_end,
                         .own_kind = target->kind};
    history->ops = back_end ? *back_end : (TargetOps){0};
    history->ops.move = !back_end || back_end->move ? move : NULL;
    history->ops.write_dump = history->ops.write_dump ? write_dump : NULL;
    history->ops.kill = history->ops.kill ? kill_program : NULL;
    history->ops.select_rank = history->ops.select_rank ? select_rank : NULL;
    history->ops.gather = history->ops.gather ? gather : NULL;
    history->ops.read_waits = history->ops.read_waits ? read_waits : NULL;
    history->ops.close = close_history;
    history_keep_reads(&history->ops);
    target->ops = &history->ops;
    return history;
}

void history_attach(Target *target)
{
    History *history = interpose(target, target->ops);
    if (target->snapshot)
        history_add(history, (Still){.snapshot = snapshot_hold(target->snapshot)});
}

static uint8_t *fetch_image(void *owner, const Module *module)
{
    const Buffer *image = &((History *)owner)->images.at[module->handle];
    return duplicate(image->at, image->count);
}

Target *history_new_recording(void)
{
    Target *target = NEW(Target);
    *target = (Target){.kind = "recording", .started = true, .used_cuda = true};
    target->modules = (Modules){.fetch = fetch_image, .owner = interpose(target, NULL)};
    return target;
}
