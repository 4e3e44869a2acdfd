/* Rules for sets of threads that are made from a known condition, on a grid that fills an H100. */
#include "tests/unit/unit.h"

#include "core/explain/rule.h"

static const Grid line = {.blocks = {264, 1, 1}, .threads = {1024, 1, 1}};
static const Grid plane = {.blocks = {4, 3, 1}, .threads = {16, 8, 1}};

static Positions all_of(const Grid *grid)
{
    Positions positions = {0};
    for (uint64_t block = 0; block < dim3_volume(grid->blocks); block++)
        for (uint64_t thread = 0; thread < dim3_volume(grid->threads); thread++)
            list_push(&positions,
                      {dim3_unflatten(block, grid->blocks), dim3_unflatten(thread, grid->threads), 0});
    return positions;
}

static void expect_words(const Grid *grid, Positions *positions, const char *words)
{
    Arena arena = {0};
    ThreadRule rule = rule_for(grid, positions, 1, &arena);
    assert_string_equal(rule.words ? rule.words : "none", words);
    arena_free(&arena);
    list_free(positions);
}

#define EXPECT(grid, condition, words)                                                                       \
    do {                                                                                                     \
        Positions positions = all_of(&(grid));                                                               \
        EACH (at, &positions) {                                                                              \
            Dim3 threadIdx = at->thread, blockIdx = at->block, blockDim = (grid).threads;                    \
            (void)threadIdx, (void)blockIdx, (void)blockDim;                                                 \
            at->set = (condition);                                                                           \
        }                                                                                                    \
        expect_words(&(grid), &positions, words);                                                            \
    } while (0)
#define EXPECT_ITSELF(grid, condition) EXPECT(grid, condition, #condition)

TEST(a_simple_condition_is_found_again)
{
    EXPECT_ITSELF(line, threadIdx.x < 16);
    EXPECT_ITSELF(line, threadIdx.x != 0);
    EXPECT_ITSELF(line, threadIdx.x % 3 == 1);
    EXPECT_ITSELF(line, threadIdx.x % 32 >= 16);
    EXPECT_ITSELF(line, threadIdx.x < 8 || threadIdx.x > 23);
    EXPECT_ITSELF(line, blockIdx.x * blockDim.x + threadIdx.x < 100000);
    EXPECT(line, threadIdx.x & 1, "odd lanes");
}

TEST(so_are_two_together)
{
    EXPECT_ITSELF(line, threadIdx.x == 44 && blockIdx.x == 1);
    EXPECT_ITSELF(plane, threadIdx.x < 5 && threadIdx.y >= 2);
    EXPECT_ITSELF(plane, threadIdx.y == 3 && blockIdx.y != 1);
}

TEST(one_exception_spoils_a_rule)
{
    EXPECT(line, threadIdx.x % 2 || (blockIdx.x == 200 && threadIdx.x == 500), "none");
    EXPECT(plane, threadIdx.x == threadIdx.y, "none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_simple_condition_is_found_again),
                                       cmocka_unit_test(so_are_two_together),
                                       cmocka_unit_test(one_exception_spoils_a_rule)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
