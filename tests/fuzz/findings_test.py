"""Each harness gets through its seeds, and through every input that once made it fail."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BUILD, SCRATCH

from fuzz.seeds import HARNESSES, lay_out


class Findings(unittest.TestCase):
    def test_each_harness(self):
        for harness in HARNESSES:
            with self.subTest(harness):
                folder = Path(tempfile.mkdtemp(dir=SCRATCH))
                lay_out(harness, folder)
                done = subprocess.run(
                    [BUILD / "tests/fuzz/fuzzer", *folder.glob("seeds/*"), *folder.glob("findings/*")],
                    cwd=folder,
                    env={**os.environ, "WARPSIGHT_HARNESS": harness},
                    capture_output=True,
                    timeout=300,
                )
                self.assertEqual(done.returncode, 0, done.stderr[-4000:].decode(errors="replace"))
