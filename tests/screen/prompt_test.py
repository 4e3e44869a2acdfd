"""The prompt's editing, history and completion, and what is remembered between sessions."""

import contextlib
import json
import os
import shutil
import signal
import stat
import unittest

from harness import DOWN, LEFT, ROOT, UP, dump, wait_until

from screen.common import ESCAPE, User, absent, at_line, control, last_row, lesson, opened


def expect_line(screen, keys, line):
    screen.type(":" + keys + "$")
    screen.expect(last_row("^:" + line + r"\$"))
    screen.type(ESCAPE)


class Typing(unittest.TestCase):
    def test_editing(self):
        with opened(dump("divergence")) as screen:
            for keys, line in [
                ("print один два" + control("W") + "три", "print один три"),
                ("日本語" + LEFT + "\x7f" + control("E"), "日語"),
                ("a b c\x1bb\x1bb" + control("K") + control("A") + control("Y") + control("E"), "b ca "),
                ("x y" + control("A") + "\x1b[1;5C\x1bd", "x"),
            ]:
                expect_line(screen, keys, line)

    def test_completion(self):
        user = User()
        (user.home / "some folder").mkdir()
        with user.screen(dump("frames")) as screen:
            for keys, line in [
                ("backt\t", "backtrace "),
                ("info lo\t", "info locals "),
                ("i lo\t", "info locals "),
                ("help unti\t", "help until "),
                ("p 2 * are\t", r"p 2 \* area"),
                ("p threadI\t.y\t", r"p threadIdx\.y"),
                ("b nes\t", "b nested"),
                ("tbreak fra\t", r"tbreak frames\.cu:"),
                ("b nested if are\t", "b nested if area"),
                ("across w\tar\t", "across warp area"),
                (f"directory {user.home}/so\t", "directory .*/some folder/"),
                ("set step b\t", "set step block "),
                ("theme l\t", "theme light "),
                ("hide-pane var\t", "hide-pane variables "),
                ("setting mo\tof\t", "setting mouse off "),
                ("maximi\t", "maximize "),
                ("nonsense x\t", "nonsense x"),
            ]:
                with self.subTest(keys):
                    expect_line(screen, keys, line)

    def test_choices_are_shown_and_tab_goes_through_them(self):
        with opened(dump("frames"), size=(80, 24)) as screen:
            screen.type(":rev\t")
            screen.expect(last_row("^:reverse-"), "4 choices", "reverse-continue +reverse-finish")
            screen.type("\t\t")
            screen.expect(last_row("^:reverse-finish"))

    def test_history_outlives_the_session_but_for_what_may_be_secret(self):
        user = User()
        with user.screen(lesson("divergence")) as screen:
            for line in "print 11", "set environment TOKEN=hush", "input hush", "print 22", "next":
                screen.command(line)
            screen.expect(at_line(7))
            expect_line(screen, "half" + UP + UP + DOWN + DOWN, "half")
            screen.type("q")
            screen.wait()
        self.assertEqual((user.state / "history").read_text(), "print 11\nprint 22\nnext\n")
        with user.screen(lesson("divergence")) as screen:
            screen.command("")
            expect_line(screen, UP + UP, "print 22")
            screen.type(control("R") + "p11\r\r")
            screen.expect("= 11", at_line(6))


