"""Sizing, hiding, zooming and stacking panes, by key and by mouse."""

import unittest

from harness import PAGE_UP, RIGHT, Screen, dump

from screen.common import (
    SHIFT_RIGHT,
    SHIFT_UP,
    absent,
    at_line,
    column_of,
    control,
    drag,
    last_row,
    lesson,
    mouse,
    opened,
)


def map_border_at(column):
    return rf"^┌.{{{column - 1}}}┬ grid"


class Sizing(unittest.TestCase):
    def test_dragging_a_border_between_columns(self):
        with opened(dump("divergence")) as screen:
            x = column_of(screen, "┬ grid")
            drag(screen, (x, 20), (x - 17, 22))
            screen.expect(map_border_at(x - 17))
            drag(screen, (x - 17, 20), (0, 20))
            screen.expect(map_border_at(13))
            drag(screen, (13, 20), (15, 20))
            screen.expect(map_border_at(15))
            screen.type("Z")
            screen.expect(map_border_at(x))

    def test_a_border_between_rows_follows_the_mouse_before_it_is_released(self):
        with opened(dump("divergence")) as screen:
            _, y = screen.find("├ console")
            screen.type(mouse(0, 30, y) + mouse(32, 30, y - 1) + mouse(32, 31, y - 9))
            screen.expect(rf"\A(.*\n){{{y - 9}}}├ console")

    def test_the_older_mouse_protocol(self):
        with opened(dump("divergence"), env={"TERM": "screen-256color"}, size=(200, 50)) as screen:
            x, y = screen.find(r"(?<=w1  )\S")
            report = b"\x1b[M" + bytes([32, 33 + x + 2 * 20, 33 + y])
            screen._ask(f"type {report.hex()}")
            screen.expect(r"thread \(52,0,0\)")

    def test_keys_size_the_pane_that_has_the_keyboard(self):
        with opened(dump("divergence")) as screen:
            x, (_, y) = column_of(screen, "┬ grid"), screen.find("├ block")
            screen.type(SHIFT_RIGHT * 3 + control("W") + "<")
            screen.expect(map_border_at(x - 8))
            screen.type("\x1b[Z" + SHIFT_UP * 2)
            screen.expect(rf"\A(.*\n){{{y + 2}}}.*├ block")

    def test_what_was_dragged_survives_any_window(self):
        with opened(lesson("divergence"), size=(200, 50)) as screen:
            x = column_of(screen, "┬ grid")
            drag(screen, (x, 20), (1, 20))
            for size in (80, 24), (50, 12), (71, 60), (250, 13):
                screen.resize(*size)
                screen.expect(rf"^┌.{{{size[0] - 2}}}┐$", "divergence.cu|block ")
                screen.type("\t" * 9 + "R\tP\t\tP||R|")


class Showing(unittest.TestCase):
    def test_hiding_and_showing(self):
        with opened(lesson("divergence")) as screen:
            screen.type("\tX")
            screen.expect(absent("variables"), last_row("Z brings hidden panes back"))
            screen.command("hide-pane grid, timeline console")
            screen.expect(absent("grid:|timeline:|console"), at_line(6), r"w1 +A{32}")
            screen.command("print 6 * 7")
            screen.expect("= 42")
            screen.command("show-pane")
            screen.expect("variables", "grid:", "timeline:")

    def test_something_is_always_left(self):
        with opened(lesson("divergence")) as screen:
            screen.type("X" * 12 + "n")
            screen.expect(at_line(7))

    def test_an_error_shows_though_the_console_does_not(self):
        with opened(dump("divergence")) as screen:
            screen.type("zn")
            screen.expect(absent("console|variables"), last_row("core dump cannot run"))

    def test_a_long_answer_is_paged_without_leaving_the_map(self):
        with opened(dump("divergence"), size=(80, 24)) as screen:
            screen.command("list 1,30")
            screen.expect(r"│30\s+}", last_row("PageUp rest of the answer"))
            screen.type(PAGE_UP * 4 + RIGHT)
            screen.expect("> list 1,30", r"thread \(1,0,0\)")

    def test_stacking_by_choice_or_in_a_narrow_window(self):
        stacked = r"^┌ divergence.cu ─+┐$", r"^├ block .*┤$", r"^├ variables.*┤$"
        with opened(dump("divergence"), size=(100, 50)) as screen:
            screen.command("layout stacked")
            screen.expect(*stacked)
            screen.command("layout auto")
            screen.expect("┬ grid")
            screen.resize(60, 40)
            screen.expect(*stacked, r"w1 +\w{32}")

    def test_a_pane_without_room_comes_forward_with_the_keyboard(self):
        with opened(dump("frames"), size=(60, 20)) as screen:
            screen.expect(absent("#1 twice"))
            screen.type("\t\t")
            screen.expect("├ stack", "#1 twice")

    def test_no_empty_panes_while_no_kernel_is_stopped(self):
        with Screen("-ex", "info breakpoints", "/bin/sh") as screen:
            screen.expect("the program is not running", absent("grid|variables"), last_row("r run"))

    def test_the_wheel_scrolls_the_pane_under_it(self):
        with opened(dump("divergence"), size=(80, 24)) as screen:
            screen.type(mouse(65, 10, 4) * 7)
            screen.expect("30 }", r"thread \(0,0,0\)")


class Teaching(unittest.TestCase):
    def test_the_bottom_line_follows_the_pane_and_can_be_clicked(self):
        with opened(lesson("divergence"), size=(80, 24)) as screen:
            screen.click(*screen.find("(?<=n )next"))
            screen.expect(at_line(7), absent("next split"))
            screen.type("nn")
            screen.expect(last_row("J next split"))
            screen.click(*screen.find("divergence.cu"))
            screen.expect(last_row("Ctrl-F search"))

    def test_help_has_the_legend_and_the_users_keys(self):
        with opened("--keymap", "vscode", lesson("divergence"), size=(80, 24)) as screen:
            screen.type("?")
            screen.expect("waits while others of its warp run", "n F10 +step one line", "more rows below")
            screen.type("\x1bOF")
            screen.expect(r"theme \[THEME\]", absent("more rows below"))
            screen.type("x")
            screen.expect(at_line(6))

    def test_a_block_is_shaded_by_how_many_of_its_warps_are_split(self):
        with opened(lesson("vecadd")) as screen:
            screen.expect(r"\[A\] A  A  A")
            screen.command("cuda block 3 thread 32")
            screen.type("nn")
            screen.expect(r"\[▒\]", "some warps split")
