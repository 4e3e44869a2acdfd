#include "core/explain/rule.h"

#include <inttypes.h>

/* In the order in which they are preferred. */
typedef enum {
    THREAD_X,
    THREAD_Y,
    THREAD_Z,
    BLOCK_X,
    BLOCK_Y,
    BLOCK_Z,
    GLOBAL_X,
    GLOBAL_Y,
    FLAT,
    TERMS
} Term;

static const char *const term_names[TERMS] = {
    "threadIdx.x",
    "threadIdx.y",
    "threadIdx.z",
    "blockIdx.x",
    "blockIdx.y",
    "blockIdx.z",
    "blockIdx.x * blockDim.x + threadIdx.x",
    "blockIdx.y * blockDim.y + threadIdx.y",
    "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x"};

static const unsigned moduli[] = {0, 2, 3, 4, 5, 6, 7, 8, 10, 16, 32, 64, 128, 256, 512};

/* Every one of them divides this. */
enum { PERIOD = 512 * 3 * 5 * 7 };

typedef struct {
    uint64_t low, high;
} Bounds;

/* `term % modulus` is within the span, or outside it. */
typedef struct {
    Term term;
    unsigned modulus; /* 0 for the term itself */
    Bounds span, whole;
    bool outside;
    unsigned cost;
} Test;

typedef LIST(Test) Tests;

static inline uint64_t value_of(const Grid *grid, const Position *at, Term term)
{
    switch (term) {
    case THREAD_X: return at->thread.x;
    case THREAD_Y: return at->thread.y;
    case THREAD_Z: return at->thread.z;
    case BLOCK_X: return at->block.x;
    case BLOCK_Y: return at->block.y;
    case BLOCK_Z: return at->block.z;
    case GLOBAL_X: return (uint64_t)at->block.x * grid->threads.x + at->thread.x;
    case GLOBAL_Y: return (uint64_t)at->block.y * grid->threads.y + at->thread.y;
    default: return (at->thread.z * grid->threads.y + at->thread.y) * grid->threads.x + at->thread.x;
    }
}

static bool varies(const Grid *grid, Term term)
{
    Position last = {{grid->blocks.x - 1, grid->blocks.y - 1, grid->blocks.z - 1},
                     {grid->threads.x - 1, grid->threads.y - 1, grid->threads.z - 1},
                     0};
    switch (term) {
    case GLOBAL_X: return last.block.x && last.thread.x && value_of(grid, &last, term) <= UINT32_MAX;
    case GLOBAL_Y: return last.block.y && last.thread.y;
    case FLAT: return last.thread.y || last.thread.z;
    default: return value_of(grid, &last, term);
    }
}

static bool holds(const Grid *grid, const Test *test, const Position *at)
{
    uint64_t value = value_of(grid, at, test->term);
    value = test->modulus ? value % test->modulus : value;
    return (value >= test->span.low && value <= test->span.high) != test->outside;
}

/* Hops through them first, so that a counter-example turns up early wherever it is. */
static bool none_breaks(const Grid *grid, const Positions *positions, uint32_t set, bool members,
                        const Test *a, const Test *b)
{
    static const size_t strides[] = {257, 1};
    for (const size_t *stride = strides; stride < strides + COUNT(strides); stride++) {
        for (size_t i = 0; i < positions->count; i += *stride) {
            const Position *at = &positions->at[i];
            if ((at->set == set) == members &&
                (holds(grid, a, at) && (a == b || holds(grid, b, at))) != members)
                return false;
        }
    }
    return true;
}

/* The values that one term takes among the others, and in the set. */
typedef struct {
    Bounds spans[2];
    LIST(uint32_t) remainders[2]; /* by PERIOD, each once: all that a test with a modulus can see */
} Survey;

static void widen(Bounds *span, uint64_t value)
{
    *span = (Bounds){MIN(span->low, value), MAX(span->high, value)};
}

static Survey survey_term(const Grid *grid, const Positions *positions, uint32_t set, Term term)
{
    Survey survey = {.spans = {{UINT64_MAX, 0}, {UINT64_MAX, 0}}};
    uint8_t seen[PERIOD] = {0};
    EACH (at, positions) {
        uint64_t value = value_of(grid, at, term);
        uint32_t side = at->set == set, remainder = (uint32_t)(value % PERIOD);
        widen(&survey.spans[side], value);
        if (!(seen[remainder] >> side & 1)) {
            seen[remainder] |= (uint8_t)(1 << side);
            list_push(&survey.remainders[side], remainder);
        }
    }
    return survey;
}

static Bounds span_of(const Survey *survey, bool members, unsigned modulus)
{
    Bounds span = modulus ? (Bounds){UINT64_MAX, 0} : survey->spans[members];
    for (size_t i = 0;
         modulus && i < survey->remainders[members].count && (span.low || span.high < modulus - 1); i++)
        widen(&span, survey->remainders[members].at[i] % modulus);
    return span;
}

static bool is_two_sided(const Test *test)
{
    return test->span.low != test->span.high && test->span.low > test->whole.low &&
           test->span.high < test->whole.high;
}

static int cheapest_first(const void *left, const void *right)
{
    const Test *a = left, *b = right;
    return a->cost != b->cost ? ORDER(a->cost, b->cost) : ORDER(a->modulus, b->modulus);
}

static void add_test(Tests *tests, Test test)
{
    test.cost = test.term + (test.term >= GLOBAL_X ? 30u : 0) + (test.modulus ? 10u : 0) +
                (is_two_sided(&test) ? 20u : 0);
    list_push(tests, test);
}

