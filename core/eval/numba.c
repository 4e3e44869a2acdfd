#include "core/eval/numba.h"

#include <inttypes.h>

#include "core/base/text.h"
#include "core/symbols/numba_info.h"

enum { MOST_AXES = 32 };

typedef struct {
    uint64_t data;
    int64_t shape[MOST_AXES], strides[MOST_AXES];
} Layout;

static const Type *member_type(const Type *type, const char *name)
{
    EACH (member, &type->members)
        if (member->name && strcmp(member->name, name) == 0)
            return type_plain(member->type);
    return &type_void;
}

static uint64_t axes_of(const Type *type, const char *name)
{
    const Type *list = member_type(type, name);
    return list->kind == TYPE_ARRAY && type_size(list->target) == sizeof(int64_t) ? list->length : 0;
}

bool is_numba_array(const Type *type)
{
    type = type_plain(type);
    if (type->kind != TYPE_STRUCT || !type->name || !starts_with(type->name, NUMBA_ARRAY))
        return false;
    uint64_t axes = axes_of(type, "shape");
    return member_type(type, "data")->kind == TYPE_POINTER && axes && axes <= MOST_AXES &&
           axes == axes_of(type, "strides");
}

static Absence read_member(const Context *context, Value array, const char *name, void *out)
{
    Value member;
    value_find_member(context, array, name, &member);
    member = value_load(context, member);
    if (!member.absent)
        memcpy(out, member.bytes, type_size(member.type));
    return member.absent;
}

static Absence read_layout(const Context *context, Value array, Layout *layout)
{
    *layout = (Layout){0};
    Absence absent = read_member(context, array, "data", &layout->data);
    absent = absent ? absent : read_member(context, array, "shape", layout->shape);
    return absent ? absent : read_member(context, array, "strides", layout->strides);
}

/* An array that is kept as a Layout. */
static const Type *view_type(Arena *arena, const Type *pointer, uint64_t axes)
{
    const Type *list = type_array(arena, &type_long, axes);
    const Member members[] = {{.name = "shape", .type = list, .offset = offsetof(Layout, shape)},
                              {.name = "data", .type = pointer},
                              {.name = "strides", .type = list, .offset = offsetof(Layout, strides)}};
    Type type = {.kind = TYPE_STRUCT,
                 .name = arena_format(arena, NUMBA_ARRAY "%s, %" PRIu64 "d, A)",
                                      type_name(arena, pointer->target), axes),
                 .size = sizeof(Layout),
                 .members = {arena_copy(arena, members, sizeof members), COUNT(members)}};
    return arena_copy(arena, &type, sizeof type);
}

Value numba_element(const Context *context, Value array, int64_t index)
{
    const Type *whole = type_plain(array.type), *pointer = member_type(whole, "data");
    uint64_t axes = axes_of(whole, "shape");
    const Type *type = axes == 1 ? pointer->target : view_type(context_arena(context), pointer, axes - 1);
    Layout layout;
    Absence absent = read_layout(context, array, &layout);
    if (absent)
        return value_absent(type, absent);
    uint64_t position = (uint64_t)index + (index < 0 ? (uint64_t)layout.shape[0] : 0);
    if (position >= (uint64_t)layout.shape[0])
        return value_absent(type, "the index is outside the array's shape");
    Layout rest = {.data = layout.data + position * (uint64_t)layout.strides[0]};
    if (axes == 1)
        return value_at(type, pointer->space, rest.data);
    memcpy(rest.shape, layout.shape + 1, sizeof rest.shape - sizeof *rest.shape);
    memcpy(rest.strides, layout.strides + 1, sizeof rest.strides - sizeof *rest.strides);
    return value_of_bytes(context, type, &rest, sizeof rest);
}

Value numba_as_c_array(const Context *context, Value array)
{
    const Type *whole = type_plain(array.type), *pointer = member_type(whole, "data"),
               *type = pointer->target;
    Layout layout;
    if (read_layout(context, array, &layout))
        return array;
    for (uint64_t axis = axes_of(whole, "shape"); axis--;) {
        if (layout.shape[axis] <= 0 || (uint64_t)layout.strides[axis] != type_size(type))
            return array;
        type = type_array(context_arena(context), type, (uint64_t)layout.shape[axis]);
    }
    return value_at(type, pointer->space, layout.data);
}
