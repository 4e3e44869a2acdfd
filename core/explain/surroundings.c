#include "core/explain/surroundings.h"

#include <inttypes.h>

#include "core/base/text.h"
#include "core/eval/access.h"
#include "core/eval/lookup.h"
#include "core/symbols/sources.h"

enum { NULL_PAGE = 1 << 16, NEAR = 1 << 20, MOST_FRAMES = 8 };

/* An array, or what a pointer points at, as the faulting instruction would address it. */
typedef struct {
    const char *name;
    uint64_t start, length, element;
    Space space;
    bool is_pointer;
} Landmark;

typedef LIST(Landmark) Landmarks;

static int64_t from_start(const Stray *stray, uint64_t address, uint64_t start)
{
    return stray->op.wide ? (int64_t)(address - start) : (int32_t)(address - start);
}

static uint64_t magnitude(int64_t number)
{
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

static void add_landmark(Landmarks *landmarks, const Stray *stray, const Context *context, Variable *variable)
{
    const Type *type = type_plain(variable->type);
    const Grid *grid = thread_grid(stray->target->snapshot, stray->thread);
    if ((type->kind != TYPE_ARRAY && type->kind != TYPE_POINTER) || !variable->name || !type->target)
        return;
    Value value = value_of_variable(context, variable);
    Landmark mark = {variable->name, value.address,
                     type->length,   MAX(type_size(type->target), 1),
                     value.space,    type->kind == TYPE_POINTER};
    if (mark.is_pointer) {
        value = value_load(context, value);
        mark.start = value.absent ? 0 : (uint64_t)value_integer(value);
        mark.space = type->space;
    }
    if (value.absent || !(mark.is_pointer || value.in_memory))
        return;
    mark.space = target_resolve(stray->target, stray->thread, mark.space, &mark.start);
    if (stray->op.space == SPACE_GENERIC)
        mark.start += mark.space == SPACE_LOCAL    ? grid->local_window
                      : mark.space == SPACE_SHARED ? grid->shared_window
                                                   : 0;
    if (stray->op.space == mark.space || (stray->op.space == SPACE_GENERIC && mark.space != SPACE_PARAMETER))
        list_push(landmarks, mark);
}

static Landmarks find_landmarks(const Stray *stray)
{
    Landmarks landmarks = {0};
    Stack stack;
    Context context = {.stack = &stack};
    stack_open(&stack, stray->target, stray->thread);
    for (size_t number = 0; number < MOST_FRAMES && stack_frame(&stack, number, &context.frame); number++) {
        if (context.frame.line.file && path_is_toolkit(context.frame.line.file))
            continue;
        Variables variables = lookup_variables(&context.frame);
        EACH (variable, &variables)
            if (type_plain((*variable)->type)->kind == TYPE_ARRAY || !lookup_is_unset(&context, *variable))
                add_landmark(&landmarks, stray, &context, *variable);
        list_free(&variables);
    }
    Function *function = context.frame.code.function;
    for (Variable *global = function ? image_globals(function->image) : NULL; global; global = global->next)
        if (type_plain(global->type)->kind == TYPE_ARRAY)
            add_landmark(&landmarks, stray, &context, global);
    stack_close(&stack);
    return landmarks;
}

/* The last one that begins at or before the address, and no further than `reach` from it; an array of known
 * length must hold it. Of equals, an array or else the outermost, which names the data best. */
static const Landmark *landmark_below(const Landmarks *landmarks, uint64_t address, uint64_t reach,
                                      bool exact)
{
    const Landmark *best = NULL;
    EACH (mark, landmarks) {
        uint64_t span = mark->length && exact ? mark->length * mark->element : reach;
        if (address - mark->start < span &&
            (!best || mark->start > best->start || (mark->start == best->start && best->is_pointer)))
            best = mark;
    }
    return best;
}

static void add_amount(Buffer *text, uint64_t bytes)
{
    static const char *const units[] = {"MiB", "GiB", "TiB"};
    double amount = (double)bytes / (1 << 20);
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < COUNT(units); unit++)
        amount /= 1024;
    if (amount < 1)
        buffer_print(text, "%" PRIu64 " byte%s", bytes, plural(bytes));
    else
        buffer_print(text, "%.4g %s", amount, units[unit]);
}

static void measure(Surroundings *found, Buffer *text, const Stray *stray, uint64_t start, uint64_t size)
{
    int64_t offset = from_start(stray, stray->address, start);
    bool inside = offset >= 0 && (uint64_t)offset < size;
    *found = (Surroundings){NULL,
                            found->name,
                            false,
                            true,
                            start,
                            size,
                            offset < 0 ? offset : inside ? 0 : offset - (int64_t)size};
    uint64_t bytes = magnitude(inside ? offset : found->outside);
    if (inside || bytes)
        add_amount(text, bytes);
    else
        buffer_add_text(text, "just");
    buffer_add_text(text, inside ? " into " : offset < 0 ? " before " : " past the end of ");
}

