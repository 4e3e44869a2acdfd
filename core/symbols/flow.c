#include "core/symbols/flow.h"

enum { MOST_WAYS = 8 << 20 };

struct Flow {
    size_t count;
    FlowNode nodes[];
};

typedef LIST(uint32_t) Offsets;

static bool falls_through(const Instruction *instruction)
{
    SassKind kind = instruction->kind;
    return instruction->conditional ||
           (kind != SASS_BRANCH && kind != SASS_TABLE_BRANCH && kind != SASS_RETURN && kind != SASS_EXIT);
}

/* The function's attributes list each table branch: its offset, flags, a count, and that many targets. */
static bool add_listed_targets(Code branch, Offsets *next)
{
    enum { ATTRIBUTE_BRANCH_TARGETS = 0x34 };
    Reader in = branch.function->attributes, list;
    for (unsigned attribute; attribute_next(&in, &attribute, &list);) {
        while (attribute == ATTRIBUTE_BRANCH_TARGETS && reader_left(&list)) {
            uint64_t offset = read_fixed(&list, 4);
            read_bytes(&list, 4);
            Reader targets = read_part(&list, 4 * read_fixed(&list, 4));
            if (offset != branch.offset || !reader_left(&targets))
                continue;
            while (reader_left(&targets))
                list_push(next, (uint32_t)read_fixed(&targets, 4));
            return true;
        }
    }
    return false;
}

/* Returns how many ways on it has. */
static size_t link_node(struct Flow *flow, Code code)
{
    FlowNode *node = &flow->nodes[code.offset / INSTRUCTION_BYTES];
    Offsets next = {0};
    if (node->instruction.kind == SASS_BRANCH)
        list_push(&next, node->instruction.target);
    if (node->instruction.kind == SASS_TABLE_BRANCH && !add_listed_targets(code, &next))
        for (size_t i = 1; i < flow->count; i++)
            if (!falls_through(&flow->nodes[i - 1].instruction))
                list_push(&next, (uint32_t)i * INSTRUCTION_BYTES);
    size_t jumps = next.count;
    if (falls_through(&node->instruction))
        list_push(&next, code.offset + INSTRUCTION_BYTES);
    uint32_t *kept = arena_allocate(&code.function->image->arena, next.count, sizeof *kept);
    for (size_t i = 0; i < next.count; i++) {
        if (next.at[i] >= code.function->size || next.at[i] % INSTRUCTION_BYTES)
            continue;
        kept[node->next.count++] = next.at[i];
        flow->nodes[next.at[i] / INSTRUCTION_BYTES].begins_block |= i < jumps || jumps;
    }
    node->next.at = kept;
    size_t ways = next.count;
    list_free(&next);
    return ways;
}

static void build_flow(Function *function)
{
    size_t count = function->size / INSTRUCTION_BYTES;
    struct Flow *flow = function->flow =
        arena_allocate(&function->image->arena, 1, sizeof *flow + count * sizeof(FlowNode));
    flow->count = count;
    flow->nodes[0].begins_block = true;
    for (uint32_t i = 0; i < count; i++)
        flow->nodes[i].instruction = sass_decode((Code){function, i * INSTRUCTION_BYTES});
    size_t ways = 0;
    for (uint32_t i = 0; i < count && ways <= MOST_WAYS; i++)
        ways += link_node(flow, (Code){function, i * INSTRUCTION_BYTES});
    if (ways <= MOST_WAYS)
        return;
    /* With no way on from its entry, nothing is inferred about the function. */
    flow->nodes[0].next.count = 0;
    image_damaged(function->image, "a function's branches have over 8 million targets");
}

const FlowNode *flow_at(Code code)
{
    if (!code.function || code.offset >= code.function->size)
        return NULL;
    if (!code.function->flow)
        build_flow(code.function);
    return &code.function->flow->nodes[code.offset / INSTRUCTION_BYTES];
}
