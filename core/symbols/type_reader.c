#include "core/symbols/type_reader.h"

#include <dwarf.h>

#include "core/base/text.h"
#include "core/symbols/names.h"

enum { DEEPEST_TYPE = 200 };

/* A struct may point to itself, so its members are read once every type on the way to it is whole. */
struct UnreadMembers {
    Type *type;
    uint64_t first;
};

Space space_of_class(uint64_t address_class)
{
    enum { CLASS_CONSTANT = 4, CLASS_GLOBAL, CLASS_LOCAL, CLASS_PARAMETER, CLASS_SHARED };
    switch (address_class) {
    case CLASS_CONSTANT:
    case CLASS_GLOBAL: return SPACE_GLOBAL;
    case CLASS_LOCAL: return SPACE_LOCAL;
    case CLASS_PARAMETER: return SPACE_PARAMETER;
    case CLASS_SHARED: return SPACE_SHARED;
    default: return SPACE_GENERIC;
    }
}

static const Type *read_nested(TypeReader *reader, uint64_t offset, int depth);

static void read_base(Type *type, const Entry *entry)
{
    type->is_signed = entry->encoding == DW_ATE_signed || entry->encoding == DW_ATE_signed_char;
    type->kind = entry->encoding == DW_ATE_boolean ? TYPE_BOOL
                 : entry->encoding == DW_ATE_float ? TYPE_FLOAT
                                                   : TYPE_INTEGER;
    type->is_character = type->kind == TYPE_INTEGER && type->size == 1;
    if (!type->size || type->size > 16 ||
        (type->kind == TYPE_FLOAT && type->size != 2 && type->size != 4 && type->size != 8))
        type->kind = TYPE_VOID;
}

static void read_enum(TypeReader *reader, Type *type, const Entry *entry)
{
    LIST(Enumerator) items = {0};
    Entry item;
    for (uint64_t at = entry->first_child; entry_read(reader->entries, at, &item); at = item.next) {
        if (item.tag != DW_TAG_enumerator || !item.name)
            continue;
        list_push(&items, {name_in_full(item.name), item.constant.value});
        type->is_signed |= item.constant.value < 0;
    }
    type->kind = type->size && type->size <= 16 ? TYPE_ENUM : TYPE_VOID;
    type->enumerators.at = arena_copy(reader->arena, items.at, items.count * sizeof *items.at);
    type->enumerators.count = items.count;
    list_free(&items);
}

static const Type *read_dimensions(TypeReader *reader, uint64_t dimension, const Type *element, int depth)
{
    Entry entry;
    if (depth > DEEPEST_TYPE || !entry_read(reader->entries, dimension, &entry))
        return element;
    return type_array(reader->arena, read_dimensions(reader, entry.next, element, depth + 1),
                      (uint64_t)MAX(entry.count.value, 0));
}

static bool is_unnamed(const char *name)
{
    return !name || (starts_with(name, "__C") && name[3] && !name[3 + strspn(name + 3, "0123456789")]);
}

static const Type *build(TypeReader *reader, const Entry *entry, int depth)
{
    const Type *builtin = entry->name ? type_builtin(entry->name) : NULL;
    if (builtin && builtin->kind == TYPE_FLOAT && builtin->size == entry->byte_size)
        return builtin;
    const Type *target = entry->type ? read_nested(reader, entry->type, depth + 1) : &type_void;
    Type *type = ARENA_NEW(reader->arena, Type);
    *type = (Type){.name = entry->name ? name_in_full(entry->name) : "(unnamed)",
                   .size = entry->byte_size,
                   .target = target};
    switch (entry->tag) {
    case DW_TAG_base_type: read_base(type, entry); break;
    case DW_TAG_enumeration_type: read_enum(reader, type, entry); break;
    case DW_TAG_typedef: type->kind = TYPE_ALIAS; break;
    case DW_TAG_array_type: return read_dimensions(reader, entry->first_child, target, depth);
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
        type->kind = TYPE_QUALIFIED;
        type->name = entry->tag == DW_TAG_const_type ? "const" : "volatile";
        break;
    case DW_TAG_restrict_type: return target;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        type->kind = entry->tag == DW_TAG_pointer_type ? TYPE_POINTER : TYPE_REFERENCE;
        type->space = space_of_class(entry->address_class);
        type->size = entry->byte_size == 4 ? 4 : 8;
        break;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
    case DW_TAG_subroutine_type:
        type->kind = entry->tag == DW_TAG_subroutine_type ? TYPE_FUNCTION : TYPE_STRUCT;
        type->is_union = entry->tag == DW_TAG_union_type;
        type->name = is_unnamed(entry->name) ? NULL : type->name;
        list_push(&reader->unread, {type, entry->first_child});
        break;
    default: return &type_void;
    }
    return type;
}

