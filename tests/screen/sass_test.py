"""The SASS pane."""

import unittest

from builds import FIND
from harness import Screen, dump


class Sass(unittest.TestCase):
    def test_both_sides_of_a_split_warp_are_in_view(self):
        with Screen(dump("bare")) as screen:
            screen.command("sass")
            screen.expect(
                "sass: collatz, lanes of warp 0", r"16 ▸\w{4} .* (B···){8}", r"48 [ ↑]\w{4} .* (·aaa){8}"
            )
            screen.command("cuda thread 1")
            screen.expect("sass: tuned", r"48 ▸\w{4}  BSYNC")
            screen.resize(70, 24)
            screen.expect(r"48 ▸\w{4}  BSYNC.* lanes 1-3,5-7")

    def test_source_lines_stand_above_their_instructions(self):
        with Screen(*FIND, dump("tuned")) as screen:
            screen.command("sass")
            screen.expect(r" 6  return data\[i\];.*\n.A 64 ▸\w{4} .* A{32}")
