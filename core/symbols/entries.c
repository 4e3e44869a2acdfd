#include "core/symbols/entries.h"

#include <dwarf.h>
#include <libdwarf.h>

/* libdwarf reads the sections from memory, after image_debug_section() has relocated them. */
static const char *const section_names[] = {"", ".debug_info", ".debug_abbrev", ".debug_str"};

#ifdef DW_LIBDWARF_VERSION_MAJOR
typedef Dwarf_Obj_Access_Interface_a Access;
typedef Dwarf_Obj_Access_Methods_a AccessMethods;
typedef Dwarf_Obj_Access_Section_a AccessSection;
typedef Dwarf_Unsigned SectionIndex;
typedef Dwarf_Small ByteOrder;
#define SECTION(name, size) ((AccessSection){.as_name = (name), .as_size = (size)})
#define METHOD(name) om_##name
#define LITTLE_ENDIAN_OBJECT DW_END_little
#define finish(debug) dwarf_object_finish(debug)
#else
typedef Dwarf_Obj_Access_Interface Access;
typedef Dwarf_Obj_Access_Methods AccessMethods;
typedef Dwarf_Obj_Access_Section AccessSection;
typedef Dwarf_Half SectionIndex;
typedef Dwarf_Endianness ByteOrder;
#define SECTION(section_name, section_size) ((AccessSection){.name = (section_name), .size = (section_size)})
#define METHOD(name) name
#define LITTLE_ENDIAN_OBJECT DW_OBJECT_LSB
#define finish(debug) dwarf_object_finish(debug, NULL)
#endif

static const char unreadable[] = "libdwarf cannot read all of its debug information";

struct Entries {
    Reader sections[COUNT(section_names)];
    Image *image;
    uint64_t allowance; /* see entries_pay() */
    Access access;
    Dwarf_Debug debug;
};

static int get_section_info(void *object, SectionIndex index, AccessSection *section, int *error)
{
    *error = 0;
    *section = SECTION(section_names[index], reader_left(&((Entries *)object)->sections[index]));
    return DW_DLV_OK;
}

static int load_section(void *object, SectionIndex index, Dwarf_Small **bytes, int *error)
{
    *error = 0;
    *bytes = (Dwarf_Small *)((Entries *)object)->sections[index].at;
    return DW_DLV_OK;
}

static ByteOrder get_byte_order(void *object)
{
    (void)object;
    return LITTLE_ENDIAN_OBJECT;
}

static Dwarf_Small get_word_size(void *object)
{
    (void)object;
    return 8;
}

static Dwarf_Unsigned get_section_count(void *object)
{
    (void)object;
    return COUNT(section_names);
}

#ifdef DW_LIBDWARF_VERSION_MAJOR
static Dwarf_Unsigned get_filesize(void *object)
{
    return ((Entries *)object)->image->size;
}
#endif

static const AccessMethods methods = {
    .METHOD(get_section_info) = get_section_info,
    .METHOD(get_byte_order) = get_byte_order,
    .METHOD(get_length_size) = get_word_size,
    .METHOD(get_pointer_size) = get_word_size,
    .METHOD(get_section_count) = get_section_count,
    .METHOD(load_section) = load_section,
#ifdef DW_LIBDWARF_VERSION_MAJOR
    .om_get_filesize = get_filesize,
#endif
};

/* Without a handler libdwarf aborts on damaged input. Every call's result is checked instead. */
static void ignore_error(Dwarf_Error error, Dwarf_Ptr object)
{
    Entries *entries = object;
    if (entries->debug)
        dwarf_dealloc(entries->debug, error, DW_DLA_ERROR);
}

Entries *entries_open(Image *image)
{
    Entries *entries = NEW(Entries);
    for (size_t i = 1; i < COUNT(section_names); i++)
        entries->sections[i] = image_debug_section(image, section_names[i]);
    entries->image = image;
    entries->allowance = 16 * reader_left(&entries->sections[1]) + 2 * image->size;
    entries->access = (Access){entries, &methods};
    /* libdwarf crashes if it has to refuse the sections and has nowhere to say why. */
    Dwarf_Error refusal = NULL;
    if (reader_left(&entries->sections[1]) && reader_left(&entries->sections[2]) &&
        dwarf_object_init_b(&entries->access, ignore_error, entries, DW_GROUPNUMBER_ANY, &entries->debug,
                            &refusal) == DW_DLV_OK)
        return entries;
    if (reader_left(&entries->sections[1]))
        image_damaged(image, unreadable);
    free(entries);
    return NULL;
}

