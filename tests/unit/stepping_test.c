/* The user's moves on a scripted GPU, through tests/programs/steps.cu. Each test runs for every architecture.
 */
#include "tests/unit/unit.h"

#include "core/control/spec.h"
#include "tests/unit/cubins.h"
#include "tests/unit/scripted_machine.h"

enum { BLOCKS = 2, THREADS = 96, RECURSIONS = 3 };

static unsigned architecture;
static bool hasty;
static Scripted *gpu;
static Target *target;
static Reach reach;
static Outcome outcome; /* its thread is the focus */

static uint32_t line(const char *mark)
{
    static Table known; /* the script asks at every branch of every lane */
    static Arena numbers;
    if (!table_get(&known, (uintptr_t)mark))
        table_put(&known, (uintptr_t)mark,
                  arena_copy(&numbers, &(uint32_t){marked_line("steps", mark)}, sizeof(uint32_t)));
    return *(uint32_t *)table_get(&known, (uintptr_t)mark);
}

static uint32_t script(const Fork *fork)
{
    uint32_t here = fork->line;
    if (here == line("descend"))
        return line(fork->depth <= RECURSIONS ? "recurse" : "bottom");
    if (here == line("short") || here == line("looped"))
        return fork->visits < 3 ? here : 0;
    if (here == line("head"))
        return fork->visits < 3 ? line("body") : 0;
    if (here == line("indirect"))
        return line("meet");
    if (here == line("if"))
        return line(fork->thread % 2 ? "then" : "else");
    if (here == line("check"))
        return line(fork->thread == 0 || fork->thread / WARP_LANES == 1 ? "exit" : "survivors");
    if (here == line("handoff"))
        return line(fork->thread < WARP_LANES ? "spin" : "release");
    return here == line("spin") && !numbers_has(&fork->gpu->lines_run, line("release")) ? here : 0;
}

static void launch_as(const char *kernel, uint32_t blocks, uint32_t threads, uint32_t focus)
{
    if (gpu)
        scripted_close(gpu);
    gpu = scripted_open(architecture, kernel, blocks, threads, script);
    gpu->hasty = hasty;
    target = &gpu->machine.target;
    reach = REACH_WARP;
    outcome = (Outcome){.thread = {.grid = gpu->grid.id, .thread = focus}};
}

static void launch(const char *kernel)
{
    launch_as(kernel, BLOCKS, THREADS, 0);
}

static Thread thread_in(uint64_t block, uint32_t thread)
{
    return snapshot_thread(target->snapshot,
                           (ThreadId){.grid = gpu->grid.id, .block = block, .thread = thread});
}

static uint32_t line_of(uint64_t block, uint32_t thread)
{
    Thread found = thread_in(block, thread);
    return found.warp ? target_site(target, thread_pc(found)).line.number : 0;
}

static size_t depth(void)
{
    Returns returns;
    assert_null(target_returns(target, snapshot_thread(target->snapshot, outcome.thread), &returns));
    free(returns.at);
    return returns.count;
}

static void add_addresses(Numbers *addresses, const char *mark)
{
    Matches matches = {0};
    spec_resolve(&(Spec){.kind = SPEC_LINE, .number = line(mark)}, target->modules.all.at[0]->image,
                 &matches);
    EACH (match, &matches)
        numbers_add(addresses, code_address(match->code));
    list_free(&matches);
}

/* Does what a session does around a move. */
static void make(Move move)
{
    Error error;
    move.reach = reach;
    move.thread = outcome.thread;
    move.frame += outcome.unentered;
    gpu->resumes = gpu->slow_resumes = gpu->device_resumes = gpu->instruction_steps = gpu->double_resumes = 0;
    check(machine_move(&gpu->machine, &move, &outcome, &error), "%s", error.text);
    Thread focus = snapshot_thread(target->snapshot, outcome.thread);
    target->unentered = (struct Unentered){focus.warp ? thread_pc(focus) : 0, outcome.unentered};
    list_free(&move.until);
}

static void assert_stop(StopReason reason, const char *mark)
{
    uint32_t at = line_of(outcome.thread.block, outcome.thread.thread);
    check(outcome.reason == reason && at == line(mark),
          "sm_%u stopped at line %u for reason %d, expected @%s", architecture, at, outcome.reason, mark);
}

static void go(MoveKind kind, const char *mark)
{
    ThreadId focus = outcome.thread;
    make((Move){.kind = kind});
    assert_stop(STOP_STEP, mark);
    assert_true(same_thread(outcome.thread, focus));
}

