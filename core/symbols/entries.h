/* .debug_info entries as plain records. The only module that calls libdwarf, whose 2021 and current
 * interfaces differ. */
#pragma once

#include "core/symbols/image.h"

typedef struct Entries Entries;

/* A number that an entry may lack. */
typedef struct {
    bool present;
    int64_t value;
} Optional;

/* Entries name each other by their offset in .debug_info; 0 is none. */
typedef struct {
    uint64_t offset, first_child, next;
    unsigned tag;
    const char *name, *symbol; /* interned, or NULL */
    uint64_t type, origin;
    uint64_t low_pc, high_pc, line_table;
    uint64_t byte_size, encoding, address_class, bit_size, decl_file, decl_line, call_file, call_line;
    Optional count, member_offset, bit_offset, data_bit_offset, constant, location_list, ranges;
    Reader location, constant_bytes; /* point into the image */
    bool is_declaration, is_numbas;
} Entry;

/* NULL when the image has no .debug_info that can be read. */
Entries *entries_open(Image *image);
void entries_close(Entries *entries);
/* The next compilation unit's entry; 0 after the last. */
uint64_t entries_next_unit(Entries *entries);
bool entry_read(Entries *entries, uint64_t offset, Entry *entry);