void entries_close(Entries *entries)
{
    if (entries)
        finish(entries->debug);
    free(entries);
}

bool entries_abandon(Entries *entries, const char *damage)
{
    entries->allowance = 0;
    return image_damaged(entries->image, damage);
}

bool entries_pay(Entries *entries, uint64_t bytes)
{
    if (bytes >= entries->allowance)
        return entries_abandon(entries, "its debug information leads round and round");
    entries->allowance -= bytes;
    return true;
}

/* Of a call to libdwarf, which may also have found nothing. */
static bool succeeded(Entries *entries, int result)
{
    return result == DW_DLV_ERROR ? image_damaged(entries->image, unreadable) : result == DW_DLV_OK;
}

/* Also releases the entry. */
static uint64_t offset_of(Entries *entries, int result, Dwarf_Die *die)
{
    Dwarf_Off offset = 0;
    if (!succeeded(entries, result))
        return 0;
    result = dwarf_dieoffset(*die, &offset, NULL);
    dwarf_dealloc_die(*die);
    return result == DW_DLV_OK ? offset : 0;
}

uint64_t entries_next_unit(Entries *entries)
{
    Dwarf_Unsigned next;
    Dwarf_Die unit;
    if (!succeeded(entries, dwarf_next_cu_header_d(entries->debug, true, NULL, NULL, NULL, NULL, NULL, NULL,
                                                   NULL, NULL, &next, NULL, NULL)))
        return 0;
    return offset_of(entries, dwarf_siblingof_b(entries->debug, NULL, true, &unit, NULL), &unit);
}

/* An attribute's value, in whichever of these its form holds. */
typedef struct {
    Dwarf_Half form;
    Optional number;
    Reader block;
    const char *text;
} Datum;

static Datum read_datum(Dwarf_Debug debug, Dwarf_Attribute attribute)
{
    Datum datum = {0};
    Dwarf_Unsigned number = 0;
    Dwarf_Signed signed_number = 0;
    Dwarf_Block *block;
    Dwarf_Ptr bytes;
    Dwarf_Bool flag = false;
    char *text;
    int result = dwarf_whatform(attribute, &datum.form, NULL);
    switch (result == DW_DLV_OK ? datum.form : 0) {
    case DW_FORM_string:
    case DW_FORM_strp:
        if (dwarf_formstring(attribute, &text, NULL) == DW_DLV_OK)
            datum.text = text;
        return datum;
    case DW_FORM_block:
    case DW_FORM_block1:
    case DW_FORM_block2:
    case DW_FORM_block4:
        if (dwarf_formblock(attribute, &block, NULL) == DW_DLV_OK) {
            datum.block = reader_of(block->bl_data, block->bl_len);
            dwarf_dealloc(debug, block, DW_DLA_BLOCK);
        }
        return datum;
    case DW_FORM_exprloc:
        if (dwarf_formexprloc(attribute, &number, &bytes, NULL) == DW_DLV_OK)
            datum.block = reader_of(bytes, number);
        return datum;
    case DW_FORM_addr: result = dwarf_formaddr(attribute, &number, NULL); break;
    case DW_FORM_flag:
    case DW_FORM_flag_present:
        result = dwarf_formflag(attribute, &flag, NULL);
        number = flag != 0;
        break;
    case DW_FORM_sdata:
        result = dwarf_formsdata(attribute, &signed_number, NULL);
        number = (Dwarf_Unsigned)signed_number;
        break;
    case DW_FORM_data1:
    case DW_FORM_data2:
    case DW_FORM_data4:
    case DW_FORM_data8:
    case DW_FORM_udata: result = dwarf_formudata(attribute, &number, NULL); break;
    default: result = dwarf_global_formref(attribute, &number, NULL);
    }
    datum.number = (Optional){result == DW_DLV_OK, result == DW_DLV_OK ? (int64_t)number : 0};
    return datum;
}

/* DWARF 2 spells a member's offset as an expression. Any other expression comes out negative. */
static Optional member_offset(Datum datum)
{
    if (datum.number.present)
        return datum.number;
    bool simple = read_fixed(&datum.block, 1) == DW_OP_plus_uconst;
    int64_t offset = (int64_t)read_uleb(&datum.block);
    return (Optional){true, simple && !datum.block.overrun ? offset : -1};
}