class Remembering(unittest.TestCase):
    def remember(self, user, *arguments):
        with user.screen(*arguments) as screen:
            for line in "break 13 if i == 65", "tbreak 14", "break collatz", "disable 3", "display/x i + 190":
                screen.command(line)
            wait_until(
                lambda: any("190" in path.read_text() for path in user.state.glob("*/*.json")), "saving"
            )
            screen.type("q")
            screen.wait()
        return next(user.state.glob("programs/*"))

    def expect_restored(self, screen):
        screen.expect("restored 2 breakpoints and 1 display", r"● *13 ")
        screen.type("c")
        screen.expect(at_line(13), r"block \(1,0,0\) thread \(1,0,0\)", r"i \+ 190 +0xff")

    def test_for_each_program_and_privately(self):
        user = User()
        path = self.remember(user, lesson("divergence"))
        self.assertEqual([stat.S_IMODE(it.stat().st_mode) for it in (path, path.parent)], [0o600, 0o700])
        with user.screen(lesson("loop")) as screen:
            screen.command("info breakpoints")
            screen.expect("no breakpoints", absent("190"))
        with user.screen(ROOT / "tests/../demos/divergence.rec") as screen:
            self.expect_restored(screen)
            screen.command("delete")
            wait_until(lambda: not json.loads(path.read_text())["breakpoints"], "forgetting")

    def test_two_at_once_keep_each_others(self):
        user = User()

        def saved(screen, line, *wanted):
            def entries():
                files = [json.loads(path.read_text()) for path in user.state.glob("*/*.json")]
                return {it["location"][-2:] for file in files for it in file["breakpoints"]} | {
                    it["expression"] for file in files for it in file["displays"]
                }

            screen.command(line)
            wait_until(lambda: entries() == {*wanted}, entries)

        with user.screen(lesson("divergence")) as one, user.screen(lesson("divergence")) as two:
            one.expect(at_line(6))
            two.expect(at_line(6))
            saved(one, "break 10", "10")
            saved(two, "break 13", "10", "13")
            saved(one, "display i", "10", "13", "i")
            saved(two, "break 14", "10", "13", "14", "i")
            saved(one, "delete", "13", "14", "i")
            saved(two, "delete 1", "14", "i")

    def test_all_that_end_together_keep_their_history(self):
        user = User()
        with contextlib.ExitStack() as stack:
            screens = [stack.enter_context(user.screen(lesson("divergence"))) for _ in range(6)]
            for number, screen in enumerate(screens):
                screen.command(f"print 700 + {number}")
                screen.expect(f"= 70{number}")
            for pid in [screen.pid for screen in screens]:
                os.kill(pid, signal.SIGHUP)
            for screen in screens:
                screen.wait()
        lines = (user.state / "history").read_text().splitlines()
        self.assertCountEqual(lines, [f"print 700 + {number}" for number in range(6)])

    def test_a_newer_file_that_comes_meanwhile_is_left_alone(self):
        user = User()
        path = self.remember(user, lesson("divergence"))
        with user.screen(lesson("divergence")) as screen:
            screen.expect("restored 2 breakpoints")
            screen.command("print 700 + 1")
            screen.expect("= 701")
            path.write_text('{"version": 2}')
            screen.command("break 10")
            screen.expect("another")
        self.assertEqual(path.read_text(), '{"version": 2}')

    def test_ranks_and_launches(self):
        user = User()
        with user.screen(
            "-ex", "break add rank 0,2-3 if i > 1", "-ex", "catch launch gemm", "/bin/sh"
        ) as screen:
            wait_until(
                lambda: any("gemm" in path.read_text() for path in user.state.glob("*/*.json")), "saving"
            )
        with user.screen("-ex", "info display", "/bin/sh") as screen:
            screen.command("info breakpoints")
            screen.expect("breakpoint 1, add.* 0,2-3", "breakpoint 1, add.* if i > 1", "2, launch of gemm")

    def test_the_released_format(self):
        user = User()
        shutil.copy(ROOT / "tests/fixtures/user-1/program.json", self.remember(user, lesson("divergence")))
        with user.screen(lesson("divergence")) as screen:
            screen.expect(r"○ *7 ")
            self.expect_restored(screen)

    def test_a_batch_neither_sees_nor_changes_them(self):
        user = User()
        path = self.remember(user, lesson("divergence"))
        before = path.read_bytes()
        done = user.run("--batch", "-ex", "info breakpoints", "-ex", "break 7", lesson("divergence"))
        self.assertRegex(done.stdout, "^no breakpoints")
        self.assertEqual(path.read_bytes(), before)

    def test_a_scripts_own_keep_their_numbers_and_are_not_doubled(self):
        user = User()
        self.remember(user, lesson("divergence"))
        with user.screen("-ex", "break collatz", lesson("divergence")) as screen:
            screen.expect("restored 1 breakpoint ")
            screen.command("info breakpoints")
            screen.expect("breakpoint 1, collatz", "breakpoint 2, divergence.cu:13", absent("breakpoint 3"))

    def test_a_script_under_a_launcher_is_a_program_of_its_own(self):
        user = User()
        for name in "one.py", "two.py":
            (user.home / name).touch()
            with user.screen("-ex", f"break in_{name[:3]}", "/bin/sh", user.home / name, "7") as screen:
                screen.command("info breakpoints")
                screen.expect(r"> info breakpoints.*\n.*breakpoint 1", absent("breakpoint 2"))
        self.assertEqual(len(list(user.state.glob("programs/*"))), 2)

    def test_a_file_that_is_damaged_or_newer_is_left_alone(self):
        user = User()
        path = self.remember(user, lesson("divergence"))
        for text, why in ('{"version": 1, "break', "damaged"), ('{"version": 2}', "another version"):
            path.write_text(text)
            with user.screen(lesson("divergence"), size=(250, 40)) as screen:
                screen.command("break 7")
                screen.expect(why, r"● *7 ")
            self.assertEqual(path.read_text(), text)

    def test_not_at_all_when_switched_off(self):
        user = User(settings="remember = off")
        with user.screen(lesson("divergence")) as screen:
            screen.command("break 7")
            screen.expect(r"● *7 ")
            screen.type("q")
            screen.wait()
        self.assertFalse(user.state.exists())

    def test_a_folder_that_cannot_be_written_is_said_once(self):
        user = User()
        user.state.parent.touch()
        with user.screen("-ex", "break 7", "-ex", "break 9", lesson("divergence"), size=(200, 50)) as screen:
            self.assertEqual(screen.expect("will not be remembered", r"● *9 ").count("will not be"), 1)