static const Type *read_nested(TypeReader *reader, uint64_t offset, int depth)
{
    const Type *type = table_get(&reader->known, offset);
    if (type)
        return type;
    Entry entry;
    if (depth > DEEPEST_TYPE || !entry_read(reader->entries, offset, &entry))
        return &type_void;
    table_put(&reader->known, offset, (void *)&type_void); /* ends a cycle in a damaged file */
    type = build(reader, &entry, depth);
    table_put(&reader->known, offset, (void *)type);
    return type;
}

static bool contains(const Type *outer, const Type *inner, int *budget)
{
    outer = type_plain(outer);
    if (outer == inner || --*budget < 0)
        return outer == inner;
    if (outer->kind == TYPE_ARRAY || inner->kind == TYPE_FUNCTION)
        if (outer->target && outer->kind != TYPE_STRUCT && contains(outer->target, inner, budget))
            return true;
    if (outer->kind == inner->kind)
        EACH (member, &outer->members)
            if (contains(member->type, inner, budget))
                return true;
    return false;
}

static Member read_member(TypeReader *reader, const Entry *entry)
{
    Member member = {.name = entry->name,
                     .type = read_nested(reader, entry->type, 0),
                     .offset = (uint64_t)entry->member_offset.value,
                     .bits = (unsigned)MIN(entry->bit_size, 64)};
    member.is_base = entry->tag == DW_TAG_inheritance ||
                     (entry->name && (starts_with(entry->name, "__b_") || starts_with(entry->name, "__v_")) &&
                      type_plain(member.type)->kind == TYPE_STRUCT);
    if (member.is_base)
        member.name = type_name(reader->arena, member.type);
    if (member.bits) {
        /* DW_AT_bit_offset counts from the most significant bit of the field's storage unit. */
        uint64_t unit = entry->byte_size ? entry->byte_size : type_size(member.type);
        uint64_t bit = entry->data_bit_offset.present
                           ? (uint64_t)entry->data_bit_offset.value
                           : 8 * (member.offset + unit) - (uint64_t)entry->bit_offset.value - member.bits;
        member.offset = bit / 8;
        member.first_bit = bit % 8;
    }
    return member;
}

static void read_members(TypeReader *reader, struct UnreadMembers unread)
{
    LIST(Member) members = {0};
    Entry entry;
    for (uint64_t at = unread.first; entry_read(reader->entries, at, &entry); at = entry.next) {
        if ((entry.tag != DW_TAG_member && entry.tag != DW_TAG_inheritance &&
             entry.tag != DW_TAG_formal_parameter) ||
            entry.is_declaration)
            continue;
        Member member = read_member(reader, &entry);
        int budget = 10000;
        bool padding = !member.name && member.bits;
        if (!padding && !(member.name && starts_with(member.name, "__nv_no_debug_dummy")) &&
            !contains(member.type, unread.type, &budget))
            list_push(&members, member);
    }
    unread.type->members.at = arena_copy(reader->arena, members.at, members.count * sizeof *members.at);
    unread.type->members.count = members.count;
    list_free(&members);
}

const Type *type_read(TypeReader *reader, uint64_t offset)
{
    const Type *type = read_nested(reader, offset, 0);
    while (reader->unread.count)
        read_members(reader, reader->unread.at[--reader->unread.count]);
    return type;
}

void type_reader_free(TypeReader *reader)
{
    table_free(&reader->known);
    list_free(&reader->unread);
}