static void go_until(const char *mark)
{
    Move move = {.kind = MOVE_UNTIL};
    add_addresses(&move.until, mark);
    make(move);
    assert_stop(STOP_STEP, mark);
}

static void assert_resumes(unsigned most)
{
    check((hasty || gpu->resumes <= most) && !gpu->slow_resumes && !gpu->device_resumes &&
              !gpu->instruction_steps,
          "sm_%u took %u resumes, %u slow, and %u of the device", architecture, gpu->resumes,
          gpu->slow_resumes, gpu->device_resumes);
}

static void assert_warps(uint64_t block, uint32_t first, const char *mark)
{
    for (uint32_t thread = first * WARP_LANES; thread < THREADS; thread++)
        check(line_of(block, thread) == line(mark), "sm_%u has thread %u at line %u, expected @%s",
              architecture, thread, line_of(block, thread), mark);
}

TEST(a_line_is_one_resume_of_the_focus_warp)
{
    launch("calls");
    const char *marks[] = {"call", "inline", "after", "end"};
    for (size_t i = 0; i < COUNT(marks); i++) {
        go(MOVE_NEXT, marks[i]);
        assert_resumes(1);
        assert_null(outcome.note);
    }
    assert_warps(0, 1, "calls");
    assert_warps(1, 0, "calls");
}

TEST(a_straight_line_is_left_without_stepping_off_a_breakpoint)
{
    launch("calls");
    go(MOVE_NEXT, "call");
    go(MOVE_NEXT, "inline");
    assert_int_equal(gpu->double_resumes, 0);
    go(MOVE_NEXT, "after");
    assert_int_equal(gpu->double_resumes, 0);
}

TEST(a_breakpoint_set_where_a_step_ended_is_not_hit_at_once)
{
    launch_as("calls", 1, WARP_LANES, 0);
    go(MOVE_NEXT, "call");
    add_addresses(&target->breakpoints, "call");
    make((Move){.kind = MOVE_CONTINUE});
    assert_int_equal(outcome.reason, STOP_EXITED);
}

TEST(until_the_line_that_a_step_ended_on_goes_round_the_loop)
{
    launch("loops");
    reach = REACH_BLOCK;
    go_until("body");
    gpu->lines_run.count = 0;
    for (int pass = 1; pass < 3; pass++)
        go_until("body");
    assert_true(numbers_has(&gpu->lines_run, line("tail")));
    go(MOVE_NEXT, "tail");
    go(MOVE_NEXT, "head");
    go(MOVE_NEXT, "past");
    assert_warps(0, 0, "past");
}

TEST(a_loop_on_one_line_is_one_resume)
{
    launch("loops");
    go(MOVE_NEXT, "short");
    go(MOVE_NEXT, "head");
    assert_resumes(1);
}

TEST(next_goes_round_a_loop_and_until_leaves_it)
{
    launch("loops");
    go_until("head");
    for (int pass = 0; pass < 2; pass++) {
        go(MOVE_NEXT, "body");
        go(MOVE_NEXT, "tail");
        go(pass ? MOVE_UNTIL : MOVE_NEXT, pass ? "past" : "head");
        assert_resumes(1);
    }
}

TEST(a_barrier_moves_the_block_even_when_it_is_hidden)
{
    launch("barriers");
    go(MOVE_NEXT, "barrier");
    assert_warps(0, 1, "barriers");
    const char *marks[] = {"direct", "pointer", "indirect", "looped", "store"};
    for (size_t i = 0; i < COUNT(marks); i++) {
        bool plain = line(marks[i]) == line("indirect");
        go(MOVE_NEXT, marks[i]);
        assert_resumes(plain ? 1 : 2);
        assert_warps(0, 1, plain ? "pointer" : marks[i]);
        assert_int_equal(outcome.note == NULL, plain);
    }
    assert_warps(1, 0, "barriers");
}

TEST(a_barrier_is_crossed_from_inside_a_callee)
{
    launch("barriers");
    go_until("direct");
    go(MOVE_STEP, "meet");
    assert_warps(0, 1, "direct");
    go(MOVE_NEXT, "met");
    assert_resumes(2);
    assert_warps(0, 0, "met");
}

TEST(a_step_reaches_the_block_or_everything)
{
    launch("calls");
    reach = REACH_ALL;
    go(MOVE_NEXT, "call");
    assert_resumes(BLOCKS);
    assert_warps(1, 0, "call");
    reach = REACH_BLOCK;
    go(MOVE_NEXT, "inline");
    assert_resumes(1);
    assert_warps(0, 0, "inline");
    assert_warps(1, 0, "call");
}

