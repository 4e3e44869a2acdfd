"""Kills the program, the engine or the interface, at each stage and with each signal."""

import contextlib
import itertools
import os
import random
import signal
import subprocess
import time
import unittest

from gpu.common import ENGINE, GpuTest, processes
from harness import Screen, batch, dump, program, wait_until
from jobs.common import folder, job, mock_variables, mocked

from endurance.common import settle

VICTIMS = ("program", "engine", "interface")
SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP)


class Trials:
    """For a TestCase. Each stage is a method that brings the screen there."""

    def starting(self, screen):
        time.sleep(self.dice.uniform(0, self.start_seconds))

    def stopped(self, screen):
        screen.expect("kernel start")

    def running(self, screen):
        self.stopped(screen)
        screen.type("c")
        screen.expect("running")

    def saving(self, screen):
        self.stopped(screen)
        command, path = next(self.saves)
        before = path.stat().st_ino
        for _ in range(60 if command == "save" else 3):
            screen.command(f"{command} {path}")
        if command == "save":
            wait_until(lambda: path.stat().st_ino != before, screen.text)
        else:
            time.sleep(self.dice.uniform(0, self.start_seconds))

    def assert_goes_on(self, screen):
        """With a new engine and a new run of the program."""
        screen.type("\x03")
        settle(screen)
        screen.command("start")
        screen.command("print 7000 + warpSize + threadIdx.x")
        screen.expect("= 7032")
        screen.command("quit")
        self.assertEqual(screen.wait(), 0)

    def trial(self, victim, stage, number):
        target = next(self.targets)
        with Screen("-ex", "start", *target, env=self.variables) as screen:
            screen.expect("warpsight|help")
            stage(screen)
            name = target[0] if victim == "program" else ENGINE
            pid = screen.pid if victim == "interface" else wait_until(lambda: processes(name), name)[0]
            os.kill(pid, number)
            if victim == "interface":
                self.assertEqual(screen.wait(), 128 + number)
            else:
                self.assert_goes_on(screen)
            self.assertTrue(screen.restored or (victim, number) == ("interface", signal.SIGKILL))
            wait_until(lambda: not processes(target[0], ENGINE), "a process is left")
        if victim == "interface":
            self.assert_gpu_works()

    def run_trials(self, stages, count):
        self.dice = random.Random(1)
        saved = folder()
        saves = [("save", saved / "earlier.rec"), ("generate-core-file", saved / "earlier.core")]
        self.saves = itertools.cycle(saves)
        commands = [f"{command} {path}" for command, path in saves]
        first, *_ = batch(next(self.targets), "start", *commands, env=os.environ | self.variables)
        plan = itertools.cycle(itertools.product(SIGNALS, VICTIMS, stages))
        for number, victim, stage in itertools.islice(plan, count):
            with self.subTest(victim=victim, stage=stage.__name__, signal=number.name):
                self.trial(victim, stage, number)
                self.assertEqual(sorted(saved.iterdir()), sorted(path for _, path in saves))
                for _, path in saves if stage == self.saving else []:
                    self.assertTrue(batch(path, "backtrace")[0]["frames"], first)


class Mocked(Trials, unittest.TestCase):
    start_seconds = 0.02

    def setUp(self):
        self.targets = itertools.repeat(job("spin:/nowhere"))
        self.variables = mock_variables() | {"MOCK_DUMP": dump("vecadd")}

    def assert_gpu_works(self):
        self.assertEqual(batch(job("launch"), "run", env=mocked())[0]["status"], 0)

    def test_nothing_is_left_or_lost(self):
        self.run_trials([self.starting, self.running, self.stopped, self.saving], 36)

    def test_a_silent_engine_is_reported_and_replaced(self):
        """Both at once, as each takes the 8 s of silence."""
        with contextlib.ExitStack() as stack:
            screens = []
            for stage in (self.stopped, self.running):
                others = processes(ENGINE)
                screens.append(stack.enter_context(Screen(*next(self.targets), env=self.variables)))
                stage(screens[-1])
                os.kill(*(set(processes(ENGINE)) - set(others)), signal.SIGSTOP)
            stopped, running = screens
            stopped.command("print *(int *)64")
            running.type("\x03")
            stopped.expect("silent for 8 s: Ctrl-C")
            stopped.type("\x03")
            for screen in screens:
                screen.expect("has stopped answering", "`run` starts")
                self.assert_goes_on(screen)
        wait_until(lambda: not processes(next(self.targets)[0], ENGINE), "a process is left")


class Live(Trials, GpuTest):
    start_seconds = 0.5
    variables = {}

    def setUp(self):
        super().setUp()
        # A step over the first loop resumes the GPU. One over the second blocks in the driver.
        self.targets = itertools.cycle([[program("waits"), "forever"], [program("waits"), "count"]])

    def stepping(self, screen):
        self.stopped(screen)
        screen.command("next 5")
        screen.expect("stepping")
        time.sleep(self.dice.uniform(0, self.start_seconds))

    def assert_gpu_works(self):
        done = subprocess.run([program("waits"), "handoff"], capture_output=True, text=True, timeout=30)
        self.assertIn("result 42", done.stdout)

    def test_nothing_is_left_or_lost(self):
        stages = [self.starting, self.running, self.stopped, self.stepping, self.saving]
        self.run_trials(stages, int(os.environ.get("KILL_TRIALS", 100)))

    def test_a_silent_engine_is_reported_and_replaced(self):
        with Screen(*next(self.targets)) as screen:
            self.stopped(screen)
            os.kill(*processes(ENGINE), signal.SIGSTOP)
            screen.type("n")
            screen.expect("silent for 8 s: Ctrl-C")
            screen.type("\x03")
            screen.expect("has stopped answering")
            self.assert_goes_on(screen)
        wait_until(lambda: not processes(program("waits"), ENGINE), "a process is left")
