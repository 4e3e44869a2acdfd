"""Damage inside a dump's cubin is named, costs little, and leaves the sound values right."""

import struct
import unittest
import zlib

from harness import Screen, values

from dumps.capped import capped, written
from dumps.dwarf import Unit, kernel_section, with_sections
from dumps.sections import header_named, image_header, image_of, replaced, section_named, sections, small_dump

LOOKS = ["info locals", "ptype x", "print x.missing", "print *x", "whatis x", "backtrace"]
BAD_TYPE = "damaged: a type contains itself, is nested over 200 deep, or is far too large"


class Types(unittest.TestCase):
    def locals_with(self, unit, type_, damage=BAD_TYPE):
        unit.begin_kernel(x=type_)
        answers, said = capped(unit.dump(), *LOOKS)
        self.assertRegex(said, damage)
        self.assertEqual(values(answers[0])["sound"], "7")
        return values(answers[0])["x"]

    def test_sound_types_of_the_same_make_are_read(self):
        unit = Unit()
        inner = unit.parent(("struct", "S", 4), ("member", "m", unit.add("alias", "T", unit.int)))
        outer = unit.parent(("array", inner), ("dimension", 2))
        self.assertEqual(self.locals_with(unit, outer, r"\A\Z"), "{{m = 7}, {m = 0}}")

    def test_a_type_that_is_made_of_itself(self):
        for kind in ("alias", "T"), ("pointer",):
            unit = Unit()
            self.locals_with(unit, unit.add(*kind, unit.next))
        unit = Unit()
        self.locals_with(unit, unit.parent(("signature",), ("parameter", unit.next)))

    def test_a_struct_that_holds_itself_after_many_other_members(self):
        unit = Unit()
        itself = unit.next
        inner = unit.parent(("struct", "S", 4), ("member", "m", unit.int), ("anonymous", itself))
        self.assertEqual(self.locals_with(unit, inner), "{m = 7, <its type is damaged>}")
        unit = Unit()
        first = unit.next
        second = first + 4 + 20000 * 7 + 5 + 1
        unit.parent(("struct", "A", 4), *[("member", "m", unit.int)] * 20000, ("anonymous", second))
        self.assertEqual(unit.parent(("struct", "B", 4), ("anonymous", first)), second)
        self.locals_with(unit, second)

    def test_a_long_chain_that_is_read_link_by_link(self):
        unit = Unit()
        links = [unit.int]
        for _ in range(100_000):
            links.append(unit.add("pointer", links[-1]))
        self.locals_with(unit, unit.parent(("struct", "S", 8), *(("member", "m", link) for link in links)))

    def test_types_that_double_at_each_level(self):
        for entry, child in (("struct", "S", 4), "anonymous"), (("signature",), "parameter"):
            unit = Unit()
            type_ = unit.int
            for _ in range(100):
                type_ = unit.parent(entry, (child, type_), (child, type_))
            self.locals_with(unit, type_)

    def test_an_array_whose_size_wraps_round_has_no_value(self):
        unit = Unit()
        self.assertIsNone(self.locals_with(unit, unit.parent(("array", unit.int), ("dimension", 2**62 + 1))))

    def test_a_type_outside_the_section_has_no_value(self):
        self.assertIsNone(self.locals_with(Unit(), 2**31, "libdwarf cannot read"))


class Scopes(unittest.TestCase):
    def assert_no_variables(self, unit, damage):
        (variables, frames), said = capped(unit.dump(), "info locals", "backtrace")
        self.assertIn(damage, said)
        self.assertIn("its code image is damaged", variables["error"])
        self.assertEqual(frames["frames"][0]["line"], 10)

    def test_a_million_blocks_inside_each_other(self):
        unit = Unit()
        unit.begin_kernel()
        unit.bytes += bytes([unit.bytes[unit.add("block")]]) * 10**6
        unit.end(10**6 + 1)
        self.assert_no_variables(unit, "nested over 500 deep")

    def test_siblings_that_lead_into_their_children(self):
        unit = Unit()
        unit.begin_kernel()
        for _ in range(300):
            unit.add("linked_block", unit.next + 10)
        unit.end(300)
        self.assert_no_variables(unit, "damaged")

    def test_too_many_variables(self):
        unit = Unit()
        unit.begin_kernel(**{f"v{n}": unit.int for n in range(200_000)})
        self.assert_no_variables(unit, "over 10,000 variables")

    def test_variables_that_share_an_endless_list(self):
        unit = Unit()
        unit.begin_kernel()
        for _ in range(9000):
            unit.add("listed_variable", "x", unit.int, 0)
        places = struct.pack("<QQHB", 0, 16, 1, 0x31) * 100_000 + bytes(16)
        self.assertIn("round and round", capped(unit.dump(places), "info locals")[1])

    def test_a_cut_location_list_gives_no_value(self):
        whole = struct.pack("<QQHB", 0, 2**20, 1, 0x35) + bytes(16)
        for places, value in (whole, "5"), (whole[:-1], None):
            unit = Unit()
            unit.begin_kernel()
            unit.add("listed_variable", "x", unit.int, 0)
            (answer,), said = capped(unit.dump(places), "print x")
            self.assertEqual((answer.get("value"), "cut short" in said), (value, not value))

    def test_a_name_that_doubles_at_each_level(self):
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        levels = [*digits[1:], *(f"1{digit}" for digit in digits[:20])]
        symbol = "_Z1f1AIiiE" + "".join(f"S_IS{n}_S{n}_E" for n in ["0", *levels])
        unit = Unit()
        unit.begin_kernel(**{symbol: unit.int})
        self.assertEqual(values(capped(unit.dump(), "info locals")[0][0])[symbol], "7")


