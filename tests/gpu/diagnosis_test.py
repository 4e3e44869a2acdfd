"""Faults, reruns, hangs and the sanitizer, on a live GPU."""

import json
import signal
import subprocess
import time
from unittest import TestCase

from diagnosis.corpus import GUILTY, ids, named, score
from harness import WARPSIGHT, Screen, at, batch, line_of, needs_gpu, program, warpsight

from gpu.common import Conversation

OPTIMISED = "-O3 -lineinfo"


@needs_gpu
class Faults(TestCase):
    def test_the_stop_is_in_the_guilty_thread(self):
        stop, fault = batch([program("faults"), "local_store"], "run", "info fault")
        self.assertEqual((named([stop]), stop["line"]), (ids(37), line_of("faults", "@local_store")))
        self.assertEqual(named(fault["culprits"]), ids(37))
        self.assertIn("counts[100000]", fault["explanation"])

    def test_freed_memory_is_named(self):
        _, fault = batch([program("faults"), "after_free"], "run", "info fault")
        self.assertTrue(score("after_free", fault).thread, fault)
        self.assertIn(f"freed at faults.cu:{line_of('faults', '@free')}", fault["explanation"])

    def test_a_rerun_stops_in_the_right_iteration(self):
        *_, again, k = batch([program("faults"), "in_loop"], "run", "rerun", "print k")
        self.assertEqual((again["reason"], again["line"]), ("breakpoint", line_of("faults", "@in_loop")))
        self.assertEqual((named([again]), named(again["culprits"]), k["value"]), (ids(19), ids(19), "6"))

    def test_a_rerun_stops_in_the_right_launch_past_other_breakpoints(self):
        commands = ["run", "break third_launch", "rerun", "print far", "continue"]
        _, _, again, far, stop = batch([program("faults"), "third_launch"], *commands)
        self.assertEqual((named([again]), far["value"]), (ids(66), str(1 << 26)))
        self.assertEqual((stop["reason"], named([stop])), ("fault", ids(66)))

    def test_a_rerun_finds_the_thread_of_a_warp_that_had_exited(self):
        """A step over the line lets the warp run on, often to its end."""
        commands = [f"break {at('faults', '@gather')}", "run", "cuda block 0 thread 45", "next", "rerun"]
        *_, stop, again = batch([program("faults"), "gather"], *commands)
        self.assertEqual((stop["reason"], stop["line"]), ("fault", line_of("faults", "@gather")))
        self.assertEqual(named(again["culprits"]), ids(45))

    def test_optimised_code(self):
        stop, again = batch([program("faults", OPTIMISED), "in_loop"], "run", "rerun")
        self.assertEqual((named([stop]), named(again["culprits"])), (ids(19), ids(19)))

    def test_an_assert_has_its_text_and_can_be_rerun_to(self):
        stop, again = batch([program("faults"), "one_assert"], "run", "rerun")
        self.assertEqual(stop["fault"]["assertion"], 'i != 71 && "seventy-one"')
        for answer in stop, again:
            self.assertEqual((named([answer]), answer["line"]), (ids(71), line_of("faults", "@one_assert")))

    def test_a_report(self):
        for kernel in "end_store", "traps":
            done = warpsight("report", "--json", program("faults"), kernel)
            self.assertEqual(done.returncode, 3, done.stderr)
            self.assertEqual(named(json.loads(done.stdout)["culprits"]), GUILTY[kernel])


@needs_gpu
class Hangs(TestCase):
    def test_an_interrupt_says_who_waits_for_whom(self):
        with Conversation(program("hangs"), "late_flag") as talk:
            talk.send("run")
            talk.process.stderr.readline()
            time.sleep(0.2)
            talk.process.send_signal(signal.SIGINT)
            groups = talk.receive()["hang"]["groups"]
        self.assertEqual(
            [(group["state"], group["line"], group["threads"], group["awaited"]) for group in groups],
            [
                ("barrier", line_of("hangs", "@barrier"), 128, False),
                ("spinning", line_of("hangs", "@poll"), 64, True),
            ],
        )

    def test_a_report_that_is_terminated_tells_of_the_hang(self):
        command = [WARPSIGHT, "report", program("hangs"), "one_lane"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as report:
            report.stderr.readline()
            time.sleep(0.2)
            report.terminate()
            text = report.communicate(timeout=30)[0]
        self.assertIn(f"59 threads waiting at the barrier at hangs.cu:{line_of('hangs', '@rest')}", text)
        self.assertIn(f"spinning at hangs.cu:{line_of('hangs', '@lane')}: threadIdx.x == 5", text)


@needs_gpu
class Sanitizer(TestCase):
    def test_an_overrun_that_does_not_fault(self):
        found, again, n = batch([program("unsound"), "overrun"], "check", "rerun 1", "print at")
        first = found["findings"][0]
        self.assertEqual((first["line"], first["count"]), (line_of("unsound", "@overrun"), 3))
        self.assertEqual((named([again]), again["line"], n["value"]), (ids(100), first["line"], "100"))
        self.assertEqual(found["findings"][-1]["bytes"], 400)

    def test_the_second_access_of_a_race(self):
        found, again = batch([program("unsound"), "race"], "check racecheck", "rerun 1.2")
        (race,) = found["findings"]
        lines = {access["access"]: access["line"] for access in race["accesses"]}
        self.assertEqual(lines, {"write": line_of("unsound", "@write"), "read": line_of("unsound", "@read")})
        self.assertEqual(named([again]), named(race["accesses"][1:]))
        self.assertEqual(again["line"], race["accesses"][1]["line"])

    def test_enter_reruns_to_the_finding(self):
        with Screen(command=[WARPSIGHT, "check", program("unsound"), "overrun"]) as screen:
            screen.expect(r"▸1\. Invalid __global__ write", r"▸ *\d+ +data\[at\] = at")
            screen.type("\r")
            screen.expect(r"\A.*block \(1,0,0\) thread \(36,0,0\)", r"█◆◆", "at +100")

    def test_the_subcommand(self):
        done = warpsight("check", "synccheck", program("unsound"), "sync")
        self.assertIn(f"unsound.cu:{line_of('unsound', '@mask')}", done.stdout)
