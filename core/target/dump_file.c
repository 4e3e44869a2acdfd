#include "core/target/dump_file.h"

#include <cudacoredump.h>
#include <libelf.h>

#include "core/symbols/elf_header.h"
#include "core/symbols/image.h"

enum { CHILD_KINDS = 4, SMALLEST_ROW = 8, MOST_SECTIONS = 1 << 25 };

static Elf64_Shdr header_of(const DumpFile *dump, uint32_t section)
{
    Elf64_Shdr header = {0};
    if (section < dump->section_count)
        memcpy(&header, dump->headers + (size_t)section * sizeof header, sizeof header);
    return header;
}

static Reader contents(const DumpFile *dump, const Elf64_Shdr *header)
{
    Reader file = dump->file;
    read_bytes(&file, header->sh_offset);
    return read_part(&file, header->sh_size);
}

static uint64_t row_count(const DumpFile *dump, const Elf64_Shdr *table)
{
    Reader rows = contents(dump, table);
    return table->sh_entsize >= SMALLEST_ROW ? reader_left(&rows) / table->sh_entsize : 0;
}

typedef struct {
    uint32_t parent_type; /* 0 for none */
    unsigned index;       /* among the parent row's children */
    uint32_t most_rows;   /* far above any GPU; 0 unless it is a table with a limit */
} Kinship;

static Kinship kinship(uint32_t type)
{
    switch (type) {
    case CUDBG_SHT_DEV_TABLE: return (Kinship){0, 0, 256};
    case CUDBG_SHT_CTX_TABLE: return (Kinship){CUDBG_SHT_DEV_TABLE, 0, 4096};
    case CUDBG_SHT_GRID_TABLE: return (Kinship){CUDBG_SHT_DEV_TABLE, 1, 1 << 16};
    case CUDBG_SHT_SM_TABLE: return (Kinship){CUDBG_SHT_DEV_TABLE, 2, 4096};
    case CUDBG_SHT_MOD_TABLE: return (Kinship){CUDBG_SHT_CTX_TABLE, 0, 1 << 20};
    case CUDBG_SHT_RELF_IMG: return (Kinship){CUDBG_SHT_MOD_TABLE, 0, 0};
    case CUDBG_SHT_PARAM_MEM: return (Kinship){CUDBG_SHT_GRID_TABLE, 0, 0};
    case CUDBG_SHT_CB_TABLE: return (Kinship){CUDBG_SHT_GRID_TABLE, 1, 256};
    case CUDBG_SHT_CTA_TABLE: return (Kinship){CUDBG_SHT_SM_TABLE, 0, 128};
    case CUDBG_SHT_SHARED_MEM: return (Kinship){CUDBG_SHT_CTA_TABLE, 0, 0};
    case CUDBG_SHT_WP_TABLE: return (Kinship){CUDBG_SHT_CTA_TABLE, 1, 64};
    case CUDBG_SHT_LN_TABLE: return (Kinship){CUDBG_SHT_WP_TABLE, 0, 32};
    case CUDBG_SHT_DEV_UREGS: return (Kinship){CUDBG_SHT_WP_TABLE, 1, 0};
    case CUDBG_SHT_DEV_UPRED: return (Kinship){CUDBG_SHT_WP_TABLE, 2, 0};
    case CUDBG_SHT_DEV_REGS: return (Kinship){CUDBG_SHT_LN_TABLE, 0, 0};
    case CUDBG_SHT_DEV_PRED: return (Kinship){CUDBG_SHT_LN_TABLE, 1, 0};
    case CUDBG_SHT_LOCAL_MEM: return (Kinship){CUDBG_SHT_LN_TABLE, 2, 0};
    case CUDBG_SHT_BT: return (Kinship){CUDBG_SHT_LN_TABLE, 3, 0};
    default: return (Kinship){0};
    }
}

/* Returns what is wrong with the section, or NULL. */
static const char *adopt(DumpFile *dump, uint32_t section, const Elf64_Shdr *header)
{
    Kinship kin = kinship(header->sh_type);
    if (contents(dump, header).overrun)
        return "lies outside the file";
    if (kin.most_rows && header->sh_size &&
        (header->sh_entsize < SMALLEST_ROW || row_count(dump, header) > kin.most_rows))
        return "has more rows than any GPU could give it";
    if (header->sh_type == CUDBG_SHT_RELF_IMG && header->sh_size > LARGEST_IMAGE)
        return "is a code image of over 512 MB, the most that warpsight reads";
    if (!kin.parent_type)
        return NULL;
    Elf64_Shdr parent = header_of(dump, header->sh_link);
    uint64_t rows = row_count(dump, &parent);
    if (parent.sh_type != kin.parent_type || header->sh_info >= rows ||
        rows > kinship(parent.sh_type).most_rows)
        return "is under no table";
    uint32_t **children = &dump->children[header->sh_link];
    if (!*children)
        *children = arena_allocate(&dump->arena, rows * CHILD_KINDS, sizeof **children);
    uint32_t *child = &(*children)[header->sh_info * CHILD_KINDS + kin.index];
    if (*child)
        return "is in the place of another";
    *child = section;
    return NULL;
}

