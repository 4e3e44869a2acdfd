"""A seeded random walk of commands and keys through the demos. WALK_SEED chooses another."""

import os
import random
import re
import unittest

from gpu.common import GpuTest, undebugged, wait_for_no_process
from harness import DOWN, END, HOME, LEFT, PAGE_DOWN, PAGE_UP, RIGHT, ROOT, UP, Screen, program, source
from jobs.common import folder, script

from endurance.common import settle

DEMOS = sorted(path.stem for path in (ROOT / "demos").glob("*.rec"))
RACY = {"barrier"}  # its result depends on which warp runs first
ACTIONS, BURST = 2000, 5

MOVES = [*"nnnnnnsssiiufwwNSC{}g", "finish", "next 3", "step 2", "stepi 4", "until {line}", "await block"]
MOVES += ["timeline end"] * 6 + ["continue", "watch {name}", "timeline {small}", "reverse-finish"]
KEYS = [*"kjhl][K+-t<>()JLIFHE.,b@OUWmMRDzXZ|TP\t", UP, DOWN, LEFT, RIGHT, HOME, END, PAGE_UP, PAGE_DOWN]
KEYS += ["\x1b[Z", "\x1b[1;2C", "\x1b[1;2A", "\x0e", "\x0c", "  "]
KEYS += [f"{key}\x1b\x0c" for key in "vax?o"]  # these may open a prompt
PROMPTS = "pVd/A\x06"
COMMANDS = """\
break {line}; tbreak {line}; break {line} if {name} == {small}; delete; delete; disable {small}; enable
ignore {small} 2; condition {small} threadIdx.x == {small}; info breakpoints; cuda thread {thread}
cuda block {small}; cuda warp {small}; cuda lane {small}; cuda thread {thread}; backtrace; frame {small}
print {name}; print/x &{name}; print {name}[{small}]; info locals; info args; ptype {name}; display {name}
undisplay; colour {name}; hide; x/8xw &{name}; memory {name}; access {name}[threadIdx.x]; info registers
across block {name}; across grid {name}; table add {name}; table sort 1; which {name} > {small}
info divergence stack; info cuda warps; info cuda lanes; info cuda blocks; info cuda threads
info cuda kernels; disassemble; history {name}; list {line}; info hang; save {folder}/walk.rec
info api-errors; info ranks; set step all; set step block; set step warp"""

# A run that the debugger ends, to start another, is killed.
WRAPPER = """#!/bin/sh
out=$({program})
status=$?
[ $status = 137 ] || echo "$status $out" >>{log}
"""


class Walker:
    def __init__(self, screen, demo):
        self.screen, self.folder, self.taken = screen, folder(), []
        self.dice = random.Random(f"{os.environ.get('WALK_SEED', 1)} {demo}")
        text = source(demo).read_text().partition("int main")[0]
        self.names = sorted(set(re.findall(r"\b(?:int|float|unsigned) [*&]?(\w+)", text)))
        self.lines = text.count("\n")

    def fill(self, pattern):
        pick = self.dice
        return pattern.format(
            line=pick.randint(1, self.lines),
            name=pick.choice(self.names),
            small=pick.randrange(4),
            thread=pick.randrange(70),
            folder=self.folder,
        )

    def choose(self):
        pick = self.dice
        kind = pick.choices(["move", "key", "prompt", "command", "click"], [35, 25, 5, 30, 5])[0]
        if kind == "click":
            x, y = pick.randrange(1, 132), pick.randrange(1, 39)
            return f"\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m"
        if kind == "prompt":
            return f"{pick.choice(PROMPTS)}{pick.choice(self.names)}\r"
        if kind == "key":
            return pick.choice(KEYS)
        word = pick.choice(MOVES if kind == "move" else re.split("; |\n", COMMANDS))
        return word if len(word) == 1 else f":{self.fill(word)}\r"

    def walk(self, count, at_rest):
        try:
            for _ in range(count // BURST):
                for _ in range(BURST):
                    self.taken.append(self.choose())
                    self.screen.type(self.taken[-1])
                at_rest(settle(self.screen))
        except AssertionError as trouble:
            raise AssertionError(f"after {self.taken[-40:]}: {trouble}") from None


def leave(test, screen):
    screen.command("quit")
    test.assertEqual((screen.wait(), screen.restored), (0, True))


class Recorded(unittest.TestCase):
    def test_a_random_walk_never_crashes(self):
        for demo in DEMOS:
            with self.subTest(demo), Screen(ROOT / f"demos/{demo}.rec") as screen:
                settle(screen)
                Walker(screen, demo).walk(ACTIONS // len(DEMOS), lambda text: None)
                leave(self, screen)


class Live(GpuTest):
    def walk(self, demo):
        """Returns what the program printed in each run that came to its own end."""
        log = folder() / "log"
        log.touch()
        wrapper = WRAPPER.format(program=program(demo), log=log)
        with Screen(script(folder() / "wrapper", wrapper)) as screen:
            ended = 0

            def start_again_if_ended(text):
                nonlocal ended
                self.assertNotRegex(text, "the engine|the driver's")
                if ended != (ended := log.read_text().count("\n")):
                    screen.command("start")

            settle(screen)
            Walker(screen, demo).walk(ACTIONS // len(DEMOS), start_again_if_ended)
            for command in ("timeline end", "delete", "continue", "continue"):
                screen.command(command)
            settle(screen)
            leave(self, screen)
        wait_for_no_process(demo)
        return log.read_text().splitlines()

    def test_a_random_walk_never_changes_a_result(self):
        for demo in DEMOS:
            with self.subTest(demo):
                results = self.walk(demo)
                self.assertTrue(results)
                if demo not in RACY:
                    self.assertEqual(set(results), {f"0 {undebugged(demo).strip()}"})
