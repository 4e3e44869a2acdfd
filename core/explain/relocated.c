#include "core/explain/relocated.h"

#include <gelf.h>

#include "core/symbols/sass.h"

enum { RELOCATION_LOW_HALF = 0x38, RELOCATION_HIGH_HALF = 0x39 };

static bool read_row(Elf_Data *rows, bool has_addends, int index, GElf_Rela *row)
{
    GElf_Rel plain;
    if (has_addends)
        return gelf_getrela(rows, index, row);
    if (!gelf_getrel(rows, index, &plain))
        return false;
    *row = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    return true;
}

/* Returns its type, or 0 if there is none. */
static unsigned find_relocation(Elf *elf, size_t patched, uint64_t offset, uint64_t *address)
{
    GElf_Shdr header;
    GElf_Rela row;
    GElf_Sym symbol;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        if ((header.sh_type != SHT_REL && header.sh_type != SHT_RELA) || header.sh_info != patched)
            continue;
        Elf_Data *rows = elf_getdata(section, NULL),
                 *symbols = elf_getdata(elf_getscn(elf, header.sh_link), NULL);
        for (int i = 0; read_row(rows, header.sh_type == SHT_RELA, i, &row); i++) {
            if (row.r_offset == offset && gelf_getsym(symbols, (int)GELF_R_SYM(row.r_info), &symbol)) {
                *address = symbol.st_value + (uint64_t)row.r_addend;
                return (unsigned)GELF_R_TYPE(row.r_info);
            }
        }
    }
    return 0;
}

uint32_t relocated_immediate(Code code)
{
    uint64_t address;
    switch (find_relocation(code.function->image->elf, code.function->section, code.offset, &address)) {
    case RELOCATION_LOW_HALF: return (uint32_t)address;
    case RELOCATION_HIGH_HALF: return (uint32_t)(address >> 32);
    default: return (uint32_t)sass_bits(code, 32, 32);
    }
}

bool relocated_constant(Image *image, unsigned bank, uint32_t offset, uint32_t *word)
{
    char wanted[32];
    size_t names = 0;
    GElf_Shdr header;
    uint64_t address;
    snprintf(wanted, sizeof wanted, ".nv.constant%u", bank);
    elf_getshdrstrndx(image->elf, &names);
    for (Elf_Scn *section = NULL;
         (section = elf_nextscn(image->elf, section)) && gelf_getshdr(section, &header);) {
        const char *name = elf_strptr(image->elf, names, header.sh_name);
        if (name && strcmp(name, wanted) == 0 &&
            find_relocation(image->elf, elf_ndxscn(section), offset & ~7u, &address)) {
            *word = (uint32_t)(address >> (offset & 4 ? 32 : 0));
            return true;
        }
    }
    return false;
}
