"""What the suites share: running the real binary in a batch or on an emulated terminal, and its inputs."""

import atexit
import functools
import json
import lzma
import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("WARPSIGHT_BUILD", ROOT / "build")).resolve()
WARPSIGHT = str(BUILD / "warpsight")
SOURCE_FOLDERS = [ROOT / "demos", ROOT / "tests/programs"]
FIND_SOURCES = [word for folder in SOURCE_FOLDERS for word in ("-d", str(folder))]
SCRATCH = Path(tempfile.mkdtemp(prefix="warpsight-tests-"))
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)
for _kind in ("CONFIG", "STATE", "DATA", "CACHE"):
    os.environ[f"XDG_{_kind}_HOME"] = str(SCRATCH / _kind.lower())

UP, DOWN, RIGHT, LEFT = "\x1bOA", "\x1bOB", "\x1bOC", "\x1bOD"
HOME, END, PAGE_UP, PAGE_DOWN = "\x1bOH", "\x1bOF", "\x1b[5~", "\x1b[6~"


def _has_gpu():
    tool = shutil.which("nvidia-smi")
    return bool(tool) and subprocess.run([tool, "-L"], capture_output=True).stdout.startswith(b"GPU")


HAS_GPU = _has_gpu()
needs_gpu = unittest.skipUnless(HAS_GPU, "needs a GPU")


def source(name):
    return next(path for folder in SOURCE_FOLDERS if (path := folder / f"{name}.cu").exists())


def line_of(name, text):
    """The number of the one line of NAME.cu that has this text; an @mark must end the line."""
    lines = source(name).read_text().splitlines()
    found = [
        n for n, line in enumerate(lines, 1) if (line.endswith(text) if text[0] == "@" else text in line)
    ]
    assert len(found) == 1, f"{text} is on lines {found} of {name}.cu"
    return found[0]


def at(name, text):
    return f"{name}.cu:{line_of(name, text)}"


@functools.cache
def dump(name):
    """Unpacks tests/fixtures/NAME.core.xz."""
    path = SCRATCH / f"{name}.core"
    path.write_bytes(lzma.decompress((ROOT / f"tests/fixtures/{name}.core.xz").read_bytes()))
    return str(path)


@functools.cache
def program(name, flags="-g -G"):
    """Builds NAME.cu for this machine's GPU."""
    return build_at(source(name), flags)


def build_at(file, flags="-g -G"):
    path = Path(tempfile.mkdtemp(dir=SCRATCH)) / file.stem
    native = [] if "-arch" in flags else ["-arch=native"]
    subprocess.run(["nvcc", "-w", *native, *flags.split(), file.resolve(), "-o", path], check=True)
    return str(path)


def warpsight(*arguments, stdin="", timeout=60, **options):
    return subprocess.run(
        [WARPSIGHT, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=timeout,
        **options,
    )


class Answers(list):
    """The JSON objects of a batch, with its `status` and the program's `output`."""


def batch(target, *commands, check=True, **options):
    """`target` is a file, or a list of a program and its arguments. With `check`, no command may fail."""
    script = [word for command in commands for word in ("-ex", command)]
    target = target if isinstance(target, list) else [target]
    done = warpsight("--batch", "--json", *FIND_SOURCES, *script, *target, **options)
    answers = Answers(json.loads(line) for line in done.stdout.splitlines())
    answers.status, answers.output = done.returncode, done.stderr
    assert len(answers) == len(commands), f"status {done.returncode}\n{done.stdout}\n{done.stderr}"
    failed = [answer for answer in answers if not answer["ok"]]
    assert done.returncode == (1 if failed else 0), f"status {done.returncode}\n{done.stderr}"
    assert not (check and failed), failed
    return answers


def values(answer):
    """The variables of `info locals` or `info args` by name; None for one that is absent."""
    return {variable["name"]: variable.get("value") for variable in answer["variables"]}


def wait_until(condition, what, timeout=20):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out: {what() if callable(what) else what}"
        time.sleep(0.01)
    return result


class Screen:
    """The real binary on a terminal that libvterm emulates. Use it in a `with`."""

    def __init__(self, *arguments, size=(132, 40), env=None, command=None):
        environment = {
            **os.environ,
            "TERM": "xterm-256color",
            "LC_ALL": "C.UTF-8",
            "NO_COLOR": "",
            "XDG_STATE_HOME": tempfile.mkdtemp(dir=SCRATCH),
            **(env or {}),
        }
        command = command or [WARPSIGHT, *FIND_SOURCES, *map(str, arguments)]
        self.terminal = subprocess.Popen(
            [BUILD / "tests/terminal", *map(str, size), *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            encoding="utf-8",
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.hang_up()

    def hang_up(self):
        self.terminal.stdin.close()
        self.terminal.wait()
        self.terminal.stdout.close()

    def _ask(self, request):
        print(request, file=self.terminal.stdin, flush=True)
        lines = []
        while (line := self.terminal.stdout.readline()) not in (".\n", ""):
            lines.append(line[:-1])
        return lines

    def type(self, keys):
        self._ask(f"type {keys.encode().hex()}")

    def command(self, line):
        self.type(f":{line}\r")

    def click(self, x, y):
        self.type(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def resize(self, columns, rows):
        self._ask(f"size {columns} {rows}")

    def rows(self):
        return [row[1:] for row in self._ask("screen")]

    def text(self):
        return "\n".join(self.rows())

    def expect(self, *patterns, timeout=20):
        """Waits until the screen matches every regular expression, and returns it."""

        def matching():
            text = self.text()
            return all(re.search(pattern, text, re.M) for pattern in patterns) and text

        return wait_until(matching, lambda: f"{patterns} on\n{self.text()}", timeout)

    def find(self, pattern):
        """The column and row of the first match."""
        rows = self.expect(pattern).split("\n")
        return next((match.start(), y) for y, row in enumerate(rows) if (match := re.search(pattern, row)))

    def cell(self, x, y):
        """Foreground, background (-1 is the default), bold and reverse."""
        return tuple(map(int, self._ask(f"cell {x} {y}")[0].split()))

    def _state(self):
        return list(map(int, self._ask("state")[0].split()))

    pid = property(lambda self: self._state()[0])
    bytes_written = property(lambda self: self._state()[2])
    restored = property(lambda self: bool(self._state()[3]))

    def wait(self, timeout=20):
        """The exit status."""
        wait_until(lambda: self._state()[1] >= 0, lambda: f"no exit:\n{self.text()}", timeout)
        return self._state()[1]
