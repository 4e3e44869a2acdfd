"""What it takes to be good over SSH: few bytes, and any terminal that stands between."""

import os
import re
import shlex
import subprocess
import time
import unittest

from harness import DOWN, END, FIND_SOURCES, LEFT, RIGHT, SCRATCH, UP, WARPSIGHT, dump, wait_until
from jobs.common import job, mock_variables

from screen.common import User, at_line, column_of, control, drag, lesson, opened


def settled(screen):
    """The bytes written, once they have stopped coming."""
    counts = []
    wait_until(lambda: counts.append(screen.bytes_written) or counts[-15:] == counts[-1:] * 15, "quiet")
    return counts[-1]


class Bytes(unittest.TestCase):
    def test_moving_the_focus_one_cell_takes_at_most_2000(self):
        for arguments in (
            [dump("divergence")],
            ["--theme", "light", dump("storage")],
            [dump("frames")],
            ["--present", "-ex", "next 3", lesson("divergence")],
        ):
            with self.subTest(arguments), opened(*arguments) as screen:
                before = settled(screen)
                for key in RIGHT, RIGHT, DOWN, LEFT, UP:
                    screen.type(key)
                    after = settled(screen)
                    self.assertLessEqual(after - before, 2000)
                    before = after

    def test_a_new_page_of_source_takes_at_most_2000_in_16_colours(self):
        with opened("--set", "colours=16", "-ex", "goto-pane source", dump("frames")) as screen:
            before = settled(screen)
            screen.type(END)
            screen.expect(r"int main\(\)")
            self.assertLessEqual(settled(screen) - before, 2000)

    def test_keys_that_have_piled_up_are_drawn_once(self):
        with opened(dump("divergence")) as screen:
            before = settled(screen)
            screen.type((RIGHT * 60 + LEFT * 60) * 5 + RIGHT * 41)
            screen.expect(r"threadIdx +\(41,0,0\)")
            self.assertLessEqual(settled(screen) - before, 6000)

    def test_a_held_key_loses_no_move_in_the_map(self):
        with opened(dump("divergence")) as screen:
            for _ in range(40):
                screen.type(RIGHT)
                time.sleep(0.015)
            screen.expect(r"threadIdx +\(40,0,0\)", r" i +40\b")


class Backlog(unittest.TestCase):
    def run_after(self, press):
        """How many of a key's commands run, of those pressed while the session was busy."""
        user = User(default="bind any y display 7")
        gate = user.home / "gate"
        with user.screen("-ex", "run", *job(f"wait:{gate}"), env=mock_variables(), size=(132, 60)) as screen:
            screen.expect("running")
            press(screen)
            screen.command("display 4321")
            settled(screen)
            gate.touch()
            return int(re.search(r"(\d+): 4321 =", screen.expect(r"\d+: 4321 ="))[1]) - 1

    def test_a_held_key_builds_none(self):
        def hold(screen):
            for _ in range(60):
                screen.type("y")
                time.sleep(0.01)

        self.assertLess(self.run_after(hold), 30)

    def test_keys_typed_ahead_all_count(self):
        self.assertEqual(self.run_after(lambda screen: screen.type("y" * 20)), 20)


class Between(unittest.TestCase):
    COMMAND = [WARPSIGHT, *FIND_SOURCES, str(lesson("divergence"))]

    def use(self, screen):
        screen.expect(at_line(6))
        screen.type("n" + RIGHT + DOWN)
        screen.expect(at_line(7), r"threadIdx +\(33,0,0\)")
        x, y = screen.find(r"(?<=w0  )\S")
        screen.click(x + 5, y)
        screen.expect(r"threadIdx +\(5,0,0\)")
        x = column_of(screen, "┬ grid")
        drag(screen, (x, 20), (x - 9, 20))
        screen.expect(rf"^┌.{{{x - 10}}}┬ grid")
        screen.resize(100, 30)
        screen.expect(r"^┌.{98}┐$")
        screen.type("q")

    def test_tmux(self):
        tmux = ["tmux", "-u", "-f", "/dev/null", "-S", str(SCRATCH / "tmux")]
        self.addCleanup(subprocess.run, [*tmux, "kill-server"], capture_output=True)
        with User().screen(command=[*tmux, "new-session", *self.COMMAND], env={"TMUX": ""}) as screen:
            self.use(screen)
            self.assertEqual(screen.wait(), 0)

    def test_gnu_screen(self):
        user = User()
        env = {"SCREENDIR": str(user.home), "STY": ""}
        (user.home / "screenrc").write_text("autodetach off\n")
        with user.screen(
            command=["screen", "-U", "-c", user.home / "screenrc", *self.COMMAND], env=env
        ) as screen:
            self.use(screen)
            self.assertEqual(screen.wait(), 0)

    def test_control_z_and_fg(self):
        shell = ["bash", "--norc", "--noediting", "-i"]
        with User().screen(command=shell, env={"PS1": "ready> ", "HISTFILE": os.devnull}) as screen:
            screen.type(shlex.join(self.COMMAND) + "\n")
            screen.expect(at_line(6))
            screen.type(control("Z"))
            screen.expect("Stopped", r"ready> \s*\Z")
            self.assertTrue(screen.restored)
            screen.resize(140, 42)
            screen.type("fg\n")
            screen.expect(r"^┌.{138}┐$")
            self.use(screen)
            wait_until(lambda: screen.restored, "the terminal was not restored")

    def test_a_vt100_in_the_c_locale(self):
        with opened(lesson("divergence"), env={"TERM": "vt100", "LC_ALL": "C"}, size=(80, 24)) as screen:
            screen.type("nnn\x1b[C\x1b[B:p 'é\x7f\x7fi\r")
            self.assertTrue(screen.expect(r"> *13 ", "= 33", r"w0 +AbbAAbb").isascii())
