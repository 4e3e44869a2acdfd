/* What kind of ELF file some bytes are, without opening them. */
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
