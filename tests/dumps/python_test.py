"""Dumps of Python's kernels. The values follow from tests/programs/python."""

import unittest

from builds import FIND, calls, line
from harness import ROOT, batch, dump, values


def look(name, *commands, **options):
    return batch([*FIND, dump(name)], *commands, **options)


class Numba(unittest.TestCase):
    def test_frames_and_source(self):
        frames, listing = look("numba", "backtrace", "list")
        marks = {"__main__::halve": "halved", "__main__::blend": "call"}
        self.assertEqual(calls(frames), [(name, line("with_numba.py", mark)) for name, mark in marks.items()])
        self.assertIn("def halve(value):", [row["text"] for row in listing["lines"]])

    def test_variables_in_both_frames(self):
        answers = look("numba", "cuda block 1 thread 5", "info args", "info locals", "up", "info locals")
        self.assertEqual(values(answers[1]) | values(answers[2]), {"value": "37", "half": "18.5"})
        expected = {"i": "37", "mine": "37", "pair": "{37, 38}", "total": "111", "mixed": None}
        self.assertEqual({name: values(answers[4])[name] for name in expected}, expected)

    def test_arguments_outlive_their_last_use(self):
        _, across = look("numba", "up", "across grid source[i] * weight + total")
        found = {32 * row["block"][0] + row["thread"][0]: float(row["value"]) for row in across["values"]}
        self.assertEqual(found, {i: 4.5 * i for i in range(64)})

    def test_parameters_that_are_assigned_to(self):
        looks = ["cuda thread 15", "print number", "print count", "up", "print limit", "info args"]
        answers = look("numba-countdown", *looks)
        self.assertEqual([answers[n]["value"] for n in (1, 2, 4)], ["100", "0", "1005"])
        passed = values(answers[5])
        self.assertEqual([passed[name] for name in ("flag", "limit", "scale")], ["true", "990", "0.5"])

    def test_every_kind_of_variable(self):
        expected = {
            "matrix[y, x]": "22",  # stored by columns
            "matrix[1][-1]": "29",
            "matrix[4, 0]": None,
            "matrix.shape": "{4, 8}",
            "row[1]": "6",
            "tile[3 - y, x]": "21",
            "scratch[2]": "7",
            "wave": "{real = 5, imag = 2}",
            "mixed": "{f0 = 5, f1 = 0.5}",
            "changing._float64": "5.25",
            "small[x] == byte": "true",
            "cuda.threadIdx.y": "2",
        }
        answers = look("numba-kinds", "cuda thread 5,2", *(f"print {text}" for text in expected))
        self.assertEqual(
            dict(zip(expected, (answer.get("value") for answer in answers[1:]), strict=True)), expected
        )

    def test_zeros_that_numba_may_have_written_are_not_a_value(self):
        (wave,) = look("numba-kinds", "print wave")
        self.assertIn("all zeros", wave["unavailable"])

    def test_refusals(self):
        refusals = {
            "print matrix[0.5]": "must be an integer",
            "print matrix.shape[0, 1]": "in C, write a[y][x]",
            "memory matrix": "not laid out row by row",
        }
        for answer, expected in zip(
            look("numba-kinds", *refusals, check=False), refusals.values(), strict=True
        ):
            self.assertIn(expected, answer["error"])


class Triton(unittest.TestCase):
    def test_a_recording_has_its_python_source(self):
        frame, listing, code = batch(ROOT / "tests/fixtures/triton.rec", "frame", "list", "disassemble")
        self.assertEqual((frame["function"], frame["line"]), ("polynomial", line("with_triton.py", "load")))
        self.assertIn("@triton.jit", [row["text"] for row in listing["lines"]])
        (fused,) = [row for row in code["instructions"] if row["text"].startswith("FFMA")]
        self.assertEqual(fused["line"], line("with_triton.py", "shift"))


class CuPy(unittest.TestCase):
    def test_variables(self):
        (across,) = look("cupy", "across warp cube")
        self.assertEqual([int(row["value"]) for row in across["values"]], [i**3 for i in range(32)])
