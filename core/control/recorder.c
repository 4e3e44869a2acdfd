#include "core/control/recorder.h"

#include <inttypes.h>

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/control/coordinates.h"
#include "core/target/history/recording.h"

const char recording_privacy_note[] =
    "it holds your source code and your program's data: share it as you would those";

/* By its flat index, or by coordinates in brackets. */
static bool take_block(const char **text, const void *owner, uint64_t *flat)
{
    const Grid *grid = owner;
    Dim3 index;
    if (**text != '(')
        return take_number(text, flat) && (!grid || *flat < dim3_volume(grid->blocks));
    if (!take_dim3(text, &index))
        return false;
    *flat = grid ? dim3_flatten(index, grid->blocks) : 0;
    return !grid || dim3_within(index, grid->blocks);
}

bool blocks_parse(const char *text, const Grid *grid, Numbers *blocks, Error *error)
{
    const char *at = skip_space(text);
    do {
        Interval range;
        if (!take_range_of(&at, take_block, grid, &range))
            return fail(error, "cannot record blocks `%s`: list them like 0,2-3,(1,1,0)%s%s", text,
                        grid ? ", within the grid's size of " : "", grid ? dim3_text(grid->blocks).text : "");
        range.last = range.first + MIN(range.last - range.first, MOST_RECORDED_BLOCKS);
        numbers_add_range(blocks, range);
        if (blocks->count > MOST_RECORDED_BLOCKS)
            return fail(error, "at most %d blocks can be recorded", MOST_RECORDED_BLOCKS);
    } while (*at);
    return true;
}

typedef LIST(KeptSource) KeptSources;

static void add_source(Session *session, KeptSources *sources, Numbers *seen, const char *file)
{
    if (!file || !numbers_add(seen, (uintptr_t)file) || path_is_toolkit(file))
        return;
    const Source *source = sources_get(&session->sources, file);
    if (source->missing) {
        session_notice(session, "%s", source->missing);
        return;
    }
    Buffer *text = &list_push(sources, {.path = (char *)file})->text;
    EACH (line, &source->lines)
        buffer_print(text, "%s\n", *line);
}

/* A dump can name any file of the user's as its source, and the user may be about to send the result back. */
static void name_sources(Session *session, const KeptSources *sources)
{
    EACH (source, sources) {
        const char *found_at = sources_get(&session->sources, source->path)->found_at;
        char *real = found_at && !session->launch.path ? realpath(found_at, NULL) : NULL;
        if (real)
            session_notice(session, "the recording has a copy of %s", real);
        free(real);
    }
}

static bool write_history(Session *session, const char *path, Error *error)
{
    ModuleList modules = recording_modules(session->target);
    KeptSources sources = {0};
    Numbers seen = {0};
    EACH (module, &modules) {
        lines_read((*module)->image);
        EACH (function, &(*module)->image->functions)
            for (size_t i = 0; function->address && i < function->rows.count; i++)
                add_source(session, &sources, &seen, function->rows.at[i].line.file);
    }
    bool saved = recording_save(session->target, sources.at, sources.count, path, error);
    if (saved)
        name_sources(session, &sources);
    EACH (source, &sources)
        list_free(&source->text);
    list_free(&sources);
    list_free(&seen);
    list_free(&modules);
    return saved;
}

/* Reading a thread from a GPU is slow, so of a large grid only the focus block is kept. */
static void keep_present(Session *session)
{
    Target *target = session->target;
    Keeper keeper = {.allowance = recording_allowance};
    size_t budget = target->history->budget;
    target->history->budget = LARGEST_RECORDING / 4;
    keeper_keep(&keeper, target, snapshot_block_warps(target->snapshot, session->focus), UINT32_MAX);
    if (!target->ops->move || target->snapshot->warps.count * WARP_LANES <= SMALL_GRID_THREADS)
        EACH (grid, &target->snapshot->grids)
            keeper_keep(
                &keeper, target,
                snapshot_grid_warps(target->snapshot, (ThreadId){.grid = grid->id, .device = grid->device}),
                UINT32_MAX);
    target->history->budget = budget;
    keeper_free(&keeper);
}

