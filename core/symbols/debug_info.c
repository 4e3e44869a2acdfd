#include "core/symbols/debug_info.h"

#include <dwarf.h>

#include "core/symbols/names.h"
#include "core/symbols/numba_info.h"
#include "core/symbols/sources.h"
#include "core/symbols/type_reader.h"

enum { MOST_VARIABLES = 10000 }; /* in one scope */

typedef struct {
    uint64_t line_table;
    bool is_numbas;
} Unit;

typedef struct {
    const char *name;
    uint64_t offset;
    bool is_enum;
} NamedType;

struct DebugInfo {
    Image *image;
    Entries *entries;
    TypeReader types;
    Reader locations, ranges;
    LIST(Unit) units;
    Numbers unit_offsets;
    LIST(NamedType) named_types;
    Numbers global_entries;
    Variable *globals;
};

static bool may_descend(DebugInfo *info, int depth)
{
    return depth < DEEPEST_NESTING || entries_abandon(info->entries, "its scopes are nested over 500 deep");
}

static void index_children(DebugInfo *info, uint64_t first, int depth)
{
    if (!may_descend(info, depth))
        return;
    EACH_ENTRY (entry, info->entries, first) {
        uint64_t at = entry.offset;
        Function *function = image_function_at(info->image, entry.low_pc);
        switch (entry.tag) {
        case DW_TAG_subprogram:
            if (function && (uint32_t)entry.low_pc == 0)
                function->debug_entry = at;
            break;
        case DW_TAG_variable:
            if (reader_left(&entry.location) || entry.constant.present)
                numbers_add(&info->global_entries, at);
            break;
        case DW_TAG_namespace: index_children(info, entry.first_child, depth + 1); break;
        case DW_TAG_structure_type:
        case DW_TAG_class_type:
        case DW_TAG_union_type:
        case DW_TAG_enumeration_type:
        case DW_TAG_typedef:
            if (!entry.is_declaration)
                list_push(&info->named_types,
                          {entry.name ? entry.name : "", at, entry.tag == DW_TAG_enumeration_type});
            break;
        default: break;
        }
    }
}

static DebugInfo *debug_info_of(Image *image)
{
    if (image->debug_info_read)
        return image->debug_info;
    image->debug_info_read = true;
    Entries *entries = entries_open(image);
    if (!entries)
        return NULL;
    DebugInfo *info = image->debug_info = NEW(DebugInfo);
    *info = (DebugInfo){.image = image,
                        .entries = entries,
                        .types = {.entries = entries, .image = image},
                        .locations = image_debug_section(image, ".debug_loc"),
                        .ranges = image_debug_section(image, ".debug_ranges")};
    for (Entry unit; entry_read(entries, entries_next_unit(entries), &unit);) {
        list_push(&info->unit_offsets, unit.offset);
        list_push(&info->units, {unit.line_table, unit.is_numbas});
        index_children(info, unit.first_child, 0);
    }
    return info;
}

void debug_info_close(DebugInfo *info)
{
    if (!info)
        return;
    entries_close(info->entries);
    type_reader_free(&info->types);
    list_free(&info->units);
    list_free(&info->unit_offsets);
    list_free(&info->named_types);
    list_free(&info->global_entries);
    free(info);
}

/* Takes the name and type from the entry that this one is an instance of. */
static void inherit(DebugInfo *info, Entry *entry)
{
    Entry origin = *entry;
    for (int hops = 0; hops < 4 && entry_read(info->entries, origin.origin, &origin); hops++) {
        entry->name = entry->name ? entry->name : origin.name;
        entry->symbol = entry->symbol ? entry->symbol : origin.symbol;
        entry->type = entry->type ? entry->type : origin.type;
        entry->decl_file = entry->decl_file ? entry->decl_file : origin.decl_file;
        entry->decl_line = entry->decl_line ? entry->decl_line : origin.decl_line;
    }
}

/* False at the end of the list, which is `overrun` unless it was whole. */
static bool read_range(DebugInfo *info, Reader *in, Range *range)
{
    uint64_t start = read_fixed(in, 8), end = read_fixed(in, 8);
    *range = (Range){(uint32_t)start, (uint32_t)end};
    in->overrun |= !entries_pay(info->entries, sizeof start + sizeof end);
    return in->overrun ? image_damaged(info->image, "a list of addresses is cut short") : start || end;
}

