#include "tests/unit/unit.h"

#include <errno.h>
#include <unistd.h>

#include "core/base/child.h"
#include "core/engine/tracee.h"

static volatile uint32_t calls;

static void count(void)
{
    calls++;
}

static void block(void)
{
    for (;;)
        pause();
}

/* The child waits to read from a pipe, and then exits with the number of calls. */
static int calls_after(void (*function)(void), int timeout_ms, bool returns)
{
    int ends[2];
    char byte = 0;
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0)
        _exit(read(ends[0], &byte, 1) == 1 ? (int)calls : 99);
    assert_int_equal(tracee_call(child, (uintptr_t)function, timeout_ms), returns);
    assert_true(returns || errno == ETIMEDOUT);
    assert_int_equal(write(ends[1], &byte, 1), 1);
    close(ends[0]);
    close(ends[1]);
    int status = child_wait(child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

TEST(a_process_goes_on_after_a_call)
{
    assert_int_equal(calls_after(count, 20000, true), 1);
}

TEST(a_process_goes_on_after_a_call_that_never_returns)
{
    assert_int_equal(calls_after(block, 50, false), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_process_goes_on_after_a_call),
        cmocka_unit_test(a_process_goes_on_after_a_call_that_never_returns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