TEST(warps_on_different_lines_each_step_their_own)
{
    launch("calls");
    go(MOVE_NEXT, "call");
    outcome.thread.block = 1;
    go_until("call");
    reach = REACH_ALL;
    go(MOVE_NEXT, "inline");
    for (uint64_t block = 0; block < BLOCKS; block++) {
        assert_int_equal(line_of(block, 0), line("inline"));
        assert_warps(block, 1, "call");
    }
}

TEST(every_block_crosses_its_barriers_when_everything_steps)
{
    launch("barriers");
    reach = REACH_ALL;
    const char *marks[] = {"barrier", "direct", "pointer", "indirect", "looped", "store"};
    for (size_t i = 0; i < COUNT(marks); i++) {
        go(MOVE_NEXT, marks[i]);
        assert_resumes(BLOCKS);
        assert_warps(0, 0, marks[i]);
        assert_warps(1, 0, marks[i]);
    }
}

static void follow_one_side(uint32_t focus, const char *first, const char *second)
{
    launch_as("branches", BLOCKS, THREADS, focus);
    go(MOVE_NEXT, "if");
    go(MOVE_NEXT, first);
    go(MOVE_NEXT, second);
    go_until("joined");
    assert_int_equal(thread_in(0, focus).warp->active, UINT32_MAX);
}

TEST(the_focus_stays_with_the_side_that_runs_first)
{
    follow_one_side(2, "else", "elseend");
}

TEST(the_focus_stays_with_the_side_that_runs_second)
{
    follow_one_side(3, "then", "thenend");
}

TEST(step_enters_recursion_and_finish_leaves_one_level)
{
    launch("calls");
    go(MOVE_NEXT, "call");
    for (size_t level = 1; level <= 2; level++) {
        go(MOVE_STEP, "descend");
        assert_int_equal(depth(), level);
        go(MOVE_STEP, "recurse");
    }
    go(MOVE_FINISH, "recurse");
    assert_int_equal(depth(), 1);
    go(MOVE_FINISH, "call");
    assert_int_equal(depth(), 0);
    go(MOVE_NEXT, "inline");
}

TEST(next_and_until_ignore_deeper_calls_of_the_same_function)
{
    launch("calls");
    go(MOVE_NEXT, "call");
    go(MOVE_STEP, "descend");
    go(MOVE_NEXT, "recurse");
    go(MOVE_STEP, "descend");
    go_until("unwind");
    assert_int_equal(depth(), 2);
    make((Move){.kind = MOVE_NEXT, .frame = 1});
    assert_stop(STOP_STEP, "unwind");
    assert_int_equal(depth(), 1);
}

TEST(inlined_calls_are_stepped_like_real_ones)
{
    launch("calls");
    go_until("call");
    go(MOVE_NEXT, "inline");
    go(MOVE_STEP, "outer");
    go(MOVE_NEXT, "outercall");
    go(MOVE_STEP, "inner");
    go(MOVE_NEXT, "innerend");
    go(MOVE_FINISH, "outercall");
    go(MOVE_NEXT, "outerend");
    go(MOVE_FINISH, "inline");
    go(MOVE_NEXT, "after");
}

/* The lines at which the focus thread stops, to the end of its life. */
static char *path_of(const char *kernel, MoveKind kind, Reach with, uint32_t focus)
{
    Buffer path = {0};
    launch_as(kernel, BLOCKS, 2 * WARP_LANES, focus);
    reach = with;
    for (make((Move){.kind = kind}); !outcome.thread_exited; make((Move){.kind = kind})) {
        buffer_print(&path, "%u ", line_of(0, focus));
        check(outcome.reason == STOP_STEP && outcome.thread.thread == focus && path.count < 1000,
              "sm_%u in %s with reach %d after %s", architecture, kernel, with, path.at);
        check(!gpu->slow_resumes, "sm_%u in %s with reach %d after %s", architecture, kernel, with, path.at);
    }
    assert_non_null(path.at);
    return path.at;
}

TEST(what_else_moves_never_changes_the_focus_threads_path)
{
    const char *kernels[] = {"calls", "loops", "barriers", "branches"};
    for (size_t i = 0; i < 2 * COUNT(kernels); i++) {
        MoveKind kind = i % 2 ? MOVE_STEP : MOVE_NEXT;
        uint32_t focus = i % 2 ? 3 : 34;
        char *alone = path_of(kernels[i / 2], kind, REACH_WARP, focus);
        for (Reach with = REACH_BLOCK; with <= REACH_ALL; with++) {
            char *together = path_of(kernels[i / 2], kind, with, focus);
            assert_string_equal(together, alone);
            free(together);
        }
        free(alone);
    }
}