def line_table(program, files=b"a.cu\0\0\0\0"):
    header = bytes([1, 1, 0xFB, 14, 10, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0]) + files + b"\0"
    start = b"\0\x09\x02" + struct.pack("<Q", kernel_section()[0] << 32)
    unit = struct.pack("<HI", 2, len(header)) + header + start + program
    return with_sections({".debug_line": struct.pack("<I", len(unit)) + unit, ".rela.debug_line": b""})


class Tables(unittest.TestCase):
    def test_a_cut_section_is_named(self):
        image = image_of(small_dump("frames"))
        for name, damage in {
            ".debug_line": "a line table is cut short",
            ".debug_frame": "unwind information is cut short",
            ".nv_debug_info_reg_sass": "register map is cut short",
            ".debug_info": "libdwarf cannot read",
            ".debug_abbrev": "libdwarf cannot read",
        }.items():
            data = with_sections({name: section_named(image, name)[:99]}, small_dump("frames"))
            self.assertIn(damage, capped(data, "backtrace", "info args", "up 3", "info locals")[1])

    def test_a_line_does_not_outlast_its_cut_table(self):
        end = b"\x02\xff\x7f\0\1\1"
        for program, line in (b"\x01" + end, 1), (b"\x01", None):
            (answer,), said = capped(line_table(program), "backtrace")
            self.assertEqual((answer["frames"][0].get("line"), "cut short" in said), (line, not line))

    def test_too_many_rows(self):
        self.assertIn("over 8 million rows", capped(line_table(b"\x01" * 50_000_000), "backtrace")[1])

    def test_calls_inlined_without_end(self):
        def inlined_in(row):
            return b"\0\5\x90" + bytes([row & 0x7F | 0x80, row >> 7 & 0x7F | 0x80, row >> 14, 0]) + b"\x01"

        program = b"\x01" + b"".join(map(inlined_in, range(1, 300_000)))
        self.assertIn("inlined over 500 deep", capped(line_table(program), "backtrace")[1])

    def test_too_many_files(self):
        self.assertIn("line table", capped(line_table(b"", b"a\0\0\0\0" * 10**6), "backtrace")[1])


class Container(unittest.TestCase):
    def setUp(self):
        self.data = small_dump("vecadd")
        self.image = bytearray(image_of(self.data))

    def assert_named(self, image, damage):
        data = replaced(self.data, image_header(self.data), bytes(image))
        (index, variable), said = capped(data, "print blockDim.x", "print i")
        self.assertRegex(said, f"a code image in altered is damaged: .*{damage}")
        self.assertEqual((index["value"], variable.get("value")), ("64", None))

    def test_an_image_that_is_none_or_is_cut(self):
        self.assert_named(bytes(len(self.image)), "not a 64-bit CUDA ELF file")
        self.assert_named(self.image[: len(self.image) // 2], "section table is cut short")

    def test_the_screen_names_it_too(self):
        data = with_sections({".debug_line": b"\xff"}, self.data)
        with Screen(written(data)) as screen:
            screen.expect("a code image in altered is damaged: a line table is cut short")
            self.assertNotIn("nvcc", screen.text())

    def test_a_section_outside_it(self):
        struct.pack_into("<Q", self.image, header_named(self.image, ".debug_info").header_offset + 32, 2**40)
        self.assert_named(self.image, r"\.debug_info lies outside")

    def test_sections_that_share_their_bytes(self):
        for section in sections(self.image)[4:]:
            struct.pack_into("<QQ", self.image, section.header_offset + 24, 0, len(self.image))
        self.assert_named(self.image, "sections overlap")

    def test_a_compressed_section(self):
        names = header_named(self.image, ".strtab")
        struct.pack_into("<Q", self.image, names.header_offset + 8, 0x800)
        bomb = struct.pack("<IIQQ", 1, 0, 3 << 30, 1) + zlib.compress(bytes(1 << 20))
        self.assert_named(replaced(self.image, names, bomb), "compressed sections")
