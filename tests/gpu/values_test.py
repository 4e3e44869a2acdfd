"""Setting, watching and breaking on values, and reading them in many threads, in a live program."""

import unittest

from harness import END, Screen, at, batch, line_of, needs_gpu, program


def changes(which):
    return [program("changes"), which]


def stop_at(mark):
    return f"break {at('changes', mark)}", "run"


def printed(output, thread):
    """What a thread of `edit` reports of its own variables."""
    line = next(line for line in output.splitlines() if line.startswith(f"t={thread} "))
    return dict(word.split("=") for word in line.split())


def untouched(t):
    numbers = dict(t=t, whole=10 * t, real=t / 2, precise=t / 4, wide=3 * t, small=-t, odd=t if t % 2 else -t)
    numbers |= dict(original=t + 100, copy=t + 100, half=2 * t + 1, low=1, middle=2, high=3, board=t, total=7)
    return {name: f"{number:g}" for name, number in numbers.items()} | {"letter": chr(ord("a") + t)}


@needs_gpu
class SetVariable(unittest.TestCase):
    def test_the_program_and_the_display_both_take_the_new_values(self):
        settings = [
            ("whole", "-77", "-77", "-77"),
            ("real", "whole / 2.0", "-38.5", "-38.5"),
            ("precise", "1e100", "1e+100", "1e+100"),
            ("wide", "-(1LL << 40)", "-1099511627776", "-1099511627776"),
            ("letter", "'Z'", "90 'Z'", "Z"),
            ("small", "-300", "-300", "-300"),
            ("packed.middle", "-9", "-9", "-9"),
            ("board[t]", "123", "123", "123"),
            ("total", "8", "8", "8"),
        ]
        answers = batch(
            changes("edit"),
            *stop_at("@edit"),
            "cuda thread 5",
            "across warp whole",
            *(f"set var {name} = {text}" for name, text, _, _ in settings),
            "across warp whole",
            "next",
            *(f"print {name}" for name, *_ in settings),
            "continue",
        )
        shown = [setting[2] for setting in settings]
        self.assertEqual([answer["value"] for answer in answers[4:13]], shown)
        self.assertEqual([row["value"] for row in answers[13]["values"][4:7]], ["40", "-77", "60"])
        self.assertEqual([answer["value"] for answer in answers[15:24]], shown)
        written = {name.removeprefix("packed.").removesuffix("[t]"): seen for name, _, _, seen in settings}
        self.assertEqual(printed(answers.output, 5), untouched(5) | written)
        self.assertEqual(printed(answers.output, 6), untouched(6) | {"total": "8"})

    def test_through_a_reference_and_in_an_outer_frame(self):
        commands = (
            "set var through = 1000",
            "set var number += 30",
            "up",
            "set var whole = 1",
            "print referred",
        )
        answers = batch(changes("edit"), *stop_at("@halve"), "cuda thread 5", *commands, "continue")
        self.assertEqual(answers[-2]["value"], "1000")
        self.assertEqual(printed(answers.output, 5), untouched(5) | {"half": "1020", "whole": "1"})

    def test_a_copy_never_changes_with_its_original(self):
        commands = "set var original = 1", "print original", "print copy", "set var step = 1"
        answers = batch(
            changes("edit"), *stop_at("@edit"), "cuda thread 5", *commands, "continue", check=False
        )
        setting, original, copy, parameter = answers[3:7]
        expected = "1" if setting["ok"] else "105"
        self.assertTrue(setting["ok"] or "shares a register with `copy`" in setting["error"], setting)
        self.assertEqual((original["value"], copy["value"]), (expected, "105"))
        self.assertEqual(printed(answers.output, 5), untouched(5) | {"original": expected})
        self.assertTrue(parameter["ok"] or "whole grid's" in parameter["error"], parameter)

    def test_a_bool_in_a_register_is_refused(self):
        commands = "cuda thread 5", "set var odd = false", "print odd", "continue"
        answers = batch(changes("edit"), *stop_at("@edit"), *commands, check=False)
        self.assertIn("bool in a register", answers[3]["error"])
        self.assertEqual(answers[4]["value"], "true")
        self.assertEqual(printed(answers.output, 5), untouched(5))

    def test_a_loop_carries_the_new_value_round(self):
        commands = "delete", "cuda thread 3", "next", "set var sum = 100", "watch sum"
        watch = batch(changes("count"), *stop_at("@sum"), *commands)[-1]
        self.assertEqual((watch["old"], watch["new"]), ("100", "105"))

    def test_a_register(self):
        commands = "cuda thread 5", "info registers"
        registers = batch(changes("edit"), *stop_at("@edit"), *commands)[-1]["registers"]
        name = next(row["name"] for row in registers if row.get("holds") == "whole")
        commands = "cuda thread 5", f"set var ${name} = 4", "print whole", "continue"
        answers = batch(changes("edit"), *stop_at("@edit"), *commands)
        self.assertEqual(answers[-2]["value"], "4")
        self.assertEqual(printed(answers.output, 5)["whole"], "4")


