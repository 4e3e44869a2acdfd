"""Recordings as files."""

import struct
import unittest

from harness import ROOT, SCRATCH, batch, dump, warpsight

VERSION_1 = ROOT / "tests/fixtures/version-1.rec"
HEADER_BYTES = 16


def written(contents):
    path = SCRATCH / "altered.rec"
    path.write_bytes(contents)
    return path


class File(unittest.TestCase):
    def test_version_1_opens_whole(self):
        """demos/reference.cu on an H100. This file is never made again."""
        commands = [
            "list 4,4",
            "cuda thread 12",
            "break 9",
            "continue",
            "cuda thread 12",
            "print balance",
            "backtrace",
            "finish",
            "until 17",
            "print out[12]",
            "continue",
        ]
        answers = batch(VERSION_1, *commands)
        self.assertEqual(answers.output, "")
        self.assertEqual(answers[0]["lines"][0]["text"], "__device__ bool withdraw(int &balance, int amount)")
        self.assertEqual(answers[5]["value"], "20")
        self.assertEqual(
            [(frame["function"], frame["line"]) for frame in answers[6]["frames"]],
            [("withdraw", 9), ("bank", 15)],
        )
        self.assertEqual((answers[9]["value"], answers[10]["status"]), ("20", 0))

    def test_a_saved_dump_shows_what_the_dump_does(self):
        for name, threads in (
            ("storage", ["block 0 thread 0", "block 1 thread 39"]),
            ("frames", ["thread 33"]),
            ("fault", ["thread 37"]),
        ):
            with self.subTest(name):
                path = SCRATCH / f"{name}.rec"
                looks = [
                    look
                    for t in threads
                    for look in (
                        f"cuda {t}",
                        "backtrace",
                        "info locals",
                        "info args",
                        "info divergence",
                        "list",
                    )
                ]
                original = batch(dump(name), *looks, f"save {path}")
                self.assertIn("source code", original[-1]["note"])
                self.assertEqual(batch(path, *looks), original[:-1])
                self.assertEqual(path.stat().st_mode & 0o777, 0o600)
                self.assertLess(path.stat().st_size, 60_000)

    def test_a_recording_saved_again_is_the_same(self):
        batch(VERSION_1, f"save {SCRATCH}/again.rec")
        self.assertEqual(
            (SCRATCH / "again.rec").read_bytes()[:HEADER_BYTES], VERSION_1.read_bytes()[:HEADER_BYTES]
        )
        looks = ["cuda thread 12", "history savings", "timeline", "continue"]
        self.assertEqual(batch(SCRATCH / "again.rec", *looks), batch(VERSION_1, *looks))

    def test_a_cut_or_damaged_file_opens_up_to_its_last_whole_stop(self):
        whole = VERSION_1.read_bytes()
        truth = batch(VERSION_1, "cuda thread 12", "history savings")[1]["values"]
        counts = []
        for place in range(len(whole) - 1, 0, -211):
            for altered in (whole[:place], whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :]):
                done = warpsight("--batch", written(altered))
                self.assertRegex(done.stderr, "cut short or damaged|not a program|format version")
                if done.returncode == 0:
                    seen = batch(SCRATCH / "altered.rec", "cuda thread 12", "history savings")[1]["values"]
                    self.assertEqual(seen, truth[: len(seen)])
                    counts.append(len(seen))
                else:
                    self.assertEqual(done.returncode, 1)
        self.assertEqual(counts, sorted(counts, reverse=True))
        self.assertGreater(len(set(counts)), 4)

    def test_a_newer_version_is_named(self):
        whole = VERSION_1.read_bytes()
        done = warpsight("--batch", written(whole[:12] + struct.pack("<I", 2) + whole[16:]))
        self.assertEqual(done.returncode, 1)
        self.assertIn("format version 2", done.stderr)

    def test_wrong_usage_of_record(self):
        for arguments in (
            ["true"],
            ["-o", "x.rec"],
            ["-o", "x.rec", "--blocks", "2-1", "true"],
            ["-o", "x.rec", "--stops", "0", "true"],
        ):
            self.assertEqual(warpsight("record", *arguments).returncode, 2, arguments)
        done = warpsight("record", "-o", SCRATCH / "no/such.rec", "true")
        self.assertEqual(done.returncode, 1)
        self.assertIn("folder", done.stderr)
