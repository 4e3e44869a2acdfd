/* A command that waits for a block to start. */
#include "core/commands/answer.h"
#include "core/commands/outcome.h"

/* Stops at the kernel's first line in that block. */
static Breakpoint *break_in_block(Session *session, Code entry, Dim3 block, Error *error)
{
    char *text =
        formatted("blockIdx.x == %u && blockIdx.y == %u && blockIdx.z == %u", block.x, block.y, block.z);
    entry.offset = function_body(entry.function);
    Breakpoint *breakpoint =
        breakpoints_add(&session->breakpoints, (Spec){.kind = SPEC_ADDRESS, .number = code_address(entry)},
                        "a block's start", expression_parse(text, error));
    breakpoint->temporary = true;
    free(text);
    return breakpoint;
}

/* Other breakpoints would stop every block on the way, so they sit this move out. */
static bool run_to_block(Session *session, Code entry, Dim3 block, Answer *answer)
{
    Breakpoints *breakpoints = &session->breakpoints;
    Numbers resting = breakpoints_rest(breakpoints);
    unsigned own = break_in_block(session, entry, block, &answer->error)->number;
    bool moved = session_move(session, (Move){.kind = MOVE_CONTINUE}, &answer->error);
    if (breakpoints_find(breakpoints, own))
        breakpoints_delete(breakpoints, breakpoints_find(breakpoints, own));
    if (moved)
        answer_outcome(session, answer);
    breakpoints_wake(breakpoints, &resting);
    return moved;
}

static bool await_block(Session *session, const char *arguments, Answer *answer)
{
    (void)arguments;
    if (!session_need_kernel(session, &answer->error))
        return false;
    const Snapshot *snapshot = session->target->snapshot;
    const Grid *grid = session_grid(session);
    Dim3 block = dim3_unflatten(session->focus.block, grid->blocks);
    Code entry = target_code(session->target, grid->entry);
    if (snapshot_block_warps(snapshot, session->focus).count)
        return refuse(answer, "block %s has started already", dim3_text(block).text);
    if (snapshot_absent_block(snapshot, grid, session->focus.block) == BLOCK_FINISHED)
        return refuse(answer, "block %s has finished: `run` starts the program again", dim3_text(block).text);
    if (!entry.function)
        return refuse(answer, "the kernel's code cannot be read, so there is nowhere to wait for the block");
    return run_to_block(session, entry, block, answer);
}

const Command await_commands[] = {
    {"await block", "", "", "run until the focus block starts, past other breakpoints", await_block, false},
    {0},
};
