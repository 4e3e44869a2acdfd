"""Keys that arrive together do what they would have done one by one."""

import unittest

from harness import DOWN, RIGHT, line_of

from screen.common import at_line, lesson, opened

EVEN, ODD = line_of("divergence", "x / 2"), line_of("divergence", "3 * x")


class Typeahead(unittest.TestCase):
    def test_a_breakpoint_goes_on_the_line_that_the_steps_lead_to(self):
        with opened(lesson("divergence")) as screen:
            screen.type("nnnb")
            screen.expect("●" + at_line(EVEN))

    def test_or_that_the_focus_does(self):
        with opened(lesson("divergence")) as screen:
            screen.type(f"nnn{RIGHT}b")
            screen.expect("●" + at_line(ODD))

    def test_a_key_that_toggles_does_so_twice(self):
        with opened(lesson("divergence")) as screen:
            screen.type("bb:info breakpoints\r")
            screen.expect("no breakpoints")

    def test_keys_go_to_the_pane_that_a_command_has_opened(self):
        with opened(lesson("divergence")) as screen:
            screen.type(f":across warp threadIdx.x\r{DOWN}{DOWN}")
            screen.expect(r"thread \(2,0,0\) +warp 0")
