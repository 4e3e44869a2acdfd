"""The section table of a 64-bit ELF file, for tests that alter a copy of a dump or of its cubin."""

import functools
import struct
from collections import namedtuple
from pathlib import Path

from harness import dump

HEADER = struct.Struct("<IIQQQQIIQQ")
Section = namedtuple("Section", "name type flags address offset size link info align row_size header_offset")

# Section types, from cudacoredump.h.
GLOBAL_MEMORY, LOCAL_MEMORY, SHARED_MEMORY, IMAGE, GRIDS = (0x80000000 + n for n in (2, 3, 4, 7, 12))
UNRELOCATED_IMAGE, CALLERS, BLOCKS, WARPS, LANES, BARRIERS = (0x80000000 + n for n in (6, 8, 13, 14, 15, 23))


def sections(data):
    (start,), (count,) = struct.unpack_from("<Q", data, 40), struct.unpack_from("<H", data, 60)
    places = range(start, start + count * HEADER.size, HEADER.size)
    return [Section(*HEADER.unpack_from(data, place), place) for place in places]


def contents(data, section):
    return data[section.offset : section.offset + section.size]


def header_named(image, name):
    headers = sections(image)
    names = contents(image, headers[struct.unpack_from("<H", image, 62)[0]])
    return next(header for header in headers if names[header.name :].startswith(f"{name}\0".encode()))


def section_named(image, name):
    return contents(image, header_named(image, name))


def replaced(data, section, new):
    """A copy in which the section has other contents, which go at the end."""
    copy = bytearray(data) + bytes(-len(data) % 8)
    struct.pack_into("<QQ", copy, section.header_offset + 24, len(copy), len(new))
    return bytes(copy) + new


def image_header(data):
    """Of the program's own image: the driver's come before it."""
    return [section for section in sections(data) if section.type == IMAGE][-1]


def image_of(data):
    return contents(data, image_header(data))


def without_zeros(section, memory):
    """The first pages of a range of global memory that hold anything, each as a section."""
    pages = ((start, memory[start : start + 256]) for start in range(0, len(memory), 256))
    used = [(section._replace(address=section.address + s), page) for s, page in pages if page.strip(b"\0")]
    return used[:8]


@functools.cache
def small_dump(name):
    """A fixture with two blocks of two warps, in which two lanes have registers and one has local memory."""
    data = Path(dump(name)).read_bytes()
    headers, own_image = sections(data), image_header(data)
    kept, numbers, blocks = [], {0: 0}, 0
    for index, section in enumerate(headers):
        body = contents(data, section)
        blocks += section.type == BLOCKS and section.size > 0
        parent = headers[section.link].type
        if section.type == GLOBAL_MEMORY:
            kept += without_zeros(section, body)
        elif not (
            section.link not in numbers
            or section.type in (UNRELOCATED_IMAGE, BARRIERS)
            or (section.type == IMAGE and section != own_image)
            or (section.type == BLOCKS and (blocks > 2 or not body))
            or (parent in (WARPS, LANES) and section.info > (section.type != LOCAL_MEMORY))
        ):
            body = body[: 2 * section.row_size] if section.type == WARPS else body
            numbers[index] = len(kept)
            kept.append((section._replace(link=numbers[section.link]), body))
    out, table = bytearray(data[:64]), b""
    for section, body in kept:
        table += HEADER.pack(*section._replace(offset=len(out), size=len(body))[:-1])
        out += body
    struct.pack_into("<Q", out, 40, len(out))
    struct.pack_into("<HH", out, 60, len(kept), numbers[struct.unpack_from("<H", data, 62)[0]])
    return bytes(out + table)
