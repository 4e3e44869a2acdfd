"""Each harness's first inputs, and the files that they are grafted on, made from the fixtures."""

import lzma
import re
import struct
import subprocess
import tarfile
from pathlib import Path

from diagnosis.corpus import fixture
from dumps.sections import GRIDS, image_of, replaced, section_named, sections, small_dump
from harness import ROOT, SCRATCH, source
from recordings.chunks import STOP, chunks, recording

# A finding's first byte is an index in one of these, so their order and length stay.
VARIABLES = ["frames", "storage", "reassigned", "numba-countdown"]
LINES = ["frames", "optimised", "fault"]
TYPES = ["storage", "frames", "kinds", "numba-countdown", "fault"]
VERSION_1 = (ROOT / "tests/fixtures/version-1.rec").read_bytes()
TRITON = (ROOT / "tests/fixtures/triton.rec").read_bytes()


def quoted_in_tests(pattern):
    texts = (path.read_text() for path in sorted(ROOT.glob("tests/*/*_test.py")))
    return sorted({found for text in texts for found in re.findall(pattern, text)})


def one_section(section, names):
    bases = [small_dump(name) for name in names]
    found = [section_named(image_of(base), section) for base in bases]
    return bases, [bytes([n, pick]) + each for n, each in enumerate(found) for pick in range(0, 256, 37)]


def images():
    bases = [small_dump(name) for name in LINES]
    seeds = []
    for number, image in enumerate(map(image_of, bases)):
        parts = [image[part.offset : part.offset + part.size] for part in sections(image)[1:256]]
        seeds += [bytes([number, index]) + part for index, part in enumerate([image, *parts]) if part]
    return bases, seeds


def recordings():
    bases, seeds = [], []
    for number, whole in enumerate(map(chunks, [VERSION_1, TRITON])):
        stops = [chunk for chunk in whole if chunk[0] == STOP and len(chunk) < 2**16]
        bases.append(recording(chunk for chunk in whole if chunk[0] < STOP))
        for chosen in stops[:2], stops[:5], [b"\1\1\2H1", b"\3\1a\2b\n", *stops[:3], *stops[-2:], b"\5"]:
            seeds.append(bytes([number]) + b"".join(struct.pack("<H", len(c)) + c for c in chosen))
    return bases, seeds


def reports():
    with tarfile.open(ROOT / "tests/fixtures/diagnosis.tar.xz") as archive:
        return [], [archive.extractfile(m).read(8000) for m in archive if not m.name.endswith(".core")]


def fat_binaries():
    def built(*flags):
        subprocess.run(["nvcc", "-w", *flags, source("vecadd"), "-o", SCRATCH / "fat"], check=True)
        return (SCRATCH / "fat").read_bytes()

    forms = ["-fatbin", "-no-compress"], ["-fatbin", "-compress-mode=speed"], ["-c"]
    return [], [built("-lineinfo", f"-arch={a}", *form) for a in ("sm_90", "compute_75") for form in forms]


def expressions():
    texts = quoted_in_tests(r'"(?:print )?([^"\n]{2,60})": "') + quoted_in_tests(r'"print ([^"\n]+)"')
    bases = [small_dump(name) for name in ("storage", "kinds", "numba-kinds")]
    return bases, [bytes([base, 0]) + text.encode() for base in range(len(bases)) for text in texts]


def without_threads(data):
    """Its grid is one that no block belongs to."""
    grids = next(section for section in sections(data) if section.type == GRIDS)
    return replaced(data, grids, bytes(grids.size))


def commands():
    reference = (ROOT / "docs/commands.md").read_text()
    names = re.findall(r"^\| `([a-z][a-z -]+[a-z])[ `]", reference, re.M)
    lines = names + quoted_in_tests(rf'"((?:{"|".join(names)})\b[^"\n]*)"')
    scripts = ["\n".join(lines[start::150]).encode() for start in range(150)]
    bases = [small_dump("storage"), VERSION_1, small_dump("fault"), small_dump("frames")]
    bases += [fixture("overrun.txt").read_bytes(), without_threads(small_dump("stripped"))]
    each_command = [
        bytes([n]) + "\n".join(f"{name}{more}" for name in names).encode()
        for n in range(len(bases))
        for more in ("", " 1")
    ]
    return bases, each_command + [bytes([n % len(bases)]) + script for n, script in enumerate(scripts)]


def keymaps():
    files = [*ROOT.glob("keymaps/*"), *ROOT.glob("tests/fixtures/user-1/[ks]*")]
    lines = [line for path in sorted(files) for line in path.read_text().splitlines()]
    pieces = ["\n".join(lines[start : start + 8]) for start in range(0, len(lines), 8)]
    return [], [piece.encode() for piece in pieces] + [pieces[-1].encode("utf-16")]


def remembered():
    saved = (ROOT / "tests/fixtures/user-1/program.json").read_bytes()
    launch = saved.replace(b'"enabled": false', b'"launch": "col*", "ranks": "0-2", "condition": "x"')
    return [small_dump("divergence")], [b"\0" + saved, b"\0" + launch]


def replies():
    """No edit, and then for each subject a few bytes changed, a cut, and a failure."""
    edits = [struct.pack("<BBHB", n, flags, 8, 2) + b"\1\1" for n in range(24) for flags in (0, 1, 64)]
    return [image_of(small_dump("divergence"))], [b"\0" + edit for edit in [b"", *edits]]


def requests():
    def pair(message, tape):
        return bytes([len(message)]) + message + bytes([len(tape)]) + tape

    def request(kind, number=4, body=b"", tape=b""):
        return pair(struct.pack("<6I5Q", kind, *[0] * 6, 1, 16, number, len(body)) + body, tape)

    one_warp = (
        struct.pack("<IIB", 0, 2, 1)
        + struct.pack("<QQI", 1, 0, 0)
        + struct.pack("<Q6IIII", 1, *[0] * 6, 1, 1, 0)
    )
    stopped = request(5) + request(10, tape=one_warp + bytes(8)) + pair(b"\0\x10\x20\1\1", b"")
    return [], [stopped + request(kind, body=bytes(32), tape=bytes([kind] * 9)) for kind in range(22)]


HARNESSES = {
    "dumps": lambda: ([], [small_dump(name) for name in ("optimised", "stripped", "fault", "pair")]),
    "recordings": recordings,
    "register-map": lambda: one_section(".nv_debug_info_reg_sass", VARIABLES),
    "frames": lambda: one_section(".debug_frame", ["frames", "optimised"]),
    "lines": lambda: one_section(".debug_line", LINES),
    "locations": lambda: one_section(".debug_loc", VARIABLES),
    "entries": lambda: one_section(".debug_info", TYPES),
    "images": images,
    "expressions": expressions,
    "commands": commands,
    "keymaps": keymaps,
    "remembered": remembered,
    "replies": replies,
    "requests": requests,
    "reports": reports,
    "fat-binaries": fat_binaries,
}


def findings(harness):
    """The inputs that once failed, by name."""
    paths = sorted(ROOT.glob(f"tests/fuzz/findings/{harness}/*.xz"))
    return {path.stem: lzma.decompress(path.read_bytes()) for path in paths}


def lay_out(harness, folder):
    """Fills `bases`, `seeds` and `findings` in the folder that the fuzzer is to run in."""
    bases, seeds = HARNESSES[harness]()
    files = {"bases": enumerate(bases), "seeds": enumerate(seeds), "findings": findings(harness).items()}
    for kind, named in files.items():
        Path(folder, kind).mkdir()
        for name, contents in named:
            Path(folder, kind, str(name)).write_bytes(contents)
