"""Writes debug information that no compiler would, into the kernel of a dump."""

import struct

from dumps.sections import header_named, image_header, image_of, replaced, sections, small_dump

NAME, TYPE, SIZE, ENCODING, VALUE, COUNT, LOW, HIGH, SIBLING, LOCATION = (
    (0x03, 0x08), (0x49, 0x13), (0x0B, 0x0B), (0x3E, 0x0B), (0x1C, 0x0A),
    (0x37, 0x07), (0x11, 0x01), (0x12, 0x01), (0x01, 0x13), (0x02, 0x06),
)  # fmt: skip
FORMS = {0x13: "<I", 0x0B: "<B", 0x07: "<Q", 0x01: "<Q", 0x06: "<I"}

# The tag, whether it has children, and the attributes with their forms.
ABBREVIATIONS = {
    "unit": (0x11, True),
    "function": (0x2E, True, NAME, LOW, HIGH),
    "block": (0x0B, True),
    "linked_block": (0x0B, True, SIBLING),
    "variable": (0x34, False, NAME, TYPE, VALUE),
    "listed_variable": (0x34, False, NAME, TYPE, LOCATION),
    "base": (0x24, False, NAME, SIZE, ENCODING),
    "alias": (0x16, False, NAME, TYPE),
    "pointer": (0x0F, False, TYPE),
    "array": (0x01, True, TYPE),
    "dimension": (0x21, False, COUNT),
    "struct": (0x13, True, NAME, SIZE),
    "member": (0x0D, False, NAME, TYPE),
    "anonymous": (0x0D, False, TYPE),
    "enum": (0x04, True, NAME, SIZE),
    "enumerator": (0x28, False, NAME, (0x1C, 0x07)),
    "signature": (0x15, True),
    "parameter": (0x05, False, TYPE),
}
FIXTURE = "divergence"
SEVEN = b"\7\0\0\0\0\0\0\0"


def with_sections(contents, data=None):
    """A dump whose image has these sections, by name, in place of its own."""
    data = data or small_dump(FIXTURE)
    image = image_of(data)
    for name, new in contents.items():
        image = replaced(image, header_named(image, name), new)
    return replaced(data, image_header(data), image)


def kernel_section():
    """Its index and header."""
    image = image_of(small_dump(FIXTURE))
    return next((n, s) for n, s in enumerate(sections(image)) if s.flags & 4 and s.address)


class Unit:
    """One compilation unit, which begins with the type `int`."""

    def __init__(self):
        self.bytes = bytearray(struct.pack("<IHIB", 0, 2, 0, 8))
        self.add("unit")
        self.int = self.add("base", "int", 4, 5)

    next = property(lambda self: len(self.bytes))

    def add(self, kind, *values):
        """Returns the entry's offset. Children follow it, up to an end()."""
        offset = self.next
        self.bytes.append(list(ABBREVIATIONS).index(kind) + 1)
        for (_, form), value in zip(ABBREVIATIONS[kind][2:], values, strict=True):
            if form in FORMS:
                self.bytes += struct.pack(FORMS[form], value)
            else:
                self.bytes += value.encode() + b"\0" if form == NAME[1] else bytes([len(value)]) + value
        return offset

    def end(self, levels=1):
        self.bytes += bytes(levels)

    def parent(self, entry, *children):
        offset = self.add(*entry)
        for child in children:
            self.add(*child)
        self.end()
        return offset

    def begin_kernel(self, **variables):
        """Each variable, given by its type, holds a 7. So does `sound`, an int."""
        start = kernel_section()[0] << 32
        self.add("function", "kernel", start, start + kernel_section()[1].size)
        for name, type_ in {"sound": self.int, **variables}.items():
            self.add("variable", name, type_, SEVEN)

    def dump(self, location_lists=b""):
        self.end(2)
        struct.pack_into("<I", self.bytes, 0, len(self.bytes) - 4)
        table = b"".join(
            bytes([code, tag, has_children, *(byte for pair in attributes for byte in pair), 0, 0])
            for code, (tag, has_children, *attributes) in enumerate(ABBREVIATIONS.values(), 1)
        )
        own = {".debug_info": self.bytes, ".debug_abbrev": table + b"\0", ".debug_loc": location_lists}
        return with_sections(own | {".rela.debug_info": b"", ".rela.debug_loc": b""})
