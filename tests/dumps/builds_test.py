"""Dumps of programs that are optimised, built in parts, or made of templates."""

import os
import tempfile
import unittest
from pathlib import Path

from builds import FIND, calls, line, path_of
from harness import SCRATCH, batch, dump, warpsight


def look(name, *commands, **options):
    return batch([*FIND, dump(name)], *commands, **options)


def shown(name, *commands, **options):
    script = [word for command in commands for word in ("-ex", command)]
    return warpsight("--batch", *script, dump(name), **options).stdout


def folder():
    return Path(tempfile.mkdtemp(dir=SCRATCH))


class Builds(unittest.TestCase):
    def test_inlined_calls_with_lines_alone(self):
        frames, variable = look("tuned", "backtrace", "print i", check=False)
        marks = {"fetch": "fetch", "pair_sum<int>": "left", "tuned": "pair"}
        self.assertEqual(calls(frames), [(name, line("tuned.cu", mark)) for name, mark in marks.items()])
        self.assertIn("rebuild with nvcc -G", variable["error"])

    def test_no_debug_information(self):
        frames, groups = look("bare", "backtrace", "info divergence")
        self.assertEqual(calls(frames), [("collatz", None), ("tuned", None)])
        self.assertEqual([group["threads"] for group in groups["groups"]], [48, 16])

    def test_separate_compilation(self):
        answers = look("caller", "cuda thread 5", "print result + bias", "backtrace")
        self.assertEqual(answers[1]["value"], "22")
        self.assertEqual(
            [Path(frame["file"]).name for frame in answers[2]["frames"]], ["callee.cu", "caller.cu"]
        )

    def test_memory_that_a_dump_skips_is_absent_and_never_zero(self):
        skipped = {
            "in_shared[0]": "shared",
            "in_local": "local",
            "in_global": "global",
            "in_constant": "global",
            "data[0]": "global",
        }
        _, kept, found, *answers = look(
            "light",
            "frame 2",
            "print in_register",
            "which in_local[0] == 0",
            *(f"print {name}" for name in skipped),
        )
        self.assertEqual(
            [answer.get("unavailable") for answer in answers],
            [f"{kind} memory is not in this dump" for kind in skipped.values()],
        )
        self.assertEqual((kept["value"], found["threads"], found["unknown"]), ("66", [], 32))

    def test_two_streams(self):
        kernels, waiter = look("streams", "info cuda kernels", "cuda kernel 0")
        listed = [(kernel["name"], kernel["current"]) for kernel in kernels["kernels"]]
        self.assertEqual(listed, [("waiter", False), ("releaser", True)])
        self.assertEqual(waiter["line"], line("launches.cu", "wait"))

    def test_an_instruction_is_in_the_frame_that_owns_its_line(self):
        """The compiler's ranges for the calls that these kernels inline begin too late, or too early."""
        for name, kernel, file in [
            ("streams", "exchange", "launches.cu"),
            ("templates", "total", "templates.cu"),
        ]:
            rows = look(name, f"disassemble {kernel}")[0]["instructions"]
            owners = {(Path(row["file"]).name == file, "inlined" in row) for row in rows}
            self.assertEqual(owners, {(True, False), (False, True)})

    def test_thrusts_own_globals_are_not_among_the_users(self):
        self.assertIn("no variable `seq`", look("templates", "print seq", check=False)[0]["error"])

    def test_long_names_are_short_until_asked_for(self):
        short, full = shown("templates", "bt", "set print full-names on", "bt").split("shown in full")
        self.assertIn("#3  cub::detail::transform::transform_kernel<…> (num_items=64", short)
        self.assertIn("transform_kernel<cub::CUB_", full)
        frames, value = look("templates", "backtrace", "print y == 3 * x + 1")
        self.assertRegex(frames["frames"][3]["function"], "transform_kernel<cub::.*, Affine, ")
        self.assertEqual(value["value"], "true")


