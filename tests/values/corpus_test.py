"""Every variable in every lane and frame of the -G dumps, against the arithmetic and cuda-gdb.

`python3 -m values.corpus_test`, run in tests/, prints the figures and each kind of disagreement.
"""

import functools
import re
import subprocess
import unittest
from collections import Counter

from harness import SCRATCH, batch, dump, values

from values.kernels import CORPUS, UNSET, Place
from values.notation import matches, unfixed_parts_agree

WRONG, DIFFERENT, MISSING = "wrong here", "differs from cuda-gdb", "absent here, right in cuda-gdb"


def focus(thread):
    return "cuda block ({},{},{}) thread ({},{},{})".format(*thread["block"], *thread["thread"])


def read_ours(name, threads, frames):
    """Yields each frame's thread number, Place and variables."""
    each_frame = [command for n in range(frames) for command in (f"frame {n}", "info args", "info locals")]
    answers = iter(batch(dump(name), *(c for thread in threads for c in (focus(thread), *each_frame))))
    for number, thread in enumerate(threads):
        next(answers)
        for frame in range(frames):
            where, arguments, local = next(answers), next(answers), next(answers)
            place = Place(thread["block"], thread["thread"], frame, where["function"], where["line"])
            yield number, place, values(arguments) | values(local)


def demangled(match):
    return "::".join(re.findall(r"\d+([A-Za-z]+)", match[1]))


def read_theirs(name, threads):
    """cuda-gdb's variables by thread number, frame and name. Its mangled enumerators are forgiven."""
    script = SCRATCH / f"{name}.gdb"
    listing = "frame apply all -c info args\nframe apply all -c info locals"
    script.write_text("".join(f"{focus(t)}\necho THREAD {n}\\n\n{listing}\n" for n, t in enumerate(threads)))
    command = ["cuda-gdb", "-q", "-batch", "-nx", "-ex", f"target cudacore {dump(name)}", "-x", script]
    output = subprocess.run(command, capture_output=True, text=True, errors="replace", check=True).stdout
    found, thread, frame = {}, None, None
    for line in output.splitlines():
        if match := re.match(r"THREAD (\d+)", line):
            thread = int(match[1])
        elif match := re.match(r"#(\d+) ", line):
            frame = int(match[1])
        elif match := re.match(r"(\w+) = (?!<)(.*)", line):
            found[thread, frame, match[1]] = re.sub(r"_ZN(\w+)E", demangled, match[2])
    return found


def judge(ours, theirs, expected):
    """Yields every heading that one value counts under."""
    yield "values"
    if expected is UNSET:
        yield "not assigned yet"
        if theirs and not ours:
            yield "not assigned yet: absent here, leftovers in cuda-gdb"
        elif ours:
            yield "not assigned yet: in memory, so shown as it lies" if "{" in ours else WRONG
        return
    theirs_right = theirs and matches(theirs, expected)
    if ours:
        yield "compared with the arithmetic"
        yield "right here" if matches(ours, expected) else WRONG
    if ours and theirs:
        yield "compared with cuda-gdb"
        if theirs_right:
            yield "same in cuda-gdb" if unfixed_parts_agree(ours, theirs, expected) else DIFFERENT
        else:
            yield "cuda-gdb shows a reference's address" if "@0x" in theirs else "cuda-gdb is wrong"
    elif ours:
        yield "absent only in cuda-gdb"
    elif theirs:
        yield MISSING if theirs_right else "absent here, wrong in cuda-gdb"
    else:
        yield "absent in both"


@functools.cache
def survey(name):
    """The counts, and an example of each heading for each variable."""
    model, live, frames = CORPUS[name]
    threads = batch(dump(name), "across grid 0")[0]["values"]
    assert len(threads) == live, f"{name} has {len(threads)} threads"
    theirs, counts, examples = read_theirs(name, threads), Counter(), {}
    for number, place, ours in read_ours(name, threads, frames):
        expected = model(place)
        assert ours.keys() <= expected.keys(), f"{place} has {ours.keys() - expected.keys()}"
        for variable in expected:
            pair = ours.get(variable), theirs.get((number, place.frame, variable))
            for heading in judge(*pair, expected[variable]):
                counts[heading] += 1
                examples.setdefault((heading, variable), (place, *pair))
    return counts, examples


class Corpus(unittest.TestCase):
    def test_no_value_is_wrong_or_missing(self):
        for name in CORPUS:
            with self.subTest(name):
                counts, examples = survey(name)
                bad = {key: case for key, case in examples.items() if key[0] in (WRONG, DIFFERENT, MISSING)}
                self.assertEqual(bad, {})
                self.assertGreater(counts["same in cuda-gdb"], counts["values"] / 3)


def main():
    for heading, count in sum((survey(name)[0] for name in CORPUS), Counter()).most_common():
        print(f"{count:7} {heading}")
    for name in CORPUS:
        for (heading, variable), (place, ours, theirs) in sorted(survey(name)[1].items()):
            if re.search("wrong|absent|differs|leftovers|address", heading):
                print(f"{name} {place.thread} #{place.frame} {variable}: {heading}")
                print(f"    {ours!s:.50} / {theirs!s:.50}")


if __name__ == "__main__":
    main()
