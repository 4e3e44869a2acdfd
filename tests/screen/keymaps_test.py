"""The built-in keymaps, and the user's own keymaps and settings."""

import unittest

from harness import PAGE_DOWN, PAGE_UP, ROOT, dump, line_of

from screen.common import (
    F5,
    F9,
    F10,
    F11,
    SHIFT_F11,
    User,
    absent,
    at_line,
    control,
    last_row,
    lesson,
    opened,
)

SAMPLES = ROOT / "tests/fixtures/user-1"
SETTINGS, KEYMAP = (SAMPLES / "settings").read_text(), (SAMPLES / "keymap").read_text()


class BuiltIn(unittest.TestCase):
    def test_every_line_of_each_is_good(self):
        for path in (ROOT / "keymaps").iterdir():
            with self.subTest(path.name):
                by_path, by_name = (User().run("--print-config", "--keymap", it) for it in (path, path.name))
                self.assertEqual((by_path.returncode, by_path.stderr, by_name.returncode), (0, "", 0))

    def test_none_loses_an_action_of_the_default_one(self):
        def actions(name):
            lines = User().run("--print-config", "--keymap", name).stdout.splitlines()
            return {line.split(" ", 3)[3] for line in lines if line.startswith("bind")}

        for name in "gdb", "vim", "vscode":
            self.assertLessEqual(actions("default") - actions(name), {"search-previous"}, name)

    def test_vscode(self):
        with opened("--keymap", "vscode", lesson("divergence")) as screen:
            screen.expect(last_row("F10 next.*F5 continue"))
            screen.type(F10)
            screen.expect(at_line(7))
            screen.type(control("G") + "16\r" + F9)
            screen.expect(r"● *16 ")
            screen.type(F5)
            screen.expect(r"●▸ *16 ")

    def test_vscode_steps_in_and_out_though_terminfo_lacks_its_keys(self):
        call = line_of("reference", "= withdraw(")
        commands = "-ex", f"until {call}"
        with opened("--keymap", "vscode", *commands, lesson("reference"), env={"TERM": "vt100"}) as screen:
            screen.expect(at_line(call))
            screen.type(F11)
            screen.expect("#0 withdraw")
            screen.type(SHIFT_F11)
            screen.expect(absent("#0 withdraw"), at_line(call))

    def test_vim(self):
        with opened("--keymap", "vim", lesson("divergence")) as screen:
            screen.type("/next\r")
            screen.expect("line 8 of 30")
            screen.type("n")
            screen.expect("line 10 of 30", at_line(6))
            screen.type("G")
            screen.expect("line 30 of 30")
            screen.type("g")
            screen.expect(last_row("g, then: .*g move-home"))
            screen.type("g")
            screen.expect("line 1 of 30")
            screen.type("ZZ")
            self.assertEqual(screen.wait(), 0)

    def test_gdb(self):
        with opened("--keymap", "gdb", dump("frames")) as screen:
            screen.type("uuud")
            screen.expect("variables of #2")

    def test_presenter(self):
        with opened("--keymap", "presenter", lesson("divergence")) as screen:
            screen.type(PAGE_DOWN * 4 + PAGE_UP)
            screen.expect("stop 4 of", at_line(10), last_row("PageDown forward  PageUp back"))

    def test_a_key_that_is_not_known_is_not_taken_for_its_letters(self):
        with opened(lesson("divergence")) as screen:
            screen.type("\x1b[27;5;113q\x1b[57n" + "n")
            screen.expect("stop 2 of", absent("no "))


