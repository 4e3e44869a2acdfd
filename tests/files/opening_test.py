"""Other people's files, and the folders that they come in, are only looked at."""

import csv
import io
import os
import unittest
from pathlib import Path

from harness import ROOT, WARPSIGHT, Screen, batch, dump, source, warpsight
from jobs.common import folder, mocked, script
from screen.common import User

NAME = "values.cu"


def dump_naming(name):
    """One whose source file has this name, in a folder that is not here. Its length cannot change."""
    assert len(name) == len(NAME)
    path = folder() / "their.core"
    path.write_bytes(Path(dump("storage")).read_bytes().replace(NAME.encode(), name.encode()))
    return path


def names_under(place):
    return sorted(str(path.relative_to(place)) for path in place.rglob("*"))


class Opening(unittest.TestCase):
    def test_a_program_that_is_named_like_a_dump_is_not_run(self):
        here = folder()
        for name in ("app.core", "APP.CORE", "core.1234", "core_1700_host_42.nvcudmp", "lesson.rec"):
            script(here / name, "#!/bin/sh\ntouch ran\n")
            for words in (["--batch", "-ex", "run"], ["report"], ["check"], ["record", "-o", "out"]):
                done = warpsight(*words, name, cwd=here, env=mocked())
                self.assertEqual(done.returncode, 1)
                self.assertIn("was not run", done.stderr)
        self.assertFalse((here / "ran").exists())
        warpsight(
            "--batch", "-ex", "run", script(here / "core", "#!/bin/sh\ntouch ran\n"), cwd=here, env=mocked()
        )
        self.assertTrue((here / "ran").exists())

    def test_nothing_is_read_from_the_current_folder_or_from_beside_the_file(self):
        here = folder()
        (here / "their.rec").write_bytes((ROOT / "demos/divergence.rec").read_bytes())
        commands = f"save {here}/ran\n"
        for name in (
            ".gdbinit",
            ".cuda-gdbinit",
            ".warpsight",
            ".warpsightrc",
            "their.rec-gdb.gdb",
            "their.txt",
        ):
            (here / name).write_text(commands)
        for place in (here, here / "warpsight", here / ".config/warpsight"):
            (place / "keymaps").mkdir(parents=True)
            (place / "settings").write_text("hidden = source\n")
            (place / "keymaps/default").write_text(f"bind any n {commands}")
        before = names_under(here)
        relative = {"HOME": ".", "XDG_CONFIG_HOME": ".", "XDG_STATE_HOME": "."}
        with Screen(command=["env", "-C", here, WARPSIGHT, "their.rec"], env=relative) as screen:
            screen.expect(r"divergence\.cu ─", "stop 1 of")
            screen.type("n")
            screen.expect("stop 2 of")
            screen.command("break 10")
            screen.type("q")
            self.assertEqual(screen.wait(), 0)
        self.assertEqual(names_under(here), before)
        self.assertIn("no keymap", warpsight("--keymap", "settings", "their.rec", cwd=here).stderr)

    def test_a_name_in_a_dump_reaches_no_shell(self):
        for name in ("`>ran`.cu", "$(>ran).c", "';>ran;'c", '";>ran;"c'):
            path = dump_naming(name)
            (path.parent / name).write_bytes(source("values").read_bytes())
            commands = ["list", "backtrace", "disassemble", "info divergence", "save copy"]
            self.assertTrue(batch(path, *commands, cwd=path.parent)[0]["file"].endswith(name))
            self.assertEqual(names_under(path.parent), sorted([name, "copy", path.name]))

    def test_a_source_that_is_a_pipe_or_a_device_is_passed_over(self):
        path = dump_naming("values.cc")
        os.mkfifo(path.with_name("values.cc"))
        for each in (path, dump_naming("/dev/zero"), dump_naming("/dev/ptmx")):
            listed, saved = batch(each, "list", f"save {each}.rec", check=False)
            self.assertIn("cannot find the source file", listed["error"])
            self.assertTrue(saved["ok"])

    def test_saving_a_dump_says_which_files_went_into_it(self):
        path = dump_naming("notes.txt")
        (own := path.with_name("notes.txt")).write_text("mine\n")
        self.assertRegex(batch(path, f"save {path}.rec").output, rf"has a copy of {own.parent}/{own.name}")

    def test_the_sources_of_a_recording_are_never_written_out(self):
        for name in ("../../x.c", "a/../../x"):
            path = dump_naming(name)
            (inner := path.parent / "one/two/a").mkdir(parents=True)
            (inner.parent / name).write_text("// theirs\n" * 99)
            batch(path, "save ../../their.rec", cwd=inner.parent)
            user = User()
            (here := user.home / "one/two").mkdir(parents=True)
            before = names_under(user.home)
            env = user.env | {"HOME": str(user.home), "TMPDIR": str(here)}
            commands = ["list", "save copy"]
            listed, _ = batch(path.with_suffix(".rec"), *commands, cwd=here, env=env)
            self.assertEqual(listed["lines"][0]["text"], "// theirs")
            self.assertEqual(names_under(user.home), sorted([*before, "one/two/copy"]))

    def test_no_field_of_an_export_begins_a_formula_in_any_spreadsheet(self):
        data = Path(dump("storage")).read_bytes()
        for text in ("=1+1", "+1+1", "@A1", ";=1+1", "; -A1", ';"=A1', ",=1+1"):
            path = folder() / "their.core"
            path.write_bytes(data.replace(b"hello\0", text.encode().ljust(6, b"\0")))
            batch(path, "across warp text, -1, -threadIdx.x", f"table export {path}.csv")
            exported = Path(f"{path}.csv").read_text()
            self.assertIn(text[-2:], exported)
            for delimiter in ",;\t":
                fields = {
                    field for row in csv.reader(io.StringIO(exported), delimiter=delimiter) for field in row
                }
                formulas = {field for field in fields if field.strip('" ').startswith(tuple("=+-@"))}
                self.assertEqual(formulas - {"-1"}, set(), text)
