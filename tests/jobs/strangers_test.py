"""Other users of the machine can see a run's sockets, and must get nothing from them."""

import contextlib
import os
import socket
import struct
import subprocess
import sys
import unittest
from pathlib import Path

from gpu.common import Conversation, processes
from harness import BUILD, batch, wait_until

from jobs.common import MOCK, STRANGERS, as_stranger, folder, job, launcher, mocked, with_strangers

NAME = f"warpsight-test-{os.getpid()}"
ACCEPTS = b"""#include <pthread.h>
#include <sys/socket.h>
static void *serve(void *none) { accept(-1, 0, 0); return none; }
__attribute__((constructor)) static void start(void)
{ pthread_t thread; pthread_create(&thread, 0, serve, 0); pthread_join(thread, 0); }
"""


def line(name, listen=False):
    made = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    made.settimeout(20)
    if listen:
        made.bind(f"\0{name}")
        made.listen()
    else:
        made.connect(f"\0{name}")
    return made


def environment_of(pid):
    entries = Path(f"/proc/{pid}/environ").read_text().split("\0")
    return dict(entry.split("=", 1) for entry in entries if entry)


def with_agent():
    variables = mocked(LD_PRELOAD=f"{STRANGERS}:{BUILD}/agent.so", WARPSIGHT_SOCKET=NAME)
    return subprocess.Popen(job("launch"), env=variables, stdout=subprocess.PIPE, text=True)


class Strangers(unittest.TestCase):
    def test_a_stranger_cannot_join_a_job(self):
        variables = with_strangers(mocked())
        with Conversation(*job("launch", "launch"), env=variables) as talk, line(NAME, listen=True) as bait:
            talk.ask("break vecAddKernel")
            talk.ask("run")
            (pid,) = processes(str(MOCK / "job"))
            with as_stranger(), line(environment_of(pid)["WARPSIGHT_SOCKET"]) as call:
                with contextlib.suppress(ConnectionError):
                    call.send(struct.pack("iii48s68s", os.getpid(), 1, 2, NAME.encode(), b""))
                    self.assertEqual(call.recv(1), b"")
            talk.ask("continue")
            self.assertEqual([rank["pid"] for rank in talk.ask("info ranks")["ranks"]], [pid])
            bait.setblocking(False)
            self.assertRaises(BlockingIOError, bait.accept)

    def test_a_process_tells_a_stranger_nothing(self):
        with as_stranger(), line(NAME, listen=True) as listener, with_agent() as process:
            self.assertEqual(process.communicate(timeout=20)[0], "rank 0 done\n")
            with listener.accept()[0] as call:
                self.assertEqual(call.recv(200), b"")

    def test_a_stranger_cannot_be_a_processes_engine(self):
        with line(NAME, listen=True) as listener, with_agent() as process:
            try:
                with listener.accept()[0] as call:
                    name = call.recv(200)[12:60].rstrip(b"\0").decode()
                    self.assertEqual(call.recv(1), b"")  # it has finished checking us
                with as_stranger(), line(name) as call:
                    self.assertEqual(call.recv(1), b"")
                self.assertIsNone(process.poll())
            finally:
                process.kill()

    def test_a_library_may_accept_while_it_is_being_loaded(self):
        library = folder() / "library.so"
        subprocess.run(
            ["cc", "-shared", "-fPIC", "-pthread", "-xc", "-", "-o", library], input=ACCEPTS, check=True
        )
        loader = [sys.executable, "-c", f"import ctypes; ctypes.CDLL('{library}')"]
        self.assertEqual(batch(loader, "run", env=mocked(), timeout=20)[0]["status"], 0)

    def test_the_folder_for_far_ranks_is_private_and_goes_with_the_run(self):
        cache = folder()
        with Conversation(*launcher(1), *job("launch"), env=mocked(XDG_CACHE_HOME=str(cache))) as talk:
            talk.ask("start")
            self.assertEqual({path.stat().st_mode & 0o077 for path in cache.rglob("*")}, {0})
            talk.ask("kill")
            wait_until(lambda: not any(cache.iterdir()), "the folder is left")
