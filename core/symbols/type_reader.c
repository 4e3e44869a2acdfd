#include "core/symbols/type_reader.h"

#include <dwarf.h>

#include "core/base/text.h"
#include "core/symbols/names.h"

enum { DEEPEST_TYPE = 200, LONGEST_SPELLING = 1 << 20, MOST_PARTS = 1 << 18 };

/* Of a type, as a tree. Its entries may be far fewer, since each can be used many times. */
typedef struct {
    uint64_t depth, size;
} Measure;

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
static void read_members(TypeReader *reader, Type *type, uint64_t first, int depth);

static const Type *refuse(TypeReader *reader)
{
    image_damaged(reader->image, "a type contains itself, is nested over 200 deep, or is far too large");
    return &type_damaged;
}

static void add_measure(Measure *whole, Measure part)
{
    *whole = (Measure){MAX(whole->depth, part.depth + 1), whole->size + part.size};
}

static Measure *keep_measure(TypeReader *reader, Table *table, const Type *type, Measure measure)
{
    Measure *kept = arena_copy(&reader->image->arena, &measure, sizeof measure);
    table_put(table, (uintptr_t)type, kept);
    return kept;
}

/* In characters, roughly. A struct goes by its name, so its members need not have been read. */
static Measure spelling_of(TypeReader *reader, const Type *type)
{
    const Measure *known = table_get(&reader->spellings, (uintptr_t)type);
    if (known)
        return *known;
    Measure spelling = {0, type->name ? strlen(type->name) : sizeof "struct {...}"};
    if (type->target && type->kind != TYPE_STRUCT)
        add_measure(&spelling, spelling_of(reader, type->target));
    if (type->kind == TYPE_FUNCTION)
        EACH (parameter, &type->members)
            add_measure(&spelling, spelling_of(reader, parameter->type));
    return *keep_measure(reader, &reader->spellings, type, spelling);
}

/* In parts, an array's element counting once. A member that cannot be held loses its type. */
static Measure bulk_of(TypeReader *reader, const Type *type, uint64_t depth)
{
    static const Measure endless = {DEEPEST_TYPE, 0};
    uint64_t dimensions = 0;
    for (type = type_plain(type); type->kind == TYPE_ARRAY; type = type_plain(type->target))
        dimensions++;
    Measure *kept = table_get(&reader->bulks, (uintptr_t)type), bulk = {0, 1};
    if (!kept && type->kind == TYPE_STRUCT) {
        if (depth > DEEPEST_TYPE)
            return endless;
        kept = keep_measure(reader, &reader->bulks, type, endless); /* for as long as we are inside it */
        EACH (member, &type->members) {
            Measure part = bulk_of(reader, member->type, depth + 1);
            if (part.depth < DEEPEST_TYPE && bulk.size + part.size <= MOST_PARTS)
                add_measure(&bulk, part);
            else
                ((Member *)member)->type = refuse(reader);
        }
        *kept = bulk;
    }
    bulk = kept ? *kept : bulk;
    return (Measure){bulk.depth + dimensions, bulk.size};
}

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
    EACH_ENTRY (item, reader->entries, entry->first_child) {
        if (item.tag != DW_TAG_enumerator || !item.name)
            continue;
        list_push(&items, {name_in_full(item.name), item.constant.value});
        type->is_signed |= item.constant.value < 0;
    }
    type->kind = type->size && type->size <= 16 ? TYPE_ENUM : TYPE_VOID;
    type->enumerators.at = arena_copy(&reader->image->arena, items.at, items.count * sizeof *items.at);
    type->enumerators.count = items.count;
    list_free(&items);
}

