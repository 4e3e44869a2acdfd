"""Runs a batch on a bad file with the 5 s and 2 GB that docs/limits.md promises are enough."""

import json
import resource
import unittest

from harness import FIND_SOURCES, SCRATCH, warpsight
from sanitizers import SANITIZED


def cap():
    """The time is the processor's, so a busy machine changes nothing. ASan needs more of both."""
    resource.setrlimit(resource.RLIMIT_CPU, (50, 50) if SANITIZED else (5, 5))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def written(contents, name="altered"):
    (SCRATCH / name).write_bytes(contents)
    return SCRATCH / name


def capped(file, *commands):
    """Of contents or a path: the answers, none if it was refused, and what was said besides."""
    path = written(file) if isinstance(file, bytes | bytearray) else file
    script = [word for command in commands for word in ("-ex", command)]
    done = warpsight("--batch", "--json", *FIND_SOURCES, *script, path, preexec_fn=cap, timeout=300)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode in (0, 1) and "out of memory" not in done.stderr, (done.returncode, done.stderr)
    assert len(answers) == len(commands) or (done.returncode == 1 and done.stderr and not answers), done
    return answers, done.stderr


class CappedTest(unittest.TestCase):
    def assert_refused(self, file, message):
        answers, said = capped(file, "backtrace")
        self.assertEqual(answers, [])
        self.assertIn(message, said)
