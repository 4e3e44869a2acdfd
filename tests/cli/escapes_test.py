"""No escape sequence in a source, a name or a dump reaches the terminal."""

import json
import unittest
from pathlib import Path

from harness import SCRATCH, Screen, dump, source, warpsight

CLEAR, OBEYED = "\x1b[2J", "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]"


class Escapes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = SCRATCH / "escapes"
        cls.folder.mkdir(exist_ok=True)
        cls.dump = cls.folder / f"{CLEAR}.core"
        data = Path(dump("storage")).read_bytes()
        for old, new in [
            (b"values.cu", b"v\x1b[2Js.cu"),
            (b"_Z7storage", b"_Z7s\x1b[2Jge"),
            (b"precise\0", b"p\x1b[2J\xffe\0"),
            (b"Point\0", b"P\x1b[2J\0"),
            (b"hello\0", b"h\x1b[2J\0"),
            (b"H100", b"\x1b[2J"),
        ]:
            assert old in data and len(old) == len(new)
            data = data.replace(old, new)
        cls.dump.write_bytes(data)
        text = (
            source("values").read_bytes().replace(b"out[i] =", f"{CLEAR}\x9b\u202e\a".encode() + b"\xff\0 =")
        )
        (cls.folder / f"v{CLEAR}s.cu").write_bytes(text)

    def run_commands(self, *options):
        commands = ["frame", "bt", "list", "info locals", "info args", "info cuda kernels", "info divergence"]
        commands += [CLEAR, f"print {CLEAR}", f"break {CLEAR}", f"list {CLEAR}:1", "info breakpoints"]
        return warpsight(
            "--batch", *options, *(word for each in commands for word in ("-ex", each)), self.dump
        )

    def test_in_text(self):
        done = self.run_commands()
        self.assertNotRegex(done.stdout + done.stderr, OBEYED)
        for spelled_out in "v^[[2Js.cu", "s^[[2Jge", "p^[[2J", "^G":
            self.assertIn(spelled_out, done.stdout)

    def test_in_json(self):
        texts = []
        for line in self.run_commands("--json").stdout.splitlines():
            json.loads(
                line,
                object_hook=lambda fields: texts.extend(v for v in fields.values() if isinstance(v, str)),
            )
        self.assertNotRegex("".join(texts), OBEYED)
        self.assertIn("s^[[2Jge", texts)

    def test_in_complaints(self):
        for arguments in [CLEAR], [f"--{CLEAR}"], ["--batch", "-d", CLEAR, "-x", CLEAR, self.dump]:
            complaint = warpsight(*arguments).stderr
            self.assertNotRegex(complaint, OBEYED)
            self.assertIn("^[[2J", complaint)

    def test_on_the_screen(self):
        with Screen(self.dump, size=(200, 50)) as screen:
            text = screen.expect(r"threadIdx", r"p\W+\[2J", r"q quit")
            for not_obeyed in "[2J.core", "[2Js.cu", "[2Jge", "^G":
                self.assertIn(not_obeyed, text)