class Own(unittest.TestCase):
    def test_the_released_formats(self):
        with User(settings=SETTINGS, mine=KEYMAP).screen(lesson("divergence")) as screen:
            screen.expect(at_line(6), absent("timeline|:\\d+: "), last_row("^(?!.*n next).*s step"))
            self.assertEqual(screen.cell(*screen.find("int next"))[1], 231)
            screen.type("n" + control("X") + "n")
            screen.expect(at_line(9))
            screen.type("\x1bt")
            screen.expect(r"thread \(9,0,0\)")
            screen.type("#\x1bOQ")
            screen.expect("= 35007")
            screen.type("\x1b[Z\x1b[Z" + control("T"))
            screen.expect("line 16 of 30")

    def test_they_override_the_built_in_keymap_of_their_name(self):
        user = User(default="bind any n stepi\nbind any F9 kill", vscode="bind any F10 finish")
        keys = user.run("--print-config", "--keymap", "vscode").stdout.splitlines()
        for line in "any n stepi", "any F9 kill", "any F10 finish", "any F11 step", "any s step":
            self.assertIn(f"bind {line}", keys)
        self.assertNotIn("bind any n next", keys)

    def test_bad_lines_are_named_and_the_rest_still_load(self):
        bad = {
            "bind nowhere y next": "no pane `nowhere`",
            "bind any Hyper-y next": "no key `Hyper-y`",
            "bind any y nxet": "no command `nxet`",
            "bind any y": "say what the key does",
            "bind any y leave now": "takes no arguments",
            "y = next": "a line is",
        }
        user = User(default="\n".join([*bad, "bind any y cuda thread 3"]), settings="theme = pink\ntabs = 2")
        done = user.run("--print-config")
        self.assertEqual(done.returncode, 1)
        for number, why in enumerate(bad.values(), 1):
            self.assertRegex(done.stderr, f"{user.config}/keymaps/default:{number}: .*{why}")
        with user.screen(dump("divergence"), size=(200, 50)) as screen:
            screen.expect(
                "settings:1: `theme` is one of", "settings:2: no setting `tabs`", "default:3: no comm"
            )
            screen.type("y")
            screen.expect(r"thread \(3,0,0\)")

    def test_however_an_editor_saved_them(self):
        def loaded(change):
            done = User(settings=change(SETTINGS), mine=change(KEYMAP)).run("--print-config")
            return done.returncode, done.stderr, done.stdout.replace("\t", " ").replace("\xa0", " ")

        for change in [
            lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
            lambda text: text.replace("\n", "\r\n").encode("utf-16"),
            lambda text: text.replace("\n", "\r"),
            lambda text: text.replace(" ", "\t").replace("\n", " \n\n  "),
            lambda text: text.replace(" ", "\xa0"),
            lambda text: text.replace("must", "d\xe9j\xe0").encode("latin-1"),
            lambda text: text.replace("bind any", "BIND Any").replace("Ctrl-", "ctrl+"),
            lambda text: (
                text.replace("colours =", "Colors:").replace("= on", '= "Yes"').replace("b-w", "b_w")
            ),
        ]:
            self.assertEqual(loaded(change), loaded(str))

    def test_what_is_too_large_or_no_file_is_said(self):
        user = User(default="bind any y next\n" * 100000)
        (user.config / "settings").mkdir()
        self.assertRegex(
            user.run("--print-config").stderr, "cannot read .*settings.*\n.*default is over 1 MB"
        )
        self.assertIn("980 more bad lines", User(settings="?\n" * 1000).run("--print-config").stderr)

    def test_wrong_options_are_wrong_usage(self):
        for option, value in ("--theme", "pink"), ("--keymap", "emacs"), ("--set", "tab-width=0"):
            done = User().run(option, value, "--batch", dump("vecadd"))
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, "dark|vscode|1 to 16")

    def test_the_keymap_changes_at_the_prompt(self):
        with opened(lesson("divergence")) as screen:
            screen.command("keymap emacs")
            screen.expect("no keymap `emacs`; there are: default, gdb", last_row("n next"))
            screen.command("keymap vscode")
            screen.type(F10)
            screen.expect(at_line(7))

    def test_a_batch_and_the_current_folder_have_no_part_in_it(self):
        user = User(settings="nonsense")
        done = user.run("--batch", "-ex", "print n", "-ex", "theme light", dump("vecadd"))
        self.assertRegex(done.stderr, r"\A.*`theme light` is a command of the screen.*\n\Z")
        user.env = {"XDG_CONFIG_HOME": "config"}
        self.assertEqual(user.run("--print-config", cwd=user.home).returncode, 0)