TEST(a_kernel_has_no_caller_to_finish_in)
{
    Error error;
    launch("calls");
    assert_false(machine_move(&gpu->machine, &(Move){.kind = MOVE_FINISH, .thread = outcome.thread}, &outcome,
                              &error));
    assert_non_null(strstr(error.text, "continue"));
}

TEST(a_breakpoint_in_a_callee_ends_a_next)
{
    launch("calls");
    add_addresses(&target->breakpoints, "bottom");
    go(MOVE_NEXT, "call");
    make((Move){.kind = MOVE_NEXT});
    assert_stop(STOP_BREAKPOINT, "bottom");
    assert_int_equal(depth(), RECURSIONS + 1);
}

TEST(a_spin_wait_gets_the_whole_gpu_without_blocking)
{
    launch("handoff");
    go(MOVE_NEXT, "spin");
    go(MOVE_NEXT, "released");
    assert_int_equal(gpu->slow_resumes, 0);
    assert_true(gpu->device_resumes);
    assert_non_null(outcome.note);
}

TEST(a_wait_that_never_ends_can_be_interrupted)
{
    launch_as("handoff", 1, WARP_LANES, 7);
    go(MOVE_NEXT, "spin");
    make((Move){.kind = MOVE_NEXT});
    assert_stop(STOP_INTERRUPT, "spin");
    assert_int_equal(gpu->slow_resumes, 0);
    assert_int_equal(outcome.thread.thread, 7);
    bell_silence(&gpu->interrupt);
    make((Move){.kind = MOVE_CONTINUE});
    assert_stop(STOP_INTERRUPT, "spin");
}

static void step_out_of_life(uint32_t focus)
{
    launch_as("branches", BLOCKS, THREADS, focus);
    go_until("check");
    go(MOVE_NEXT, "exit");
    make((Move){.kind = MOVE_NEXT});
    assert_true(outcome.thread_exited);
    assert_int_equal(outcome.reason, STOP_STEP);
    assert_non_null(snapshot_thread(target->snapshot, outcome.thread).warp);
    assert_int_equal(outcome.thread.block, 0);
}

TEST(the_focus_moves_within_its_warp_when_its_thread_exits)
{
    step_out_of_life(0);
    assert_int_equal(outcome.thread.thread / WARP_LANES, 0);
    assert_stop(STOP_STEP, "survivors");
}

TEST(the_focus_moves_within_its_block_when_its_warp_exits)
{
    step_out_of_life(40);
    assert_stop(STOP_STEP, "branches");
}

TEST(the_program_runs_on_when_its_last_thread_exits)
{
    launch_as("calls", 1, WARP_LANES, 0);
    go_until("end");
    make((Move){.kind = MOVE_NEXT});
    assert_true(outcome.thread_exited);
    assert_int_equal(outcome.reason, STOP_EXITED);
}

TEST(stepi_is_one_instruction_of_one_warp)
{
    launch("calls");
    uint64_t before = thread_pc(thread_in(0, 0));
    go(MOVE_INSTRUCTION, "calls");
    assert_int_equal(thread_pc(thread_in(0, 0)), before + INSTRUCTION_BYTES);
    assert_int_equal(thread_pc(thread_in(0, WARP_LANES)), before);
}

TEST(continue_does_not_report_warps_that_a_step_left_on_a_breakpoint)
{
    launch("calls");
    add_addresses(&target->breakpoints, "calls");
    go(MOVE_NEXT, "call");
    make((Move){.kind = MOVE_CONTINUE});
    assert_int_equal(outcome.reason, STOP_EXITED);
}

TEST(continue_reports_each_pass_of_a_loop_once)
{
    launch_as("loops", 1, WARP_LANES, 0);
    add_addresses(&target->breakpoints, "body");
    for (int pass = 0; pass < 3; pass++) {
        make((Move){.kind = MOVE_CONTINUE});
        assert_stop(STOP_BREAKPOINT, "body");
    }
    make((Move){.kind = MOVE_CONTINUE});
    assert_int_equal(outcome.reason, STOP_EXITED);
}

TEST(a_warp_that_waits_at_a_barrier_has_not_reached_the_line_after_it)
{
    launch_as("barriers", 1, THREADS, 0);
    add_addresses(&target->breakpoints, "direct");
    make((Move){.kind = MOVE_CONTINUE});
    assert_stop(STOP_BREAKPOINT, "direct");
    assert_true(snapshot_thread(target->snapshot, outcome.thread).warp->broken);
}

