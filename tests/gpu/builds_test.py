"""Programs as people build them: optimised, in parts, in libraries, at run time, and from templates."""

import functools
import json
import os
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builds import FOLDERS, at, calls, line, path_of
from harness import SCRATCH, batch, needs_gpu, warpsight

RECIPES = {
    "templates": "-G templates.cu",
    "templates-optimised": "-O3 -lineinfo templates.cu",
    "tuned": "-O3 -lineinfo tuned.cu",
    "bare": "-O3 tuned.cu",
    "from-ptx": "-G tuned.cu -arch=compute_75",
    "caller": "-G -rdc=true caller.cu callee.cu",
    "libplugin.so": "-G -shared -Xcompiler -fPIC plugin.cu",
    "plugin.cubin": "-G -cubin plugin.cu",
    "linked.o": "-c -x c++ linked.cu",
    "cooperative": "-G cooperative.cu",
    "loader": "loader.cu -lcuda",
    "compiler": "compiler.cu -lcuda -lnvrtc",
    "launches": "-G launches.cu",
    "light": "-G light.cu",
}


@functools.cache
def built():
    """The folder that has them all."""
    folder = Path(tempfile.mkdtemp(dir=SCRATCH))

    def build(name):
        target = [] if "-arch" in RECIPES[name] else ["-arch=native"]
        command = ["nvcc", "-w", *target, *RECIPES[name].split(), "-o", folder / name]
        subprocess.run(command, cwd=FOLDERS[0], check=True)

    with ThreadPoolExecutor(len(RECIPES)) as pool:
        list(pool.map(build, RECIPES))
    subprocess.run(["c++", folder / "linked.o", folder / "libplugin.so", "-o", folder / "linked"], check=True)
    return folder


def debug(command, *commands, **options):
    name, *arguments = command.split()
    return batch([built() / name, *arguments], *commands, cwd=built(), **options)


def printed(answers):
    return [answer["value"] for answer in answers if answer["command"].startswith("print")]


@needs_gpu
class Optimised(unittest.TestCase):
    def test_lines_inlined_calls_and_steps(self):
        tuned = functools.partial(line, "tuned.cu")
        answers = debug(
            "tuned",
            f"tbreak {at('tuned.cu', 'fetch')}",
            "run",
            "backtrace",
            f"tbreak {at('tuned.cu', 'barrier')}",
            "continue",
            "next",
            "tbreak collatz",
            "continue",
            "backtrace",
            "info cuda lanes",
            "continue",
        )
        chain = [("fetch", tuned("fetch")), ("pair_sum<int>", tuned("left")), ("tuned", tuned("pair"))]
        self.assertEqual(calls(answers[2]), chain)
        self.assertIn(answers[5]["line"], (tuned("pair"), tuned("branch")))
        self.assertEqual(calls(answers[8])[1], ("tuned", tuned("call")))
        active = [lane["lane"] for lane in answers[9]["lanes"] if lane["state"] == "active"]
        self.assertEqual(active, list(range(0, 32, 4)))
        self.assertIn("11 125", answers.output)

    def test_no_debug_information(self):
        answers = debug(
            "bare",
            "break collatz",
            "run",
            "cuda thread 12",
            "disassemble",
            "info registers",
            "stepi",
            "backtrace",
        )
        (here,) = [row for row in answers[3]["instructions"] if row["current"]]
        self.assertEqual(here["lanes"], list(range(0, 32, 4)))
        self.assertIn(
            12,
            [int(register["value"], 0) for register in answers[4]["registers"] if register["name"][0] == "R"],
        )
        self.assertEqual(calls(answers[6]), [("collatz", None), ("tuned", None)])

    def test_a_source_that_has_moved_and_changed(self):
        moved = Path(tempfile.mkdtemp(dir=SCRATCH))
        (moved / "tuned.cu").write_text(path_of("tuned.cu").read_text().replace("@fetch", "edited here"))
        rule = f"set substitute-path '{FOLDERS[0]}' '{moved}'"
        answers = debug("tuned", rule, f"break {at('tuned.cu', 'fetch')}", "run", "list")
        self.assertIn("has changed since the build", answers[2]["stale"])
        self.assertIn("edited here", json.dumps(answers[3]["lines"]))

    def test_the_drivers_dump_with_memory_skipped(self):
        settings = {
            "CUDA_ENABLE_COREDUMP_ON_EXCEPTION": "1",
            "CUDA_COREDUMP_FILE": str(SCRATCH / "skipped.core"),
            "CUDA_COREDUMP_GENERATION_FLAGS": "skip_global_memory,skip_shared_memory,skip_abort",
        }
        subprocess.run([built() / "light"], env=os.environ | settings, capture_output=True, timeout=60)
        looks = ["frame 2", "print in_local", "print in_shared[0]", "print data[0]"]
        answers = batch(settings["CUDA_COREDUMP_FILE"], *looks)
        self.assertEqual([answer.get("value") for answer in answers[1:]], ["{33, 44}", None, None])

    def test_a_breakpoint_is_in_every_copy_of_an_unrolled_loop(self):
        _, stop, frames = debug(
            "templates-optimised", f"break {at('templates.cu', 'affine')}", "run", "backtrace"
        )
        self.assertEqual((stop["reason"], stop["line"]), ("breakpoint", line("templates.cu", "affine")))
        self.assertEqual(frames["frames"][0]["function"], "Affine::operator()")


