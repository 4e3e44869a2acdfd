"""What each variable of the dumped kernels holds, worked out from their source.

A model takes a `Place` and returns the frame's variables. One that the thread has not assigned yet is UNSET.
"""

import math
from dataclasses import dataclass

from harness import line_of

from values.notation import Anything, Real

UNSET = object()


@dataclass
class Place:
    block: list
    thread: list
    frame: int
    function: str
    line: int

    def past(self, program, text, value):
        return value if self.line > line_of(program, text) else UNSET


def vecadd(at):
    i = 64 * at.block[0] + at.thread[0]
    return dict(
        a=Anything, b=Anything, c=Anything, n=250, i=i, sum=at.past("vecadd", "float sum", Real(3 * i))
    )


def divergence(at):
    i = 64 * at.block[0] + at.thread[0]
    return {"in": Anything, "out": Anything, "i": i, "x": i * (i + 1) // 2 % 100, "next": UNSET}


def transpose(at):
    (bx, by, _), (tx, ty, _) = at.block, at.thread
    tile = [[[100 * (8 * by + y) + 8 * bx + x for x in range(8)], Anything] for y in range(8)]
    indices = dict(x=8 * bx + tx, y=8 * by + ty, column=8 * by + tx, row=8 * bx + ty)
    return {"in": Anything, "out": Anything, "tile": tile} | indices


def cube(at):
    (bx, by, bz), (tx, ty, tz) = at.block, at.thread
    return dict(out=Anything, t=(tz * 3 + ty) * 5 + tx, b=(bz * 2 + by) * 3 + bx)


def fault(at):
    return dict(out=Anything, target="0x0" if at.thread[0] == 37 else Anything)


def storage(at):
    t, first = at.thread[0], 40 * at.block[0]
    i, shift = first + t, [Real(7), Real(8), 9]
    return {
        "in": Anything,
        "out": Anything,
        "shift": shift,
        "big": 1 << 40,
        "flag": True,
        "table": [3 * (first + k) for k in range(40)],
        "centre": [Real(at.block[0]), Real(2), 3],
        "t": t,
        "i": i,
        "letter": ord("a") + i % 26,
        "byte": 200 + t,
        "small": -i,
        "odd": i % 2 == 1,
        "wide": (1 << 40) + i,
        "precise": Real(i / 8, 53),
        "element": Real(1.5 * i),
        "color": "Color::Green" if i % 2 else "Color::Blue",
        "grid": [i, i + 1, i + 2, -i, -i - 1, -i - 2],
        "box": at.past("values", "Box box", [Real(1.5 * i), Real(1), i, shift, "box", Anything]),
        "inLocal": at.past("values", "int *inLocal", Anything),
        "inShared": at.past("values", "int *inLocal", Anything),
        "inConstant": at.past("values", "float *inConstant", Anything),
        "text": at.past("values", "char *text", Anything),
    }


def reassigned(at):
    """The even lanes stand before the `else` side; the odd ones have run theirs."""
    t = at.thread[0]
    other = 10 * t + 1000
    numbers = dict(t=t, other=other, x=other if t % 2 else 10 * t, unused=7 * t, sum=UNSET)
    return {"in": Anything, "out": Anything} | numbers


def frames(at):
    t, level = at.thread[0], at.frame - 2
    seed = t + 3
    if at.function == "square":
        return dict(side=2 * seed, area=4 * seed * seed)
    if at.function == "twice":
        return dict(seed=seed, doubled=2 * seed, squared=UNSET)
    if at.function == "descend":
        return dict(level=level, visits=4, carried=seed - level, mine=99 * level + seed, below=UNSET)
    return dict(out=Anything, t=t, visits=4, result=UNSET, extra=UNSET)


def kinds(at):
    """The lambda has counted once by each of the three stops."""
    t = at.thread[0]
    closure = [100 + t, t + 1]
    if at.function.endswith("operator()"):
        return dict(this=Anything, x=5)
    if at.function.startswith("apply"):
        return dict(function=closure, argument=5)
    if at.function == "Shape::perimeter":
        return dict(this=Anything, extra=1, length=Real(2.5))
    flags = [name for bit, name in enumerate(["Read", "Write", "Run"]) if t >> bit & 1]
    real_bits = 0 if t == 0 else (126 + t.bit_length() << 23) + (t << 24 - t.bit_length()) - (1 << 23)
    return {
        "out": Anything,
        "tint": [Real(k) for k in (1, 2, 3, 4)],
        "t": t,
        "plain": "South" if t % 2 else "North",
        "flags": f"({' | '.join(flags)})" if len(flags) > 1 else flags[0] if flags else 0,
        "brush": ["paint::Brush::Flat", "paint::Color::" + ["Red", "Green", "Blue"][t % 3]],
        "bits": [t % 8, -(t % 16), t % 2 == 1, (1 << 36) + t],
        "pun": [Real(t), real_bits],
        "tagged": [1, t << 16 | 7, 7, t],
        "shape": [t, Real(0.5), 4],
        "row": [t, -t, 3],
        "array": [t, 2 * t, 3 * t],
        "ticks": (1 << 64) - 1 - t,
        "huge": -(t + 1 << 100),
        "vast": (1 << 127) + t,
        "half": Real(t + 0.5, 11),
        "pair": [Real(t, 11), Real(0.1, 11)],
        "brain": Real(-1.5 * t, 8),
        "e4m3": Real(0.25 * (t % 8), 4),
        "e5m2": Real(-2 * (t % 4), 3),
        "position": [Real(t), Real(Real(0).rounded(0.1) * t), Real(1e10)],
        "pixel": [t, ord("a"), 0, 255],
        "odd": Real({3: math.nan, 4: math.inf}.get(t, t)),
        "alias": 4,
        "offset": 100 + t,
        "counter": t + 1,
        "add": closure,
        "sum": at.past("types", "float sum", Real(113.5 + 3 * t)),
    }


def accesses(at):
    rows = [[Real(100 * t + k) for k in range(32)] for t in range(32)]
    shared = dict(square=rows, padded=[[row, Anything] for row in rows])
    return {"in": Anything, "out": Anything, "t": at.thread[0]} | shared


# Each dump's model, its live threads, and the frames that each of them has.
CORPUS = {
    "vecadd": (vecadd, 250, 1),
    "divergence": (divergence, 128, 1),
    "transpose": (transpose, 256, 1),
    "cube": (cube, 12 * 41, 1),
    "fault": (fault, 64, 1),
    "storage": (storage, 80, 1),
    "reassigned": (reassigned, 32, 1),
    "frames": (frames, 64, 7),
    "kinds": (kinds, 32, 1),
    "lambda": (kinds, 32, 3),
    "method": (kinds, 32, 2),
    "accesses": (accesses, 32, 1),
}
