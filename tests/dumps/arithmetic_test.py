"""Every variable of every thread, against what the kernel's source computes."""

import unittest

from harness import batch, dump, line_of, values

from dumps.threads import ask_each, launch

VARIABLES = ("info args", "info locals")


def braces(items):
    return "{" + ", ".join(map(str, items)) + "}"


def point(x, y, tag):
    return f"{{x = {x:g}, y = {y:g}, tag = {tag}}}"


def shown(*answers):
    return {name: value for answer in answers for name, value in values(answer).items()}


class Arithmetic(unittest.TestCase):
    def assert_values(self, thread, found, expected):
        """None stands for a value that must be absent."""
        expected = {name: value if value is None else str(value) for name, value in expected.items()}
        self.assertEqual({name: found[name] for name in expected}, expected, thread)

    def test_vector_add(self):
        for thread, (focus, *variables, a, b) in ask_each(
            "vecadd", launch(4, 64), *VARIABLES, "print a[i]", "print b[i]"
        ):
            i = 64 * thread.b + thread.t
            if i >= 250:
                self.assertRegex(focus["error"], "has exited")
                continue
            found = shown(*variables)
            self.assertEqual((focus["block"], focus["thread"]), (thread.block, thread.thread))
            self.assert_values(
                thread, found, {"i": i, "n": 250, "sum": 3 * i if focus["line"] == 9 else None}
            )
            self.assertEqual((a["value"], b["value"]), (str(i), str(2 * i)))
            self.assertEqual(int(found["c"], 16) - int(found["a"], 16), 2 * 250 * 4)

    def test_both_sides_of_a_branch(self):
        for thread, (focus, variables) in ask_each("divergence", launch(2, 64), "info locals"):
            i = 64 * thread.b + thread.t
            x = i * (i + 1) // 2 % 100
            self.assertEqual(focus["line"], line_of("divergence", "3 * x + 1" if x % 2 else "x / 2"))
            self.assert_values(thread, values(variables), {"i": i, "x": x, "next": None})

    def test_a_two_dimensional_launch(self):
        for thread, (_, variables, tile) in ask_each(
            "transpose", launch((2, 2), (8, 8)), "info locals", "print tile[threadIdx.x][threadIdx.y]"
        ):
            (bx, by, _), (tx, ty, _) = thread.block, thread.thread
            expected = {"x": 8 * bx + tx, "y": 8 * by + ty, "column": 8 * by + tx, "row": 8 * bx + ty}
            self.assert_values(thread, values(variables), expected)
            self.assertEqual(tile["value"], str(100 * (8 * by + tx) + 8 * bx + ty))

    def test_a_three_dimensional_launch_with_partial_warps_and_exited_lanes(self):
        indices = ("threadIdx", "blockIdx", "blockDim", "gridDim")
        for thread, (focus, variables, *printed) in ask_each(
            "cube", launch((3, 2, 2), (5, 3, 3)), "info locals", *(f"print {name}" for name in indices)
        ):
            if thread.t % 10 == 9:
                self.assertRegex(focus["error"], "has exited")
                continue
            self.assertEqual((focus["warp"], focus["lane"]), divmod(thread.t, 32))
            self.assert_values(thread, values(variables), {"t": thread.t, "b": thread.b})
            self.assertEqual(
                [answer["value"] for answer in printed],
                [
                    "{{x = {}, y = {}, z = {}}}".format(*each)
                    for each in (thread.thread, thread.block, (5, 3, 3), (3, 2, 2))
                ],
            )

    def test_every_kind_of_storage(self):
        pointers = ("*inLocal", "*inShared", "*inConstant", "text[1]", "*box.data", "spare[t]")
        for thread, (focus, arguments, variables, *printed) in ask_each(
            "storage", launch(2, 40), *VARIABLES, *(f"print {pointer}" for pointer in pointers)
        ):
            t, i, found = thread.t, 40 * thread.b + thread.t, shown(arguments, variables)
            expected = {
                "shift": point(7, 8, 9),
                "big": 1 << 40,
                "flag": "true",
                "table": braces(3 * (40 * thread.b + k) for k in range(40)),
                "centre": point(thread.b, 2, 3),
                "t": t,
                "i": i,
                "letter": f"{97 + i % 26} '{chr(97 + i % 26)}'",
                "byte": f"{200 + t} '\\{200 + t:o}'",
                "small": -i,
                "odd": "true" if i % 2 else "false",
                "wide": (1 << 40) + i,
                "precise": f"{i / 8:g}",
                "element": f"{1.5 * i:g}",
                "color": "Color::Green" if i % 2 else "Color::Blue",
                "grid": braces([braces([i, i + 1, i + 2]), braces([-i, -i - 1, -i - 2])]),
            }
            self.assert_values(thread, found, expected)
            # A warp that had not come to the breakpoint when another stopped the GPU has set no pointer yet.
            if focus["line"] != line_of("values", "@stop"):
                self.assert_values(
                    thread, found, dict.fromkeys(["inLocal", "inShared", "inConstant", "text"])
                )
                continue
            self.assertIn(braces([point(1.5 * i, 1, i), point(7, 8, 9)]) + ', label = "box', found["box"])
            self.assertEqual(
                [answer["value"] for answer in printed],
                [str(-i), str(3 * i), f"{(t % 4 + 1) / 4:g}", "101 'e'", f"{1.5 * i:g}", f"{i / 2:g}"],
            )

    def test_global_and_constant_variables(self):
        expected = {
            "launches": "41",
            "origin": point(1.5, -2, 9),
            "weights": "{0.25, 0.5, 0.75, 1}",
            "config::depth": "12",
        }
        answers = batch(dump("storage"), *(f"print {name}" for name in expected))
        self.assertEqual([answer["value"] for answer in answers], list(expected.values()))

    def test_an_assignment_that_the_thread_never_ran_is_not_shown(self):
        """The odd lanes have run their side, and wait for the even ones."""
        for thread, (_, variables) in ask_each("reassigned", launch(1, 32), "info locals"):
            t = thread.t
            x = 10 * t + 1000 * (t % 2)
            expected = {"t": t, "other": 10 * t + 1000, "x": x, "unused": 7 * t, "sum": None}
            self.assert_values(thread, values(variables), expected)

    def test_outer_frames_through_recursion_and_inlining(self):
        commands = [command for frame in range(7) for command in (f"frame {frame}", *VARIABLES)]
        for thread, (_, *answers) in ask_each("frames", launch(1, 64), *commands):
            t, seed = thread.t, thread.t + 3
            expected = [
                {"side": 2 * seed, "area": 4 * seed * seed},
                {"seed": seed, "doubled": 2 * seed, "squared": None},
                *(
                    {
                        "level": level,
                        "visits": 4,
                        "carried": seed - level,
                        "mine": 99 * level + seed,
                        "below": None,
                    }
                    for level in range(4)
                ),
                {"t": t, "visits": 4, "result": None, "extra": None},
            ]
            for frame, variables in enumerate(expected):
                self.assert_values((thread, frame), shown(*answers[3 * frame + 1 : 3 * frame + 3]), variables)

    def test_a_faulted_warp(self):
        for thread, (focus, *variables) in ask_each("fault", launch(1, 64)[32:], *VARIABLES):
            found = shown(*variables)
            self.assertEqual(focus["line"], line_of("shapes", "@fault"))
            self.assertEqual(
                int(found["target"], 16), 0 if thread.t == 37 else int(found["out"], 16) + 4 * thread.t
            )
