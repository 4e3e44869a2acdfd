/* The decoder of memory instructions against nvdisasm, on every instruction of a wide mix. */
#include "tests/unit/unit.h"

#include "core/base/text.h"
#include "core/explain/memory_op.h"
#include "tests/unit/cubins.h"
#include "tests/unit/listing.h"

static unsigned listed_guard(const char *text)
{
    bool negated = *text == '!';
    return (negated ? GUARD_NOT : 0) +
           (text[negated + 1] == 'T' ? GUARD_ALWAYS : (unsigned)text[negated + 1] - '0');
}

static unsigned listed_size(const char *operation)
{
    return text_matches(operation, "\\.128")       ? 16
           : text_matches(operation, "\\.[SF]?64") ? 8
           : text_matches(operation, "\\.[US]16")  ? 2
           : text_matches(operation, "\\.[US]8")   ? 1
                                                   : 4;
}

/* The last brackets hold terms such as `R4.64`, `R3.X4`, `UR6` and `-0x10`, joined by `+`. */
static void read_terms(const char *operands, MemoryOp *op)
{
    for (const char *term = strrchr(operands, '['); *term != ']'; term += strcspn(term, "+]")) {
        char *end;
        term++;
        if (starts_with(term, "UR") && term[2] != 'Z') {
            op->uniform = (int)strtol(term + 2, NULL, 10);
        } else if (*term == 'R' && term[1] != 'Z') {
            op->base = (unsigned)strtoul(term + 1, &end, 10);
            op->wide_base = op->wide && !starts_with(end, ".U32");
            op->scale = starts_with(end, ".X") ? (unsigned)strtoul(end + 2, NULL, 10) : 1;
        } else if (*term != 'R' && *term != 'U') {
            op->offset = (int32_t)strtol(term, NULL, 16);
        }
    }
}

static MemoryOp listed_op(const Listed *listed)
{
    const char *name = listed->operation, *after = strstr(listed->operands, "], !P");
    if (!text_matches(name, "^((LD|ST|ATOM|RED)[GLS]?|LDGSTS)(\\.|$)"))
        return (MemoryOp){0};
    MemoryOp op = {
        .kind = *name == 'L'   ? MEMORY_LOAD
                : *name == 'S' ? MEMORY_STORE
                               : MEMORY_ATOMIC,
        .space = text_matches(name, "^((LD|ST|ATOM)G|RED)") ? SPACE_GLOBAL
                 : text_matches(name, "^(LD|ST|ATOM)S")     ? SPACE_SHARED
                 : text_matches(name, "^(LD|ST)L")          ? SPACE_LOCAL
                                                            : SPACE_GENERIC,
        .size = listed_size(name),
        .base = REGISTER_ZERO,
        .scale = 1,
        .uniform = NO_UNIFORM,
        .wide = text_matches(name, "\\.E(\\.|$)"),
        .guards = {listed->guarded ? listed_guard(listed->text + 1) : GUARD_ALWAYS,
                   after ? listed_guard(after + 3) : GUARD_ALWAYS},
    };
    read_terms(listed->operands, &op);
    return op;
}

static bool same_op(MemoryOp a, MemoryOp b)
{
    return a.kind == b.kind && a.space == b.space && a.size == b.size && a.base == b.base &&
           a.uniform == b.uniform && a.offset == b.offset && a.wide == b.wide && a.guards[0] == b.guards[0] &&
           a.guards[1] == b.guards[1] &&
           (a.base == REGISTER_ZERO || (a.wide_base == b.wide_base && a.scale == b.scale));
}

TEST(every_access_is_decoded_as_nvdisasm_lists_it)
{
    const char *builds[] = {"addressing-debug", "addressing-optimised", "instructions-debug",
                            "instructions-optimised"};
    size_t uniforms = 0, scaled = 0, guarded = 0;
    for (unsigned sm = 0; next_architecture(&sm);) {
        for (size_t i = 0; i < COUNT(builds); i++) {
            Listing listing = listing_open(builds[i], sm);
            EACH (listed, &listing.instructions) {
                MemoryOp op = memory_op_decode(listed->code);
                check(same_op(op, listed_op(listed)), "sm_%u `%s`", sm, listed->text);
                uniforms += op.kind && op.uniform != NO_UNIFORM;
                scaled += op.scale > 1;
                guarded += op.kind && op.guards[0] != GUARD_ALWAYS;
            }
            listing_close(&listing);
        }
    }
    assert_true(uniforms && scaled && guarded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_access_is_decoded_as_nvdisasm_lists_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
