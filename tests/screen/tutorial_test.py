"""docs/tutorial.md, step by step, on the smallest screen that it is meant for."""

import unittest

from harness import RIGHT

from screen.common import ESCAPE, absent, at_line, control, opened


class Tutorial(unittest.TestCase):
    def follow(self, name, steps):
        with opened("--lesson", name, size=(80, 24)) as screen:
            for keys, *patterns in steps:
                screen.type(keys)
                screen.expect(*patterns)

    def test_the_first_lesson(self):
        self.follow(
            "divergence",
            [
                ("", r"A 128 ▸ 6", r"w1 +A{32}"),
                ("nnn", r"A +64 ▸10", r"B +64 +13", "w1 +AbbAAbb"),
                (RIGHT, r" x +1\b", "waits while its warp"),
                ("n", r"next +\*4\b"),
                ("N", at_line(13)),
                ("}", at_line(16), r"<=+█", r"i +1 +tx", "0…96"),
                ("Vx\r", "by x", "min 0 01234567 max 96"),
                ("v", "by line"),
                ("/x > 90\r", "true in 7 of 128", "◆"),
                ("m", r"thread \(13,0,0\)", r" x +91\b"),
                (":across warp x, next\r", r"\(13,0,0\) +91 +274"),
                (ESCAPE, absent(r"\(13,0,0\) +91")),
                (":start\r", at_line(6)),
                (":break 13 if i == 65\rc", at_line(13), r"block \(1,0,0\) thread \(1,0,0\)"),
                (control("F") + "1000\r", "line 16 of 30"),
                ("b", "● *16 "),
                ("@", at_line(13), "←↑↓→ thread"),
                (":delete\r", absent("●"), "deleted"),
            ],
        )

    def test_the_bug(self):
        self.follow(
            "bounds",
            [
                ("nn", at_line(13)),
                ("/i >= n\r", "true in 14 of 64"),
                ("mpprice == shop->stock\r", "= true", r"thread \(18,0,0\)"),
                (":history shop->stock[0]\r", r"line 13 +7 ", r"line 14 +14 "),
            ],
        )
