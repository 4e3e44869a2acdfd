"""Each failure names its cause and the next step."""

import gzip
import os
import struct
import subprocess
import unittest
from pathlib import Path

from harness import ROOT, SCRATCH, batch, dump, source, warpsight


def elf_header(kind, machine):
    return b"\x7fELF\2\1\1".ljust(16, b"\0") + struct.pack("<HH", kind, machine).ljust(48, b"\0")


def with_driver(name, make):
    """An environment in which libcuda.so.1 is the file that `make` writes, whatever the machine has."""
    (SCRATCH / name).mkdir()
    make(SCRATCH / name / "libcuda.so.1")
    return {**os.environ, "LD_LIBRARY_PATH": str(SCRATCH / name)}


def library_of(code):
    return lambda path: subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-", "-o", path], input=code, text=True, check=True
    )


class Files(unittest.TestCase):
    def assert_refused(self, path, message):
        done = warpsight("--batch", "--json", "-ex", "run", path)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, message)
        self.assertIn(str(path), done.stderr)

    def test_a_missing_program(self):
        self.assert_refused(SCRATCH / "absent", "No such file.*Give the path")
        self.assert_refused("no-such-program-on-the-path", "No such file.*Give the path")

    def test_what_is_no_file(self):
        os.mkfifo(SCRATCH / "pipe")
        self.assert_refused(SCRATCH / "pipe", "not a regular file")
        (SCRATCH / "no dumps").mkdir()
        self.assert_refused(SCRATCH / "no dumps", "directory")

    def test_a_file_that_is_no_dump(self):
        path = SCRATCH / "strange"
        for data, message in [
            (b"", "is empty: give"),
            (b"hello\n", "is not a program.*give"),
            (b"\x7fELF", "is cut short.*again"),
            ((ROOT / "tests/fixtures/vecadd.core.xz").read_bytes(), "compressed.*xz -d"),
            (gzip.compress(b"dump"), "compressed.*gunzip"),
            (elf_header(4, 62), "of the CPU.*gdb"),
            (elf_header(2, 190), "cubin.*give the program"),
            (Path("/bin/sh").read_bytes(), r"not executable.*chmod \+x"),
        ]:
            with self.subTest(message):
                path.write_bytes(data)
                self.assert_refused(path, message)

    def test_source_code_in_place_of_a_program(self):
        self.assert_refused(source("vecadd"), "source code.*nvcc -g -G")

    def test_a_missing_source_file_costs_only_the_text(self):
        done = warpsight("--batch", "-ex", "list", "-ex", "print n", dump("vecadd"), cwd=SCRATCH)
        self.assertRegex(done.stderr, "cannot find the source file .*vecadd.cu.*-d DIR")
        self.assertIn("250", done.stdout)

    def test_a_missing_source_folder(self):
        done = warpsight("--batch", "-d", SCRATCH / "absent", dump("vecadd"))
        self.assertRegex(done.stderr, "no folder .*absent")


class Drivers(unittest.TestCase):
    def assert_run_fails(self, environment, message):
        run, after = batch("/bin/sh", "run", "info breakpoints", check=False, env=environment)
        self.assertRegex(run["error"], message)
        self.assertTrue(after["ok"])

    def test_a_missing_driver(self):
        self.assert_run_fails(with_driver("missing", Path.touch), "no NVIDIA driver.*libcuda.so.1.*core dump")

    def test_the_toolkits_stub(self):
        self.assert_run_fails(
            with_driver("stub", library_of("int cuInit;")), "no debugger API.*LD_LIBRARY_PATH"
        )

    def test_an_old_driver(self):
        code = """int cudbgGetAPI, cudbgApiClientPid, cudbgApiClientRevision, cudbgSessionId;
            int cudbgGetAPIVersion(int *major, int *minor, int *revision)
            { *major = 11; *minor = 4; *revision = 129; return 0; }"""
        self.assert_run_fails(with_driver("old", library_of(code)), r"too old \(CUDA 11.4.*install driver")


class Commands(unittest.TestCase):
    def test_no_debug_information(self):
        for answer in batch(dump("stripped"), "info locals", "info args", "print i", check=False):
            self.assertRegex(answer["error"], "rebuild with nvcc -G")
        self.assertRegex(
            warpsight("--batch", "-ex", "frame", dump("stripped")).stdout, "no line information.*-lineinfo"
        )

    def test_a_dump_cannot_run(self):
        for answer in batch(
            dump("frames"), "run", "continue", "next", "step", "stepi", "finish", "until 9", check=False
        ):
            self.assertRegex(answer["error"], "core dump cannot run.*the program")

    def test_a_batch_waits_for_run(self):
        commands = [
            "next",
            "continue",
            "finish",
            "bt",
            "info locals",
            "print threadIdx.x",
            "cuda thread 1",
            "list",
            "up",
        ]
        for answer in batch("/bin/sh", *commands, check=False):
            self.assertRegex(answer["error"], "not running.*`run`")