static void read_location_list(DebugInfo *info, Variable *variable, uint64_t offset)
{
    LIST(LocatedRange) list = {0};
    Reader in = info->locations;
    read_bytes(&in, offset);
    for (Range range; read_range(info, &in, &range);) {
        Location location = location_decode(read_part(&in, read_fixed(&in, 2)));
        if (range.start < range.end)
            list_push(&list, {range, location});
    }
    if (in.overrun) { /* an assignment may be missing, and an older value would pass for the latest */
        list.count = 0;
        variable->location.kind = LOCATION_DAMAGED;
    }
    variable->list.at = arena_copy(&info->image->arena, list.at, list.count * sizeof *list.at);
    variable->list.count = list.count;
    list_free(&list);
}

static Variable *read_variable(DebugInfo *info, Entry entry)
{
    inherit(info, &entry);
    if (!entry.name)
        return NULL;
    Variable *variable = ARENA_NEW(&info->image->arena, Variable);
    *variable = (Variable){.name = name_in_full(entry.name),
                           .type = type_read(&info->types, entry.type),
                           .space = space_of_class(entry.address_class),
                           .declared_on = (uint32_t)entry.decl_line,
                           .is_parameter = entry.tag == DW_TAG_formal_parameter,
                           .location = location_decode(entry.location),
                           .constant_bytes = entry.constant_bytes};
    if (entry.location_list.present)
        read_location_list(info, variable, (uint64_t)entry.location_list.value);
    else if (entry.constant.present)
        variable->location = (Location){.kind = LOCATION_CONSTANT, .offset = (uint64_t)entry.constant.value};
    if (variable->location.address_class)
        variable->space = space_of_class(variable->location.address_class);
    return variable;
}

/* The compiler lists variables by kind of storage; a reader expects the order of the source. */
static void add_variable(Scope *scope, Variable *variable)
{
    Variable **place = &scope->variables;
    while (*place && ((*place)->is_parameter ||
                      (!variable->is_parameter && (*place)->declared_on <= variable->declared_on)))
        place = &(*place)->next;
    variable->next = *place;
    *place = variable;
}

static void read_ranges(DebugInfo *info, Scope *scope, const Entry *entry)
{
    LIST(Range) ranges = {0};
    Reader in = info->ranges;
    read_bytes(&in, (uint64_t)entry->ranges.value);
    for (Range range; entry->ranges.present && read_range(info, &in, &range);)
        list_push(&ranges, range);
    if (entry->high_pc > entry->low_pc)
        list_push(&ranges, {(uint32_t)entry->low_pc, (uint32_t)entry->high_pc});
    /* Every instruction in them is to be marked, which costs far less than reading a byte. */
    EACH (range, &ranges)
        entries_pay(info->entries, MIN(range->end - MIN(range->start, range->end), info->image->size) / 1024);
    scope->ranges.at = arena_copy(&info->image->arena, ranges.at, ranges.count * sizeof *ranges.at);
    scope->ranges.count = ranges.count;
    list_free(&ranges);
}

static Unit unit_of(const DebugInfo *info, const Entry *entry)
{
    size_t begun = numbers_rank(&info->unit_offsets, entry->offset + 1);
    return begun ? info->units.at[begun - 1] : (Unit){0};
}

static Line line_of(DebugInfo *info, const Entry *entry, uint64_t file, uint64_t number)
{
    return (Line){lines_file(info->image, unit_of(info, entry).line_table, file), (uint32_t)number};
}

static const Inlined *read_inlined(DebugInfo *info, const Scope *scope, const Entry *entry)
{
    const Scope *outer = scope->parent;
    while (outer && !outer->inlined)
        outer = outer->parent;
    Inlined inlined = {.symbol = entry->symbol ? entry->symbol
                                 : entry->name ? entry->name
                                               : "??",
                       .call = line_of(info, entry, entry->call_file, entry->call_line),
                       .caller = outer ? outer->inlined : NULL,
                       .scope = scope};
    return arena_copy(&info->image->arena, &inlined, sizeof inlined);
}

