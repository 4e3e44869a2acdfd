/* The sections of an NVIDIA GPU core dump, and the tree that their links make. The file stays mapped and is
 * indexed in one pass: a full device is over a million sections. */
#pragma once

#include "core/base/bytes.h"
#include "core/base/error.h"

/* One row of a table section. Section 0 is none. */
typedef struct {
    uint32_t table, row;
} DumpRow;

typedef struct {
    uint64_t address;
    Reader bytes;
} DumpRange;

typedef struct {
    Reader file;
    const uint8_t *headers;
    uint32_t section_count, device_table;
    Reader strings;
    uint32_t **children;
    LIST(DumpRange) global; /* in order of address */
    Arena arena;
} DumpFile;

/* Takes over the mapping, on failure too. */
bool dump_file_open(DumpFile *dump, Reader file, const char *path, Error *error);
void dump_file_close(DumpFile *dump);

/* The section of this type under the row, or 0. */
uint32_t dump_child(const DumpFile *dump, DumpRow parent, uint32_t type);
DumpRange dump_section(const DumpFile *dump, uint32_t section);
/* Rows grow with the driver: what the file's row lacks is zero. False past the last row. */
bool dump_row(const DumpFile *dump, DumpRow row, void *out, size_t size);
const char *dump_string(const DumpFile *dump, uint64_t index);
