/* The device code that nvcc embeds in a program. A fat binary holds one translation unit, or one linked set
 * of them, once for each target. NVIDIA does not publish the format; tests/cli/doctor_test.py holds this
 * against what nvcc writes. */
#pragma once

#include "core/base/bytes.h"

typedef struct {
    bool is_ptx;
    unsigned architecture;
    char suffix; /* 'a': for that architecture alone; 'f': for its family; else 0 */
    Reader payload;
    uint64_t flags, unpacked_size;
} FatEntry;

typedef LIST(FatEntry) FatEntries;

bool is_fatbin(Reader bytes);
/* Takes one fat binary off the front, in place of what the list held. False when there is none. */
bool fatbin_next(Reader *in, FatEntries *entries);
/* The cubin or the PTX, followed by a NUL, in malloc'ed memory; NULL if it is damaged. */
uint8_t *fat_entry_unpack(const FatEntry *entry, size_t *size);
/* Whether the driver can use it on a GPU of this architecture. */
bool fat_entry_runs_on(const FatEntry *entry, unsigned architecture);