class Machine(unittest.TestCase):
    def test_lanes_stand_on_their_instructions(self):
        callee, _, kernel = look("bare", "disassemble", "up", "disassemble")
        first = callee["instructions"][0]
        self.assertEqual((callee["function"], first["current"], first["threads"]), ("collatz", True, 16))
        self.assertEqual(first["lanes"], list(range(0, 32, 4)))
        (waiting,) = [row for row in kernel["instructions"] if row["threads"]]
        self.assertEqual((waiting["threads"], waiting["lanes"]), (48, [n for n in range(32) if n % 4]))
        (call,) = [row for row in kernel["instructions"] if row["current"]]
        self.assertRegex(call["text"], rf"^CALL.* {first['offset']:#x} \(collatz\)$")

    def test_source_is_interleaved(self):
        text = warpsight("--batch", *FIND, "-ex", "disassemble", dump("tuned")).stdout
        self.assertRegex(text, r"tuned.cu:\d+  __syncthreads\(\);.*\n(   0x.*\n)*?   0x\w+ \+\w{4}  BAR.SYNC")
        self.assertRegex(text, r"\n=> 0x.* 64 threads, lanes 0-31\n")

    def test_a_call_names_its_callee_and_not_what_the_image_holds(self):
        (code,) = look("caller", "disassemble caller")
        texts = [row["text"] for row in code["instructions"]]
        self.assertIn("CALL.ABS.NOINC (triple)", texts)
        self.assertTrue(any("32@lo(bias)" in text for text in texts), texts)

    def test_ranges(self):
        pc, *ranges = look("tuned", "print $pc", "disassemble $pc,+32", "disassemble $pc, $pc+32", "x/2i $pc")
        for answer in ranges:
            addresses = [int(row["address"], 16) - int(pc["value"], 16) for row in answer["instructions"]]
            self.assertEqual(addresses, [0, 16])

    def test_refusals(self):
        refusals = {
            "disassemble nothing": "no device code is known",
            "disassemble 0x10": "no device code is loaded at 0x10",
            "disassemble $pc,$pc-16": "ends before it begins",
            "disassemble /z": "modifiers",
        }
        for answer, expected in zip(look("tuned", *refusals, check=False), refusals.values(), strict=True):
            self.assertIn(expected, answer["error"])

    def test_nvdisasm_runs_once_and_its_failure_is_explained(self):
        tools = folder()
        (tools / "nvdisasm").write_text(f"#!/bin/sh\necho >>{tools}/runs\nexit 1\n")
        (tools / "nvdisasm").chmod(0o755)
        answers = look("tuned", "disas", "disas", check=False, env={**os.environ, "PATH": str(tools)})
        self.assertIn("nvdisasm cannot read this sm_90 code", answers[1]["error"])
        self.assertEqual((tools / "runs").read_text(), "\n")


class Sources(unittest.TestCase):
    def copy(self, text=None, time=0):
        path = folder() / "a tree" / "tuned.cu"
        path.parent.mkdir()
        path.write_bytes(text or path_of("tuned.cu").read_bytes())
        os.utime(path, (time, time))
        return path

    def test_substitute_path(self):
        built_in = Path(batch(dump("tuned"), "frame")[0]["file"]).parent
        tree = self.copy().parent
        answers = batch(
            dump("tuned"),
            f"set substitute-path {str(built_in)[:-1]} '{tree}'",
            "list",
            f'set substitute-path {built_in}/ "{tree}"',
            "list",
            "unset substitute-path",
            "list",
            "set substitute-path alone",
            check=False,
        )
        self.assertEqual([answer["ok"] for answer in answers], [True, False, True, True, True, False, False])
        self.assertNotIn("stale", answers[3])

    def test_a_source_that_is_not_as_built_is_flagged_once(self):
        original = path_of("tuned.cu").read_bytes()
        for path, expected in [
            (self.copy(b"\n" + original), "has changed since the build"),
            (self.copy(time=os.stat(dump("tuned")).st_mtime + 10**8), "is newer than the build"),
            (self.copy(original.replace(b"\n", b"\r\n")), None),
        ]:
            with self.subTest(expected):
                text = shown("tuned", f"directory {path.parent}", "frame", "up", "list")
                self.assertEqual(text.count(expected or "the build"), 1 if expected else 0, text)

    def test_nvrtc_says_how_to_see_its_source(self):
        self.assertIn("save the text that it was given as generated.cu", shown("nvrtc", "frame"))

    def test_cupys_cache(self):
        cache = folder()
        environment = {**os.environ, "CUPY_CACHE_DIR": str(cache)}
        frame, listing = batch(dump("cupy"), "frame", "list", check=False, env=environment)
        self.assertIn("CUPY_CACHE_SAVE_CUDA_SOURCE=1", listing["error"])
        (cache / Path(frame["file"]).name).write_text(path_of("with_cupy.py").read_text().split('"""')[3])
        self.assertIn("6\t    out[i] = cube + 1;", shown("cupy", "frame", env=environment))
