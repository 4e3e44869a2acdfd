"""Grids of millions of blocks, made by changing the size of a small one in a copy of its dump."""

import re
import struct
import unittest
from pathlib import Path

from dumps.sections import GRIDS, contents, sections
from harness import END, HOME, SCRATCH, Screen, dump


def resized(blocks):
    data = bytearray(Path(dump("vecadd")).read_bytes())
    grids = next(section for section in sections(data) if section.type == GRIDS)
    sizes = contents(data, grids).index(struct.pack("<6I", 4, 1, 1, 64, 1, 1))
    struct.pack_into("<3I", data, grids.offset + sizes, *blocks)
    path = SCRATCH / "large.core"
    path.write_bytes(data)
    return path


class LargeGrids(unittest.TestCase):
    def test_a_cell_stands_for_many_blocks_until_it_is_zoomed(self):
        with Screen(resized((3000000, 1, 1))) as screen:
            scale = int(re.search(r"3000000 blocks, (\d+) a cell", screen.expect(r"blocks, \d+ a cell"))[1])
            screen.type("+")
            screen.expect(rf"blocks, {scale // 2} a cell")
            screen.type("+" * 30)
            screen.expect("grid: 3000000 blocks ─")
            screen.type("-" * 40)
            screen.expect(rf"blocks, {scale} a cell")

    def test_the_far_end_is_reached_and_says_why_it_is_empty(self):
        for x, y, z in (3000000, 1, 1), (2000, 1500, 1), (2**31 - 1, 65535, 65535):
            with self.subTest((x, y, z)), Screen(resized((x, y, z)), size=(200, 50)) as screen:
                screen.click(*screen.find(r"█(?!\w)"))
                screen.type("+" * 70 + END)
                screen.expect(rf"block \({x - 1},{y - 1},{z - 1}\)", r"is in a block that")
                screen.type(HOME + "]")
                screen.expect(r"blockIdx +\(1,0,0\)", r" i +64\b")
