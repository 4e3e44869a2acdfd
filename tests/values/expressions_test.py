"""Expressions, against the kernels' source."""

import random
import unittest

from harness import batch, dump

from values.compiler_test import INTEGERS, REALS


def printed(name, focus, *expressions):
    return [a.get("value") for a in batch(dump(name), focus, *(f"print{text}" for text in expressions))[1:]]


class Table(unittest.TestCase):
    def check(self, name, focus, expected):
        asked = [text if text[0] == "/" else f" {text}" for text in expected]
        self.assertEqual(dict(zip(expected, printed(name, focus, *asked), strict=True)), expected)

    def test_memory_of_every_space_needs_no_cast(self):
        self.check("storage", "cuda block 1 thread 37", {
            "in[i]": "115.5", "*(in + 2)": "3", "in[2]@3": "{3, 4.5, 6}", "&in[5] - in": "5",
            "table[t]": "231", "*inShared": "231", "inShared == &table[t]": "true", "inShared[-1]": "228",
            "*inLocal": "-77", "grid[1]": "{-77, -78, -79}", "*&grid[0][2]": "79", "**grid": "77",
            "spare[t]": "38.5", "spare[0]@2": "{20, 20.5}", "launches": "41", "origin.y": "-2",
            "weights": "{0.25, 0.5, 0.75, 1}", "*inConstant": "0.5", "config::depth": "12",
            "box.corners[1].tag": "9", "(&box)->data[1]": "117", "((Point *)&box)[1].x": "7",
            "*(unsigned *)&centre.y": "1073741824", "text[1]": "101 'e'", "*text@5": '"hello"',
            "sizeof(Box)": "40", "sizeof grid / sizeof grid[0]": "2", "color == Color::Green": "true",
            "(Color)6": "Color::Blue", "blockIdx.x * blockDim.x + threadIdx.x": "77", "gridDim.x": "2",
            "warpSize": "32", "abs(small)": "77", "abs(-element)": "115.5", "max(i, 100)": "100",
            "isnan(0.0 / 0.0)": "true", "isinf(element / 0)": "true", "isinf(element)": "false",
        })  # fmt: skip

    def test_formats(self):
        self.check("storage", "cuda block 1 thread 37", {
            "/x i": "0x4d", "/x small": "0xffb3", "/o i": "0115", "/t i": "1001101", "/c i": "77 'M'",
            "/d byte": "-19", "/u small": "65459", "/z i": "0x0000004d", "/d color": "5",
            "/x grid[0]": "{0x4d, 0x4e, 0x4f}",
        })  # fmt: skip

    def test_a_float_is_the_shortest_text_that_reads_back(self):
        self.check("kinds", "cuda thread 3", {
            "0.1f": "0.1", "0.1f + 0.2f": "0.3", "0.1 + 0.2": "0.30000000000000004",
            "1.0f / 3": "0.33333334", "1e-45f": "1e-45", "-0.0": "-0", "pair.y": "0.1",
            "(float)pair.y": "0.099975586", "16777216.0f": "16777216",
        })  # fmt: skip

    def test_cxx_types(self):
        self.check("kinds", "cuda thread 5", {
            "alias": "4", "alias + 1": "5", "&alias == &shape.sides": "true", "shape.id": "5",
            "tagged.halves[1]": "5", "bits.negative * 2": "-10", "bits.wide >> 36": "1", "array[2]": "15",
            "row.cells[1]": "-5", "add.counter": "6", "half * 2": "11", "brain + e4m3 + e5m2": "-8.25",
            "huge / (1LL << 50) >> 50": "-6", "vast % 1000": "733", "ticks + 6": "0", "flags & Run": "4",
            "brush.color == paint::Color::Blue": "true", "tint.w": "4", "shape.size": "0.5",
        })  # fmt: skip

    def test_members_and_captures_by_plain_name(self):
        self.check(
            "method", "cuda thread 5", {"id": "5", "size * sides": "2", "this->id": "5", "(*this).sides": "4"}
        )
        self.check(
            "lambda", "cuda thread 5", {"offset": "105", "counter": "6", "x + offset + counter": "116"}
        )
        self.check("frames", "frame 3", {"visits": "4", "visits * level": "4"})

    def test_ptype(self):
        shape, cells, reference = (
            a["type"] for a in batch(dump("kinds"), "ptype shape", "whatis row.cells", "p alias")
        )
        self.assertRegex(shape, r"(?s)Shape.*Named.*Sized.*int sides;")
        self.assertEqual((cells, reference), ("short [3]", "int &"))

    def test_what_cannot_be_had_is_absent_and_says_why(self):
        answers = batch(dump("storage"), "print 1 / (i - i)", "print *(int *)8 + 1")
        self.assertEqual([answer.get("value") for answer in answers], [None, None])
        self.assertEqual(answers[0]["unavailable"], "division by zero")
        self.assertIn("dump", answers[1]["unavailable"])

    def test_a_mistake_is_pointed_at(self):
        for text, words, column in [
            ("i + elemnt", "did you mean `element`", 4),
            ("box.lable", "did you mean `label`", 4),
            ("in[i", "expected `]`", 4),
            ("i = 3", "set var", 2),
            ("element % 2", "needs integers", 8),
            ("i[2]", "not a pointer", 1),
            ("(Pont *)in", "no type `Pont`", 0),
            ("sqrt(i)", "cannot call", 0),
        ]:
            message, echo, mark = batch(dump("storage"), f"print {text}", check=False)[0]["error"].split("\n")
            self.assertIn(words, message)
            self.assertEqual((echo.strip(), mark.index("^") - echo.index(text)), (text, column))

    def test_nonsense_never_crashes(self):
        pick = random.Random(1).choice
        words = [
            *INTEGERS,
            *REALS,
            *"( ) [ ] * & - ? : @ . -> , box grid in text spare $R4 $pc sizeof (int*) abs(".split(),
        ]
        commands = ["print", "across warp", "x/3xg", "memory", "access", "display", "which", "ptype"]
        lines = [
            f"{pick(commands)} {' '.join(pick(words) for _ in range(pick([1, 2, 3, 4])))}"
            for _ in range(3000)
        ]
        answers = batch(dump("storage"), *lines, check=False)
        self.assertEqual({answer["ok"] for answer in answers}, {True, False})
