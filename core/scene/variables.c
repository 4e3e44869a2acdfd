/* The rows of the variable pane. */
#include <inttypes.h>

#include "core/base/text.h"
#include "core/eval/evaluate.h"
#include "core/eval/format.h"
#include "core/eval/lookup.h"
#include "core/scene/scene.h"

enum { MOST_GLOBALS = 64, ARRAY_PAGE = 64, POINTER_PAGE = 8, DEEPEST_ROW = 32, LARGEST_SPREAD = 256 };

/* One frame's values at one stop, to tell what a step changed. */
struct SeenValues {
    uint64_t stops;
    ThreadId thread;
    const Scope *function;
    Texts paths, values;
};

typedef struct {
    Scene *scene;
    SceneMaker *maker;
    Session *session;
    const Context *context;
    const struct SeenValues *before;
    Question question; /* about the variable whose rows are being added, but for its text */
    bool is_hidden;    /* by another of its name, so no expression leads to it */
} Lister;

void seen_values_free(struct SeenValues *seen)
{
    if (!seen)
        return;
    texts_free(&seen->paths);
    texts_free(&seen->values);
    free(seen);
}

static bool is_expanded(const Lister *lister, const char *path)
{
    EACH (known, &lister->maker->expanded)
        if (strcmp(*known, path) == 0)
            return true;
    return false;
}

static bool has_changed(const Lister *lister, const VariableRow *row)
{
    for (size_t i = 0; lister->before && i < lister->before->paths.count; i++)
        if (strcmp(lister->before->paths.at[i], row->path) == 0)
            return strcmp(lister->before->values.at[i], row->value) != 0;
    return false;
}

static void add_row(Lister *lister, VariableRow row, Value value);

static void add_members(Lister *lister, const VariableRow *parent, Value whole)
{
    Arena *arena = &lister->scene->arena;
    EACH (member, &type_plain(whole.type)->members) {
        Value part = value_member(lister->context, whole, member);
        if (member->is_base || !member->name)
            add_members(lister, parent, part);
        else
            add_row(lister,
                    (VariableRow){.path = arena_format(arena, "%s.%s", parent->path, member->name),
                                  .name = member->name,
                                  .depth = parent->depth + 1},
                    part);
    }
}

/* A page at a time: the last row of a page opens the next. */
static void add_elements(Lister *lister, const VariableRow *parent, Value whole, uint64_t length,
                         uint64_t page)
{
    Arena *arena = &lister->scene->arena;
    for (uint64_t index = 0; index < length; index++) {
        VariableRow row = {.path = arena_format(arena, "%s[%" PRIu64 "]", parent->path, index),
                           .depth = parent->depth + 1};
        const char *more =
            index && index % page == 0 ? arena_format(arena, "%s@%" PRIu64, row.path, page) : NULL;
        if (more && !is_expanded(lister, more)) {
            list_push(&lister->scene->variables, {.path = more,
                                                  .name = "more",
                                                  .type = "",
                                                  .value = "",
                                                  .depth = row.depth,
                                                  .expandable = true});
            return;
        }
        row.name = strrchr(row.path, '[');
        add_row(lister, row, value_element(lister->context, whole, (int64_t)index));
    }
}

static void add_children(Lister *lister, const VariableRow *row, Value value)
{
    const Type *type = type_plain(value.type);
    if (type->kind == TYPE_STRUCT)
        add_members(lister, row, value);
    else if (type->kind == TYPE_POINTER && type_plain(type->target)->kind == TYPE_STRUCT)
        add_members(lister, row, value_load(lister->context, value_element(lister->context, value, 0)));
    else if (type->length)
        add_elements(lister, row, value, type->length, ARRAY_PAGE);
    else
        add_elements(lister, row, value, UINT64_MAX, POINTER_PAGE);
}

static bool can_expand(Value value)
{
    const Type *type = type_plain(value.type);
    if (value.absent || type->kind != TYPE_POINTER)
        return !value.absent && (type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY);
    TypeKind target = type_plain(type->target)->kind;
    return target != TYPE_VOID && target != TYPE_FUNCTION && value_integer(value);
}

static const Spread *spread_for(Lister *lister, const VariableRow *row, Value value)
{
    Scene *scene = lister->scene;
    const Stack *stack = lister->context->stack;
    const Sight *sight = &lister->maker->sight;
    bool is_private =
        target_resolve(stack->target, stack->thread, value.space, &value.address) == SPACE_LOCAL;
    if (lister->is_hidden || scene->variables.count - sight->first_variable >= sight->variables ||
        (type_size(value.type) > LARGEST_SPREAD && (is_private || !value.in_memory)))
        return NULL;
    lister->question.text = row->path;
    const Column *column = scene_want(scene, lister->maker, lister->session, STAGE_SPREADS,
                                      scene->spread_span, lister->question);
    if (!column || !column->present)
        return NULL;
    Spread spread = spread_of(column, &scene->arena);
    return arena_copy(&scene->arena, &spread, sizeof spread);
}