static Scope *read_scope(DebugInfo *info, Entry entry, const Scope *parent, int depth)
{
    Scope *scope = ARENA_NEW(&info->image->arena, Scope);
    scope->parent = parent;
    inherit(info, &entry);
    read_ranges(info, scope, &entry);
    if (entry.tag == DW_TAG_inlined_subroutine)
        scope->inlined = read_inlined(info, scope, &entry);
    if (entry.tag != DW_TAG_lexical_block) {
        scope->returns = type_read(&info->types, entry.type);
        scope->declared = line_of(info, &entry, entry.decl_file, entry.decl_line);
    }
    const Scope **last = &scope->first_child;
    int variables = 0;
    EACH_ENTRY (inner, info->entries, entry.first_child) {
        if (inner.tag == DW_TAG_variable || inner.tag == DW_TAG_formal_parameter) {
            Variable *variable = read_variable(info, inner);
            if (variable)
                add_variable(scope, variable);
            if (++variables > MOST_VARIABLES)
                entries_abandon(info->entries, "a scope has over 10,000 variables");
        } else if ((inner.tag == DW_TAG_lexical_block || inner.tag == DW_TAG_inlined_subroutine) &&
                   may_descend(info, depth)) {
            Scope *child = read_scope(info, inner, scope, depth + 1);
            *last = child;
            last = &child->next;
        }
    }
    return scope;
}

const Scope *function_scope(Function *function)
{
    DebugInfo *info = debug_info_of(function->image);
    Entry entry;
    if (function->scope || !info || !entry_read(info->entries, function->debug_entry, &entry))
        return function->scope;
    Scope *scope = read_scope(info, entry, NULL, 0);
    if (!entries_pay(info->entries, 0)) /* an inner variable may be missing, and an outer one taken for it */
        return NULL;
    function->scope = scope;
    if (unit_of(info, &entry).is_numbas)
        numba_correct(function, scope);
    return function->scope;
}

static const Scope *block_at(const Scope *scope, uint32_t offset)
{
    for (const Scope *child = scope->first_child; child; child = child->next) {
        if (child->inlined)
            continue;
        EACH (range, &child->ranges)
            if (offset >= range->start && offset < range->end)
                return block_at(child, offset);
    }
    return scope;
}

const Scope *scope_at(Function *function, uint32_t offset, const Inlined *frame)
{
    const Scope *scope = frame ? frame->scope : function ? function_scope(function) : NULL;
    return scope ? block_at(scope, offset) : NULL;
}

const Scope *scope_outer(const Scope *scope)
{
    return scope->inlined ? NULL : scope->parent;
}

Variable *image_globals(Image *image)
{
    DebugInfo *info = debug_info_of(image);
    if (!info)
        return NULL;
    for (Entry entry; info->global_entries.count;) {
        bool read = entry_read(info->entries, info->global_entries.at[--info->global_entries.count], &entry);
        const char *file = line_of(info, &entry, entry.decl_file, 0).file;
        Variable *variable = read && !(file && path_is_toolkit(file)) ? read_variable(info, entry) : NULL;
        if (variable) {
            variable->next = info->globals;
            info->globals = variable;
        }
    }
    return info->globals;
}

const Type *image_type_named(Image *image, const char *name)
{
    DebugInfo *info = debug_info_of(image);
    if (info)
        EACH (named, &info->named_types)
            if (name_matches(named->name, name) && (strchr(name, '<') || !strchr(named->name, '<')))
                return type_read(&info->types, named->offset);
    return NULL;
}

const Type *image_enumerator_named(Image *image, const char *name, int64_t *value)
{
    DebugInfo *info = debug_info_of(image);
    if (!info)
        return NULL;
    EACH (named, &info->named_types) {
        const Type *type = named->is_enum ? type_read(&info->types, named->offset) : &type_void;
        EACH (item, &type->enumerators) {
            if (name_matches(item->name, name)) {
                *value = item->value;
                return type;
            }
        }
    }
    return NULL;
}
