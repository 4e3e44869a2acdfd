"""What the panes show of a dump, and how keys and clicks move the focus."""

import re
import unittest

from harness import DOWN, LEFT, RIGHT, UP, Screen, dump, line_of

EVEN_LINE, ODD_LINE = line_of("divergence", "x / 2"), line_of("divergence", "3 * x + 1")


def collatz_input(i):
    return i * (i + 1) // 2 % 100


def lane_cell(screen, warp, lane):
    x, y = screen.find(rf"(?<=w{warp}  )\S")
    return x + lane, y


def variable(name, value):
    return rf"[│ ] {name} +{re.escape(str(value))}(?![\d.])"


class Panes(unittest.TestCase):
    def expect_focus(self, screen, block, thread):
        i = 64 * block + thread
        x = collatz_input(i)
        screen.expect(
            rf"\A.*block \({block},0,0\) thread \({thread},0,0\)",
            variable("threadIdx", f"({thread},0,0)"),
            variable("blockIdx", f"({block},0,0)"),
            variable("i", i),
            variable("x", x),
            rf"▸ *{ODD_LINE if x % 2 else EVEN_LINE} +next = ",
        )

    def test_source_map_and_variables_stand_side_by_side(self):
        with Screen(dump("divergence")) as screen:
            screen.expect(
                r"divergence\.cu.*grid: 2 blocks.*variables", r"\A.*core dump.*collatz<<<2,64>>>", "q quit"
            )
            self.expect_focus(screen, 0, 0)

    def test_each_lane_has_the_letter_of_its_line_in_lower_case_while_it_waits(self):
        with Screen(dump("divergence")) as screen:
            text = screen.expect(rf"line {EVEN_LINE} +32 threads", rf"line {ODD_LINE} +32 threads")
            even, odd = (re.search(rf"\b(\w) line {line} ", text)[1] for line in (EVEN_LINE, ODD_LINE))
            self.assertNotEqual(even, odd)
            screen.expect(
                "w1 +" + "".join(odd.lower() if collatz_input(i) % 2 else even for i in range(32, 64))
            )
            screen.expect(rf"{even} +64 +▸? *{EVEN_LINE} ", rf"{odd} +64 +{ODD_LINE} ")

    def test_a_line_has_one_colour_in_map_legend_and_gutter(self):
        with Screen(dump("divergence")) as screen:
            colours = []
            for line, lane in (EVEN_LINE, 0), (ODD_LINE, 1):
                places = (
                    lane_cell(screen, 1, lane),
                    screen.find(rf"\w line {line} +32"),
                    screen.find(rf"\w +64 +▸? *{line} "),
                )
                inks = [set(screen.cell(*place)[:2]) - {-1} for place in places]
                colours.append(set.intersection(*inks))
                self.assertTrue(colours[-1], inks)
            self.assertNotEqual(*colours)

    def test_syntax_has_colours(self):
        with Screen(dump("divergence")) as screen:
            words = "// One step", "int next;", "next;"
            self.assertEqual(len({screen.cell(*screen.find(word)) for word in words}), 3)

    def test_moving_the_cursor_switches_the_focus(self):
        with Screen(dump("divergence")) as screen:
            self.expect_focus(screen, 0, 0)
            for key, block, thread in (
                (RIGHT, 0, 1),
                (DOWN, 0, 33),
                ("]", 1, 33),
                (LEFT, 1, 32),
                (UP, 1, 0),
                ("[", 0, 0),
            ):
                screen.type(key)
                self.expect_focus(screen, block, thread)

    def test_clicking_a_lane_or_a_block_switches_the_focus(self):
        with Screen(dump("divergence")) as screen:
            screen.click(*lane_cell(screen, 1, 5))
            self.expect_focus(screen, 0, 37)
            screen.click(*screen.find(r"(?<=\[▓\] )▓"))
            self.expect_focus(screen, 1, 37)

    def test_the_prompt_and_the_map_share_one_focus(self):
        with Screen("-ex", "cuda block 1 thread 4", dump("divergence")) as screen:
            self.expect_focus(screen, 1, 4)
            screen.type(RIGHT)
            screen.command("print i + 1000")
            screen.expect("= 1069")
            screen.command("cuda block 0 thread 40")
            self.expect_focus(screen, 0, 40)
            self.assertEqual(screen.find("█"), lane_cell(screen, 1, 8))

    def test_a_cell_without_a_thread_says_why_and_shows_no_values(self):
        with Screen(dump("cube")) as screen:
            screen.expect(variable("t", 0), r"grid: 12 blocks", r"w1 +\w{7}\W\w{5}\W")
            screen.click(*lane_cell(screen, 0, 9))
            screen.expect(r"thread \(4,1,0\) has exited", r"\A(?![\s\S]*[│ ] t +\d)")
            screen.type(RIGHT)
            screen.expect(variable("threadIdx", "(0,2,0)"), variable("t", 10))
            screen.click(*lane_cell(screen, 1, 20))
            screen.expect("does not exist")

    def test_concurrent_kernels(self):
        with Screen(dump("pair")) as screen:
            screen.expect("second<<<1,64>>>", rf"▸ *{line_of('shapes', '@second')} ")
            screen.type("K")
            screen.expect("first<<<2,32>>>", rf"▸ *{line_of('shapes', '@first')} ")

    def test_a_variable_expands_and_stays_so_in_another_thread(self):
        with Screen("-ex", "cuda block 1 thread 2", dump("storage"), size=(160, 60)) as screen:
            screen.click(*screen.find("▸ box"))
            screen.click(*screen.find("▸ corners"))
            screen.click(*screen.find(r"▸ \[0\] +\{x"))
            screen.expect("▾ box", variable("tag", 42), variable("x", 63))
            screen.command("cuda thread 4")
            screen.expect(variable("tag", 44), variable("x", 66))

    def test_choosing_a_frame_shows_its_line_and_its_variables(self):
        with Screen(dump("frames")) as screen:
            screen.expect("#0 square", "#1 twice", "#6 nested", variable("area", 36))
            screen.type(">" + "<" * 3)
            screen.expect(
                rf"▸ *{line_of('frames', '@recurse')} ", variable("level", 1), variable("mine", 102)
            )
            screen.click(*screen.find("#6 nested"))
            screen.expect(rf"▸ *{line_of('frames', '@call')} ", variable("visits", 4))

    def test_a_breakpoint_is_marked_in_the_gutter(self):
        with Screen("-ex", "break 7", dump("divergence")) as screen:
            screen.expect(r"● *7 +int x")
            screen.command("delete")
            screen.expect(r"\A[^●]*7 +int x[^●]*\Z")

    def test_what_is_missing_is_said_in_its_pane(self):
        with Screen(dump("stripped")) as screen:
            screen.expect("no line information", "nvcc -G", r"w1 +\S{32}")
            screen.type("n")
            screen.expect("core dump cannot run")
