"""A file that is no dump is told for what it is."""

import bz2
import gzip
import io
import lzma
import random
import struct
import sys
import tarfile
import zipfile
from pathlib import Path

from harness import ROOT
from recordings.chunks import zstd

from dumps.capped import CappedTest, written
from dumps.sections import image_of, small_dump


def archived(data):
    tar, zipped = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as archive:
        archive.add(written(data), "core")
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("core", data)
    return tar.getvalue(), zipped.getvalue()


class Foreign(CappedTest):
    def test_a_packed_dump_names_the_tool_that_unpacks_it(self):
        data = small_dump("vecadd")
        packed = [lzma.compress(data), gzip.compress(data), bz2.compress(data), zstd(data), *archived(data)]
        for file, tool in zip(packed, ["xz", "gunzip", "bunzip2", "zstd", "tar", "unzip"], strict=True):
            self.assert_refused(file, f"unpack it with `{tool}")

    def test_other_elf_files(self):
        program = Path(sys.executable).read_bytes()[:4096]
        self.assert_refused(program[:16] + struct.pack("<H", 4) + program[18:], "core dump of the CPU")
        self.assert_refused(image_of(small_dump("vecadd")), "is a cubin")
        self.assert_refused(small_dump("vecadd")[:10], "is cut short")

    def test_a_recording_that_travelled_as_text(self):
        whole = (ROOT / "tests/fixtures/version-1.rec").read_bytes()
        for converted in whole.replace(b"\r\n", b"\n"), whole.replace(b"\n", b"\r\n"):
            self.assert_refused(converted, "line ends were converted")

    def test_a_pointer_of_git_lfs(self):
        self.assert_refused(b"version https://git-lfs.github.com/spec/v1\nsize 5\n", "git lfs pull")

    def test_noise_and_large_texts(self):
        for file in random.Random(1).randbytes(10**6), b"\n" * 10**8, b"\xff\xfe" + b"\n\0" * 10**8:
            self.assert_refused(file, "is not a program, a GPU core dump or a recording")

    def test_a_report_of_too_many_lines(self):
        self.assert_refused(b"========= COMPUTE-SANITIZER\n" + b"\n" * 10**8, "8 million lines")
