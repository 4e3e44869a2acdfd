/* Builds Types from DWARF entries, undoing what nvcc's front end did to C++: it turns base classes into
 * members and leaves nested names mangled. */
#pragma once

#include "core/symbols/entries.h"
#include "core/symbols/types.h"

typedef struct {
    Entries *entries;
    Image *image;
    Table known;
    Table spellings, bulks; /* by Type: how long its name is, and how much it holds */
    LIST(struct UnreadMembers) unread;
} TypeReader;

/* Never fails: what cannot be read is `void`. No type that it returns contains itself, or is too
 * deep or too large to be walked whole. */
const Type *type_read(TypeReader *reader, uint64_t offset);
void type_reader_free(TypeReader *reader);

/* What DW_AT_address_class means. */
Space space_of_class(uint64_t address_class);
