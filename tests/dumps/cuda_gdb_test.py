"""Every thread's place, frames and variables, against cuda-gdb reading the same dump."""

import re
import subprocess
import unittest
from pathlib import Path

from harness import SCRATCH, batch, dump, values

from dumps.threads import ask_each, launch

FRAME = re.compile(r"^#\d+ +(?:0x\w+ in )?(\w+).*?(?: at (\S+):(\d+))?$", re.M)
NO_VALUE = re.compile(r"<(optimized out|unavailable|error)")


def cuda_gdb(name, commands):
    """What each command prints."""
    script = SCRATCH / f"{name}.gdb"
    setup = ["set width 0", "set print repeats unlimited", f"target cudacore {dump(name)}"]
    script.write_text("\n".join(setup + [f"echo @@\\n\n{command}" for command in commands]) + "\n")
    done = subprocess.run(
        ["cuda-gdb", "-nx", "-batch", "-x", script], capture_output=True, text=True, timeout=300
    )
    printed = done.stdout.split("@@\n")[1:]
    assert len(printed) == len(commands), done.stderr[-1000:]
    return printed


def plain(value):
    """Without a reference's address, an enumerator's mangling, and what is said after a pointer."""
    value = re.sub(r"^@0x\w+: ", "", value)
    value = re.sub(r"^_ZN\d+([A-Za-z]+)\d+(\w+)E$", r"\1::\2", value)
    value = re.sub(r"0x0 <\w+\(.*?\)>", "0x0", value)
    return re.sub(r'^(0x\w+) (<error: .*|".*)', r"\1", value)


class CudaGdb(unittest.TestCase):
    def compare(self, name, threads, frames=1, unassigned=()):
        """cuda-gdb shows whatever is in the register of an `unassigned` variable."""
        commands = ["backtrace"] + [
            command for frame in range(frames) for command in (f"frame {frame}", "info args", "info locals")
        ]
        printed = iter(cuda_gdb(name, [line for thread in threads for line in (thread.focus, *commands)]))
        for thread, (focus, backtrace, *answers) in ask_each(name, threads, *commands):
            place = re.search(r"sm (\d+), warp (\d+), lane (\d+)", next(printed))
            if place:  # it does not print the focus that it starts in
                self.assertEqual(
                    (focus["sm"], focus["warp_slot"], focus["lane"]), tuple(map(int, place.groups()))
                )
            self.assertEqual(
                [
                    (f["function"], Path(f.get("file", "")).name, str(f.get("line", "")))
                    for f in backtrace["frames"]
                ],
                [(function, Path(file).name, line) for function, file, line in FRAME.findall(next(printed))],
                thread,
            )
            for answer in answers:
                text = next(printed)
                if "variables" in answer:
                    self.compare_variables(thread, values(answer), text, unassigned)

    def compare_variables(self, thread, ours, text, unassigned):
        theirs = {name: plain(value) for name, value in re.findall(r"^(\w+) = (.*)", text, re.M)}
        self.assertLessEqual(theirs.keys(), ours.keys(), thread)
        for name, value in theirs.items():
            if not (NO_VALUE.match(value) or (name in unassigned and ours[name] is None)):
                self.assertEqual(plain(ours[name] or "absent"), value, (thread, name))

    def test_vector_add(self):
        self.compare("vecadd", launch(4, 64)[:250], unassigned=["sum"])

    def test_divergence(self):
        self.compare("divergence", launch(2, 64))

    def test_transpose(self):
        self.compare("transpose", launch((2, 2), (8, 8)))

    def test_cube(self):
        self.compare("cube", [thread for thread in launch((3, 2, 2), (5, 3, 3)) if thread.t % 10 != 9])

    def test_storage(self):
        self.compare("storage", launch(2, 40))

    def test_reassigned(self):
        self.compare("reassigned", launch(1, 32))

    def test_frames(self):
        """cuda-gdb repeats frame 4 as frame 5 here, and misreads 6. The arithmetic covers those."""
        self.compare("frames", launch(1, 64), frames=5, unassigned=["below"])

    def test_concurrent_kernels(self):
        self.compare("pair", launch(1, 64))

    def test_optimised(self):
        """It has no line for the innermost real call, nor the inlined one in it."""
        theirs = FRAME.findall(cuda_gdb("optimised", ["backtrace"])[0])
        ours = batch(dump("optimised"), "backtrace")[0]["frames"]
        self.assertEqual([(f["function"], f["file"], str(f["line"])) for f in ours[2:]], theirs[1:])

    def test_stripped(self):
        self.compare("stripped", launch(4, 64), frames=0)