static const Type *read_array(TypeReader *reader, const Entry *entry, const Type *type)
{
    uint64_t lengths[DEEPEST_TYPE];
    size_t count = 0;
    EACH_ENTRY (dimension, reader->entries, entry->first_child) {
        if (count == COUNT(lengths))
            return refuse(reader);
        lengths[count++] = (uint64_t)MAX(dimension.count.value, 0);
    }
    for (uint64_t size = type_size(type); count--;
         type = type_array(&reader->image->arena, type, lengths[count]))
        if (__builtin_mul_overflow(size, lengths[count], &size))
            return refuse(reader);
    return type;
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
    const Type *target = read_nested(reader, entry->type, depth + 1);
    Type *type = ARENA_NEW(&reader->image->arena, Type);
    *type = (Type){.name = entry->name ? name_in_full(entry->name) : "(unnamed)",
                   .size = entry->byte_size,
                   .target = target};
    switch (entry->tag) {
    case DW_TAG_base_type: read_base(type, entry); break;
    case DW_TAG_enumeration_type: read_enum(reader, type, entry); break;
    case DW_TAG_typedef: type->kind = TYPE_ALIAS; break;
    case DW_TAG_array_type: return read_array(reader, entry, target);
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
        type->kind = TYPE_STRUCT;
        type->is_union = entry->tag == DW_TAG_union_type;
        type->name = is_unnamed(entry->name) ? NULL : type->name;
        list_push(&reader->unread, {type, entry->first_child});
        break;
    case DW_TAG_subroutine_type:
        type->kind = TYPE_FUNCTION;
        read_members(reader, type, entry->first_child, depth + 1);
        break;
    default: return &type_void;
    }
    return type;
}

static const Type *read_nested(TypeReader *reader, uint64_t offset, int depth)
{
    const Type *type = table_get(&reader->known, offset);
    if (type || !offset)
        return type == &type_damaged ? refuse(reader) : type ? type : &type_void;
    Entry entry;
    if (depth > DEEPEST_TYPE || !entry_read(reader->entries, offset, &entry))
        return refuse(reader);
    table_put(&reader->known, offset, (void *)&type_damaged); /* ends a cycle */
    type = build(reader, &entry, depth);
    Measure spelling = spelling_of(reader, type);
    if (spelling.depth > DEEPEST_TYPE || spelling.size > LONGEST_SPELLING)
        type = refuse(reader);
    table_put(&reader->known, offset, (void *)type);
    return type;
}

static Member read_member(TypeReader *reader, const Entry *entry, int depth)
{
    Member member = {.name = entry->name,
                     .type = read_nested(reader, entry->type, depth),
                     .offset = (uint64_t)entry->member_offset.value,
                     .bits = (unsigned)MIN(entry->bit_size, 64)};
    if (entry->member_offset.value < 0) /* better no value than that of some other place */
        member.type = &type_void;
    member.is_base = entry->tag == DW_TAG_inheritance ||
                     (entry->name && (starts_with(entry->name, "__b_") || starts_with(entry->name, "__v_")) &&
                      type_plain(member.type)->kind == TYPE_STRUCT);
    if (member.is_base)
        member.name = type_name(&reader->image->arena, member.type);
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

static void read_members(TypeReader *reader, Type *type, uint64_t first, int depth)
{
    LIST(Member) members = {0};
    EACH_ENTRY (entry, reader->entries, first) {
        if ((entry.tag != DW_TAG_member && entry.tag != DW_TAG_inheritance &&
             entry.tag != DW_TAG_formal_parameter) ||
            entry.is_declaration)
            continue;
        Member member = read_member(reader, &entry, depth);
        bool padding = !member.name && member.bits;
        if (!padding && !(member.name && starts_with(member.name, "__nv_no_debug_dummy")))
            list_push(&members, member);
    }
    type->members.at = arena_copy(&reader->image->arena, members.at, members.count * sizeof *members.at);
    type->members.count = members.count;
    list_free(&members);
}

const Type *type_read(TypeReader *reader, uint64_t offset)
{
    const Type *type = read_nested(reader, offset, 0);
    for (size_t i = 0; i < reader->unread.count; i++)
        read_members(reader, reader->unread.at[i].type, reader->unread.at[i].first, 0);
    EACH (read, &reader->unread)
        bulk_of(reader, read->type, 0);
    reader->unread.count = 0;
    return type;
}

void type_reader_free(TypeReader *reader)
{
    table_free(&reader->known);
    table_free(&reader->spellings);
    table_free(&reader->bulks);
    list_free(&reader->unread);
}
