"""Runs libFuzzer on each harness, after its findings so far."""

import argparse
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, SCRATCH

from fuzz.seeds import HARNESSES, lay_out

BUILD = ROOT / "build-fuzz"
LIMITS = ["-timeout=25", "-rss_limit_mb=3000", "-malloc_limit_mb=2048"]  # the sanitizers cost five times over


SANITIZERS = {"ASAN_OPTIONS": "malloc_context_size=6", "UBSAN_OPTIONS": "print_stacktrace=1"}


def fuzz(program, harness, options):
    """Returns whether it found nothing."""
    scratch = Path(tempfile.mkdtemp(dir=SCRATCH))
    kept = BUILD / "harnesses" / harness
    corpus = (kept if options.runs is None else scratch) / "corpus"
    for folder in kept, corpus:
        folder.mkdir(parents=True, exist_ok=True)
    lay_out(harness, scratch)
    length = [f"-max_total_time={options.seconds}"]
    if options.runs is not None:
        length = [f"-runs={options.runs}", "-seed=1"]
    flags = [*LIMITS, *length, "-print_final_stats=1", f"-artifact_prefix={kept}/"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with open(kept / "log", "w") as log:
        status = subprocess.call(
            [program, *flags, *(options.input or [corpus, "seeds", "findings"])],
            cwd=scratch,
            env={**SANITIZERS, **os.environ, "WARPSIGHT_HARNESS": harness},
            stderr=log,
        )
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
    text = (kept / "log").read_text(errors="replace")
    runs, edges = (["0", *re.findall(key + r": (\d+)", text)][-1] for key in ("executed_units", "cov"))
    print(f"{harness:13} {seconds:5.0f} s of CPU, {runs:>9} runs, {edges:>5} edges", flush=True)
    if status:
        print(*[line for line in text.splitlines() if not re.match(r"#\d+\t|INFO|stat::", line)], sep="\n")
    return status == 0


def main():
    parser = argparse.ArgumentParser(prog="tests/fuzz/run")
    parser.add_argument("harness", nargs="*", help=f"all, unless some are named: {' '.join(HARNESSES)}")
    parser.add_argument("--seconds", type=int, default=60, help="for each harness, on its growing corpus")
    parser.add_argument("--runs", type=int, help="instead, so many from the seeds alone, with a fixed seed")
    parser.add_argument("--input", action="append", type=os.path.abspath, help="instead, run this one")
    options = parser.parse_args()
    if unknown := set(options.harness) - set(HARNESSES):
        parser.error(f"no harness {', '.join(unknown)}")
    program = shutil.copy(BUILD / "tests/fuzz/fuzzer", SCRATCH)  # so that it can be built again meanwhile
    clean = [fuzz(program, harness, options) for harness in options.harness or HARNESSES]
    return not all(clean)


if __name__ == "__main__":
    sys.exit(main())
