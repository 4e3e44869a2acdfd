"""What the GPU suites share."""

import functools
import json
import os
import select
import signal
import subprocess
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import FIND_SOURCES, SOURCE_FOLDERS, WARPSIGHT, needs_gpu, program, wait_until

ENGINE = f"{WARPSIGHT} --engine"


@functools.cache
def build_all():
    names = [
        path.stem
        for folder in SOURCE_FOLDERS
        for path in folder.glob("*.cu")
        if "int main" in path.read_text()
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(program, names))


@needs_gpu
class GpuTest(unittest.TestCase):
    def setUp(self):
        build_all()


@functools.cache
def undebugged(name, *arguments):
    """What the program prints with no debugger."""
    return subprocess.run([program(name), *arguments], capture_output=True, text=True, timeout=60).stdout


def lines(answers):
    return [answer.get("line") for answer in answers]


def census(answer):
    """`info divergence` as a count of threads for each line."""
    return {group["line"]: group["threads"] for group in answer["groups"]}


def processes(*names):
    """The live processes whose command line begins with one of these."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            command = path.read_bytes().replace(b"\0", b" ").decode(errors="replace")
        except OSError:
            continue
        if command.startswith(names):
            found.append(int(path.parent.name))
    return found


def wait_for_no_process(name):
    wait_until(lambda: not processes(program(name), ENGINE), "a process is left")


class Conversation:
    """A batch that reads its commands from a pipe, one at a time. Use it in a `with`."""

    def __init__(self, *target, env=None, patience=30):
        commands, self.pipe = os.pipe()
        self.process = subprocess.Popen(
            [WARPSIGHT, "--batch", "--json", *FIND_SOURCES, "-x", f"/dev/fd/{commands}", *target],
            pass_fds=[commands],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=env,
        )
        os.close(commands)
        self.watchdog = threading.Timer(patience, self.process.kill)
        self.watchdog.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.watchdog.cancel()
        os.close(self.pipe)
        self.process.kill()
        self.output = self.process.communicate()[1]

    def send(self, command):
        os.write(self.pipe, f"{command}\n".encode())

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def interrupt(self, command):
        """Presses Ctrl-C until the command answers: one that comes too early is forgotten."""
        self.send(command)
        while not select.select([self.process.stdout], [], [], 0.2)[0]:
            self.process.send_signal(signal.SIGINT)
        return self.receive()

    def ask(self, command):
        self.send(command)
        answer = self.receive()
        assert answer["ok"], answer
        return answer
