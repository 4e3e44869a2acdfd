"""Each rank's global memory reads as 1000 plus its number."""

import shutil
import unittest

from gpu.common import Conversation, processes
from harness import Screen, at, batch, dump, line_of, wait_until, warpsight

from jobs.common import MOCK, folder, job, launcher, mock_variables, mocked, script

WORD = "print *(int *)16"
FIRST, SECOND = at("vecadd", "int i = blockIdx"), at("vecadd", "c[i] = sum")


def places(answer):
    return [rank["place"] for rank in answer["ranks"]]


class Ranks(unittest.TestCase):
    def tearDown(self):
        wait_until(lambda: not processes(str(MOCK / "job")), "a rank is left")

    def test_every_rank_stops_at_a_breakpoint(self):
        _, stop, first, switch, second, around, end = batch(
            launcher(4) + job("launch"),
            "break vecAddKernel",
            "run",
            WORD,
            "rank 2",
            WORD,
            "rank previous",
            "continue",
            env=mocked(),
        )
        self.assertEqual(places(stop), [FIRST] * 4)
        self.assertEqual((stop["rank"], switch["rank"], around["rank"]), (0, 2, 1))
        self.assertEqual((first["value"], second["value"]), ("1000", "1002"))
        self.assertEqual((switch["reason"], switch["breakpoint"]), ("breakpoint", 1))
        self.assertEqual((end["reason"], end["status"]), ("exited", 0))

    def test_a_temporary_breakpoint_stops_each_rank_once(self):
        stop, end = batch(launcher(3) + job("launch", "launch"), "start", "continue", env=mocked())
        self.assertEqual((places(stop), end["reason"]), ([FIRST] * 3, "exited"))

    def test_breakpoints_for_some_ranks_show_where_they_differ(self):
        *_, stop, listed, value = batch(
            launcher(4) + job("launch"),
            f"break {FIRST} rank 0-1,3",
            f"break {SECOND} rank 2",
            "run",
            "info breakpoints",
            WORD,
            env=mocked(),
        )
        self.assertEqual(places(stop), [FIRST, FIRST, SECOND, FIRST])
        self.assertEqual([rank["differs"] for rank in stop["ranks"]], [False, False, True, False])
        self.assertEqual([each["ranks"] for each in listed["breakpoints"]], [[0, 1, 3], [2]])
        self.assertEqual(value["value"], "1000")

    def test_a_rank_that_dies_or_blocks_leaves_the_rest_alone(self):
        never = folder() / "never"
        answers = batch(
            launcher(4) + job("1=crash", f"2=wait:{never}", "launch", "launch"),
            "break vecAddKernel",
            "run",
            "continue",
            "rank 1",
            "rank 2",
            "rank 3",
            WORD,
            env=mocked(),
            check=False,
        )
        _, first, second, dead, blocked, _, value = answers
        for stop in (first, second):
            self.assertEqual(places(stop), [FIRST, "signal 11", "running", FIRST])
        self.assertIn("rank 1 has ended", dead["error"])
        self.assertEqual((blocked["reason"], places(blocked)[2]), ("interrupt", "no kernel"))
        self.assertEqual(value["value"], "1003")
        self.assertRegex(answers.output, r"rank 1 \(process \d+\) was killed by signal 11")

    def test_a_later_breakpoint_reaches_a_rank_that_runs(self):
        go = folder() / "go"
        with Conversation(*launcher(2), *job("0=launch", f"1=spin:{go}"), env=mocked()) as talk:
            talk.ask(f"break {FIRST} rank 0")
            self.assertEqual(places(talk.ask("run")), [FIRST, "running"])
            talk.ask(f"break {SECOND} rank 1")
            stop = talk.ask("continue")
            self.assertEqual((stop["rank"], stop["line"]), (1, line_of("vecadd", "c[i] = sum")))

    def test_an_interrupt_stops_all_and_prefers_one_with_a_kernel(self):
        never = folder() / "never"
        with Conversation(*launcher(3), *job(f"2=spin:{never}", f"wait:{never}"), env=mocked()) as talk:
            talk.ask("break vecAddKernel")
            talk.ask("run")
            talk.ask("delete")
            stop = talk.interrupt("continue")
            self.assertEqual(
                (stop["reason"], stop["rank"], places(stop)),
                ("interrupt", 2, ["no kernel", "no kernel", FIRST]),
            )

    def test_a_scripts_programs_follow_each_other_as_one_rank(self):
        line = " ".join(job("launch"))
        _, first, second, ranks = batch(
            ["sh", "-c", f"{line}; ls >/dev/null; {line}"],
            "break vecAddKernel",
            "run",
            "continue",
            "info ranks",
            env=mocked(),
        )
        self.assertEqual(
            (first["reason"], second["reason"], len(ranks["ranks"])), ("breakpoint", "breakpoint", 1)
        )

    def test_two_devices_in_one_process(self):
        _, stop, kernels, switch, missing = batch(
            job("launch", devices=2),
            "break vecAddKernel",
            "run",
            "info cuda kernels",
            "cuda device 1",
            "cuda device 5",
            env=mocked(),
            check=False,
        )
        self.assertEqual([kernel["device"] for kernel in kernels["kernels"]], [0, 1])
        self.assertEqual(
            (stop["device"], switch["device"], switch["line"]), (0, 1, line_of("vecadd", "int i = blockIdx"))
        )
        self.assertIn("no kernel is on device 5", missing["error"])

    def test_catch_launch_passes_over_a_count(self):
        answers = batch(
            job(*["launch"] * 4),
            "catch launch nothing*",
            "catch launch vec*l ignore 2",
            "run",
            "continue",
            "continue",
            env=mocked(),
        )
        self.assertEqual([answer.get("grid") for answer in answers[2:]], [3, 4, None])
        self.assertEqual(answers[-1]["never_bound"], [1])

    def test_each_rank_counts_what_it_ignores(self):
        *_, first, second = batch(
            launcher(2) + job("launch", "launch"), "catch launch ignore 1", "run", "rank 1", env=mocked()
        )
        self.assertEqual((first["grid"], second["grid"]), (2, 2))

    def test_a_batch_systems_job_runs_without_a_home(self):
        answers = batch(
            job("launch"), "start", env=mocked(SLURM_JOB_ID="1", XDG_CACHE_HOME="/nowhere/at/all")
        )
        self.assertEqual(answers[0]["reason"], "breakpoint")
        self.assertIn("ranks on other hosts will not be seen", answers.output)

    def test_quitting_the_screen_lets_the_launcher_tidy_up(self):
        home = folder()
        lingers = '"$@" &\nsleep 60 &\nwait\n'  # or it could end with its rank, before any signal
        srun = script(home / "srun", f'#!/bin/sh\ntrap "touch {home}/tidied; exit" TERM\n{lingers}')
        with Screen(srun, *job("launch"), env=mock_variables()) as screen:
            screen.expect("vecAddKernel<<<")
            screen.type("q")
            self.assertEqual(screen.wait(), 0)
        self.assertTrue((home / "tidied").exists())

    def test_lanes_that_are_read_together_keep_their_own_values(self):
        _, _, first, _, second = batch(
            job("launch", "launch"),
            "break vecAddKernel",
            "run",
            "across warp $R3",
            "continue",
            "across warp $R3",
            env=mocked(),
        )
        for grid, answer in enumerate((first, second), 1):
            expected = [None if lane == 9 else str(grid * 10000 + lane * 100 + 3) for lane in range(32)]
            self.assertEqual([each.get("value") for each in answer["values"]], expected)

    def test_a_condition_on_indices_picks_its_thread(self):
        answers = batch(
            job("launch", devices=2),
            f"break {SECOND} if blockIdx.x == 1 && threadIdx.x == 2",
            f"break {SECOND} if threadIdx.x == 7 && gridDim.x == 1",
            "run",
            env=mocked(),
        )
        self.assertEqual((answers[2]["breakpoint"], answers[2]["thread"]), (2, [7, 0, 0]))

    def test_a_wrong_list_of_ranks_is_refused(self):
        for text in ("3-1", "1,x", "99999999"):
            (answer,) = batch(job(), f"break k rank {text}", check=False)
            self.assertIn("rank 0,2-3", answer["error"])


