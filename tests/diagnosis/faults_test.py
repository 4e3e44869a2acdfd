"""Faults in dumps of faults.cu, against its arithmetic."""

import json
import re
import struct
import unittest

from dumps.sections import sections
from harness import SCRATCH, Screen, batch, dump, line_of, warpsight

from diagnosis.corpus import BUILDS, GUILTY, dumps, fixture, ids, named, score

FAR = 1 << 26


def fault_of(name):
    return batch(fixture(f"{name}.core"), "info fault")[0]


def orphaned():
    """A dump whose threads have all gone, so that only their SM tells of the fault."""
    lane_table, under_a_lane, size_field = 0x80000000 + 15, (3, 5, 8, 17), 32
    data = bytearray(fixture("gather-G.core").read_bytes())
    for section in sections(data):
        if section.type == lane_table:
            struct.pack_into("<Q", data, section.header_offset + size_field, 0)
        elif section.type - 0x80000000 in under_a_lane:
            struct.pack_into("<I", data, section.header_offset + 4, 0)
    path = SCRATCH / "orphan.core"
    path.write_bytes(data)
    return path


class Corpus(unittest.TestCase):
    def test_every_line_and_thread_and_no_wrong_certainty(self):
        self.assertEqual(dumps("G").keys(), GUILTY.keys())
        for build in BUILDS:
            for kernel, path in dumps(build).items():
                with self.subTest(kernel=kernel, build=build):
                    fault, focus = batch(path, "info fault", "frame")
                    result = score(kernel, fault)
                    self.assertTrue(result.line and not result.wrong, fault)
                    self.assertEqual(named([focus]), named(fault["culprits"][:1]))
                    if (kernel, build) == ("in_callee", "O3"):
                        self.assertEqual(named(fault["culprits"]), ids(*range(96, 128)))
                    else:
                        self.assertTrue(result.thread, fault)

    def test_an_address_is_the_pointer_plus_the_index(self):
        cases = [
            ("far_store", "out", 4 * (77 + FAR)),
            ("wild_store", "out", 4 * (108 + (1 << 30))),
            ("wraps", "in", 4 * 0xFFFFFFFF),
            ("negative", "out", -8 << 30),
            ("in_loop", "in", 4 * FAR),
            ("far_atomic", "bins", 4 * FAR),
            ("end_load", "in", 4 << 19),
            ("odd_load", "bytes", 4 * 21 + 2),
        ]
        for kernel, pointer, offset in cases:
            fault, base = batch(fixture(f"{kernel}-G.core"), "info fault", f"print (long){pointer}")
            self.assertEqual(int(fault["address"], 16), int(base["value"]) + offset, kernel)

    def test_an_address_that_was_overwritten_is_never_certain(self):
        for name in "in_loop-G", "in_loop-O3", "gather-O3", "far_atomic-G", "guarded-G":
            self.assertFalse(fault_of(name)["certain"], name)
        for name in "far_store-G", "guarded-O3", "several-O3", "shared_small-O3", "recursion-G":
            self.assertTrue(fault_of(name)["certain"], name)

    def test_the_nearest_array(self):
        cases = [
            ("shared_store-G", "tile", 256, 4 * (36 + 20000) - 256),
            ("shared_atomic-G", "bins", 256, 4 * 30000 - 256),
            ("local_store-G", "counts", 800, 4 * 100000 - 800),
            ("local_load-G", "squares", 800, -4 * 100000),
        ]
        for name, *expected in cases:
            nearest = fault_of(name)["culprits"][0]["nearest"]
            self.assertEqual([nearest[key] for key in ("name", "size", "outside")], expected)

    def test_what_is_said(self):
        cases = [
            ("null_member-G", "a null pointer plus 8 bytes; next is null"),
            ("host_pointer-G", "host[99], and host itself points at no device memory"),
            ("odd_vector-G", "out[281], 4 bytes past a multiple of 8"),
            ("shared_small-G", "rows[7424], just past the end of the block's shared memory"),
            ("recursion-G", "stack overflow"),
            ("recursion-O3", "stack overflow"),
            ("traps-O3", "__trap()"),
        ]
        for name, text in cases:
            self.assertIn(text, fault_of(name)["explanation"])

    def test_a_wild_store_is_called_that_whatever_the_hardware_says(self):
        faults = [fault_of(f"{kernel}-{build}") for kernel in ("wild_store", "far_store") for build in BUILDS]
        self.assertEqual({fault["kind"] for fault in faults}, {"illegal address"})
        self.assertLessEqual({4, 7}, {fault["exception"] for fault in faults})

    def test_an_assert_has_its_text_without_the_source(self):
        for build in BUILDS:
            done = warpsight("--batch", "--json", "-ex", "info fault", fixture(f"one_assert-{build}.core"))
            self.assertEqual(json.loads(done.stdout)["assertion"], 'i != 71 && "seventy-one"')
            self.assertEqual(fault_of(f"many_asserts-{build}")["assertion"], "at < n")

    def test_the_focus_is_in_the_users_frame(self):
        self.assertEqual(batch(fixture("far_atomic-G.core"), "print bin")[0]["value"], str(FAR))
        focus, lost = batch(fixture("many_asserts-G.core"), "frame", "print at")
        self.assertEqual(focus["function"], "checked")
        self.assertIn("unavailable", lost)

    def test_a_dump_with_no_memory_still_points_at_the_stray(self):
        fault = fault_of("light-G")
        self.assertEqual((named(fault["culprits"]), fault["certain"]), (ids(77), False))

    def test_a_warp_that_has_exited_leaves_its_line(self):
        (fault,) = batch(orphaned(), "info fault")
        self.assertEqual(fault["line"], line_of("faults", "@gather"))
        self.assertEqual((fault["culprits"], fault["certain"]), ([], False))

    def test_refusals(self):
        self.assertIn("no kernel has faulted", batch(dump("vecadd"), "info fault", check=False)[0]["error"])
        for command in "rerun", "check":
            (answer,) = batch(fixture("gather-G.core"), command, check=False)
            self.assertIn("a core dump cannot run", answer["error"])


