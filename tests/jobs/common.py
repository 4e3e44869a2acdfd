"""Jobs of several processes and hosts, on the mock driver of tests/mock. The GPU suite shares the sshd."""

import contextlib
import functools
import getpass
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BUILD, ROOT, SCRATCH, source, wait_until

MOCK = BUILD / "tests/mock"
STRANGERS = MOCK / "libstrangers.so"

# It reaps its ranks only when all have ended, which leaves time to read their statuses.
LAUNCHER = f"""#!{sys.executable}
import os, shlex, subprocess, sys
count, far, command = int(sys.argv[1]), sys.argv[2].split(","), sys.argv[3:]
ranks = []
for rank in range(count):
    own = {{"PMI_RANK": str(rank), "PMI_SIZE": str(count)}}
    if str(rank) in far:
        own |= {{name: os.environ[name] for name in ("LD_PRELOAD", "WARPSIGHT_FOLDER")}}
        line = shlex.join(["env", *(f"{{name}}={{value}}" for name, value in own.items()), *command])
        ranks.append(subprocess.Popen(["ssh", "far", line], stdin=subprocess.DEVNULL))
    else:
        ranks.append(subprocess.Popen(command, env=os.environ | own))
for rank in ranks:
    os.waitid(os.P_PID, rank.pid, os.WEXITED | os.WNOWAIT)
sys.exit(any([rank.wait() for rank in ranks]))
"""


def folder():
    return Path(tempfile.mkdtemp(dir=SCRATCH))


def script(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return str(path)


def launcher(count, *far):
    """Stands for srun: starts so many ranks, the `far` ones through ssh."""
    return [script(folder() / "srun", LAUNCHER), str(count), ",".join(map(str, far))]


@functools.cache
def kernel():
    """The cubin of demos/vecadd.cu, and the number of its kernel's section."""
    path = folder() / "vecadd.cubin"
    subprocess.run(["nvcc", "-G", "-cubin", "-arch=sm_90", source("vecadd"), "-o", path], check=True)
    sections = subprocess.run(["readelf", "-SW", path], capture_output=True, text=True).stdout
    return str(path), re.search(r"\[ *(\d+)\] \.text\.", sections)[1]


def job(*steps, devices=1):
    return [str(MOCK / "job"), *kernel(), str(devices), *steps]


def job_line(mark):
    lines = (ROOT / "tests/mock/job.c").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if f"/* {mark} */" in line)


@functools.cache
def mock_variables():
    return {"LD_LIBRARY_PATH": str(MOCK), "MOCK_FOLDER": str(folder())}


def mocked(**more):
    return {**os.environ, **mock_variables(), **more}


def with_strangers(variables):
    """An environment in which a process under `as_stranger` seems to be another user's."""
    sanitizer = variables.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return {**variables, "LD_PRELOAD": str(STRANGERS), "ASAN_OPTIONS": sanitizer}


@contextlib.contextmanager
def as_stranger():
    comm = Path("/proc/self/comm")
    own = comm.read_text().strip()
    comm.write_text("stranger")
    try:
        yield
    finally:
        comm.write_text(own)


@contextlib.contextmanager
def sshd(variables):
    """Starts one on loopback. Gives a PATH whose `ssh` takes every host to it, and a log of that's calls."""
    home = folder()
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home / key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    exports = "".join(f"export {name}='{value}'\n" for name, value in variables.items())
    shell = script(
        home / "shell",
        f'#!/bin/sh\necho a chatty login script\n{exports}exec sh -c "$SSH_ORIGINAL_COMMAND"\n',
    )
    (home / "server").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {home}/host\nAuthorizedKeysFile {home}/user.pub\n"
        f"PidFile none\nStrictModes no\nPasswordAuthentication no\nForceCommand {shell}\n"
    )
    (home / "client").write_text(
        f"Host *\nHostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\nIdentityFile {home}/user\n"
        "StrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nLogLevel ERROR\n"
    )
    script(
        home / "ssh",
        f'#!/bin/sh\necho "$*" >>{home}/calls\nexec {shutil.which("ssh")} -F {home}/client "$@"\n',
    )
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    program = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    with subprocess.Popen([program, "-D", "-E", home / "log", "-f", home / "server"]) as server:
        try:
            wait_until(lambda: (home / "log").exists() and "listening" in (home / "log").read_text(), "sshd")
            yield f"{home}:{os.environ['PATH']}", home / "calls"
        finally:
            server.terminate()
