"""The lessons' recordings, against their kernels' arithmetic."""

import unittest

from harness import ROOT, Screen, batch

LESSONS = sorted(path.stem for path in (ROOT / "demos").glob("*.cu"))
COLLATZ = [i * (i + 1) // 2 % 100 for i in range(128)]


def lesson(name):
    return ROOT / f"demos/{name}.rec"


def path_of(name, focus, command="next", most=40):
    """The lines that one thread stops on until it exits."""
    answers = batch(lesson(name), f"cuda {focus}", *[command] * most, check=False)
    end = next(i for i, answer in enumerate(answers) if answer.get("thread_exited"))
    return [answer["line"] for answer in answers[:end]]


def changes(answer):
    """What `history` shows, without repeats and absences."""
    seen = [entry["value"] for entry in answer["values"] if "value" in entry]
    return [value for i, value in enumerate(seen) if not i or value != seen[i - 1]]


class Lessons(unittest.TestCase):
    def test_each_has_notes_and_a_small_recording_of_its_present_source(self):
        self.assertEqual(len(LESSONS), 8)
        for name in LESSONS:
            with self.subTest(name):
                self.assertLess(lesson(name).stat().st_size, 300_000)
                listed, notes, end = batch(
                    lesson(name), "list 1,999", f"notes {ROOT}/demos/{name}.txt", "continue"
                )
                self.assertEqual(
                    [line["text"] for line in listed["lines"]],
                    (ROOT / f"demos/{name}.cu").read_text().splitlines(),
                )
                self.assertGreater(len(notes["text"]), 100)
                self.assertEqual((end["reason"], end["status"]), ("exited", 0))

    def test_the_first_lesson(self):
        answers = batch(
            lesson("vecadd"),
            "break vecAddKernel",
            "run",
            "next",
            "print i",
            "cuda block 0 thread 5",
            "print threadIdx.x",
            "continue",
        )
        self.assertEqual([answers[1]["reason"], answers[1]["line"], answers[2]["line"]], ["breakpoint", 6, 7])
        self.assertEqual(
            [answers[3]["value"], answers[5]["value"], answers[6]["reason"]], ["0", "5", "exited"]
        )
        self.assertEqual(path_of("vecadd", "block 3 thread 57"), [6, 7, 8, 9, 11])
        self.assertEqual(path_of("vecadd", "block 3 thread 58"), [6, 7, 11])

    def test_every_thread_takes_its_own_side(self):
        for i, x in enumerate(COLLATZ):
            commands = [
                f"cuda block {i // 64} thread {i % 64}",
                "next 3",
                "next",
                "print next",
                "next 2",
                "print out[i]",
            ]
            answers = batch(lesson("divergence"), *commands)
            following = 3 * x + 1 if x % 2 else x // 2
            self.assertEqual(
                [answers[1]["line"], answers[2]["line"], answers[4]["line"]],
                [13, 14, 17] if x % 2 else [10, 11, 17],
            )
            self.assertEqual(
                [answers[3]["value"], answers[5]["value"]], [str(following), str(following + 1000 * x)]
            )

    def test_uneven_loops(self):
        for thread in (0, 1, 4, 37, 63):
            trips = thread % 5
            self.assertEqual(path_of("loop", f"thread {thread}"), [6, 7, 8, *[9, 8] * trips, 11, 12])
            history = batch(lesson("loop"), f"cuda thread {thread}", "history total")[1]
            self.assertEqual(changes(history), [str(k * (k + 1) // 2) for k in range(trips + 1)])

    def test_the_reduction(self):
        sums = [sum(range(1, 129, stride)) for stride in (128, 64, 32, 16, 8, 4, 2, 1)]
        self.assertEqual(
            changes(batch(lesson("reduction"), "history partial[0]")[0])[-8:], list(map(str, sums))
        )
        self.assertEqual(
            path_of("reduction", "thread 20"), [7, 8, 9, 10, *[11, 12, 13, 10] * 2, *[11, 13, 10] * 5, 15, 17]
        )

    def test_the_transpose(self):
        commands = [
            "cuda block (1,0,0) thread (1,2,0)",
            "until 16",
            "print tile[2][1]",
            "print tile[1][2]",
            "print out[row * 16 + column]",
        ]
        self.assertEqual(
            [answer["value"] for answer in batch(lesson("transpose"), *commands)[2:]], ["209", "110", "110"]
        )

    def test_the_reference(self):
        commands = [
            "cuda thread 12",
            "next",
            "step",
            "print balance",
            "next 2",
            "up",
            "print savings",
            "down",
            "finish",
            "next",
            "print paid",
        ]
        answers = batch(lesson("reference"), *commands)
        self.assertEqual([answers[i]["value"] for i in (3, 6, 10)], ["120", "20", "true"])
        self.assertEqual(answers[8]["line"], 15)

    def test_the_two_bugs(self):
        answers = batch(
            lesson("bounds"),
            "cuda block 1 thread 18",
            "next 2",
            "print price == shop->stock",
            "history shop->stock[0]",
        )
        self.assertEqual([answers[2]["value"], changes(answers[3])], ["true", ["7", "14"]])
        answers = batch(lesson("barrier"), "history mirrored", "cuda thread 63", "history slots[63]")
        self.assertEqual([changes(answers[0]), changes(answers[2])[-2:]], [["-1"], ["-1", "327"]])


class Backwards(unittest.TestCase):
    def test_going_back_retraces_each_step(self):
        for name, focus, command in (
            ("loop", "thread 3", "next"),
            ("divergence", "thread 1", "next"),
            ("reference", "thread 12", "step"),
            ("reference", "thread 12", "next"),
            ("reduction", "thread 20", "next"),
        ):
            with self.subTest(name, command=command):
                path = path_of(name, focus, command)
                answers = batch(
                    lesson(name),
                    f"cuda {focus}",
                    f"{command} {len(path) - 1}",
                    *[f"reverse-{command}"] * (len(path) - 1),
                )
                self.assertEqual([answer["line"] for answer in answers[1:]], path[::-1])

    def test_breakpoints_both_ways(self):
        commands = [
            "break 9 if threadIdx.x == 34",
            *["continue", "print k"] * 4,
            "continue",
            *["reverse-continue", "print k"] * 2,
            "delete",
            "reverse-continue",
        ]
        answers = batch(lesson("loop"), *commands)
        self.assertEqual(
            [answer["value"] for answer in answers if "value" in answer], ["1", "2", "3", "4", "4", "3"]
        )
        self.assertEqual(
            (answers[1]["thread"], answers[9]["reason"], answers[-1]["stop"]), ([34, 0, 0], "exited", 1)
        )

    def test_back_from_the_end_and_out_of_a_call(self):
        answers = batch(
            lesson("reference"),
            "cuda thread 12",
            "continue",
            "reverse-next",
            "start",
            "cuda thread 12",
            "next",
            "step 2",
            "reverse-finish",
        )
        self.assertEqual(
            [(answers[i]["line"], answers[i]["thread"][0]) for i in (2, 6, 7)], [(17, 12), (8, 12), (15, 12)]
        )

    def test_a_stop_names_every_breakpoint_that_was_reached(self):
        stop = batch(lesson("barrier"), "break 16", "break 12", "continue")[2]
        self.assertEqual(stop["breakpoint"], 1)
        self.assertEqual(stop["notes"], ["also reached: breakpoint 2 in block (0,0,0) thread (32,0,0)"])

    def test_the_timeline_returns_to_the_chosen_thread(self):
        answers = batch(lesson("vecadd"), "cuda block 1", "timeline 6", "timeline 5", "print i")
        self.assertIn("stands in", answers[1]["notes"][0])
        self.assertEqual(answers[3]["value"], "64")

    def test_the_ends_are_errors(self):
        answers = batch(
            lesson("loop"), "reverse-next", "continue", "next", "timeline 999", "history nothing", check=False
        )
        self.assertEqual([answer["ok"] for answer in answers], [False, True, False, False, False])

    def test_the_timeline_knows_where_the_warp_split_and_rejoined(self):
        listed, split, rejoin = batch(
            lesson("divergence"), "timeline", "timeline next-event", "timeline next-event"
        )
        events = [
            (stop["event"], stop["line"], stop["stop"]) for stop in listed["timeline"] if "event" in stop
        ]
        self.assertEqual(events, [("split", 10, split["stop"]), ("rejoin", 16, rejoin["stop"])])


class OnTheScreen(unittest.TestCase):
    def test_a_small_screen_names_the_gpu_and_shows_the_local(self):
        with Screen(lesson("vecadd"), size=(80, 24)) as screen:
            screen.expect(r"recording +H100")
            screen.type("n")
            screen.expect(r"  i +\*?0 ")

    def test_keys_clicks_and_playing(self):
        with Screen(lesson("divergence")) as screen:
            screen.expect(r"recording +H100", "timeline: stop 1 of")
            screen.type("nnn")
            screen.expect(r"▸ *10 ", r"w0 +[A-Z█a-z]*[a-z]")
            screen.type("N")
            screen.expect(r"▸ *9 ")
            screen.click(*screen.find(r"(?<==)>"))
            screen.expect(r"▸ *16 ")
            screen.type("{")
            screen.expect(r"▸ *10 ")
            screen.type("... ")
            screen.expect(r"stop (\d+) of \1;", "exited with status 0")