class Report(unittest.TestCase):
    def test_a_fault_as_json_and_as_text(self):
        path = fixture("several-G.core")
        done = warpsight("report", "--json", path)
        report = json.loads(done.stdout)
        self.assertEqual((done.returncode, named(report["culprits"])), (3, GUILTY["several"]))
        self.assertEqual([frame["function"] for frame in report["frames"]], ["several"])
        done = warpsight("report", path)
        self.assertEqual((done.returncode, len(re.findall(r"thread \(", done.stdout))), (3, 4))
        self.assertIn("i = 5\n", done.stdout)

    def test_several_dumps(self):
        done = warpsight(
            "report", *(fixture(f"{name}-G.core") for name in ("late_flag", "several", "gather"))
        )
        self.assertEqual(done.returncode, 3)
        self.assertRegex(done.stdout, r"(?s)^rank 1: several<<<.*\nRanks:\n.* 2 +fault .*gather-G.core")

    def test_no_fault(self):
        done = warpsight("report", fixture("late_flag-G.core"))
        self.assertEqual(done.returncode, 0)
        self.assertIn("128 threads waiting at the barrier", done.stdout)

    def test_wrong_usage_and_a_missing_file(self):
        self.assertEqual([warpsight("report", *more).returncode for more in ([], ["nowhere"])], [2, 1])


class OnScreen(unittest.TestCase):
    def test_the_guilty_are_marked_and_explained(self):
        with Screen(fixture("several-G.core")) as screen:
            screen.expect(r"w0! +A{5}█A{7}◆A{7}◆A{7}◆AA", "Guilty, 4 threads", r"out\[67108869\]")
            screen.type("m")
            screen.expect(r"\A.*thread \(13,0,0\)")
            screen.type("F")
            screen.expect(r"\A.*thread \(5,0,0\)", r"▸ +block \(0,0,0\) thread \(5,")
            screen.type("jj")
            screen.expect(r"\A.*thread \(21,0,0\)")

    def test_the_line_of_a_warp_that_has_exited(self):
        with Screen(orphaned()) as screen:
            screen.expect(r"▸ *\d+ +int value = in\[from\]", "the warp had exited")
