"""Runs the C tests in build/tests and the Python suites under tests/, and counts them together."""

import os
import subprocess
import sys
import time
import unittest
from collections import Counter

from harness import BUILD, ROOT
from sanitizers import take_reports

counts = Counter()


def report(verdict, name, detail=""):
    counts[verdict] += 1
    print(f"{verdict:7} {name}" + (f"\n{detail}" if detail else ""), flush=True)


def chosen(name):
    return len(sys.argv) < 2 or any(pattern in name for pattern in sys.argv[1:])


def run_unit(path):
    name = f"unit.{path.name}"
    environment = {**os.environ, "CMOCKA_MESSAGE_OUTPUT": "TAP"}
    done = subprocess.run(
        [path], capture_output=True, text=True, errors="replace", env=environment, cwd=ROOT, timeout=600
    )
    results = [line for line in done.stdout.splitlines() if line.startswith(("ok ", "not ok "))]
    for line in results:
        passed = line.startswith("ok ") and "# SKIP" not in line
        report("passed" if passed else "failed", f"{name}.{line.partition(' - ')[2]}")
    if done.returncode or not results:
        counts["failed"] += all(line.startswith("ok ") for line in results)
        print(f"{name} ended with status {done.returncode}\n{done.stdout}{done.stderr}")


def each_test(suite):
    for item in suite:
        yield from each_test(item) if isinstance(item, unittest.TestSuite) else [item]


def run_python(test):
    result = unittest.TestResult()
    start = time.monotonic()
    unittest.TestSuite([test]).run(result)
    trouble = "\n".join(f"{case}\n{trace}" for case, trace in result.errors + result.failures)
    trouble += take_reports()
    verdict = "failed" if trouble else "skipped" if result.skipped else "passed"
    report(verdict, f"{test.id()} ({time.monotonic() - start:.1f} s)", trouble)


def main():
    take_reports()
    for path in sorted((BUILD / "tests").rglob("*_test")):
        if path.is_file() and chosen(f"unit.{path.name}"):
            run_unit(path)
    for test in each_test(unittest.defaultTestLoader.discover(ROOT / "tests", "*_test.py")):
        if chosen(test.id()):
            run_python(test)
    if late := take_reports():
        report("failed", "a process that outlived its test", late)
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return counts["failed"] > 0 or not counts


if __name__ == "__main__":
    sys.exit(main())
