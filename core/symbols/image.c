#include "core/symbols/image.h"

#include <gelf.h>

#include "core/base/text.h"
#include "core/symbols/debug_info.h"
#include "core/symbols/elf_header.h"

enum { MOST_SECTIONS = 1 << 20, LARGEST_FUNCTION = 32 << 20 };

enum {
    SYMBOL_IS_KERNEL = 0x10, /* in st_other */
    RELOCATION_ADDRESS = 2,
    RELOCATION_GENERIC_ADDRESS = 4,
    RELOCATION_LOW_HALF = 0x38,
    RELOCATION_HIGH_HALF = 0x39,
    RELOCATION_CALL_TURING = 0x3a,
    RELOCATION_CALL_HOPPER = 0x4b,
    SECTION_ATTRIBUTES = SHT_LOPROC,
};

typedef struct {
    uint64_t offset, type, symbol_value, symbol_name;
    int64_t addend;
    bool has_addend;
    Function *function; /* that the symbol is in */
} Relocation;

static Reader section_bytes(const Image *image, const GElf_Shdr *header)
{
    Reader file = reader_of(image->bytes, image->size);
    read_bytes(&file, header->sh_offset);
    return read_part(&file, header->sh_type == SHT_NOBITS ? 0 : header->sh_size);
}

static const char *section_name(const Image *image, const GElf_Shdr *header)
{
    size_t names;
    const char *name =
        elf_getshdrstrndx(image->elf, &names) ? NULL : elf_strptr(image->elf, names, header->sh_name);
    return name ? name : "";
}

static bool next_section(const Image *image, Elf_Scn **section, GElf_Shdr *header)
{
    *section = elf_nextscn(image->elf, *section);
    return *section && gelf_getshdr(*section, header);
}

static Elf_Scn *find_section(Image *image, const char *name, GElf_Shdr *header)
{
    for (Elf_Scn *section = NULL; next_section(image, &section, header);) {
        if (strcmp(section_name(image, header), name) != 0)
            continue;
        if (section_bytes(image, header).overrun)
            image_damaged(image, arena_format(&image->arena, "its %s lies outside it", name));
        return section;
    }
    return NULL;
}

typedef struct {
    Elf_Data *symbols, *wide_indexes;
    size_t names;
} SymbolTable;

static SymbolTable symbol_table(const Image *image)
{
    SymbolTable table = {0};
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; next_section(image, &section, &header);) {
        if (header.sh_type == SHT_SYMTAB && !table.symbols) {
            table.symbols = elf_getdata(section, NULL);
            table.names = header.sh_link;
        } else if (header.sh_type == SHT_SYMTAB_SHNDX && !table.wide_indexes) {
            table.wide_indexes = elf_getdata(section, NULL);
        }
    }
    return table;
}

static bool read_symbol(const Image *image, const SymbolTable *table, size_t index, GElf_Sym *symbol,
                        Function **in)
{
    Elf32_Word wide = 0;
    if (index > INT32_MAX ||
        !gelf_getsymshndx(table->symbols, table->wide_indexes, (int)index, symbol, &wide))
        return false;
    *in = table_get(&image->by_section, symbol->st_shndx == SHN_XINDEX ? wide : symbol->st_shndx);
    return true;
}

static bool read_relocation(const Image *image, const SymbolTable *table, Reader *rows, bool has_addend,
                            Relocation *out)
{
    uint64_t offset = read_fixed(rows, 8), info = read_fixed(rows, 8);
    *out = (Relocation){.offset = offset, .type = GELF_R_TYPE(info), .has_addend = has_addend};
    if (has_addend)
        out->addend = (int64_t)read_fixed(rows, 8);
    GElf_Sym symbol;
    if (read_symbol(image, table, GELF_R_SYM(info), &symbol, &out->function)) {
        out->symbol_value = symbol.st_value;
        out->symbol_name = symbol.st_name;
    }
    return !rows->overrun;
}

static bool is_relocations(const GElf_Shdr *header)
{
    return header->sh_type == SHT_REL || header->sh_type == SHT_RELA;
}

static uint64_t offset_in_section(const Function *function, uint64_t symbol_value)
{
    return symbol_value >= function->symbol_base ? symbol_value - function->symbol_base : symbol_value;
}

