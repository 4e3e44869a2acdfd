"""Reports that compute-sanitizer made of unsound.cu, as users save them."""

import itertools
import json
import os
import unittest

from harness import SCRATCH, Screen, batch, line_of, warpsight

from diagnosis.corpus import fixture, ids, named


def at(mark):
    return line_of("unsound", mark)


def findings(path):
    return batch(path, "info findings")[0]["findings"]


def outline(path):
    return [(each["kind"], each.get("line"), each["count"]) for each in findings(path)]


def saved(name, contents):
    path = SCRATCH / name
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return path


class Reports(unittest.TestCase):
    def test_each_tool_as_text_and_as_xml(self):
        expected = {
            "overrun": [("invalid access", at("@overrun"), 3)],
            "leak": [("API error", at("@api"), 1), ("leak", at("@leak"), 3)],
            "sync": [("bad barrier", at("@mask"), 17)],
            "unset": [("uninitialised read", at("@unset"), 4), ("bad copy", at("@copy"), 5)],
        }
        for name, first in expected.items():
            for form in "txt", "xml":
                self.assertEqual(outline(fixture(f"{name}.{form}"))[: len(first)], first, f"{name}.{form}")

    def test_the_thread_the_launch_and_the_leak(self):
        for form in "txt", "xml":
            first, *_, leak = findings(fixture(f"overrun.{form}"))
            self.assertEqual((named([first]), first["host"]["line"]), (ids(100), at("@launch")))
            self.assertEqual((leak["bytes"], leak["line"]), (400, at("@data")))

    def test_a_race_has_both_accesses(self):
        for name in "race.txt", "hazards.txt", "race.xml", "analysis.xml":
            (race,) = findings(fixture(name))
            sides = [(side["access"], side["line"]) for side in race["accesses"]]
            self.assertEqual(sides, [("write", at("@write")), ("read", at("@read"))], name)
        write, read = findings(fixture("hazards.txt"))[0]["accesses"]
        self.assertEqual(write["thread"][0], 63 - read["thread"][0])

    def test_what_the_print_limit_left_out_is_said(self):
        (answer,) = batch(fixture("hazards.txt"), "info findings")
        self.assertEqual(answer["findings"][0]["count"] + answer["unprinted"], 64 * 4 + 1)

    def test_a_report_as_it_comes_from_elsewhere(self):
        text = fixture("overrun.txt").read_text()
        variants = [
            b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
            text.encode("utf-16"),
            "the job begins\n==========\n"
            + "".join(f"[1,0]<stdout>: {line}\n" for line in text.splitlines()),
            text.replace("\n", "\n\n").replace("=     ", "=\t"),
            "".join(f"\x1b[36mjob |\x1b[0m {line}\x1b[0m\n" for line in text.splitlines()),
            "".join(f"{time}.5 {line}\n" for time, line in enumerate(text.splitlines())),
            f"========= Stage 1\n{text}========= done\n",
            "epoch 1, loss 0.3\n" * 300_000 + text,
            text.replace(" ", "\u00a0"),
            "a stray \0\n" + text,
        ]
        for contents in variants:
            self.assertEqual(outline(saved("variant.log", contents)), outline(fixture("overrun.txt")))

    def test_ranks_that_print_at_once(self):
        names = "overrun.txt", "unset.txt"
        for label in "{}: ", "[1,{}]<stdout>:", "[{}] ":
            ranks = [
                [f"{label.format(rank)}{line}\n" for line in fixture(name).read_text().splitlines()]
                for rank, name in enumerate(names)
            ]
            mixed = saved("ranks.log", "".join(map("".join, itertools.zip_longest(*ranks, fillvalue=""))))
            self.assertCountEqual(
                findings(mixed), [each for name in names for each in findings(fixture(name))]
            )

    def test_a_second_run_that_is_cut_in_a_number(self):
        text = fixture("unset.txt").read_text()
        cut = text[: text.index(f"unsound.cu:{at('@unset')}") + len("unsound.cu:3")]
        (answer,) = batch(saved("cut.log", fixture("clean.txt").read_text() + cut), "info findings")
        self.assertEqual((answer["complete"], answer["findings"][0].get("line")), (False, None))

    def test_a_report_cannot_be_saved_as_a_recording(self):
        (answer,) = batch(fixture("overrun.txt"), f"save {SCRATCH}/report.rec", check=False)
        self.assertIn("no stops to save", answer["error"])

    def test_wrong_usage(self):
        cases = [
            (["memchek", "/bin/true"], "the tools are"),
            (["--tool", "leaks", "/bin/true"], "the tools are"),
            (["--from", fixture("race.txt")], "just a saved report"),
            (["--from"], "needs an argument"),
        ]
        for arguments, reason in cases:
            done = warpsight("check", *arguments)
            self.assertEqual(done.returncode, 2)
            self.assertIn(reason, done.stderr)
        done = warpsight("check", "--tool=racecheck", f"--from={fixture('race.txt')}", "/bin/true")
        self.assertIn("1. Race reported", done.stdout)

    def test_the_form_before_cuda_12_3(self):
        lines = [
            "COMPUTE-SANITIZER",
            "Invalid __global__ write of size 4 bytes",
            "    at 0x70 in /src/my kernels/a.cu:6:ns::put(int *, int)",
            "    by thread (3,1,0) in block (2,0,0)",
            "ERROR SUMMARY: 1 error",
        ]
        (found,) = findings(saved("old.log", "".join(f"========= {line}\n" for line in lines)))
        self.assertEqual(
            [found[key] for key in ("file", "line", "function", "thread")],
            ["/src/my kernels/a.cu", 6, "ns::put(int *, int)", [3, 1, 0]],
        )

    def test_a_report_that_is_cut_short_anywhere(self):
        for name in "overrun.txt", "overrun.xml":
            whole = fixture(name).read_bytes()
            for size in range(100, len(whole) - 40, len(whole) // 23):
                self.assertFalse(batch(saved("cut.log", whole[:size]), "info findings")[0]["complete"])

    def test_its_text_stays_text(self):
        path = saved("escape.log", fixture("overrun.txt").read_text().replace("Invalid", "\x1b[2JInvalid"))
        self.assertIn("^[[2JInvalid", warpsight("report", path).stdout)

    def test_the_status_of_a_report(self):
        names = ["overrun.txt", "race.xml", "leak.txt", "clean.txt"]
        self.assertEqual([warpsight("report", fixture(name)).returncode for name in names], [3, 3, 0, 0])
        self.assertEqual(
            json.loads(warpsight("report", "--json", fixture("clean.txt")).stdout)["findings"], []
        )

    def test_refusals(self):
        commands = ["rerun 1", "rerun 9", "check show 1.2", "check from nowhere", "check leakcheck"]
        reasons = [
            "check --from FILE PROGRAM",
            "there are 4",
            "no such access",
            "cannot open",
            "the tools are",
        ]
        for answer, reason in zip(
            batch(fixture("overrun.txt"), *commands, check=False), reasons, strict=True
        ):
            self.assertIn(reason, answer["error"])

    def test_without_the_sanitizer(self):
        bare = {**os.environ, "PATH": str(SCRATCH)}
        for arguments in ["check", "racecheck", "/bin/true"], ["report", fixture("overrun.bin")]:
            done = warpsight(*arguments, env=bare)
            self.assertEqual(done.returncode, 1)
            self.assertIn("comes with the CUDA toolkit", done.stderr)

    def test_the_tool_gets_the_program_and_its_output_is_kept_apart(self):
        """The tool here is a mock, which prints its arguments and hands over a saved report."""
        mock = saved("compute-sanitizer", f'#!/bin/sh\necho "$@"\ncp "{fixture("race.txt")}" "$4"\n')
        mock.chmod(0o755)
        environment = {**os.environ, "PATH": f"{SCRATCH}:{os.environ['PATH']}"}
        done = warpsight("check", "--json", "RaceCheck", "/bin/true", "--from", "$(x)", env=environment)
        mock.unlink()
        self.assertRegex(done.stderr, r"^--tool racecheck .* /bin/true --from \$\(x\)\n$")
        self.assertEqual([each["kind"] for each in json.loads(done.stdout)["findings"]], ["race"])

    def test_the_tools_log_is_private_and_has_no_name_to_leave_behind(self):
        mock = saved("compute-sanitizer", '#!/bin/sh\nstat -L -c "mode %a, %h names" "$4"\n')
        mock.chmod(0o755)
        done = warpsight(
            "check", "/bin/true", env={**os.environ, "PATH": f"{SCRATCH}:{os.environ['PATH']}"}, umask=0
        )
        mock.unlink()
        self.assertIn("mode 600, 0 names", done.stdout)

    def test_a_finding_has_its_threads_mapped(self):
        with Screen(fixture("overrun.txt")) as screen:
            screen.expect(r"block \(1,0,0\) w1 +·{4}◆{3}·{25}")

    def test_the_source_follows_the_cursor(self):
        with Screen(fixture("hazards.txt")) as screen:
            screen.expect(rf"▸ *{at('@write')} +tile", r"▸ +1\.1 write")
            screen.type("j")
            screen.expect(rf"▸ *{at('@read')} +data", r"▸ +1\.2 read")
