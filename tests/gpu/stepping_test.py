"""Stepping on a live GPU."""

import signal
import time

from harness import SCRATCH, at, batch, line_of, program, values

from gpu.common import Conversation, GpuTest, census, lines, undebugged


def marks(name, *names):
    return [line_of(name, f"@{mark}") for mark in names]


def twice(seed):
    return (2 * seed) ** 2 + 5 * seed


def descend(level, carried):
    below = descend(level - 1, carried + 1) if level else 0
    mine = 100 * level + carried
    return (below + mine if level else twice(mine)) + level + carried


class Stepping(GpuTest):
    def test_a_step_moves_the_warp_the_block_or_everything(self):
        commands = ["start", "next", "info divergence", "start", "set step block", "next", "info divergence"]
        answers = batch(
            program("vecadd"), *commands, "start", "set step all", "next", "next", "info divergence"
        )
        self.assertEqual(census(answers[2]), {6: 224, 7: 32})
        self.assertEqual(census(answers[6]), {6: 192, 7: 64})
        self.assertEqual(census(answers[-1]), {8: 250, 11: 6})

    def test_the_focus_stays_on_a_waiting_lane(self):
        answers = batch(
            program("divergence"),
            "start",
            "cuda thread 2",
            *["next"] * 5,
            "print next",
            "next",
            "print out[i]",
        )
        self.assertEqual(lines(answers[2:7]), [7, 9, 13, 14, 16])
        self.assertEqual({tuple(answer["thread"]) for answer in answers[1:7]}, {(2, 0, 0)})
        self.assertEqual(answers[-1]["value"], "3010")

    def test_stepping_never_changes_the_result(self):
        for name, kernel, command, reach in [
            ("reduction", "reduce", "next", "warp"),
            ("reduction", "reduce", "next", "block"),
            ("transpose", "transpose", "step", "all"),
            ("frames", "hidden", "next", "warp"),
            ("frames", "hidden", "step", "block"),
        ]:
            with self.subTest(kernel=kernel, reach=reach):
                with Conversation(program(name)) as talk:
                    talk.ask(f"tbreak {kernel}")
                    talk.ask(f"set step {reach}")
                    answer, steps = talk.ask("run"), 0
                    while answer["reason"] != "exited":
                        answer, steps = talk.ask(command), steps + 1
                        self.assertIn(answer["reason"], ("step", "exited"))
                        self.assertNotIn("whole GPU", str(answer))
                self.assertGreater(steps, 6)
                self.assertEqual(talk.output, undebugged(name))

    def test_a_barrier_is_crossed_by_the_whole_block(self):
        answers = batch(program("reduction"), "start", "next 3", "info divergence", "print partial[127]")
        self.assertEqual(census(answers[2]), {10: 128})
        self.assertEqual(answers[3]["value"], "128")

    def test_a_barrier_is_crossed_when_other_warps_wait_in_it_already(self):
        answers = batch(program("reduction"), "tbreak 12", "run", "next", "next", "print partial[63]")
        self.assertEqual(lines(answers[1:4]), [12, 13, 10])
        self.assertNotIn("thread_exited", answers[3])
        self.assertEqual(answers[4]["value"], str(64 + 128))

    def test_large_blocks_on_a_full_device(self):
        with Conversation(program("crowd")) as talk:
            talk.ask("start")
            for reach, mark in (("block", "store"), ("warp", "barrier"), ("warp", "read"), ("all", "branch")):
                talk.ask(f"set step {reach}")
                self.assertEqual(lines([talk.ask("next")]), marks("crowd", mark))
            talk.ask("set step block")
            for mark in ("odd", "again", "last"):
                talk.ask("cuda thread 1023")
                self.assertEqual(lines([talk.ask("next")]), marks("crowd", mark))
                talk.ask("reverse-next")
                talk.ask("next")
            self.assertEqual(
                {warp["line"] for warp in talk.ask("info cuda warps")["warps"]}, set(marks("crowd", "last"))
            )
            self.assertEqual(talk.ask("continue")["status"], 0)
        self.assertEqual(talk.output, undebugged("crowd"))

    def test_step_finish_and_until(self):
        with Conversation(program("frames")) as talk:
            talk.ask(f"tbreak {at('frames', '@call')}")
            talk.ask("run")
            talk.ask("cuda thread 7")
            self.assertEqual(talk.ask("step")["function"], "descend")
            self.assertEqual(
                lines([talk.ask(f"until {at('frames', '@recurse')}")]), marks("frames", "recurse")
            )
            self.assertEqual(lines([talk.ask("next")]), marks("frames", "unwind"))
            self.assertEqual(talk.ask("print below")["value"], str(descend(2, 8)))
            self.assertEqual(talk.ask("finish")["returned"]["value"], str(descend(3, 7)))
            self.assertEqual(lines([talk.ask("next")]), marks("frames", "inline"))
            self.assertEqual([talk.ask("step")["function"] for _ in range(3)], ["twice", "twice", "square"])
            self.assertEqual(talk.ask("print side")["value"], "14")
            self.assertEqual(talk.ask("finish")["function"], "twice")
            self.assertEqual(talk.ask("finish")["function"], "nested")
            self.assertEqual(lines([talk.ask("next")]), marks("frames", "after"))
            self.assertEqual(talk.ask("print extra")["value"], str(twice(7)))
            first, second = talk.ask("stepi"), talk.ask("stepi")
            self.assertEqual(second["offset"] - first["offset"], 16)

    def test_outer_frames_live(self):
        commands = [f"break {at('frames', '@square')}", "run", "cuda thread 9", "backtrace"]
        answers = batch(
            program("frames"), *commands, "frame 4", "info args", "print mine", "frame 6", "info locals"
        )
        self.assertEqual(
            [frame["function"] for frame in answers[3]["frames"]],
            ["square", "twice", *["descend"] * 4, "nested"],
        )
        self.assertEqual(values(answers[5]), {"level": "2", "visits": "4", "carried": "10"})
        self.assertEqual(answers[6]["value"], "210")
        self.assertEqual(values(answers[8])["t"], "9")

    def test_until_leaves_a_loop(self):
        answers = batch(program("loop"), "tbreak loop.cu:9", "run", "cuda thread 4", "until", "print total")
        self.assertEqual((answers[3]["line"], answers[4]["value"]), (11, "10"))

    def test_live_values_match_a_dump_of_the_same_stop(self):
        core = SCRATCH / "stepped.core"
        looks = ["info divergence"] + [
            c
            for t in (0, 33, 39)
            for c in (
                f"cuda block 1 thread {t}",
                "info locals",
                "info args",
                "print weights",
                "print *inShared",
            )
        ]
        live = batch(
            program("values"),
            "start",
            "set step all",
            "next 2",
            f"until {at('values', '@stop')}",
            f"generate-core-file {core}",
            *looks,
        )
        self.assertEqual(live[5:], batch(core, *looks))
        self.assertEqual(values(live[-4])["grid"], "{{79, 80, 81}, {-79, -80, -81}}")

    def test_finite_loops_move_only_the_warp(self):
        answers = batch(
            [program("waits"), "count"], "start", "next", "next", "print sum", "next", "info divergence"
        )
        self.assertEqual(answers[3]["value"], "500")
        self.assertEqual(census(answers[5]), dict.fromkeys(marks("waits", "count", "endless"), 32))

    def test_a_wait_for_another_warp_ends(self):
        answers = batch([program("waits"), "handoff"], "start", "next 2", "next", "continue")
        self.assertEqual(lines(answers[1:3]), marks("waits", "spin", "released"))
        self.assertIn("result 42", answers.output)

    def test_a_step_that_never_ends_can_be_interrupted(self):
        for kernel, mark in (("forever", "forever"), ("plain", "plain"), ("count", "endless")):
            with self.subTest(kernel), Conversation(program("waits"), kernel) as talk:
                talk.ask(f"tbreak {at('waits', f'@{mark}')}")
                talk.ask("run")
                talk.send("next")
                time.sleep(0.6)
                talk.process.send_signal(signal.SIGINT)
                answer = talk.receive()
                self.assertEqual((answer["reason"], answer["line"]), ("interrupt", *marks("waits", mark)))
                self.assertEqual(talk.ask("stepi")["reason"], "step")

    def test_a_step_on_a_full_device_keeps_the_other_blocks(self):
        (store,) = marks("crowd", "store")
        with Conversation(program("crowd")) as talk:
            talk.ask("start")
            before = census(talk.ask("info divergence"))
            talk.ask("next")
            after = census(talk.ask("info divergence"))
            self.assertEqual((sum(after.values()), after[store]), (sum(before.values()), 32))
            talk.ask("cuda block 20 thread 3")
            talk.ask(f"until {store}")
            self.assertEqual(talk.ask("print t")["value"], "3")

    def test_warps_of_a_full_device_each_step_their_own_line(self):
        store, barrier = marks("crowd", "store", "barrier")
        with Conversation(program("crowd")) as talk:
            first = talk.ask("start")["line"]
            before = census(talk.ask("info divergence"))
            for command in ("next", "cuda block 20 thread 3", f"until {store}"):
                talk.ask(command)
            talk.ask("set step all")
            talk.ask("next")
            after = census(talk.ask("info divergence"))
            self.assertEqual(after[barrier], 64, after)
            self.assertGreaterEqual(after[store], before[first] - 64)

    def test_the_focus_thread_exits(self):
        answers = batch(
            [program("shapes"), "cube"], "start", "cuda thread (4,1,0)", "next 3", "next", "continue"
        )
        self.assertEqual(answers[2]["thread"], [4, 1, 0])
        self.assertTrue(answers[3]["thread_exited"])
        self.assertEqual((answers[3]["reason"], answers[3]["block"]), ("step", [0, 0, 0]))
        self.assertEqual(answers[4]["status"], 0)

    def test_the_last_thread_exits_and_the_next_launch_stops(self):
        answers = batch(program("frames"), "break scale", "run", "set step block", "next", "next", "next 2")
        self.assertEqual(
            (answers[4]["reason"], answers[4]["function"]), ("breakpoint", "math::scale<unsigned int, 3>")
        )
        self.assertEqual(answers[5]["reason"], "exited")