TEST(a_barrier_is_crossed_when_other_warps_wait_in_it_already)
{
    launch_as("barriers", 1, THREADS, 2 * WARP_LANES);
    go(MOVE_NEXT, "barrier");
    while (!target_may_wait_at_barrier(target, thread_in(0, 2 * WARP_LANES).warp))
        make((Move){.kind = MOVE_INSTRUCTION});
    outcome.thread.thread = 0;
    go(MOVE_NEXT, "barrier");
    go(MOVE_NEXT, "direct");
    assert_false(outcome.thread_exited);
    assert_int_equal(gpu->device_resumes, 0);
    assert_warps(0, 0, "direct");
}

TEST(a_refused_step_from_a_breakpoint_falls_back_on_the_whole_gpu)
{
    launch("calls");
    add_addresses(&target->breakpoints, "calls");
    gpu->refuses_all = true;
    go(MOVE_NEXT, "call");
    assert_true(gpu->device_resumes);
}

TEST(a_move_that_fails_never_leaves_the_past_on_show)
{
    Error error;
    for (unsigned failures = 1; failures <= 2; failures++) {
        launch("calls");
        gpu->failing_snapshots = failures;
        assert_false(machine_move(&gpu->machine, &(Move){.kind = MOVE_NEXT, .thread = outcome.thread},
                                  &outcome, &error));
        assert_int_equal(line_of(0, 0), failures == 1 ? line("call") : 0);
    }
}

static void on_every_architecture(void **test)
{
    for (int pace = 0; pace < 2; pace++)
        for (hasty = pace, architecture = 0; next_architecture(&architecture);)
            ((CMUnitTestFunction)*test)(NULL);
}

#define EVERYWHERE(test)                                                                                     \
    {                                                                                                        \
#test, on_every_architecture, NULL, NULL, test                                                       \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVERYWHERE(a_line_is_one_resume_of_the_focus_warp),
        EVERYWHERE(a_straight_line_is_left_without_stepping_off_a_breakpoint),
        EVERYWHERE(a_breakpoint_set_where_a_step_ended_is_not_hit_at_once),
        EVERYWHERE(until_the_line_that_a_step_ended_on_goes_round_the_loop),
        EVERYWHERE(a_loop_on_one_line_is_one_resume),
        EVERYWHERE(next_goes_round_a_loop_and_until_leaves_it),
        EVERYWHERE(a_barrier_moves_the_block_even_when_it_is_hidden),
        EVERYWHERE(a_barrier_is_crossed_from_inside_a_callee),
        EVERYWHERE(a_barrier_is_crossed_when_other_warps_wait_in_it_already),
        EVERYWHERE(a_step_reaches_the_block_or_everything),
        EVERYWHERE(warps_on_different_lines_each_step_their_own),
        EVERYWHERE(every_block_crosses_its_barriers_when_everything_steps),
        EVERYWHERE(the_focus_stays_with_the_side_that_runs_first),
        EVERYWHERE(the_focus_stays_with_the_side_that_runs_second),
        EVERYWHERE(step_enters_recursion_and_finish_leaves_one_level),
        EVERYWHERE(next_and_until_ignore_deeper_calls_of_the_same_function),
        EVERYWHERE(inlined_calls_are_stepped_like_real_ones),
        EVERYWHERE(what_else_moves_never_changes_the_focus_threads_path),
        EVERYWHERE(a_kernel_has_no_caller_to_finish_in),
        EVERYWHERE(a_breakpoint_in_a_callee_ends_a_next),
        EVERYWHERE(a_spin_wait_gets_the_whole_gpu_without_blocking),
        EVERYWHERE(a_wait_that_never_ends_can_be_interrupted),
        EVERYWHERE(the_focus_moves_within_its_warp_when_its_thread_exits),
        EVERYWHERE(the_focus_moves_within_its_block_when_its_warp_exits),
        EVERYWHERE(the_program_runs_on_when_its_last_thread_exits),
        EVERYWHERE(a_refused_step_from_a_breakpoint_falls_back_on_the_whole_gpu),
        EVERYWHERE(a_move_that_fails_never_leaves_the_past_on_show),
        EVERYWHERE(stepi_is_one_instruction_of_one_warp),
        EVERYWHERE(continue_does_not_report_warps_that_a_step_left_on_a_breakpoint),
        EVERYWHERE(continue_reports_each_pass_of_a_loop_once),
        EVERYWHERE(a_warp_that_waits_at_a_barrier_has_not_reached_the_line_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