/* Those that the whole set passes, and some other does not. */
static void find_tests(Tests *tests, const Grid *grid, const Positions *positions, uint32_t set,
                       bool only_gaps)
{
    for (Term term = 0; term < TERMS; term++) {
        if (!varies(grid, term))
            continue;
        Survey survey = survey_term(grid, positions, set, term);
        uint64_t most = MAX(survey.spans[0].high, survey.spans[1].high);
        for (size_t i = 0; i < COUNT(moduli) && moduli[i] <= most; i++) {
            Test test = {.term = term, .modulus = moduli[i]};
            const Bounds spans[] = {span_of(&survey, false, moduli[i]), span_of(&survey, true, moduli[i])};
            test.whole = (Bounds){MIN(spans[0].low, spans[1].low), MAX(spans[0].high, spans[1].high)};
            bool spans_all = spans[1].low == test.whole.low && spans[1].high == test.whole.high;
            Test gap = {term, moduli[i], spans[0], test.whole, true, 0};
            if ((spans_all ||
                 (moduli[i] > 2 && spans[0].low == spans[0].high && spans[1].low < spans[1].high)) &&
                spans[0].low <= spans[0].high && none_breaks(grid, positions, set, true, &gap, &gap)) {
                add_test(tests, gap);
            } else if (!spans_all && !only_gaps) {
                test.span = spans[1];
                add_test(tests, test);
                if (is_two_sided(&test)) { /* beside another test, one bound may do */
                    add_test(tests,
                             (Test){term, moduli[i], {test.whole.low, test.span.high}, test.whole, false, 0});
                    add_test(tests,
                             (Test){term, moduli[i], {test.span.low, test.whole.high}, test.whole, false, 0});
                }
            }
        }
        list_free(&survey.remainders[0]);
        list_free(&survey.remainders[1]);
    }
}

/* A gap may show only within the set's own bounds, as in `threadIdx.x < 32 && threadIdx.x != 5`. */
static void find_inner_gaps(Tests *tests, const Grid *grid, const Positions *positions, uint32_t set)
{
    Positions inner = {0};
    EACH (at, positions) {
        bool within = true;
        EACH (test, tests)
            within = within && (test->modulus || test->outside || holds(grid, test, at));
        if (within)
            list_push(&inner, *at);
    }
    if (inner.count < positions->count)
        find_tests(tests, grid, &inner, set, true);
    list_free(&inner);
}

static void spell(Buffer *out, const Test *test, bool alone)
{
    Bounds span = test->span;
    char *name = !test->modulus           ? formatted("%s", term_names[test->term])
                 : test->term >= GLOBAL_X ? formatted("(%s) %% %u", term_names[test->term], test->modulus)
                                          : formatted("%s %% %u", term_names[test->term], test->modulus);
    if (span.low == span.high)
        buffer_print(out, "%s %s %" PRIu64, name, test->outside ? "!=" : "==", span.low);
    else if (test->outside)
        buffer_print(out, "%s%s < %" PRIu64 " || %s > %" PRIu64 "%s", alone ? "" : "(", name, span.low, name,
                     span.high, alone ? "" : ")");
    else if (span.low == 1 && !test->whole.low && span.high == test->whole.high)
        buffer_print(out, "%s != 0", name);
    else if (span.low == test->whole.low)
        buffer_print(out, "%s < %" PRIu64, name, span.high + 1);
    else if (span.high == test->whole.high)
        buffer_print(out, "%s >= %" PRIu64, name, span.low);
    else
        buffer_print(out, "%s >= %" PRIu64 " && %s < %" PRIu64, name, span.low, name, span.high + 1);
    free(name);
}

static ThreadRule rule_of(const Grid *grid, const Test *a, const Test *b, Arena *arena)
{
    Buffer text = {0};
    spell(&text, a, a == b);
    if (a != b) {
        buffer_add_text(&text, " && ");
        spell(&text, b, false);
    }
    const char *expression = buffer_finish(&text, arena);
    bool by_parity =
        a == b && a->modulus == 2 && (a->term == FLAT || (a->term == THREAD_X && grid->threads.x % 2 == 0));
    return (ThreadRule){expression, !by_parity ? expression : a->span.low ? "odd lanes" : "even lanes"};
}

ThreadRule rule_for(const Grid *grid, const Positions *positions, uint32_t set, Arena *arena)
{
    size_t members = 0;
    EACH (at, positions)
        members += at->set == set;
    if (members == positions->count || !members)
        return members ? (ThreadRule){"true", "all threads"} : (ThreadRule){0};
    Tests tests = {0};
    find_tests(&tests, grid, positions, set, false);
    find_inner_gaps(&tests, grid, positions, set);
    list_sort(&tests, cheapest_first);
    const Test *first = NULL, *second = NULL;
    unsigned least = UINT32_MAX;
    EACH (a, &tests) {
        for (const Test *b = a; b < tests.at + tests.count; b++) {
            enum { SECOND_TEST = 25 };
            unsigned cost = a->cost + (b == a ? 0 : b->cost + SECOND_TEST);
            if (cost < least && none_breaks(grid, positions, set, false, a, b)) {
                first = a;
                second = b;
                least = cost;
            }
        }
    }
    ThreadRule rule = first ? rule_of(grid, first, second, arena) : (ThreadRule){0};
    list_free(&tests);
    return rule;
}
