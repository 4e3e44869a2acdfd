"""Several processes, other hosts, and processes that were started without warpsight."""

import contextlib
import os
import re
import signal
import socket
import subprocess
from pathlib import Path

from harness import at, batch, line_of, program, wait_until
from jobs.common import as_stranger, folder, launcher, sshd, with_strangers

from gpu.common import ENGINE, Conversation, GpuTest, processes, wait_for_no_process

AS_ROOT = {**os.environ, "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def places(answer):
    return [rank["place"] for rank in answer["ranks"]]


class Jobs(GpuTest):
    def tearDown(self):
        wait_for_no_process("ranks")

    def test_mpirun_ranks_take_turns_on_one_gpu(self):
        answers = batch(
            ["mpirun", "-n", "4", "--oversubscribe", program("ranks")],
            f"break {at('ranks', '@choose')}",
            "run",
            "next",
            "print mine",
            "rank 1",
            "next",
            "cuda thread 3",
            "print mine",
            "rank 3",
            "print mine",
            "info ranks",
            "continue",
            env=AS_ROOT,
        )
        choose, odd, store = (at("ranks", mark) for mark in ("@choose", "@odd", "@store"))
        self.assertEqual(places(answers[1]), [choose] * 4)
        self.assertEqual([answers[i]["value"] for i in (3, 7, 9)], ["0", "103", "300"])
        self.assertEqual(places(answers[10]), [store, odd, choose, choose])
        self.assertEqual(answers[11]["status"], 0)
        self.assertEqual(sorted(re.findall(r"rank \d: (-?\d+)", answers.output)), ["-103", "203", "3", "303"])

    def test_torchrun(self):
        *_, stop, value = batch(
            ["torchrun", "--standalone", "--nproc-per-node=2", "--no-python", program("ranks")],
            "break share rank 1",
            "run",
            "print rank",
        )
        self.assertEqual((stop["rank"], value["value"]), (1, "1"))

    def test_a_rank_dies_and_another_is_on_another_host(self):
        numbered = ["sh", "-c", f"RANK=$PMI_RANK exec {program('ranks')} die"]
        with sshd({"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", "")}) as (path, _):
            *_, stop, _, step, value = batch(
                launcher(3, 1) + numbered,
                "break share",
                "run",
                "rank 1",
                "next",
                "print mine",
                env={**os.environ, "PATH": path},
            )
            self.assertEqual(places(stop), [at("ranks", "@mine")] * 2 + ["signal 11"])
            self.assertEqual((step["line"], value["value"]), (line_of("ranks", "@choose"), "100"))
            *_, value, end = batch(
                ["--host", "far", program("ranks")],
                "start",
                "cuda thread 9",
                "next",
                "print mine",
                "continue",
                env={**os.environ, "PATH": path},
            )
            self.assertEqual((value["value"], end["status"]), ("9", 0))

    def test_the_drivers_own_socket_turns_strangers_away(self):
        with Conversation(program("vecadd"), env=with_strangers(os.environ)) as talk:
            talk.ask("start")
            (engine,) = processes(ENGINE)
            name = re.search(rf"@(nv_target_process_{engine}_\d+)", Path("/proc/net/unix").read_text())[1]
            with as_stranger(), socket.socket(socket.AF_UNIX) as call:
                call.settimeout(5)
                call.connect(f"\0{name}")
                self.assertEqual(call.recv(1), b"")
            self.assertEqual(talk.ask("continue")["status"], 0)

    def test_visible_devices(self):
        stop, hidden = (
            batch(program("ranks"), "start", env={**os.environ, "CUDA_VISIBLE_DEVICES": each}, check=False)[0]
            for each in ("0", "7")
        )
        self.assertEqual(stop["reason"], "breakpoint")
        self.assertNotEqual(hidden.get("reason"), "breakpoint")

    def test_gdb_can_hold_the_same_process(self):
        with Conversation(program("ranks")) as talk:
            talk.ask("start")
            pid = talk.ask("info ranks")["ranks"][0]["pid"]
            held = subprocess.run(
                ["gdb", "-q", "-batch", "-p", str(pid), "-ex", "bt"],
                capture_output=True,
                text=True,
                timeout=25,
            )
            self.assertRegex(held.stdout, r"main .*ranks.cu:\d+")
            self.assertEqual(talk.ask("next")["line"], line_of("ranks", "@choose"))
            self.assertEqual(talk.ask("continue")["status"], 0)


class Attach(GpuTest):
    @contextlib.contextmanager
    def stuck(self):
        """Gives its pid. Afterwards it must run to its proper end."""
        go = folder() / "go"
        with subprocess.Popen([program("stuck"), go], stdout=subprocess.PIPE, text=True) as job:
            try:
                job.stdout.readline()
                yield str(job.pid)
                go.touch()
                self.assertEqual(job.communicate(timeout=8)[0], "result 0, out[7] 107\n")
            finally:
                job.kill()

    def test_attach_dump_detach_and_again(self):
        core = folder() / "stuck.core"
        with self.stuck() as pid:
            for commands in ([f"generate-core-file {core}", "detach"], [f"break {at('stuck', '@after')}"]):
                with Conversation("attach", pid) as talk:
                    self.assertEqual(talk.receive().get("line"), line_of("stuck", "@spin"))
                    talk.ask("cuda thread 7")
                    self.assertEqual(talk.ask("print mine")["value"], "107")
                    for command in [*commands, "quit"]:
                        talk.ask(command)
                    talk.process.wait()
        seen = subprocess.run(
            [
                "cuda-gdb",
                "-q",
                "-batch",
                "-ex",
                f"target cudacore {core}",
                "-ex",
                "cuda thread 7",
                "-ex",
                "print mine",
            ],
            capture_output=True,
            text=True,
            timeout=30,
        )
        self.assertIn("= 107", seen.stdout)

    def test_the_job_runs_on_when_warpsight_is_killed(self):
        with self.stuck() as pid, Conversation("attach", pid) as talk:
            self.assertTrue(talk.receive()["ok"])
            talk.process.kill()

    def test_the_job_runs_on_when_its_engine_is_told_to_end(self):
        with self.stuck() as pid, Conversation("attach", pid) as talk:
            self.assertTrue(talk.receive()["ok"])
            os.kill(*processes(ENGINE), signal.SIGTERM)
            wait_until(lambda: not processes(ENGINE), "the engine is left")
