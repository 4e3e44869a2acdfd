/* The instruction decoder and the line reader, against nvdisasm, on every instruction of a wide mix. */
#include "tests/unit/unit.h"

#include "core/base/text.h"
#include "core/symbols/flow.h"
#include "tests/unit/cubins.h"
#include "tests/unit/listing.h"

#define check_at(listed, condition)                                                                          \
    check(condition, "sm_%u %s+0x%x `%s`", (listed)->code.function->image->architecture,                     \
          (listed)->code.function->symbol, (listed)->code.offset, (listed)->text)

/* Returns whether the instruction is of the sort that it checks. */
typedef bool Checker(const Listing *listing, const Listed *listed);

static void check_every_instruction(Checker *checker)
{
    const char *builds[] = {"instructions-debug", "instructions-optimised"};
    for (unsigned sm = 0; next_architecture(&sm);) {
        for (size_t i = 0; i < COUNT(builds); i++) {
            Listing listing = listing_open(builds[i], sm);
            size_t checked = 0;
            EACH (listed, &listing.instructions)
                checked += checker(&listing, listed);
            check(checked, "%s for sm_%u has such an instruction", builds[i], sm);
            listing_close(&listing);
        }
    }
}

static bool is(const Listed *listed, const char *pattern)
{
    return text_matches(listed->operation, pattern);
}

static Code named_code(const Listing *listing, const Listed *listed)
{
    const char *label = strstr(listed->operands, "`(");
    check_at(listed, label);
    return listing_label(listing, label + 2);
}

static SassKind listed_kind(const Listed *listed)
{
    static const struct {
        const char *pattern;
        SassKind kind;
    } kinds[] = {
        {"^BRA", SASS_BRANCH},
        {"^(BRX|JM)", SASS_TABLE_BRANCH},
        {"^RET", SASS_RETURN},
        {"^EXIT", SASS_EXIT},
        {"^(BAR|UCGABAR)", SASS_BARRIER},
        {"^(BSYNC|WARPSYNC)", SASS_REJOIN},
        {"^(LDG?\\..*STRONG|ATOM.*(CAS|EXCH)|NANOSLEEP|SYNCS)", SASS_POLL},
    };
    if (is(listed, "^CALL"))
        return *listed->operands == '`' ? SASS_CALL : SASS_INDIRECT_CALL;
    if (text_matches(listed->operands, "SR_(CLOCK|GLOBALTIMER)"))
        return SASS_POLL;
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (is(listed, kinds[i].pattern))
            return kinds[i].kind;
    return SASS_PLAIN;
}

static bool check_kind(const Listing *listing, const Listed *listed)
{
    (void)listing;
    check_at(listed, sass_decode(listed->code).kind == listed_kind(listed));
    return listed_kind(listed) == SASS_BARRIER;
}

static bool check_condition(const Listing *listing, const Listed *listed)
{
    (void)listing;
    if (!is(listed, "^(BRA|BRX|RET|EXIT)"))
        return false;
    bool conditional =
        listed->guarded || is(listed, "DIV|CONV") || text_matches(listed->operands, "^!?U?P[0-6]");
    check_at(listed, sass_decode(listed->code).conditional == conditional);
    return conditional;
}

static bool leads_to(Code from, Code to)
{
    EACH (next, &flow_at(from)->next)
        if (*next == to.offset)
            return true;
    return false;
}

static bool check_branch(const Listing *listing, const Listed *listed)
{
    if (!is(listed, "^BRA"))
        return false;
    Code target = named_code(listing, listed);
    check_at(listed, sass_decode(listed->code).target == target.offset && leads_to(listed->code, target));
    return true;
}

static bool check_table(const Listing *listing, const Listed *listed)
{
    const char *targets = strstr(listed->operands, "BRANCH_TARGETS ");
    if (!targets)
        return false;
    size_t count = 0;
    for (const char *at = strchr(targets, ' '); at; at = strchr(at + 1, ','), count++)
        check_at(listed, leads_to(listed->code, listing_label(listing, at + 1)));
    check_at(listed, flow_at(listed->code)->next.count <= count + listed->guarded);
    return true;
}

static bool check_callee(const Listing *listing, const Listed *listed)
{
    if (listed_kind(listed) != SASS_CALL)
        return false;
    Code callee = sass_decode(listed->code).callee, named = named_code(listing, listed);
    check_at(listed, callee.function == named.function && callee.offset == named.offset);
    return named.function;
}

static unsigned listed_width(const Listed *listed)
{
    if (is(listed, "SETP|^(BAR|WARPSYNC|CALL|RET|BRX|JMX|NANOSLEEP|FCHK|R2P|PLOP3)"))
        return 0;
    if (is(listed, "\\.128"))
        return 4;
    return is(listed, "\\.64|\\.WIDE|^D[AMF]|^CS2R$|^LEPC|^(F2F|I2F)\\.F64|^F2I\\.[SU]64|^IMNMX\\.[SU]64")
               ? 2
               : 1;
}

static bool check_writes(const Listing *listing, const Listed *listed)
{
    (void)listing;
    Instruction instruction = sass_decode(listed->code);
    const char *first = listed->operands;
    while (text_matches(first, "^P[0-6T],"))
        first = skip_space(first + strlen("P0,"));
    if (!text_matches(first, "^R[0-9]") || !listed_width(listed) || instruction.writes_unknown)
        return false;
    check_at(listed, instruction.destination == strtoul(first + 1, NULL, 10));
    check_at(listed, instruction.width >= listed_width(listed));
    return true;
}

static bool check_copy(const Listing *listing, const Listed *listed)
{
    (void)listing;
    Instruction instruction = sass_decode(listed->code);
    bool copies = text_matches(listed->text, "^MOV R[0-9Z]+, R[0-9Z]+(\\.reuse)? *$");
    check_at(listed, instruction.is_copy == copies);
    if (copies) {
        const char *source = strstr(listed->operands, ", R") + strlen(", R");
        check_at(listed, instruction.source == (*source == 'Z' ? REGISTER_ZERO : strtoul(source, NULL, 10)));
    }
    return true;
}

static bool check_line(const Listing *listing, const Listed *listed)
{
    (void)listing;
    Line line = site_at(listed->code)->line;
    if (!listed->line.file || is(listed, "^NOP"))
        return false;
    check_at(listed, line.number == listed->line.number);
    check_at(listed, !line.number || strcmp(base_name(line.file), base_name(listed->line.file)) == 0);
    return true;
}

TEST(barriers_calls_and_polls_are_told_apart)
{
    check_every_instruction(check_kind);
}

TEST(jumps_are_conditional_or_not)
{
    check_every_instruction(check_condition);
}

TEST(branches_lead_to_their_labels)
{
    check_every_instruction(check_branch);
}

TEST(table_branches_lead_to_their_tables)
{
    check_every_instruction(check_table);
}

TEST(calls_name_their_callees)
{
    check_every_instruction(check_callee);
}

TEST(no_register_is_written_unnoticed)
{
    check_every_instruction(check_writes);
}

TEST(copies_name_their_sources)
{
    check_every_instruction(check_copy);
}

TEST(instructions_have_their_lines)
{
    check_every_instruction(check_line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(barriers_calls_and_polls_are_told_apart),
        cmocka_unit_test(jumps_are_conditional_or_not),
        cmocka_unit_test(branches_lead_to_their_labels),
        cmocka_unit_test(table_branches_lead_to_their_tables),
        cmocka_unit_test(calls_name_their_callees),
        cmocka_unit_test(no_register_is_written_unnoticed),
        cmocka_unit_test(copies_name_their_sources),
        cmocka_unit_test(instructions_have_their_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