@needs_gpu
class Watch(unittest.TestCase):
    def test_in_the_focus_thread(self):
        commands = "delete", "cuda thread 3", "watch sum", "print k", "watch sum", "watch sum"
        answers = batch(changes("count"), *stop_at("@count"), *commands)
        first, k, second, last = answers[4:]
        self.assertEqual(
            (first["old"], first["new"], first["thread"], k["value"]), ("1", "5", [3, 0, 0], "1")
        )
        self.assertEqual((second["old"], second["new"]), ("5", "10"))
        self.assertFalse(last["changed"])

    def test_in_the_block_moves_the_focus_to_the_thread_that_changed(self):
        answers = batch(changes("count"), *stop_at("@count"), "delete", "watch block rare", "print rare")
        watch, rare = answers[3:]
        self.assertEqual((watch["thread"], watch["new"], watch["threads_changed"]), ([40, 0, 0], "99", 1))
        self.assertEqual(rare["value"], "99")


@needs_gpu
class Conditions(unittest.TestCase):
    def test_set_before_the_code_has_loaded(self):
        answers = batch(changes("many"), f"break {at('changes', '@many')} if i == 16000", "run", "p i", "c")
        self.assertEqual((answers[1]["block"], answers[1]["thread"]), ([62, 0, 0], [128, 0, 0]))
        self.assertEqual((answers[2]["value"], answers[3]["reason"]), ("16000", "exited"))

    def test_added_later(self):
        commands = f"break {at('changes', '@sum')}", "condition 1 t == 33 && k == 2", "run", "print sum"
        answers = batch(changes("count"), *commands)
        self.assertEqual((answers[2]["thread"], answers[3]["value"]), ([33, 0, 0], "35"))


@needs_gpu
class ManyThreads(unittest.TestCase):
    def test_across_and_which(self):
        commands = "across grid i", "which isnan(root)"
        across, which = batch(changes("many"), *stop_at("@many"), *commands)[2:]
        known = [row for row in across["values"] if "value" in row]
        self.assertGreaterEqual(len(known), 32)
        for row in known:
            self.assertEqual(int(row["value"]), 256 * row["block"][0] + row["thread"][0])
        first = {"block": [0, 0, 0], "thread": [0, 0, 0]}
        self.assertTrue(which["threads"] == [first] or (which["unknown"] and not which["threads"]), which)

    def test_spreads_colours_and_changes_follow_the_steps(self):
        setup = [word for command in (*stop_at("@sum"), "delete") for word in ("-ex", command)]
        with Screen(*setup, *changes("count")) as screen:
            screen.expect(r"sum +1 +same in all", r" t +\d+ +tx")
            screen.command("set spread warp")
            screen.command("cuda thread 1")
            screen.command("colour sum")
            screen.expect("by sum", "in warp", "thread \\(1,0,0\\) has 1")
            screen.type("Rn")
            screen.expect(r"sum +\*3 +2\+tx", r"min 1 01234567 max 33", r"R\d+ *\*00000003 sum")
            screen.command("set var sum = 500")
            screen.expect(r"sum +\*500 .*2…500", "max 500")

    def test_enter_runs_to_a_block_that_has_not_started_and_a_long_read_can_be_interrupted(self):
        setup = [word for command in stop_at("@many") for word in ("-ex", command)]
        with Screen(*setup, *changes("waves")) as screen:
            screen.expect("breakpoint 1 ", "3000 blocks")
            screen.command("across grid i")
            screen.expect(r"reading threads, \d+%")
            screen.type("\x03")
            screen.expect("interrupted")
            screen.type("\x1b[Z" + END)
            screen.expect("run to this block")
            block = screen.expect(r"block \(29\d\d,0,0\) thread").split("block (")[1].split(",")[0]
            screen.type("\r")
            screen.expect(rf"blockIdx +\({block},0,0\)", f"is at line {line_of('changes', '@first')}")
            screen.command("info breakpoints")
            self.assertNotIn("disabled", screen.expect("bound at"))