static void name_element(Surroundings *found, Buffer *text, const Stray *stray, const Landmark *mark)
{
    int64_t offset = from_start(stray, stray->address, mark->start), element = (int64_t)mark->element;
    found->name = intern(mark->name);
    if (offset % element)
        buffer_print(text, "%s %+" PRId64 " bytes", mark->name, offset);
    else
        buffer_print(text, "%s[%" PRId64 "]", mark->name, offset / element);
}

static void name_call(Buffer *text, const char *verb, HostFrame frame)
{
    if (frame.line.file)
        buffer_print(text, ", %s at %s:%u", verb, base_name(frame.line.file), frame.line.number);
    else if (frame.function)
        buffer_print(text, ", %s in %s", verb, frame.function);
}

static uint64_t distance_to(const Region *region, uint64_t address)
{
    return address < region->address ? region->address - address
                                     : address - MIN(address, region->address + region->size - 1);
}

static void place_in_regions(Surroundings *found, Buffer *text, const Stray *stray, uint64_t intended)
{
    const Region *best = NULL;
    EACH (region, stray->regions) {
        if (region->kind == REGION_FREED && !distance_to(region, stray->address)) {
            best = region;
            break;
        }
        if (region->kind != REGION_FREED &&
            (!best || distance_to(region, intended) < distance_to(best, intended)))
            best = region;
    }
    if (!best)
        return;
    buffer_add_text(text, text->count ? ", " : "");
    measure(found, text, stray, best->address, best->size);
    buffer_add_text(text, best->kind == REGION_CHUNK   ? "the "
                          : best->kind == REGION_FREED ? "a freed allocation of "
                                                       : "an allocation of ");
    add_amount(text, best->size);
    if (best->kind == REGION_CHUNK)
        buffer_print(text, " mapped at 0x%" PRIx64, best->address);
    name_call(text, "made", best->made);
    name_call(text, "freed", best->freed);
}

static void place_in_shared(Surroundings *found, Buffer *text, const Stray *stray)
{
    uint64_t low = 0, high = NEAR;
    while (low < high) {
        uint64_t middle = (low + high) / 2;
        if (target_can_read(stray->target, stray->thread, SPACE_SHARED, middle, 1))
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return;
    buffer_add_text(text, text->count ? ", " : "");
    measure(found, text, stray,
            stray->op.space == SPACE_SHARED
                ? 0
                : thread_grid(stray->target->snapshot, stray->thread)->shared_window,
            low);
    buffer_add_text(text, "the block's shared memory");
}

static void place_stray(Surroundings *found, Buffer *text, const Stray *stray, const Landmarks *landmarks)
{
    uint64_t intended = stray->neighbour ? *stray->neighbour : stray->address, offset = intended;
    Space space = target_resolve(stray->target, stray->thread, stray->op.space, &offset);
    const Landmark *own = landmark_below(landmarks, stray->address, NEAR, true);
    const Landmark *mark = landmark_below(landmarks, intended, UINT32_MAX, stray->neighbour);
    /* A pointer that is bad by itself says more than how far it is from the one that the others use. */
    if (own && own->is_pointer && stray->regions->count &&
        !target_can_read(stray->target, stray->thread, stray->op.space, own->start, 1) &&
        own->start != stray->address) {
        name_element(found, text, stray, own);
        buffer_print(text, ", and %s itself points at no device memory", own->name);
        place_in_regions(found, text, stray, stray->address);
        return;
    }
    if (mark)
        name_element(found, text, stray, mark);
    if (mark && mark->length) {
        buffer_add_text(text, ", ");
        measure(found, text, stray, mark->start, mark->length * mark->element);
        buffer_print(text, "the %s array %s[%" PRIu64 "]", space_name(mark->space), mark->name, mark->length);
    } else if (space == SPACE_SHARED) {
        place_in_shared(found, text, stray);
    } else if (space != SPACE_LOCAL) {
        place_in_regions(found, text, stray, intended);
    } else if (!target_can_read(stray->target, stray->thread, stray->op.space, stray->address, 1)) {
        buffer_print(text, "%soutside the thread's stack", text->count ? ", " : "");
    }
}

Surroundings surroundings_of(const Stray *stray, Arena *arena)
{
    Surroundings found = {0};
    Buffer text = {0};
    Landmarks landmarks = find_landmarks(stray);
    if (stray->op.wide && stray->address < NULL_PAGE) {
        const Landmark *null = landmark_below(&landmarks, 0, 1, true);
        found.is_null = true;
        buffer_add_text(&text, "a null pointer");
        if (stray->address)
            buffer_print(&text, " plus %" PRIu64 " bytes", stray->address);
        if (null)
            buffer_print(&text, "; %s is null", found.name = intern(null->name));
    } else if (stray->misaligned) {
        const Landmark *mark = landmark_below(&landmarks, stray->address, UINT32_MAX, true);
        uint64_t excess = stray->address % stray->op.size;
        if (mark)
            name_element(&found, &text, stray, mark);
        buffer_print(&text, "%s%" PRIu64 " byte%s past a multiple of %u", mark ? ", " : "", excess,
                     plural(excess), stray->op.size);
    } else {
        place_stray(&found, &text, stray, &landmarks);
    }
    list_free(&landmarks);
    found.text = text.count ? buffer_finish(&text, arena) : NULL;
    return found;
}
