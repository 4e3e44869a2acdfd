#include "core/doctor/fatbin.h"

#include <zstd.h>

#include "core/symbols/image.h"

enum {
    KIND_PTX = 1,
    KIND_CUBIN = 2,
    FLAG_LZ4 = 0x2000,
    FLAG_ZSTD = 0x8000,
    FLAG_ARCHITECTURE_ONLY = 0x100000,
    FLAG_FAMILY_ONLY = 0x200000,

};

bool is_fatbin(Reader bytes)
{
    return read_fixed(&bytes, 4) == 0xba55ed50;
}

static bool read_entry(Reader *in, FatEntries *entries)
{
    Reader start = *in;
    uint64_t kind = read_fixed(&start, 2);
    read_fixed(&start, 2); /* version */
    Reader header = read_part(in, read_fixed(&start, 4));
    read_bytes(&header, 8);
    FatEntry entry = {.is_ptx = kind == KIND_PTX, .payload = read_part(in, read_fixed(&header, 8))};
    uint64_t packed_size = read_fixed(&header, 4);
    read_bytes(&header, 8);
    entry.architecture = (unsigned)read_fixed(&header, 4);
    read_bytes(&header, 8); /* where the source's name is */
    entry.flags = read_fixed(&header, 8);
    read_bytes(&header, 8);
    entry.unpacked_size = read_fixed(&header, 8);
    entry.suffix = (char)(entry.flags & FLAG_ARCHITECTURE_ONLY ? 'a'
                          : entry.flags & FLAG_FAMILY_ONLY     ? 'f'
                                                               : 0);
    if (entry.flags & (FLAG_LZ4 | FLAG_ZSTD))
        entry.payload = read_part(&entry.payload, packed_size);
    if (header.overrun || in->overrun)
        return false;
    if (kind == KIND_PTX || kind == KIND_CUBIN)
        list_push(entries, entry);
    return true;
}

bool fatbin_next(Reader *in, FatEntries *entries)
{
    while (reader_left(in) && !*in->at) /* the linker's padding */
        read_bytes(in, 1);
    if (!is_fatbin(*in))
        return false;
    Reader header = *in;
    read_bytes(&header, 6);
    uint64_t header_size = read_fixed(&header, 2);
    read_bytes(in, MAX(header_size, 16));
    Reader body = read_part(in, read_fixed(&header, 8));
    entries->count = 0;
    while (reader_left(&body) && read_entry(&body, entries))
        continue;
    return !in->overrun;
}

static size_t read_lz4_length(Reader *in, size_t length)
{
    for (size_t more = length == 15 ? 255 : 0; more == 255; length += more)
        more = read_fixed(in, 1);
    return length;
}

/* One LZ4 block, which toolkits before 13.0 write: literals, then a copy of earlier output, in turn. */
static bool unpack_lz4(Reader in, uint8_t *out, size_t size)
{
    enum { SHORTEST_COPY = 4 };
    size_t done = 0;
    while (reader_left(&in)) {
        size_t token = read_fixed(&in, 1), literals = read_lz4_length(&in, token >> 4);
        if (literals > size - done)
            return false;
        read_into(&in, out + done, literals);
        done += literals;
        if (!reader_left(&in))
            break;
        size_t distance = read_fixed(&in, 2), length = read_lz4_length(&in, token & 15) + SHORTEST_COPY;
        if (!distance || distance > done || length > size - done)
            return false;
        for (; length; length--, done++)
            out[done] = out[done - distance];
    }
    return done == size && !in.overrun;
}

uint8_t *fat_entry_unpack(const FatEntry *entry, size_t *size)
{
    Reader in = entry->payload;
    *size = entry->flags & (FLAG_LZ4 | FLAG_ZSTD) ? entry->unpacked_size : reader_left(&in);
    if (*size > LARGEST_IMAGE)
        return NULL;
    uint8_t *bytes = allocate(*size + 1, 1);
    bool whole = true;
    if (entry->flags & FLAG_ZSTD)
        whole = ZSTD_decompress(bytes, *size, in.at, reader_left(&in)) == *size;
    else if (entry->flags & FLAG_LZ4)
        whole = unpack_lz4(in, bytes, *size);
    else
        read_into(&in, bytes, *size);
    if (whole)
        return bytes;
    free(bytes);
    return NULL;
}

/* A cubin runs on later GPUs of its major version, and PTX on all later ones. */
bool fat_entry_runs_on(const FatEntry *entry, unsigned architecture)
{
    if (entry->suffix == 'a')
        return architecture == entry->architecture;
    return architecture >= entry->architecture &&
           ((entry->is_ptx && !entry->suffix) || architecture / 10 == entry->architecture / 10);
}
