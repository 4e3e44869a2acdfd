"""Getting about in the source, and sources as people really save them."""

import re
import tempfile
import unicodedata
import unittest
from pathlib import Path

from harness import DOWN, RIGHT, SCRATCH, WARPSIGHT, dump, line_of, source

from screen.common import ESCAPE, User, absent, at_line, control, last_row, lesson, opened

TEXT = source("divergence").read_text()


def showing(data, *options, name="divergence.cu", **more):
    """The divergence dump, with this in place of its source."""
    folder = Path(tempfile.mkdtemp(dir=SCRATCH))
    (folder / name).write_bytes(data)
    core = folder / "core"
    core.write_bytes(Path(dump("divergence")).read_bytes().replace(b"divergence.cu", name.encode()))
    return opened(command=[WARPSIGHT, *options, "-d", str(folder), str(core)], **more)


def columns(text):
    return sum(
        0 if unicodedata.combining(it) else 1 + (unicodedata.east_asian_width(it) == "W") for it in text
    )


class Finding(unittest.TestCase):
    def test_search_follows_the_typing_and_goes_round(self):
        with opened(dump("divergence"), size=(80, 24)) as screen:
            screen.type(control("F") + "cudamem")
            screen.expect("26 +cudaMemcpy")
            screen.type(ESCAPE)
            screen.expect(at_line(10))
            screen.type(control("F") + "cudamem\r")
            screen.expect("line 26 of 30")
            x, y = screen.find("cudaMemcpy")
            self.assertNotEqual(screen.cell(x, y)[1], screen.cell(x + 8, y)[1])
            screen.type(control("N"))
            screen.expect("line 28 of 30")
            screen.type(control("N"))
            screen.expect("line 26 of 30", last_row("went on from the top"))
            screen.type(control("P"))
            screen.expect("line 28 of 30")

    def test_a_capital_makes_case_count(self):
        with opened(dump("divergence")) as screen:
            screen.command("search Next")
            screen.expect(last_row("`Next` is not in this file"))
            screen.command("search Collatz")
            screen.expect("line 1 of 30")

    def test_going_to_a_line_and_back(self):
        with opened(lesson("divergence"), size=(80, 24)) as screen:
            screen.type("#16\rb")
            screen.expect(r"● *16 ")
            screen.command("999")
            screen.expect("line 30 of 30", last_row("only 30 lines"))
            screen.type("@" + RIGHT)
            screen.expect(at_line(6), r"thread \(1,0,0\)")

    def test_the_picker_finds_by_scattered_letters(self):
        with opened(dump("frames")) as screen:
            screen.type("o")
            screen.expect(
                r"kernel +nested", r"file +frames\.cu", r"function +descend", absent("stddef|Aligned")
            )
            screen.type("nstd")
            screen.expect("1 of ", absent("function +descend"))
            screen.type("\r")
            screen.expect(f"line {line_of('frames', 'void nested(')} of")
            screen.type("ozzz")
            screen.expect("nothing matches")
            screen.type("\ro" + DOWN)
            screen.click(*screen.find(r"(?<=file     )frames\.cu"))
            screen.expect("line 1 of")

    def test_a_script_mixes_the_screens_commands_with_the_sessions(self):
        commands = "next 3", "search out[", "toggle-breakpoint"
        with opened(*(word for each in commands for word in ("-ex", each)), lesson("divergence")) as screen:
            screen.expect(r"● *11 ", at_line(10))


class Texts(unittest.TestCase):
    def test_line_ends_and_byte_order_marks_change_nothing(self):
        shown = []
        for text, encoding in (
            (TEXT, "utf-8"),
            *((TEXT.replace("\n", "\r\n"), it) for it in ("utf-8-sig", "utf-16")),
        ):
            with showing(text.encode(encoding)) as screen:
                shown.append([row[:50] for row in screen.expect("30 }", at_line(10)).split("\n")[2:32]])
        self.assertEqual(shown, shown[:1] * 3)

    def test_other_scripts_tabs_and_bad_bytes_keep_their_columns(self):
        lines = [
            "// 日本語のコメント|",
            "// Комментарий тут!|",
            "\t\t\tx\t   |",
            "// がe\u0301 wide, marks!|",
        ]
        data = (
            "\n".join(lines).encode() + b"\n// caf\xe9 \x93latin-1\x94  |\n" + ("// " + "長い" * 500).encode()
        )
        for locale in "C.UTF-8", "C":
            with self.subTest(locale), showing(data + b"\n" * 20, env={"LC_ALL": locale}) as screen:
                text = screen.expect("wide, marks")
                rows = text.split("\n")[2:8]
                self.assertEqual(
                    len({columns(row[: re.search("[|]", row[1:]).end()]) for row in rows[:5]}), 1, text
                )
                self.assertEqual({columns(row) for row in rows}, {132})
                for expected in ["日本語", "Комментарий", "e\u0301", "caf� �latin"] * (locale != "C"):
                    self.assertIn(expected, text)
                self.assertEqual(text.isascii(), locale == "C")

    def test_the_width_of_a_tab_is_a_setting(self):
        with showing(b"\tx\n" * 20, "--set", "tab-width=8") as screen:
            screen.expect(r" 1 {9}x")

    def test_the_far_end_of_a_very_long_line_can_be_found(self):
        with showing(TEXT.replace("int next;", "int " + "a, " * 300000 + "needle;").encode()) as screen:
            screen.expect("int a, a.*…")
            screen.command("search needle")
            screen.expect("a, needle;", r"from column 8999\d\d")

    def test_a_source_that_is_too_short_or_empty_says_so(self):
        with showing(b"// all gone\n", size=(160, 40)) as screen:
            screen.expect("all gone", "no line 10 here")
        with showing(b"") as screen:
            screen.type("\x1b[Z\x1b[Z" + DOWN + RIGHT + "b#1\r" + control("F") + "x\r")
            screen.expect("file is empty", last_row("not in this file"))

    def test_python_has_its_own_colours(self):
        text = '@cuda.jit\ndef half(a):\n    """one\n    if two"""\n    b = a // plain # note\n' + "\n" * 9
        with showing(text.encode(), name="divergence.py") as screen:
            ink = {
                word: screen.cell(*screen.find(word))[0]
                for word in ("def", "half", "one", "if two", "plain", "note")
            }
            self.assertEqual((ink["one"], ink["half"]), (ink["if two"], ink["plain"]))
            self.assertEqual(len({ink[word] for word in ("def", "half", "one", "note")}), 4)

    def test_escapes_in_a_keymap_or_the_history_are_shown(self):
        user = User(default="bind any y \x1b[2Jboom\nbind any Y print '\x1b[2J' # \x1b[2Jsaid")
        user.state.mkdir(parents=True)
        (user.state / "history").write_text("print \x1b[2Jold\n")
        with user.screen(dump("divergence"), size=(200, 60)) as screen:
            screen.expect(r"default:1: .*\^\[\[2Jboom")
            screen.type(control("R"))
            screen.expect(r"\^\[\[2Jold", "threadIdx")
