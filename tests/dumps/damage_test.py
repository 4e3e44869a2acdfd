"""Dumps that are cut, damaged or incomplete give a message or an absent value, and never a crash."""

import os
import random
import struct
import unittest
from pathlib import Path

from harness import SCRATCH, batch, dump, values, warpsight

from dumps.capped import capped, written
from dumps.sections import (
    BLOCKS,
    CALLERS,
    GLOBAL_MEMORY,
    IMAGE,
    LANES,
    LOCAL_MEMORY,
    SHARED_MEMORY,
    WARPS,
    contents,
    image_header,
    replaced,
    sections,
)

ROUNDS = int(os.environ.get("WARPSIGHT_DAMAGE_ROUNDS", "15"))
TOUR = ["bt", "info args", "info locals", "up 3", "info locals", "list", "cuda thread 33", "info locals"]
TOUR += [
    "print origin",
    "break descend",
    "break 22",
    "info divergence",
    "info cuda kernels",
    "info cuda warps",
]
COPY = SCRATCH / "altered.core"


def original(name):
    return bytearray(Path(dump(name)).read_bytes())


def saved(data):
    COPY.write_bytes(data)
    return COPY


class Incomplete(unittest.TestCase):
    def assert_refused(self, data, message):
        done = warpsight("--batch", "-ex", "bt", saved(data))
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, message)

    def test_cut_short(self):
        data = original("vecadd")
        for size in 20, 64, len(data) // 2, len(data) - 1:
            self.assert_refused(data[:size], "altered.core is cut short.*again")

    def test_a_section_outside_the_file(self):
        data = original("vecadd")
        struct.pack_into("<Q", data, sections(data)[5].header_offset + 24, 2**64 - 8)
        self.assert_refused(data, "altered.core is damaged.*again")

    def test_the_section_count_of_a_large_dump_is_in_its_first_header(self):
        data = original("vecadd")
        count, names = struct.unpack_from("<HH", data, 60)
        struct.pack_into("<QI", data, sections(data)[0].header_offset + 32, count, names)
        struct.pack_into("<HH", data, 60, 0, 0xFFFF)
        self.assertEqual(batch(saved(data), "cuda block 2 thread 9", "print i")[1]["value"], "137")

    def test_a_dump_without_memory_keeps_its_registers(self):
        data = original("storage")
        for section in sections(data):
            if section.type in (GLOBAL_MEMORY, LOCAL_MEMORY, SHARED_MEMORY):
                struct.pack_into("<I", data, section.header_offset + 4, 0)
        missing = {"grid[0][0]": "local", "table[0]": "shared", "launches": "global"}
        _, variables, *answers = batch(
            saved(data),
            "cuda block 1 thread 35",
            "info locals",
            *(f"print {name}" for name in missing),
            check=False,
        )
        self.assertEqual(values(variables)["i"], "75")
        for answer, memory in zip(answers, missing.values(), strict=True):
            self.assertEqual(answer.get("unavailable"), f"{memory} memory is not in this dump")

    def test_an_image_that_lacks_any_one_of_its_debug_sections(self):
        data = original("frames")
        for name in "info", "abbrev", "str", "loc", "line", "frame":
            altered = data.replace(f".debug_{name}\0".encode(), f".debug-{name}\0".encode())
            _, index, _ = batch(saved(altered), "bt", "print blockDim.x", "info locals", check=False)
            self.assertEqual(index["value"], "64")


def first_of(data, type_):
    return next(section for section in sections(data) if section.type == type_ and section.size)