static void find_functions(Image *image)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; next_section(image, &section, &header);) {
        const char *name = section_name(image, &header);
        Reader code = section_bytes(image, &header);
        if (!starts_with(name, ".text."))
            continue;
        if (code.overrun || header.sh_size > LARGEST_FUNCTION) {
            image_damaged(image, "a function is cut short, or over 32 MB");
            continue;
        }
        list_push(&image->functions, {.image = image,
                                      .symbol = name + strlen(".text."),
                                      .code = code.at,
                                      .section = (uint32_t)elf_ndxscn(section),
                                      .size = (uint32_t)reader_left(&code) & ~(INSTRUCTION_BYTES - 1u),
                                      .address = header.sh_addr,
                                      .symbol_base = header.sh_addr});
    }
    EACH (function, &image->functions)
        table_put(&image->by_section, function->section, function);
}

/* The driver moves a loaded function's symbols, but not always its section header: one that was loaded
 * without a launch, as by cudaFuncGetAttributes(), keeps 0 there. */
static void place_functions(Image *image, const SymbolTable *table)
{
    GElf_Sym symbol;
    Function *function;
    for (size_t i = 0; read_symbol(image, table, i, &symbol, &function); i++) {
        const char *name = elf_strptr(image->elf, table->names, symbol.st_name);
        if (function && !function->address &&
            (GELF_ST_TYPE(symbol.st_info) == STT_SECTION || (name && strcmp(name, function->symbol) == 0)))
            function->address = function->symbol_base = symbol.st_value;
    }
}

static void read_function_symbols(Image *image, const SymbolTable *table)
{
    GElf_Sym symbol;
    Function *function;
    for (size_t i = 0; read_symbol(image, table, i, &symbol, &function); i++) {
        const char *name = elf_strptr(image->elf, table->names, symbol.st_name);
        if (!function || !name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;
        uint64_t offset = offset_in_section(function, symbol.st_value);
        if (symbol.st_other & SYMBOL_IS_KERNEL)
            function->is_kernel = true;
        else if (offset)
            list_push(&function->subroutines, {(uint32_t)offset, (uint32_t)symbol.st_size, name});
    }
}

/* A relocated CALL holds a garbage target, so the callee is known only from the relocation. */
static void read_attachments(Image *image, const SymbolTable *table)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; next_section(image, &section, &header);) {
        Function *function = table_get(&image->by_section, header.sh_info);
        Reader rows = section_bytes(image, &header);
        if (function && header.sh_type == SECTION_ATTRIBUTES)
            function->attributes = rows;
        if (!function || !is_relocations(&header))
            continue;
        for (Relocation row; read_relocation(image, table, &rows, header.sh_type == SHT_RELA, &row);)
            if (row.type == RELOCATION_CALL_TURING || row.type == RELOCATION_CALL_HOPPER)
                list_push(&function->calls, {(uint32_t)row.offset, row.function});
    }
}

/* Before libelf sees the file, since it allocates by the count. NULL if nothing is wrong. */
static const char *check_header(Reader file, Elf64_Ehdr *header)
{
    read_into(&(Reader){file.at, file.end, false}, header, sizeof *header);
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS64 ||
        header->e_ident[EI_DATA] != ELFDATA2LSB || header->e_machine != CUBIN_MACHINE)
        return "it is not a 64-bit CUDA ELF file";
    SectionTable table = elf_section_table(file, header);
    return !table.count || !table.fits   ? "its section table is cut short"
           : table.count > MOST_SECTIONS ? "it has over a million sections"
                                         : NULL;
}

/* Either would let a small file cost any amount. A few sections of sm_100 and later do share their bytes. */
static const char *check_sections(Image *image)
{
    uint64_t total = 0;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; next_section(image, &section, &header);) {
        Reader bytes = section_bytes(image, &header);
        total += reader_left(&bytes);
        if (header.sh_flags & SHF_COMPRESSED)
            return "it has compressed sections";
    }
    return total > 4 * image->size ? "its sections overlap" : NULL;
}

bool image_damaged(Image *image, const char *how)
{
    image->damage = image->damage ? image->damage : how;
    return false;
}

Image *image_open(uint8_t *bytes, size_t size, Error *error)
{
    Image *image = NEW(Image);
    image->bytes = bytes;
    image->size = size;
    Elf64_Ehdr header;
    const char *damage = check_header(reader_of(bytes, size), &header);
    if (!damage) {
        elf_version(EV_CURRENT);
        image->elf = elf_memory((char *)bytes, size);
        damage = elf_kind(image->elf) == ELF_K_ELF ? check_sections(image) : "libelf cannot read it";
    }
    if (damage) {
        (void)fail(error, "%s", damage);
        image_close(image);
        return NULL;
    }
    /* ABI version 8 moved the architecture up one byte. */
    image->architecture = (header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0)) & 0xff;
    SymbolTable table = symbol_table(image);
    if (!table.symbols)
        image_damaged(image, "its symbol table cannot be read");
    find_functions(image);
    place_functions(image, &table);
    read_function_symbols(image, &table);
    read_attachments(image, &table);
    return image;
}

