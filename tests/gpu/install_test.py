"""Installed from a package, it debugs live; and a connection that drops leaves the GPU free."""

import subprocess
import unittest

from harness import PAGE_DOWN, PAGE_UP, WARPSIGHT, Screen, needs_gpu, program, wait_until
from packages import prefixes
from screen.common import User, at_line

from gpu.common import processes


def gpu_users():
    query = ["nvidia-smi", "--query-compute-apps=pid", "--format=csv,noheader"]
    return subprocess.run(query, capture_output=True, text=True, check=True).stdout.split()


@needs_gpu
class Installed(unittest.TestCase):
    def test_the_tarball_debugs_live_and_remembers_a_breakpoint(self):
        user, command = User(), [prefixes()["tarball"] / "bin/warpsight", program("divergence")]
        with user.screen(command=command) as screen:
            screen.expect("live", at_line(6))
            screen.type(":b coll\t")
            screen.expect(":b collatz")
            screen.type("\x15break 13 if i == 65\r")
            screen.expect(r"● *13 ")
            screen.type("q")
            self.assertEqual(screen.wait(), 0)
        with user.screen(command=command) as screen:
            screen.expect("restored 1 breakpoint", at_line(6))
            screen.type("c")
            screen.expect(at_line(13), r"block \(1,0,0\) thread \(1,0,0\)", r" x +45\b")

    def test_the_deb_presents_a_live_run(self):
        installed = prefixes().get("deb", prefixes()["tarball"]) / "bin/warpsight"
        with User().screen(command=[installed, "--present", program("divergence")], size=(80, 24)) as screen:
            screen.expect("warp 0: all 32 lanes are at line 6")
            screen.type(PAGE_DOWN * 3)
            screen.expect("warp 0 split: 16 lanes took the if, 16 wait")
            screen.type(PAGE_UP)
            screen.expect(at_line(9))
            screen.type(PAGE_DOWN * 2)
            screen.expect(at_line(11))
            screen.type("c")
            screen.expect(r"out\[2\] = 3010", "exited")


@needs_gpu
class Dropped(unittest.TestCase):
    def test_a_dropped_connection_frees_the_gpu_of_a_kernel_that_spins(self):
        before = gpu_users()
        with Screen(program("waits"), "forever") as screen:
            screen.expect("kernel start")
            screen.type("c")
            screen.expect("running")
        wait_until(lambda: not processes(program("waits"), WARPSIGHT), "a process is left")
        wait_until(lambda: gpu_users() == before, "the GPU is still in use")
        done = subprocess.run([program("divergence")], capture_output=True, text=True, timeout=60)
        self.assertIn("out[2] = 3010", done.stdout)
