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
    uint64_t offset, first_child;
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
/* Replaces the entry by its next sibling. False after the last. */
bool entry_advance(Entries *entries, Entry *entry);

/* Visits the entry at `first` and its later siblings. */
#define EACH_ENTRY(entry, entries, first)                                                                    \
    for (Entry entry = {0};                                                                                  \
         (entry).offset ? entry_advance(entries, &(entry)) : entry_read(entries, first, &(entry));)

/* Sound entries are each read a few times, and damaged links could lead through them without end. So all work
 * on them is paid for, in bytes, from a sum that goes by the image's size. False once it is spent, and then
 * no entry can be read. */
bool entries_pay(Entries *entries, uint64_t bytes);
/* Notes the damage, and reads no more entries. Returns false. */
bool entries_abandon(Entries *entries, const char *damage);