void image_close(Image *image)
{
    if (!image)
        return;
    debug_info_close(image->debug_info);
    EACH (function, &image->functions) {
        list_free(&function->calls);
        list_free(&function->subroutines);
        list_free(&function->rows);
    }
    list_free(&image->functions);
    table_free(&image->by_section);
    table_free(&image->line_files);
    table_free(&image->file_stamps);
    table_free(&image->copies);
    arena_free(&image->arena);
    elf_end(image->elf);
    free(image->bytes);
    free(image);
}

Reader image_section(Image *image, const char *name)
{
    GElf_Shdr header;
    return find_section(image, name, &header) ? section_bytes(image, &header) : reader_of(NULL, 0);
}

static void relocate(const Relocation *row, uint8_t *bytes, size_t size)
{
    if (!row->function || (row->type != RELOCATION_ADDRESS && row->type != RELOCATION_GENERIC_ADDRESS) ||
        size < 8 || row->offset > size - 8)
        return;
    uint64_t value = (uint64_t)row->addend;
    if (!row->has_addend) {
        memcpy(&value, bytes + row->offset, 8);
        if (value >= row->symbol_value) /* the driver has added it already */
            value -= row->symbol_value;
    }
    value =
        link_address(row->function, (uint32_t)(value + offset_in_section(row->function, row->symbol_value)));
    memcpy(bytes + row->offset, &value, 8);
}

Reader image_debug_section(Image *image, const char *name)
{
    GElf_Shdr header;
    Elf_Scn *wanted = find_section(image, name, &header);
    if (!wanted)
        return reader_of(NULL, 0);
    Reader original = section_bytes(image, &header);
    size_t index = elf_ndxscn(wanted), size = reader_left(&original);
    uint8_t *copy = table_get(&image->copies, index);
    if (copy)
        return reader_of(copy, size);
    copy = arena_copy(&image->arena, original.at, size);
    table_put(&image->copies, index, copy);
    SymbolTable table = symbol_table(image);
    for (Elf_Scn *section = NULL; next_section(image, &section, &header);) {
        if (!is_relocations(&header) || header.sh_info != index)
            continue;
        Reader rows = section_bytes(image, &header);
        for (Relocation row; read_relocation(image, &table, &rows, header.sh_type == SHT_RELA, &row);)
            relocate(&row, copy, size);
    }
    return reader_of(copy, size);
}

Function *image_function_at(const Image *image, uint64_t link)
{
    Function *function = table_get(&image->by_section, link >> 32);
    return function && (uint32_t)link <= function->size ? function : NULL;
}

Subroutine function_part_at(const Function *function, uint32_t offset)
{
    Subroutine own = {0, function->size, function->symbol};
    EACH (subroutine, &function->subroutines) {
        if (offset - subroutine->offset < subroutine->size && subroutine->offset % INSTRUCTION_BYTES == 0)
            return *subroutine;
        if (subroutine->offset > offset)
            own.size = MIN(own.size, subroutine->offset);
    }
    return own;
}

const char *function_symbol_at(const Function *function, uint32_t offset)
{
    return function_part_at(function, offset).symbol;
}

bool attribute_next(Reader *attributes, unsigned *attribute, Reader *body)
{
    enum { FORMAT_SIZED = 4 };
    uint64_t format = read_fixed(attributes, 1);
    *attribute = (unsigned)read_fixed(attributes, 1);
    uint64_t size = read_fixed(attributes, 2);
    *body = read_part(attributes, format == FORMAT_SIZED ? size : 0);
    return !attributes->overrun;
}

References function_references(const Function *function)
{
    const Image *image = function->image;
    References references = {0};
    SymbolTable table = symbol_table(image);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; next_section(image, &section, &header);) {
        if (!is_relocations(&header) || header.sh_info != function->section)
            continue;
        Reader rows = section_bytes(image, &header);
        for (Relocation row; read_relocation(image, &table, &rows, header.sh_type == SHT_RELA, &row);) {
            const char *name = elf_strptr(image->elf, table.names, row.symbol_name);
            if (name && *name && row.offset < function->size)
                list_push(&references, {(uint32_t)row.offset, (uint32_t)row.addend, name,
                                        row.type == RELOCATION_LOW_HALF    ? "32@lo"
                                        : row.type == RELOCATION_HIGH_HALF ? "32@hi"
                                                                           : ""});
        }
    }
    return references;
}
