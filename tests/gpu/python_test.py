"""Kernels that Python programs make or load. A framework that is not installed is skipped."""

import functools
import importlib.util
import os
import sys
import unittest

from builds import at, calls, line, path_of
from harness import SCRATCH, batch, needs_gpu, values

from gpu.builds_test import built, printed

CACHES = {"CUPY_CACHE_DIR": str(SCRATCH / "cupy"), "TRITON_CACHE_DIR": str(SCRATCH / "triton")}


def needs(module):
    return unittest.skipUnless(importlib.util.find_spec(module), f"needs {module}")


def debug(command, *commands):
    return batch(command, *commands, env={**os.environ, **CACHES}, timeout=120)


@needs_gpu
class Python(unittest.TestCase):
    @needs("numba")
    def test_numba_through_a_wrapper_script(self):
        answers = debug(
            [path_of("wrapper.sh"), path_of("with_numba.py")],
            f"tbreak {at('with_numba.py', 'branch')} if i == 37",
            "run",
            "info locals",
            "print source[i] * weight",
            "next",
            "step",
            "backtrace",
            "list",
            "continue",
        )
        numba_line = functools.partial(line, "with_numba.py")
        expected = {"i": "37", "mine": "37", "pair": "{37, 38}", "total": "111"}
        self.assertEqual({name: values(answers[2]).get(name) for name in expected}, expected)
        self.assertEqual(printed(answers), ["55.5"])
        self.assertEqual(answers[4]["line"], numba_line("call"))
        chain = [("__main__::halve", numba_line("halve")), ("__main__::blend", numba_line("call"))]
        self.assertEqual(calls(answers[6]), chain)
        self.assertIn("def halve(value):", [row["text"] for row in answers[7]["lines"]])
        self.assertIn("python ended with 0", answers.output)

    @needs("numba")
    def test_numbas_values_at_every_step(self):
        """Each is right or absent, although Numba clears variables and lays its blocks out of order."""
        looks = ["next", "print total", "print weight", "print source[i]"] * 11
        stop = f"tbreak {at('with_numba.py', 'load')} if i == 37"
        answers = debug([sys.executable, path_of("with_numba.py")], stop, "run", *looks)
        totals = [answer.get("value") for answer in answers[3::4]]
        self.assertEqual(totals, [None] * 3 + ["0"] * 4 + ["37"] * 2 + ["111"] * 2)
        self.assertEqual([answer["value"] for answer in answers[4::4]], ["1.5"] * 11)
        self.assertEqual([answer["value"] for answer in answers[5::4]], ["37"] * 11)

    @needs("triton")
    def test_triton(self):
        answers = debug(
            [sys.executable, path_of("with_triton.py")],
            f"tbreak {at('with_triton.py', 'shift')}",
            "run",
            "list",
            "next",
            "continue",
        )
        self.assertEqual(answers[1]["line"], line("with_triton.py", "shift"))
        self.assertIn("def shifted(x):", [row["text"] for row in answers[2]["lines"]])
        self.assertEqual(answers[3]["line"], line("with_triton.py", "store"))
        self.assertIn(str(199 * 199 + 1), answers.output)

    @needs("cupy")
    def test_cupy_with_its_source(self):
        commands = ["break cubes", "run", "next", "next", "cuda thread 5", "print cube", "list"]
        answers = debug([sys.executable, path_of("with_cupy.py")], *commands)
        self.assertEqual(printed(answers), ["125"])
        self.assertIn("    int cube = i * i * i;", [row["text"] for row in answers[-1]["lines"]])

    @needs("torch")
    def test_a_pytorch_extension(self):
        answers = debug(
            [sys.executable, path_of("with_torch.py"), built() / "libplugin.so"],
            f"break {at('plugin.cu', 'store')} if i == 40",
            "run",
            "print scaled",
            "print data[40]",
            "continue",
        )
        self.assertEqual(printed(answers), ["80", "64"])
        self.assertIn("4032.0", answers.output)
