#include "core/control/conditions.h"

#include "core/eval/arithmetic.h"
#include "core/eval/evaluate.h"
#include "core/eval/lookup.h"

static Context open_context(Condition condition, Thread thread, Stack *stack)
{
    stack_open(stack, condition.target, thread);
    Context context = {stack, stack->frames.at[0]};
    EACH (frame, &stack->frames)
        if (same_line(frame->line, condition.line))
            context.frame = *frame;
    return context;
}

bool condition_holds(Condition condition, Thread thread, char *trouble, size_t size)
{
    Stack stack;
    Context context = open_context(condition, thread, &stack);
    Value value;
    Error error;
    const char *why =
        evaluate_truth(&context, condition.expression, &value, &error) ? value.absent : error.text;
    bool holds = why || value_truth(value);
    if (why)
        snprintf(trouble, size, "its condition could not be tested: %.*s", (int)MIN(strcspn(why, "\n"), 200),
                 why);
    stack_close(&stack);
    return holds;
}

static Expression part_of(Condition condition, const Node *node)
{
    return (Expression){.text = condition.expression->text, .root = node};
}

static bool is_of_block(const Context *context, const Node *node)
{
    if (!node || node->kind == NODE_NUMBER)
        return true;
    if (node->kind == NODE_NAME)
        return (strcmp(node->name, "blockIdx") == 0 || strcmp(node->name, "blockDim") == 0 ||
                strcmp(node->name, "gridDim") == 0) &&
               !lookup_local(&context->frame, node->name);
    return (node->kind == NODE_BINARY || node->kind == NODE_MEMBER) && is_of_block(context, node->left) &&
           is_of_block(context, node->right);
}

static bool has_false_part(Condition condition, const Context *context, const Node *node)
{
    if (node->kind == NODE_BINARY && node->operation == OPERATOR('&', '&'))
        return has_false_part(condition, context, node->left) ||
               has_false_part(condition, context, node->right);
    Expression part = part_of(condition, node);
    Value value;
    Error ignored;
    return is_of_block(context, node) && evaluate_truth(context, &part, &value, &ignored) && !value.absent &&
           !value_truth(value);
}

bool condition_rules_out(Condition condition, Thread thread)
{
    Stack stack;
    Context context = open_context(condition, thread, &stack);
    bool ruled_out = has_false_part(condition, &context, condition.expression->root);
    stack_close(&stack);
    return ruled_out;
}

static bool integer_in(Condition condition, Thread thread, const Node *node, Wide *number)
{
    Stack stack;
    Context context = open_context(condition, thread, &stack);
    Expression part = part_of(condition, node);
    Value value;
    Error ignored;
    bool known = evaluate(&context, &part, &value, &ignored) &&
                 !(value = value_decay(&context, value)).absent && type_is_integral(value.type) &&
                 type_size(value.type) <= sizeof(uint64_t);
    *number = known ? value_integer(value) : 0;
    stack_close(&stack);
    return known;
}

Thread condition_guess(Condition condition, const Arrivals *arrivals)
{
    const Node *root = condition.expression->root;
    const Arrival *first = arrivals->at;
    Wide wanted, start, next;
    if (arrivals->count < 2 || (first->lanes & 3) != 3 || root->kind != NODE_BINARY ||
        root->operation != OPERATOR('=', '=') || root->right->kind != NODE_NUMBER ||
        !integer_in(condition, (Thread){first->warp, 0}, root->right, &wanted) ||
        !integer_in(condition, (Thread){first->warp, 0}, root->left, &start) ||
        !integer_in(condition, (Thread){first->warp, 1}, root->left, &next) || next == start ||
        (wanted - start) / (next - start) < 0)
        return (Thread){0};
    const Snapshot *snapshot = condition.target->snapshot;
    ThreadId id = thread_id((Thread){first->warp, 0});
    uint64_t block_threads = dim3_volume(thread_grid(snapshot, (Thread){first->warp, 0})->threads);
    uint64_t distance = id.thread + (uint64_t)((wanted - start) / (next - start));
    id.block += distance / block_threads;
    id.thread = (uint32_t)(distance % block_threads);
    return snapshot_thread(snapshot, id);
}
