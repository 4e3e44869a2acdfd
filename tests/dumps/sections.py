"""The section table of a 64-bit ELF file, for tests that alter a copy of a dump."""

import struct
from collections import namedtuple

HEADER = struct.Struct("<IIQQQQIIQQ")
Section = namedtuple("Section", "name type flags address offset size link info align row_size header_offset")

# Section types, from cudacoredump.h.
GLOBAL_MEMORY, LOCAL_MEMORY, SHARED_MEMORY, IMAGE, GRIDS = (0x80000000 + n for n in (2, 3, 4, 7, 12))


def sections(data):
    (start,), (count,) = struct.unpack_from("<Q", data, 40), struct.unpack_from("<H", data, 60)
    places = range(start, start + count * HEADER.size, HEADER.size)
    return [Section(*HEADER.unpack_from(data, place), place) for place in places]


def contents(data, section):
    return data[section.offset : section.offset + section.size]
