"""Asking the same questions of every thread in a dump."""

import itertools
from collections import namedtuple

from harness import batch, dump


class Thread(namedtuple("Thread", "block thread b t")):
    """Its coordinates, and the flat index of its block and of itself in the block."""

    @property
    def focus(self):
        return "cuda block ({},{},{}) thread ({},{},{})".format(*self.block, *self.thread)


def coordinates(size):
    return [[x, y, z] for z, y, x in itertools.product(*map(range, reversed(size)))]


def launch(blocks, threads):
    """Every thread of a launch. A size is a number or a tuple."""
    blocks, threads = (
        (*(size if isinstance(size, tuple) else [size]), 1, 1)[:3] for size in (blocks, threads)
    )
    return [
        Thread(block, thread, b, t)
        for b, block in enumerate(coordinates(blocks))
        for t, thread in enumerate(coordinates(threads))
    ]


def ask_each(name, threads, *commands):
    """Yields each thread with the answers to `cuda block B thread T` and to the commands."""
    answers = batch(
        dump(name), *(line for thread in threads for line in (thread.focus, *commands)), check=False
    )
    each = len(commands) + 1
    for index, thread in enumerate(threads):
        yield thread, answers[index * each : (index + 1) * each]
