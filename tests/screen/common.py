"""What the screen suites share: keys, a user with folders of their own, and the lessons."""

import tempfile
from pathlib import Path

from harness import ROOT, SCRATCH, Screen, warpsight

ESCAPE = "\x1b\x00"  # the NUL, which is no key, keeps the next one from looking like Alt
F5, F9, F10, F11 = "\x1b[15~", "\x1b[20~", "\x1b[21~", "\x1b[23~"
SHIFT_RIGHT, SHIFT_UP, SHIFT_F11 = "\x1b[1;2C", "\x1b[1;2A", "\x1b[23;2~"


def control(letter):
    return chr(ord(letter) & 0x1F)


def lesson(name):
    return ROOT / f"demos/{name}.rec"


def at_line(number):
    return rf"▸ *{number} "


def absent(pattern):
    """A pattern for a screen that is drawn, and lacks this one."""
    return rf"\A(?![\s\S]*(?:{pattern}))[\s\S]*\S"


def mouse(button, x, y, final="M"):
    return f"\x1b[<{button};{x + 1};{y + 1}{final}"


def drag(screen, start, end):
    screen.type(mouse(0, *start) + mouse(32, *end) + mouse(0, *end, "m"))


def last_row(pattern):
    return rf"{pattern}.*\Z"


def column_of(screen, title):
    return screen.find(title)[0]


class User:
    def __init__(self, **files):
        """`settings` is that file's text, and any other name a keymap's."""
        self.home = Path(tempfile.mkdtemp(dir=SCRATCH))
        self.config, self.state = self.home / "config/warpsight", self.home / "state/warpsight"
        self.env = {"XDG_CONFIG_HOME": str(self.config.parent), "XDG_STATE_HOME": str(self.state.parent)}
        (self.config / "keymaps").mkdir(parents=True)
        for name, text in files.items():
            path = self.config / (name if name == "settings" else f"keymaps/{name}")
            path.write_bytes(text.encode() if isinstance(text, str) else text)

    def screen(self, *arguments, env=None, **options):
        return Screen(*arguments, env={**self.env, **(env or {})}, **options)

    def run(self, *arguments, **options):
        return warpsight(*arguments, env=self.env, **options)


def opened(*arguments, **options):
    """The screen of a new user, once it shows a thread."""
    screen = User().screen(*arguments, **options)
    screen.expect(r"thread \(", last_row(r"\S"))
    return screen