@needs_gpu
class Builds(unittest.TestCase):
    def test_separate_compilation(self):
        answers = debug(
            "caller",
            f"break {at('callee.cu', 'return')}",
            "run",
            "cuda thread 5",
            "print result",
            "backtrace",
            "finish",
            "next",
            "print tripled + bias",
        )
        self.assertEqual(printed(answers), ["15", "22"])
        self.assertEqual(calls(answers[4])[1], ("caller", line("caller.cu", "call")))

    def test_a_linked_library(self):
        answers = debug("linked", f"break {at('plugin.cu', 'store')} if i == 40", "run", "print scaled")
        self.assertEqual(printed(answers), ["80"])

    def test_code_that_is_unloaded_and_loaded_again(self):
        for command in ("loader library ./libplugin.so", "loader module plugin.cubin"):
            with self.subTest(command):
                stop = f"break {at('plugin.cu', 'store')} if i == 40"
                answers = debug(command, stop, "run", "print scaled", "continue", "print scaled", "continue")
                self.assertEqual(printed(answers), ["80", "120"])
                self.assertEqual(answers[-1]["reason"], "exited")

    def test_nvrtc(self):
        answers = debug("compiler -G", "break generated.cu:4", "run", "cuda thread 7", "print square")
        self.assertEqual(printed(answers), ["49"])

    def test_ptx_that_the_driver_compiles(self):
        answers = debug("from-ptx", f"break {at('tuned.cu', 'store')} if i == 63", "run", "print sum")
        self.assertEqual(printed(answers), ["125"])

    def test_every_launch_of_a_graph(self):
        again = ["continue", "print before"] * 3
        answers = debug("launches graph", f"break {at('launches.cu', 'add')}", "run", "print before", *again)
        self.assertEqual(printed(answers), ["0", "1", "11", "12"])

    def test_two_streams_at_once(self):
        stop = f"break {at('launches.cu', 'release')}"
        answers = debug("launches streams", stop, "run", "info cuda kernels", "info cuda devices", "continue")
        self.assertEqual({kernel["name"] for kernel in answers[2]["kernels"]}, {"waiter", "releaser"})
        self.assertEqual(
            [(device["kernels"], device["threads"]) for device in answers[3]["devices"]], [(2, 2)]
        )
        self.assertIn("11", answers.output)

    def test_stepping_over_a_clusters_barriers(self):
        stop = f"tbreak {at('launches.cu', 'meet')}"
        answers = debug(
            "launches cluster", stop, "run", "next", "next", "next", "print theirs", "info cuda blocks"
        )
        marks = ["meet", "read", "part", "keep"]
        self.assertEqual([answer["line"] for answer in answers[1:5]], [line("launches.cu", m) for m in marks])
        self.assertEqual(printed(answers), [str(100 + (answers[4]["block"][0] ^ 1))])

    def test_stepping_over_a_grids_barrier(self):
        stop = f"tbreak {at('cooperative.cu', 'meet')} if threadIdx.x == 40"
        answers = debug("cooperative", stop, "run", "next", "next", "print theirs", timeout=15)
        self.assertEqual(answers[3]["line"], line("cooperative.cu", "keep"))
        self.assertEqual(printed(answers), [str(100 + (answers[3]["block"][0] ^ 1))])

    def test_thrust_and_cub(self):
        answers = debug(
            "templates",
            f"tbreak {at('templates.cu', 'result')} if x == 40",
            "run",
            "print y",
            f"tbreak {at('templates.cu', 'reduce')} if threadIdx.x == 0",
            "continue",
            "next",
            "print sum",
        )
        self.assertEqual(printed(answers), ["121", str(sum(3 * x + 1 for x in range(64)))])
        self.assertEqual(answers[4]["function"], "total<64, int>")
        self.assertEqual(answers[5]["line"], line("templates.cu", "first"))


@needs_gpu
class Doctor(unittest.TestCase):
    def test_this_machine_and_a_debug_build_pass(self):
        report = json.loads(warpsight("doctor", "--json", built() / "linked").stdout)
        self.assertTrue(report["ok"], report)
        self.assertLessEqual(
            {"driver", "gpu", "devices", "code"}, {check["topic"] for check in report["checks"]}
        )
        self.assertEqual(
            [(kernel["name"], kernel["debug"]) for kernel in report["kernels"]], [("scale", "-G")]
        )
