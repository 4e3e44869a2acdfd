"""Reads a value in gdb's notation as a flat list of its scalars, and compares it with an expected one."""

import math
import re
from dataclasses import dataclass

TOKEN = re.compile(
    r"""<repeats\ (?P<times>\d+)\ times>
      | (?:<[^=]*?>|\w+)\ =[ ]
      | @0x[0-9a-f]+:[ ]
      | (?P<open>\{) | (?P<close>\}) | ,\ | (?P<cut>\.\.\.)
      | (?P<character>-?\d+)\ '(?:\\\d+|\\.|[^\\])'
      | (?P<pointer>@?0x[0-9a-f]+)(?:\ <.*?>(?=[,}]|$))?(?:\ "(?:\\.|[^"\\])*"(?:\.\.\.)?)?
      | "(?P<string>(?:\\.|[^"\\])*)"
      | (?P<word>(?:\([^)]*\)|[^,{}\ .]|\.(?!\.))+)
      | \ """,
    re.X,
)


def scalars(text):
    """They end in ... if the text was cut short."""
    found, starts, latest, at = [], [], 0, 0
    while at < len(text):
        token = TOKEN.match(text, at)
        assert token, f"cannot read {text[at:]!r} in {text!r}"
        at, kind = token.end(), token.lastgroup
        if kind == "cut":
            return [*found, ...]
        if kind == "open":
            starts.append(len(found))
        elif kind == "close":
            latest = starts.pop()
        elif kind == "times":
            found += found[latest:] * (int(token["times"]) - 1)
        elif kind:
            latest = len(found)
            found.append(token[kind].replace("\\000", "") if kind == "string" else token[kind])
    return found


@dataclass
class Real:
    """A number in a format with so many significant bits."""

    value: float
    bits: int = 24

    def rounded(self, number):
        fraction, exponent = math.frexp(number)
        return math.ldexp(round(fraction * 2**self.bits), exponent - self.bits)

    def matches(self, text):
        if not math.isfinite(self.value):
            return text.startswith(str(self.value))
        return bool(re.fullmatch(r"[-+.\de]+", text)) and self.rounded(float(text)) == self.rounded(
            self.value
        )


class Anything:
    """An address, which the kernel's arithmetic does not fix, or padding that it never writes."""


def flat(expected):
    return [leaf for item in expected for leaf in flat(item)] if isinstance(expected, list) else [expected]


def scalar_matches(text, expected):
    if isinstance(expected, Real):
        return expected.matches(text)
    return expected is Anything or text == (
        str(expected).lower() if isinstance(expected, bool) else str(expected)
    )


def matches(text, expected):
    found, wanted = scalars(text), flat(expected)
    if found[-1] is ...:
        found, wanted = found[:-1], wanted[: len(found) - 1]
    return len(found) == len(wanted) and all(map(scalar_matches, found, wanted))


def unfixed_parts_agree(ours, theirs, expected):
    pairs = zip(scalars(ours), scalars(theirs), flat(expected), strict=False)
    return all(a == b for a, b, wanted in pairs if wanted is Anything and ... not in (a, b))