bool session_save(Session *session, const char *path, Error *error)
{
    Target *target = session->target;
    if (!target->history && !target->snapshot)
        return fail(error, "a %s has no stops to save", target->kind);
    if (!target->history) {
        history_attach(target);
        target->history->stills.at[0].outcome = session->outcome;
    }
    if (!target->history->stills.count)
        return fail(error, "there is no stop to save: %s",
                    target->history->switched_off ? "`set keep-history on`, and step" : "`run` to one first");
    session->listener.progress(session->listener.owner, "saving", 0, 0);
    if (target->history->back_end) {
        size_t shown = target->history->current;
        struct Unentered unentered = target->unentered;
        bool past = history_is_past(target->history);
        if (past)
            history_show(target, target->history->stills.count - 1);
        if (target->snapshot)
            keep_present(session);
        if (past)
            history_show(target, shown);
        target->unentered = unentered;
    }
    return write_history(session, path, error);
}

typedef struct {
    Session *session;
    const RecordOptions *options;
    Keeper keeper;
    ThreadId launch;
    Numbers waiting; /* chosen blocks that have not been on the GPU yet */
    Numbers running;
    Breakpoint *entry;
} Recorder;

static Warps block_warps(const Recorder *recorder, uint64_t block)
{
    ThreadId id = recorder->launch;
    id.block = block;
    return snapshot_block_warps(recorder->session->target->snapshot, id);
}

static bool choose_blocks(Recorder *recorder, Error *error)
{
    const Grid *grid = session_grid(recorder->session);
    uint64_t blocks = dim3_volume(grid->blocks);
    if (recorder->options->blocks)
        return blocks_parse(recorder->options->blocks, grid, &recorder->waiting, error);
    bool small = blocks <= SMALL_GRID_THREADS / MAX(dim3_volume(grid->threads), WARP_LANES);
    for (uint64_t block = 0; block < (small ? blocks : 1); block++)
        numbers_add(&recorder->waiting, block);
    if (!small)
        session_notice(recorder->session, "recording block 0 of %" PRIu64 "; --blocks chooses others",
                       blocks);
    return true;
}

/* Moves the chosen blocks that have started to `running`, drops those that have ended, and keeps the stop. */
static void take_stock(Recorder *recorder)
{
    Target *target = recorder->session->target;
    for (size_t i = recorder->waiting.count; i--;) {
        if (block_warps(recorder, recorder->waiting.at[i]).count) {
            numbers_add(&recorder->running, recorder->waiting.at[i]);
            list_remove(&recorder->waiting, &recorder->waiting.at[i]);
        }
    }
    Thread faulted = target->snapshot ? snapshot_faulted(target->snapshot) : (Thread){0};
    if (faulted.warp && faulted.warp->grid == recorder->launch.grid)
        numbers_add(&recorder->running, faulted.warp->block);
    for (size_t i = recorder->running.count; i--;)
        if (!block_warps(recorder, recorder->running.at[i]).count)
            list_remove(&recorder->running, &recorder->running.at[i]);
    EACH (block, &recorder->running)
        keeper_keep(&recorder->keeper, target, block_warps(recorder, *block), UINT32_MAX);
    history_narrow_last(target->history, recorder->launch, &recorder->running);
}

/* Only the blocks still to come should stop at the kernel's entry. */
static void await_waiting_blocks(Recorder *recorder)
{
    Buffer condition = {0};
    Error ignored;
    buffer_print(&condition,
                 "(blockIdx.z * 1ul * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x >= %" PRIu64,
                 recorder->waiting.at[0]);
    expression_free(recorder->entry->condition);
    recorder->entry->condition = expression_parse(buffer_text(&condition), &ignored);
    list_free(&condition);
}

static bool record_blocks(Recorder *recorder, Error *error)
{
    Session *session = recorder->session;
    const History *history = session->target->history;
    for (uint64_t ticks = 0;; ticks++) {
        take_stock(recorder);
        session->listener.progress(session->listener.owner, "recording stop", history->stills.count, 0);
        bool launch_over =
            !snapshot_grid(session->target->snapshot, recorder->launch.device, recorder->launch.grid);
        if (launch_over || (!recorder->running.count && !recorder->waiting.count) ||
            session->outcome.reason == STOP_FAULT || bell_rings(&session->interrupt))
            return true;
        if (ticks >= recorder->options->most_stops || history->store.bytes > LARGEST_RECORDING / 4)
            return fail(error,
                        "the kernel goes on past the limit of %" PRIu64 " stops (see --stops) or %d MB",
                        recorder->options->most_stops, LARGEST_RECORDING >> 22);
        if (!recorder->running.count)
            await_waiting_blocks(recorder);
        recorder->entry->enabled = !recorder->running.count;
        breakpoints_bind(&session->breakpoints);
        session->focus = recorder->launch;
        if (!session_move(session,
                          (Move){.kind = recorder->running.count ? MOVE_TICK : MOVE_CONTINUE,
                                 .blocks = recorder->running},
                          error)) {
            take_stock(recorder);
            return false;
        }
    }
}