class Contradictory(unittest.TestCase):
    def test_a_table_of_too_many_rows(self):
        data = original("vecadd")
        said = capped(replaced(data, first_of(data, LANES), bytes(10**7)))[1]
        self.assertIn("more rows than any GPU", said)

    def test_sections_that_share_their_bytes(self):
        data = original("vecadd")
        for section in sections(data):
            if section.type == IMAGE:
                struct.pack_into("<QQ", data, section.header_offset + 24, 0, len(data))
        self.assertIn("overlaps others", capped(data)[1])

    def test_an_image_past_the_limit(self):
        data = original("vecadd")
        struct.pack_into("<QQ", data, image_header(data).header_offset + 24, len(data), 1 << 30)
        os.truncate(path := written(data), len(data) + (1 << 30))
        self.assertIn("code image of over 512 MB", capped(path)[1])

    def test_a_thread_that_cannot_be_is_left_out_and_not_taken_for_another(self):
        for type_, offset in (LANES, 20), (BLOCKS, 8):  # of the index's x
            data = original("vecadd")
            struct.pack_into("<I", data, first_of(data, type_).offset + offset, 5000)
            (wrong,), said = capped(data, "which i != blockIdx.x * 64 + threadIdx.x")
            self.assertIn("altered is damaged: threads", said)
            self.assertEqual((wrong["threads"], wrong["unknown"]), ([], 0))

    def test_a_warp_without_its_lanes(self):
        data = original("vecadd")
        struct.pack_into("<I", data, first_of(data, LANES).header_offset + 4, 0)
        self.assertIn("altered is damaged", capped(data)[1])
        data = original("vecadd")
        struct.pack_into("<Q", data, first_of(data, WARPS).header_offset + 56, 0)
        self.assertIn("altered is damaged", capped(data)[1])

    def test_a_stack_without_end_or_without_callers(self):
        data = original("frames")
        callers = first_of(data, CALLERS)
        for rows, why in (10**6, "only up to 20,000 frames"), (0, "callers are not in this dump"):
            endless = replaced(data, callers, contents(data, callers)[: callers.row_size] * rows)
            _, frames, _, _ = capped(endless, "cuda thread 0", "backtrace", "up 19000", "info locals")[0]
            self.assertIn(why, frames["incomplete"])

    def test_the_other_dumps_of_a_folder_open_and_keep_their_ranks(self):
        folder = SCRATCH / "job"
        folder.mkdir()
        for rank, data in enumerate([original("vecadd")[:5000], original("vecadd"), original("fault"), b""]):
            (folder / f"core.{rank}").write_bytes(data)
        (ranks, here, refused, after), said = capped(folder, "info ranks", "rank", "rank 0", "rank next")
        self.assertRegex(said, "rank 0 is left out: .*core.0 is cut short")
        self.assertEqual(
            [rank["state"] for rank in ranks["ranks"]], ["unreadable", "stopped", "stopped", "unreadable"]
        )
        self.assertEqual((here["rank"], here["reason"], after["rank"]), (2, "fault", 1))
        self.assertIn("core.0 is cut short", refused["error"])
        for rank in 1, 2, 3:
            (folder / f"core.{rank}").unlink()
        self.assertRegex(capped(folder, "rank")[1], r"\A[^\n]*core.0 is cut short[^\n]*\n\Z")


class Damaged(unittest.TestCase):
    def survive(self, choose_spans):
        """Overwrites a few bytes in one of the spans, each an offset and a size."""
        for name in "frames", "storage":
            data = original(name)
            spans = [span for span in choose_spans(data) if span[1]]
            for seed in range(ROUNDS):
                chance, copy = random.Random(seed), data.copy()
                start, size = chance.choice(spans)
                for _ in range(chance.choice([1, 4, 30])):
                    copy[start + chance.randrange(size)] = chance.choice(
                        [0, 1, 0x7F, 0xFF, chance.randrange(256)]
                    )
                with self.subTest(name=name, seed=seed):
                    capped(copy, *TOUR)

    def test_section_headers(self):
        self.survive(
            lambda data: [
                (sections(data)[0].header_offset, 64 * count) for count in (50, len(sections(data)))
            ]
        )

    def test_tables(self):
        def first_of_each_type(data):
            tables = [section for section in reversed(sections(data)) if section.row_size and section.size]
            return {section.type: (section.offset, section.size) for section in tables}.values()

        self.survive(first_of_each_type)

    def test_the_programs_image(self):
        def image_sections(data):
            image = next(
                s for s in sections(data) if s.type == IMAGE and b"warpsight-fixtures" in contents(data, s)
            )
            parts = sections(contents(data, image))
            headers = (image.offset + parts[0].header_offset, 64 * len(parts))
            return [headers] * 5 + [
                (image.offset + part.offset, part.size) for part in parts if part.type != 8
            ]

        self.survive(image_sections)
