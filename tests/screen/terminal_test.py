"""The screen as a guest in a terminal: any size, quiet when idle, and gone without a trace."""

import os
import signal
import unittest

from harness import RIGHT, SCRATCH, Screen, dump, wait_until

THREE_PANES = (r"▸ *10 +next", r"w1 +(\w ?){32}", r"threadIdx +\(0,0,0\)", "q quit")


def opened(**options):
    screen = Screen(dump("divergence"), **options)
    screen.expect("threadIdx")
    return screen


class Sizes(unittest.TestCase):
    def test_three_panes_fit_in_80_by_24(self):
        with opened(size=(80, 24)) as screen:
            screen.expect(*THREE_PANES)

    def test_the_frame_follows_a_resize(self):
        with opened() as screen:
            for columns, rows in (80, 24), (200, 60), (100, 30):
                screen.resize(columns, rows)
                screen.expect(rf"^┌.{{{columns - 2}}}┐$", rf"\A(.*\n){{{rows - 1}}}.*q quit", *THREE_PANES)

    def test_keys_do_no_harm_in_a_window_too_small_to_use(self):
        with opened() as screen:
            for columns, rows in (40, 10), (20, 5), (2, 2), (300, 3), (5, 80):
                screen.resize(columns, rows)
                screen.type("\t" * 7 + "zz+-\x0c")
                screen.command("cuda thread 0")
            screen.resize(132, 40)
            screen.expect(*THREE_PANES)


class Terminals(unittest.TestCase):
    def test_letters_carry_the_meaning_without_colour(self):
        with opened(env={"NO_COLOR": "1"}) as screen:
            self.assertEqual(screen.cell(*screen.find("AbbA"))[:2], (-1, -1))

    def test_only_ascii_where_the_locale_has_no_more(self):
        with opened(env={"LC_ALL": "C", "TERM": "vt100"}) as screen:
            self.assertTrue(screen.expect(r"w1 +\w{32}", "q quit").isascii())

    def test_an_unknown_terminal_is_named(self):
        with Screen(dump("divergence"), env={"TERM": "no-such-terminal"}) as screen:
            self.assertNotEqual(screen.wait(), 0)
            screen.expect("TERM")

    def test_nothing_is_written_while_nothing_changes(self):
        with opened() as screen:
            screen.type(RIGHT)
            screen.expect(r" x +1\b")
            written = []
            wait_until(
                lambda: written.append(screen.bytes_written) or written[-50:] == written[-1:] * 50, "quiet"
            )
            self.assertGreater(written[-1], 0)


class Endings(unittest.TestCase):
    def assert_ends(self, end, status):
        with opened() as screen:
            self.assertFalse(screen.restored)
            end(screen)
            self.assertEqual(screen.wait(), status)
            self.assertTrue(screen.restored)

    def test_by_key_or_command(self):
        self.assert_ends(lambda screen: screen.type("q"), 0)
        self.assert_ends(lambda screen: screen.command("quit"), 0)

    def test_by_a_signal(self):
        for number in signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGABRT, signal.SIGSEGV:
            with self.subTest(number):
                self.assert_ends(lambda screen, number=number: os.kill(screen.pid, number), 128 + number)

    def test_control_c_does_not_end_it(self):
        with opened() as screen:
            screen.type("\x03" + RIGHT)
            screen.expect(r"threadIdx +\(1,0,0\)")

    def test_by_a_dropped_connection(self):
        screen = opened()
        pid = screen.pid
        screen.hang_up()

        def gone():
            try:
                with open(f"/proc/{pid}/stat") as status:
                    return status.read().rpartition(") ")[2].startswith("Z")
            except (FileNotFoundError, ProcessLookupError):
                return True

        wait_until(gone, "warpsight outlived its terminal")

    def test_a_missing_driver_is_said_on_the_ordinary_screen(self):
        (SCRATCH / "driverless").mkdir()
        (SCRATCH / "driverless/libcuda.so.1").touch()
        with Screen("/bin/sh", env={"LD_LIBRARY_PATH": str(SCRATCH / "driverless")}) as screen:
            self.assertEqual(screen.wait(), 1)
            self.assertTrue(screen.restored)
            screen.expect("no NVIDIA driver")