static bool reach_kernel(Recorder *recorder, Error *error)
{
    Session *session = recorder->session;
    const char *kernel = recorder->options->kernel;
    Spec spec = {.kind = kernel ? SPEC_FUNCTION : SPEC_ANY_KERNEL,
                 .function = kernel ? formatted("%s", kernel) : NULL};
    recorder->entry = breakpoints_add(&session->breakpoints, spec, "", NULL);
    if (!session_move(session, (Move){.kind = MOVE_START}, error))
        return false;
    if (session->outcome.reason != STOP_BREAKPOINT)
        return fail(error, "nothing was recorded: %s",
                    session->outcome.reason == STOP_FAULT ? "an earlier kernel faulted"
                    : recorder->entry->why                ? recorder->entry->why
                                                          : "the kernel was never reached");
    if (!session_line(session).file)
        return fail(error, "no line information in %s: " REBUILD_FOR_LINES, session->name);
    recorder->launch = session->focus;
    return choose_blocks(recorder, error);
}

/* The rest of the program runs freely, and its status ends the recording. */
static bool run_to_end(Recorder *recorder, Error *error)
{
    Session *session = recorder->session;
    History *history = session->target->history;
    breakpoints_delete(&session->breakpoints, recorder->entry);
    if (session->outcome.reason == STOP_EXITED || session->outcome.reason == STOP_FAULT ||
        bell_rings(&session->interrupt))
        return true;
    session->listener.progress(session->listener.owner, "", 0, 0);
    if (!session_move(session, (Move){.kind = MOVE_CONTINUE}, error))
        session_notice(session, "the program could not be run to its end: %s", error->text);
    if (session->outcome.reason != STOP_EXITED || history->stills.count < 2)
        return true;
    return write_history(session, recorder->options->path, error);
}

static void report_fault(Session *session, bool recorded)
{
    Line line = session_line(session);
    char place[256] = "";
    if (line.file)
        snprintf(place, sizeof place, " at %s:%u", base_name(line.file), line.number);
    session_notice(session, "a kernel faulted%s, %s the recording; the program was ended there", place,
                   recorded ? "which is the last stop of" : "after the end of");
}

bool session_record(Session *session, const RecordOptions *options, Error *error)
{
    Recorder recorder = {
        .session = session, .options = options, .keeper = {.allowance = recording_allowance}};
    History *history = session->target->history;
    if (!session->launch.path)
        return fail(error, "only a program can be recorded; `save FILE` makes a recording of a %s",
                    session->target->kind);
    recorder.keeper.allowance.pointed = options->pointed_bytes;
    history->budget = SIZE_MAX;
    history->every_line = true;
    Error trouble;
    bool done = reach_kernel(&recorder, error), whole = done && record_blocks(&recorder, &trouble);
    if (done && !history->stills.count)
        done = fail(error, "nothing was recorded: %.900s",
                    whole ? "the chosen blocks were never seen on the GPU" : trouble.text);
    else if (done && !whole)
        session_notice(session, "the recording ends early: %s", trouble.text);
    done = done && write_history(session, options->path, error);
    size_t stops = history->stills.count;
    bool ends_in_fault = session->outcome.reason == STOP_FAULT;
    done = done && (!whole || run_to_end(&recorder, error));
    if (done && session->outcome.reason == STOP_FAULT)
        report_fault(session, ends_in_fault);
    if (done)
        session_notice(session, "recorded %zu stops in %s; %s", stops, options->path, recording_privacy_note);
    keeper_free(&recorder.keeper);
    list_free(&recorder.waiting);
    list_free(&recorder.running);
    return done;
}
