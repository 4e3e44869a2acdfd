"""Who is guilty in each kernel of faults.cu, by its own arithmetic, and how an answer is scored."""

import functools
import subprocess
from collections import namedtuple

from harness import ROOT, SCRATCH, line_of


def ids(*numbers):
    """Threads by their number in a grid of blocks of 64."""
    return {((number // 64, 0, 0), (number % 64, 0, 0)) for number in numbers}


GUILTY = {
    "far_store": ids(77),
    "last_store": ids(13),
    "wild_store": ids(108),
    "gather": ids(45),
    "end_load": ids(127),
    "end_store": ids(125, 126, 127),
    "wraps": ids(0),
    "negative": ids(50),
    "null_store": ids(86),
    "null_member": ids(30),
    "null_argument": ids(*range(128)),
    "host_pointer": ids(99),
    "odd_load": ids(21),
    "odd_vector": ids(70),
    "odd_shared": ids(9),
    "shared_store": ids(100),
    "shared_load": ids(45),
    "shared_small": ids(29, 30, 31),
    "local_store": ids(37),
    "local_load": ids(90),
    "after_free": ids(58),
    "recursion": ids(41),
    "far_atomic": ids(45),
    "odd_atomic": ids(83),
    "shared_atomic": ids(45),
    "one_assert": ids(71),
    "many_asserts": ids(125, 126, 127),
    "several": ids(5, 13, 21, 29),
    "in_loop": ids(19),
    "guarded": ids(27),
    "in_callee": ids(120),
    "plane": {((0, 1, 0), (3, 6, 0))},
    "third_launch": ids(66),
    "async_copy": ids(45),
    "bad_call": ids(7),
    "traps": ids(53),
}
BUILDS = {"G": "-g -G", "O3": "-O3 -lineinfo"}

Score = namedtuple("Score", "line thread certain wrong")


def lines(kernel):
    """A stack may run out anywhere in the function that recurses."""
    first = line_of("faults", f"@{kernel}")
    return range(first, first + (6 if kernel == "recursion" else 1))


def named(threads):
    return {(tuple(each["block"]), tuple(each["thread"])) for each in threads}


def score(kernel, fault):
    """The threads are right when all that are named are guilty, and all the guilty are named, but for
    `null_argument`, where the GPU stops before every warp has had its turn."""
    culprits = named(fault["culprits"])
    right = culprits and (
        culprits <= GUILTY[kernel] if kernel == "null_argument" else culprits == GUILTY[kernel]
    )
    certain = fault["certain"]
    return Score(fault.get("line") in lines(kernel), bool(right), certain, certain and not right)


@functools.cache
def _unpacked():
    folder = SCRATCH / "diagnosis"
    folder.mkdir()
    subprocess.run(["tar", "-xf", ROOT / "tests/fixtures/diagnosis.tar.xz", "-C", folder], check=True)
    return folder


def fixture(name):
    """A dump such as `gather-G.core`, or a report of the sanitizer such as `race.txt`."""
    return _unpacked() / name


def dumps(build):
    """Driver 580 writes none when the kernel ends before its fault is noticed."""
    return {kernel: path for kernel in GUILTY if (path := fixture(f"{kernel}-{build}.core")).exists()}
