"""Failed calls, launch sites, and other hosts."""

import os
import unittest

from gpu.common import ENGINE, processes
from harness import Screen, at, batch, wait_until, warpsight

from jobs.common import MOCK, folder, job, job_line, launcher, mock_variables, mocked, script, sshd

WORD = "print *(int *)16"


class Calls(unittest.TestCase):
    def test_an_ignored_failure_is_logged_once_with_its_line(self):
        answers = batch(job("fail", "fail"), "run", "info api-errors", env=mocked())
        (error,) = answers[1]["errors"]
        self.assertEqual(
            (error["call"], error["code"], error["times"], error["line"]),
            ("cuMemAlloc_v2", 2, 2, job_line("@fail")),
        )
        self.assertEqual(error["detail"], "far too much ^[[2J")
        self.assertEqual(answers.output.count(f"cuMemAlloc_v2 failed at job.c:{job_line('@fail')}"), 1)
        self.assertNotIn("\x1b", answers.output)

    def test_a_sticky_error_names_the_kernel_and_its_launch(self):
        answers = batch(job("doom", "launch", "fail"), "run", "continue", "info api-errors", env=mocked())
        repeated = answers[2]["errors"][0]["repeats_fault"]
        self.assertEqual(
            (answers[0]["reason"], repeated["kernel"], repeated["line"]),
            ("fault", "vecAddKernel", job_line("@launch")),
        )
        self.assertIn(
            f"repeats the fault of vecAddKernel, launched from job.c:{job_line('@launch')}", answers.output
        )

    def test_catch_stops_in_the_call(self):
        answers = batch(
            job("fail", "launch", "fail"),
            "catch api-error",
            "run",
            "backtrace",
            "catch api-error off",
            "continue",
            env=mocked(),
        )
        _, stop, stack, _, end = answers
        self.assertEqual(
            (stop["reason"], stop["line"], stop["api_error"]["name"]),
            ("api-error", job_line("@fail"), "CUDA_ERROR_OUT_OF_MEMORY"),
        )
        self.assertEqual([frame["function"] for frame in stack["host_frames"]], ["perform", "main"])
        self.assertEqual(end["reason"], "exited")

    def test_the_screen_shows_the_hosts_line(self):
        with Screen("-ex", "catch api-error", "-ex", "run", *job("fail"), env=mock_variables()) as screen:
            screen.expect("failed call", r"cuMemAlloc_v2\(&address")

    def test_the_launch_site_stands_under_the_backtrace(self):
        _, stack = batch(job("launch"), "start", "backtrace", env=mocked())
        self.assertEqual(
            [(each["function"], each["line"]) for each in stack["launched_from"]][0],
            ("perform", job_line("@launch")),
        )

    def test_a_host_crash_has_its_signal(self):
        (end,) = batch(job("crash"), "run", env=mocked())
        self.assertEqual((end["signal"], end["notes"]), (11, ["it crashed in host code, which is gdb's job"]))

    def test_attach_says_why_it_cannot_and_what_else_to_try(self):
        done = warpsight("attach", os.getpid(), "--batch", env=mocked())
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "has not loaded CUDA.*CUDA_ENABLE_USER_TRIGGERED_COREDUMP")
        self.assertEqual(warpsight("attach", "mine").returncode, 2)


class OtherHosts(unittest.TestCase):
    def tearDown(self):
        wait_until(lambda: not processes(str(MOCK / "job"), ENGINE, "warpsight --"), "a process is left")

    def test_ranks_on_other_hosts_are_reached_through_ssh(self):
        cache = folder()
        with sshd(mock_variables()) as (path, calls):
            _, stop, _, value, stack, end = batch(
                launcher(3, 1, 2) + job("launch"),
                "break vecAddKernel",
                "run",
                "rank 2",
                WORD,
                "backtrace",
                "continue",
                env=mocked(PATH=path, XDG_CACHE_HOME=str(cache)),
            )
            self.assertEqual(calls.read_text().count("warpsight --engine"), 2)
        self.assertEqual(
            [("host" in rank, rank["place"]) for rank in stop["ranks"]],
            [(far, at("vecadd", "int i = blockIdx")) for far in (False, True, True)],
        )
        self.assertEqual(
            (value["value"], stack["launched_from"][0]["line"], end["status"]),
            ("1002", job_line("@launch"), 0),
        )
        self.assertEqual(list(cache.iterdir()), [])

    def test_a_rank_that_cannot_be_reached_ends_the_job_with_the_reason(self):
        with sshd(mock_variables()) as (path, _):
            gate = folder()
            script(
                gate / "ssh",
                '#!/bin/sh\ncase "$*" in *--engine) echo forbidden >&2; exit 255;; esac\n'
                f'PATH={path} exec ssh "$@"\n',
            )
            answers = batch(
                launcher(2, 1) + job("launch"),
                "start",
                "continue",
                env=mocked(PATH=f"{gate}:{path}"),
                check=False,
            )
        self.assertIn("forbidden", next(answer["error"] for answer in answers if not answer["ok"]))

    def test_a_program_on_another_host(self):
        hostile = "1=$(touch owned); 'x\""
        with sshd(mock_variables()) as (path, _):
            answers = batch(
                ["--host", "far", *job(hostile, "launch", "exit:7")],
                "set environment PMI_RANK=5",
                "start",
                WORD,
                "continue",
                env={**os.environ, "PATH": path},
            )
            self.assertEqual((answers[2]["value"], answers[3]["status"]), ("1005", 7))
            echo = batch(["--host", "far", "echo", hostile], "run", env={**os.environ, "PATH": path})
            self.assertIn(hostile, echo.output)
            batch(["--host", "far", *job("launch")], "start", env={**os.environ, "PATH": path})

    def test_a_host_that_cannot_be_reached_is_named(self):
        with sshd({}) as (path, _):
            pass
        for host, cause in (
            ("far", "cannot start warpsight on far: .*refused"),
            ("-oProxyCommand=x", "not the name of a host"),
        ):
            (answer,) = batch([f"--host={host}", "job"], "run", env={**os.environ, "PATH": path}, check=False)
            self.assertRegex(answer["error"], cause)