static void store(Entry *entry, Dwarf_Half attribute, Datum datum)
{
    uint64_t number = (uint64_t)datum.number.value;
    switch (attribute) {
    case DW_AT_name: entry->name = datum.text ? intern(datum.text) : NULL; break;
    case DW_AT_MIPS_linkage_name:
    case DW_AT_linkage_name: entry->symbol = datum.text ? intern(datum.text) : NULL; break;
    case DW_AT_producer: entry->is_numbas = datum.text && strstr(datum.text, "Numba"); break;
    case DW_AT_type: entry->type = number ? number : UINT64_MAX; break; /* so that it fails to be read */
    case DW_AT_specification:
    case DW_AT_abstract_origin: entry->origin = number; break;
    case DW_AT_low_pc: entry->low_pc = number; break;
    case DW_AT_high_pc: entry->high_pc = number + (datum.form == DW_FORM_addr ? 0 : entry->low_pc); break;
    case DW_AT_ranges: entry->ranges = datum.number; break;
    case DW_AT_stmt_list: entry->line_table = number; break;
    case DW_AT_byte_size: entry->byte_size = number; break;
    case DW_AT_encoding: entry->encoding = number; break;
    case DW_AT_address_class: entry->address_class = number; break;
    case DW_AT_bit_size: entry->bit_size = number; break;
    case DW_AT_bit_offset: entry->bit_offset = datum.number; break;
    case DW_AT_data_bit_offset: entry->data_bit_offset = datum.number; break;
    case DW_AT_decl_file: entry->decl_file = number; break;
    case DW_AT_decl_line: entry->decl_line = number; break;
    case DW_AT_call_file: entry->call_file = number; break;
    case DW_AT_call_line: entry->call_line = number; break;
    case DW_AT_count: entry->count = datum.number; break;
    case DW_AT_upper_bound: entry->count = (Optional){datum.number.present, (int64_t)(number + 1)}; break;
    case DW_AT_data_member_location: entry->member_offset = member_offset(datum); break;
    case DW_AT_declaration: entry->is_declaration = number; break;
    case DW_AT_const_value:
        entry->constant = datum.number;
        entry->constant_bytes = datum.block;
        break;
    case DW_AT_location:
        entry->location_list = datum.number;
        entry->location = datum.block;
        break;
    default: break;
    }
}

static bool find_entry(Entries *entries, uint64_t offset, Dwarf_Die *die)
{
    enum { PRICE = 16 };
    return offset && entries_pay(entries, PRICE) &&
           (dwarf_offdie_b(entries->debug, offset, true, die, NULL) == DW_DLV_OK ||
            image_damaged(entries->image, unreadable));
}

bool entry_read(Entries *entries, uint64_t offset, Entry *entry)
{
    enum { ATTRIBUTE_PRICE = 4 };
    Dwarf_Die die, child;
    Dwarf_Half tag = 0, which;
    Dwarf_Attribute *attributes;
    Dwarf_Signed count = 0;
    *entry = (Entry){.offset = offset};
    if (!find_entry(entries, offset, &die))
        return false;
    if (dwarf_tag(die, &tag, NULL) == DW_DLV_OK)
        entry->tag = tag;
    int listed = dwarf_attrlist(die, &attributes, &count, NULL);
    if (succeeded(entries, listed)) {
        for (Dwarf_Signed i = 0; i < count; i++) {
            if (dwarf_whatattr(attributes[i], &which, NULL) == DW_DLV_OK)
                store(entry, which, read_datum(entries->debug, attributes[i]));
            dwarf_dealloc_attribute(attributes[i]);
        }
        dwarf_dealloc(entries->debug, attributes, DW_DLA_LIST);
    }
    entry->first_child = offset_of(entries, dwarf_child(die, &child, NULL), &child);
    dwarf_dealloc_die(die);
    return listed != DW_DLV_ERROR && entries_pay(entries, ATTRIBUTE_PRICE * (uint64_t)count);
}

/* libdwarf walks over all that the entry holds, so this comes only after that has been looked at. */
bool entry_advance(Entries *entries, Entry *entry)
{
    Dwarf_Die die, sibling;
    if (!find_entry(entries, entry->offset, &die))
        return false;
    uint64_t next =
        offset_of(entries, dwarf_siblingof_b(entries->debug, die, true, &sibling, NULL), &sibling);
    dwarf_dealloc_die(die);
    if (next && next <= MAX(entry->offset, entry->first_child))
        return image_damaged(entries->image, unreadable);
    return entry_read(entries, next, entry);
}
