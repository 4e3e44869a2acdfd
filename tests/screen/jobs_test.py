"""The rank strip and the host's side, on folders of dumps and on the mock driver."""

import os
import unittest

from gpu.common import processes
from harness import END, Screen, dump, wait_until
from jobs.common import folder, job, job_line, launcher, mock_variables

from screen.common import absent, at_line, last_row


def ranks(count, faulted):
    path = folder()
    for rank in range(count):
        os.symlink(dump("fault" if rank == faulted else "vecadd"), path / f"rank{rank}.core")
    return path


class Strip(unittest.TestCase):
    def test_a_few_ranks_have_their_numbers(self):
        with Screen(ranks(4, 2), size=(80, 24)) as screen:
            screen.expect(r" 0=  1= \[2!\] 3=", "rank 2 of 4")
            screen.click(*screen.find("1="))
            screen.expect(r"\[1=\] 2!", "vecadd.cu")
            screen.type("(")
            screen.expect(r"\[0=\]")

    def test_hundreds_fit_and_the_odd_one_stands_out(self):
        with Screen("-ex", "rank 0", ranks(300, 201)) as screen:
            screen.expect("rank 0 of 300, 4 a cell", "! 201: fault", "= 0-200,202-299: vecadd.cu:9")
            screen.click(*screen.find("(?<==)!"))
            screen.expect("rank 201 of 300")
            screen.type(END)
            screen.expect("rank 299 of 300")

    def test_one_process_has_none(self):
        with Screen(dump("vecadd")) as screen:
            screen.expect("threadIdx", absent("rank"))


class Mocked(unittest.TestCase):
    def test_the_launch_site(self):
        with Screen(*job("launch"), env=mock_variables(), size=(200, 50)) as screen:
            screen.expect(f"launched from job.c:{job_line('@launch')}")

    def test_a_failed_call_is_marked_in_the_hosts_source(self):
        with Screen("-ex", "catch api-error", "-ex", "run", *job("fail"), env=mock_variables()) as screen:
            screen.expect(at_line(job_line("@fail")), last_row("c continue"))

    def test_a_dropped_connection_ends_every_rank(self):
        with Screen(*launcher(3), *job("launch"), env=mock_variables()) as screen:
            screen.expect("rank . of 3")
            self.assertEqual(len(processes(" ".join(job()))), 3)
        wait_until(lambda: not processes(" ".join(job())), "a rank outlived the terminal")