static void add_row(Lister *lister, VariableRow row, Value value)
{
    Arena *arena = &lister->scene->arena;
    Buffer text = {0};
    row.type = arena_format(arena, "%s", type_name(context_arena(lister->context), value.type));
    value = value_load(lister->context, value_referent(lister->context, value));
    Absence absent = value_format(lister->context, value, lister->question.letter, &text);
    const char *shown = buffer_finish(&text, arena);
    row.value = absent ? intern(absent) : shown;
    row.is_value = true;
    row.absent = absent;
    row.changed = !absent && has_changed(lister, &row);
    row.expandable = row.depth < DEEPEST_ROW && can_expand(value);
    row.expanded = row.expandable && is_expanded(lister, row.path);
    if (!row.expanded || *row.value != '{')
        row.spread = spread_for(lister, &row, value);
    list_push(&lister->scene->variables, row);
    if (row.expanded)
        add_children(lister, &row, value);
}

static void add_builtins(Lister *lister)
{
    Scene *scene = lister->scene;
    const Grid *grid = scene->grid;
    const char *const names[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
    const Dim3 values[] = {dim3_unflatten(scene->focus.thread, grid->threads),
                           dim3_unflatten(scene->focus.block, grid->blocks), grid->threads, grid->blocks};
    for (size_t i = 0; i < COUNT(names); i++)
        list_push(&scene->variables, {.path = names[i],
                                      .name = names[i],
                                      .type = i < 2 ? "uint3" : "dim3",
                                      .value = arena_format(&scene->arena, "%s", dim3_text(values[i]).text)});
}

static void add_variable(Lister *lister, Variable *variable, bool is_local)
{
    const char *name = intern(variable->name);
    lister->question.local = is_local ? variable : NULL;
    lister->is_hidden = lookup_local(&lister->context->frame, name) != lister->question.local;
    add_row(lister,
            (VariableRow){.path = name,
                          .name = name,
                          .is_local = is_local,
                          .undeclared = is_local && lookup_is_unset(lister->context, variable)},
            value_of_variable(lister->context, variable));
}

/* In brackets unless a member or an index can follow it as it is. */
static const char *path_of(const Expression *expression, Arena *arena)
{
    NodeKind kind = expression->root->kind;
    bool binds = kind == NODE_NAME || kind == NODE_MEMBER || kind == NODE_INDEX || kind == NODE_CALL;
    return arena_format(arena, binds ? "%s" : "(%s)", expression->text);
}

static void add_display(Lister *lister, const Display *display)
{
    Arena *arena = &lister->scene->arena;
    const VariableRow row = {.path = path_of(display->expression, arena),
                             .name = arena_format(arena, "%s", display->expression->text),
                             .display = display->number};
    Value value;
    Error why;
    if (!evaluate(lister->context, display->expression, &value, &why))
        value = value_absent(&type_void, first_line(why.text, arena));
    lister->question.letter = display->letter;
    add_row(lister, row, value);
    lister->question.letter = 0;
}

/* From the outermost scope in, so that entering a block adds rows at the end. */
static void add_scope(Lister *lister, const Scope *scope)
{
    if (!scope)
        return;
    add_scope(lister, scope_outer(scope));
    for (Variable *variable = scope->variables; variable; variable = variable->next)
        add_variable(lister, variable, true);
}

static void remember(SceneMaker *maker, const Scene *scene, const Scope *function)
{
    seen_values_free(maker->latest);
    struct SeenValues *seen = maker->latest = NEW(struct SeenValues);
    *seen = (struct SeenValues){.stops = scene->stops, .thread = scene->focus, .function = function};
    EACH (row, &scene->variables) {
        list_push(&seen->paths, formatted("%s", row->path));
        list_push(&seen->values, formatted("%s", row->value));
    }
}

void scene_add_variables(Scene *scene, SceneMaker *maker, Session *session, const Context *context)
{
    const Scope *scope = frame_scope(&context->frame), *function = scope;
    while (function && scope_outer(function))
        function = scope_outer(function);
    if (maker->latest && maker->latest->stops != scene->stops) {
        seen_values_free(maker->before);
        maker->before = maker->latest;
        maker->latest = NULL;
    }
    bool comparable = maker->before && same_thread(maker->before->thread, scene->focus) &&
                      maker->before->function == function;
    Lister lister = {.scene = scene,
                     .maker = maker,
                     .session = session,
                     .context = context,
                     .before = comparable ? maker->before : NULL,
                     .question = {.viewpoint = viewpoint_of(&context->frame, scene->frame)}};
    EACH (display, &session->inspection.displays)
        add_display(&lister, display);
    add_builtins(&lister);
    add_scope(&lister, scope);
    unsigned globals = 0;
    for (Variable *variable = scope ? image_globals(context->frame.code.function->image) : NULL;
         variable && globals < MOST_GLOBALS; variable = variable->next) {
        if (variable->location.kind == LOCATION_ADDRESS && variable->name[0] != '_' &&
            !strstr(variable->name, "::_") && strncmp(variable->name, "cuda::", 6) != 0) {
            add_variable(&lister, variable, false);
            globals++;
        }
    }
    if (!scope)
        scene->no_variables = arena_format(&scene->arena, "no debug information for variables: %s",
                                           code_remedy(context->frame.code, "rebuild with nvcc -G"));
    remember(maker, scene, function);
}