class Dumps(unittest.TestCase):
    def setUp(self):
        self.folder = folder()
        for name, fixture in (("core.9", "vecadd"), ("core.10", "fault"), ("core.11", "vecadd")):
            shutil.copy(dump(fixture), self.folder / name)
        (self.folder / "notes.txt").write_text("no dump")

    def test_a_folder_opens_at_the_rank_that_faulted(self):
        alone = [batch(dump(name), "info locals")[0]["variables"] for name in ("fault", "vecadd")]
        ranks, here, there, _, locals_ = batch(
            self.folder, "info ranks", "rank", "info locals", "rank 2", "info locals"
        )
        self.assertEqual([rank["file"][-2:] for rank in ranks["ranks"]], [".9", "10", "11"])
        self.assertEqual([rank["differs"] for rank in ranks["ranks"]], [False, True, False])
        self.assertEqual((here["rank"], here["reason"]), (1, "fault"))
        self.assertEqual([there["variables"], locals_["variables"]], alone)

    def test_named_dumps_are_grouped_by_place(self):
        done = warpsight("--batch", "-ex", "info ranks", *(self.folder / f"core.{n}" for n in (9, 11, 10)))
        self.assertRegex(done.stdout, r"\Aranks 0-1: vecadd.cu:\d+\nrank 2: fault \w+.cu:\d+\n")

    def test_the_screen_switches_ranks_by_key(self):
        with Screen(self.folder) as screen:
            screen.expect("rank 1 of 3", "1: fault shapes.cu:36", "0,2: vecadd.cu:9")
            screen.type(")")
            screen.expect(r"vecAddKernel<<<")