static int compare_ranges(const void *a, const void *b)
{
    return ORDER(((const DumpRange *)a)->address, ((const DumpRange *)b)->address);
}

static bool index_sections(DumpFile *dump, const char *path, Error *error)
{
    dump->children = allocate(dump->section_count, sizeof *dump->children);
    uint64_t claimed = 0; /* if sections could share their bytes, a small file could cost any amount */
    for (uint32_t section = 1; section < dump->section_count; section++) {
        Elf64_Shdr header = header_of(dump, section);
        const char *damage = adopt(dump, section, &header);
        claimed += kinship(header.sh_type).parent_type ? header.sh_size : 0;
        if (damage || claimed > reader_left(&dump->file))
            return fail(error, "%s is damaged: section %u %s; make the dump again", path, section,
                        damage ? damage : "overlaps others");
        if (header.sh_type == CUDBG_SHT_DEV_TABLE)
            dump->device_table = section;
        else if (header.sh_type == CUDBG_SHT_GLOBAL_MEM || header.sh_type == CUDBG_SHT_MANAGED_MEM)
            list_push(&dump->global, dump_section(dump, section));
    }
    list_sort(&dump->global, compare_ranges);
    return dump->device_table || fail(error, "%s is damaged: it lists no GPU; make the dump again", path);
}

static bool find_headers(DumpFile *dump, const char *path, Error *error)
{
    Elf64_Ehdr elf;
    Reader in = dump->file;
    read_into(&in, &elf, sizeof elf);
    SectionTable table = elf_section_table(dump->file, &elf);
    dump->headers = table.at;
    if (!elf.e_shoff || !table.fits)
        return fail(error,
                    "%s is cut short: a GPU core dump's section table is at its end. Copy or make it again, "
                    "on a disk with room",
                    path);
    if (elf.e_ident[EI_CLASS] != ELFCLASS64 || elf.e_shentsize != sizeof table.first ||
        table.count > MOST_SECTIONS)
        return fail(error,
                    "%s is damaged: its header is not that of a 64-bit dump of up to %d million sections",
                    path, MOST_SECTIONS >> 20);
    dump->section_count = (uint32_t)table.count;
    Elf64_Shdr names = header_of(dump, elf.e_shstrndx == SHN_XINDEX ? table.first.sh_link : elf.e_shstrndx);
    for (uint32_t section = 1; section < dump->section_count && !dump->strings.at; section++) {
        Elf64_Shdr header = header_of(dump, section);
        if (header.sh_type == SHT_STRTAB && header.sh_offset != names.sh_offset)
            dump->strings = contents(dump, &header);
    }
    return true;
}

bool dump_file_open(DumpFile *dump, Reader file, const char *path, Error *error)
{
    *dump = (DumpFile){.file = file};
    if (find_headers(dump, path, error) && index_sections(dump, path, error))
        return true;
    dump_file_close(dump);
    return false;
}

void dump_file_close(DumpFile *dump)
{
    unmap_file(dump->file);
    free(dump->children);
    list_free(&dump->global);
    arena_free(&dump->arena);
}

uint32_t dump_child(const DumpFile *dump, DumpRow parent, uint32_t type)
{
    const uint32_t *children = dump->children[parent.table];
    return children ? children[parent.row * CHILD_KINDS + kinship(type).index] : 0;
}

DumpRange dump_section(const DumpFile *dump, uint32_t section)
{
    Elf64_Shdr header = header_of(dump, section);
    return (DumpRange){header.sh_addr, section ? contents(dump, &header) : reader_of(NULL, 0)};
}

bool dump_row(const DumpFile *dump, DumpRow row, void *out, size_t size)
{
    Elf64_Shdr header = header_of(dump, row.table);
    memset(out, 0, size);
    if (!row.table || row.row >= row_count(dump, &header))
        return false;
    memcpy(out, dump->file.at + header.sh_offset + row.row * header.sh_entsize, MIN(size, header.sh_entsize));
    return true;
}

const char *dump_string(const DumpFile *dump, uint64_t index)
{
    Reader strings = dump->strings;
    read_bytes(&strings, index);
    return read_text(&strings);
}
