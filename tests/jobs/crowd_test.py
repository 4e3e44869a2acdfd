"""Steps on a mock GPU of 1,056 blocks of 256 threads, through the real engine."""

import unittest

from gpu.common import Conversation, census
from harness import line_of

from jobs.common import job, mocked

THREADS = 1056 * 256
FIRST, SECOND, THIRD = (line_of("vecadd", text) for text in ("int i = blockIdx", "if (i < n)", "float sum"))


class Crowd(unittest.TestCase):
    def test_each_step_changes_its_own_warps_and_no_others(self):
        with Conversation(*job("launch"), env=mocked(MOCK_DRIVER="crowd")) as talk:

            def after(*commands):
                for command in commands:
                    talk.ask(command)
                return census(talk.ask("info divergence"))

            self.assertEqual(after("start", "next"), {FIRST: THREADS - 32, SECOND: 32})
            moved = {FIRST: THREADS - 288, SECOND: 288}
            self.assertEqual(after("cuda block 700 thread 0", "set step block", "next"), moved)
            self.assertEqual(after("next"), moved | {SECOND: 32, THIRD: 256})
            self.assertEqual(after("reverse-next"), moved)
            self.assertEqual(after("timeline end", "next 3"), {FIRST: THREADS - 288, SECOND: 32})
            self.assertEqual(
                after("set step all", "cuda block 9", "next"), {SECOND: THREADS - 288, THIRD: 32}
            )
