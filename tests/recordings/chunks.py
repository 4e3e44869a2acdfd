"""Takes recordings apart and puts them together, as docs/recording-format.md has them."""

import itertools
import struct
import subprocess

HEADER = b"\x89warpsight\r\n" + struct.pack("<I", 1)
ABOUT, IMAGE, SOURCE, STOP, END = range(1, 6)


def zstd(data, *options):
    return subprocess.run(["zstd", "-c", *options], input=data, capture_output=True, check=True).stdout


def content_sizes(frames):
    """Of each frame, from RFC 8878's headers."""
    at = 0
    while at < len(frames):
        flags = frames[at + 4]
        at += 5 if flags & 0x20 else 6
        width = 1 << (flags >> 6)
        yield int.from_bytes(frames[at : at + width], "little") + (256 if width == 2 else 0)
        at += width
        block = 0
        while not block & 1:
            block = int.from_bytes(frames[at : at + 3], "little")
            at += 3 + (1 if block >> 1 & 3 == 1 else block >> 3)
        at += 4 if flags & 4 else 0


def chunks(file):
    frames = file[len(HEADER) :]
    contents = zstd(frames, "-d")
    return [contents[a:b] for a, b in itertools.pairwise([0, *itertools.accumulate(content_sizes(frames))])]


def frame(chunk):
    return zstd(chunk, f"--stream-size={len(chunk)}")


def recording(parts):
    return HEADER + b"".join(map(frame, parts))


def numbers(*values):
    """In ULEB128."""
    out = bytearray()
    for value in values:
        while value > 0x7F:
            out.append(value & 0x7F | 0x80)
            value >>= 7
        out.append(value)
    return bytes(out)
