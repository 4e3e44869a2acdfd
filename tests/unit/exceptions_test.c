#include "tests/unit/unit.h"

#include "core/explain/exceptions.h"

TEST(every_exception_of_the_debugger_api_has_its_words)
{
    enum { LAST_OF_CUDA_13 = 35 };
    const ExceptionKind *unknown = exception_kind(UINT32_MAX);
    for (uint32_t number = 1; number <= LAST_OF_CUDA_13; number++) {
        const ExceptionKind *kind = exception_kind(number);
        check(kind != unknown && kind->meaning && kind->advice, "exception %u", number);
    }
    assert_ptr_equal(exception_kind(LAST_OF_CUDA_13 + 1), unknown);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_exception_of_the_debugger_api_has_its_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
