/* What kind of ELF file some bytes are, and where their sections are listed, without opening them. */
#pragma once

#include <libelf.h>

#include "core/base/bytes.h"

/* Zeroed if they are none, and as far as they are cut short. */
static inline Elf64_Ehdr elf_header(Reader file)
{
    Elf64_Ehdr elf = {0};
    if (reader_starts_with(file, ELFMAG))
        read_into(&file, &elf, MIN(sizeof elf, reader_left(&file)));
    return elf;
}

typedef struct {
    const uint8_t *at;
    uint64_t count;
    Elf64_Shdr first; /* past 65,279 sections, the count and the index of the names move into it */
    bool fits;        /* in the file */
} SectionTable;

static inline SectionTable elf_section_table(Reader file, const Elf64_Ehdr *elf)
{
    read_bytes(&file, elf->e_shoff);
    SectionTable table = {.at = file.at};
    uint64_t room = reader_left(&file) / sizeof table.first;
    read_into(&file, &table.first, sizeof table.first);
    table.count = elf->e_shnum ? elf->e_shnum : table.first.sh_size;
    table.fits = !file.overrun && table.count <= room;
    return table;
}
