"""Random expressions, against the C++ compiler's own results. WARPSIGHT_SEED chooses others."""

import json
import os
import random
import subprocess
import unittest

from dumps.capped import written
from dumps.dwarf import Unit
from harness import SCRATCH, dump, warpsight

from values.notation import Real

# As `storage` has them in block 1, thread 37.
DECLARATIONS = """int i = 77, t = 37; char letter = 'z'; unsigned char byte = 237; short small = -77;
bool odd = true; long long wide = (1LL << 40) + 77; double precise = 77 / 8.0; float element = 115.5f;
int grid[2][3] = {{77, 78, 79}, {-77, -78, -79}}, *inLocal = &grid[1][0]; const char *text = "hello";
struct Point { float x, y; int tag; } origin = {1.5f, -2, 9}; float weights[4] = {0.25f, 0.5f, 0.75f, 1};
struct { unsigned x, y, z; } threadIdx = {37, 0, 0}, blockIdx = {1, 0, 0};"""
INTEGERS = r"""i t letter byte small odd wide 0 1 3u 017 0xffffffff 2147483647 4000000000 5ul 'a' sizeof(wide)
2147483648 0x80000000 0x8000000000000000 9223372036854775807 7LL 0b101 1'000 '\n' '\xf0' '\101' true
origin.tag (&origin)->tag threadIdx.x blockIdx.x **grid *inLocal sizeof(grid[0]) sizeof(Point)""".split()
REALS = "precise element 0.1 0.1f 1e3 .5f 2.E-3F 0x1.8p1 origin.y *weights".split()
INTEGER_TYPES = [
    "char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long",
    "unsigned long",
    "bool",
    "signed char",
    "long long",
    "unsigned long long int",
    "size_t",
]

PROGRAM = """#include <cstdio>
#include <type_traits>
template <typename T> void show(T value) {
    if (std::is_floating_point<T>::value) printf("%%zu %%a\\n", sizeof(T), (double)value);
    else if (std::is_signed<T>::value) printf("%%zu %%lld\\n", sizeof(T), (long long)value);
    else printf("%%zu %%llu\\n", sizeof(T), (unsigned long long)value);
}
int main() { %s %s }"""


def integer(pick, depth):
    """Leaves most brackets out, so that precedence decides. Nothing in it is undefined, given -fwrapv."""
    if not depth:
        return pick(INTEGERS)
    a, b, c = (integer(pick, depth - 1) for _ in range(3))
    plain = f"{a} {pick('+ - * & | ^ < <= > >= == != && ||'.split())} {b}"
    shift = f"({pick(INTEGERS)} + {pick(INTEGERS)} {pick(['<<', '>>'])} {pick([0, 1, 7, 31])})"
    others = [f"({a}) {pick('/%')} {pick(['7', '-3', '5u'])}", f"{pick('-+~!')}({a})", f"({a} ? {b} : {c})"]
    others += [
        f"(({a}) {pick(['<<', '>>'])} (({b}) & 31))",
        f"({a}) {pick('/%')} ((({b}) & 255) + 1)",
        f"({a} ? {b} : {c} ? {a} : {b})",
        f"({real(pick, depth - 1)} {pick('< <= == != && ||'.split())} ({a}))",
        f"({pick(INTEGER_TYPES)})({pick(['precise', 'element', '0.1', '.5f'])})",
        through_pointer(pick, f"({a}) & 1", f"({b}) & 1"),
    ]
    return pick([*[plain] * 4, f"({plain})", shift, *[f"({pick(INTEGER_TYPES)})({a})"] * 2, *others])


def through_pointer(pick, m, n):
    """Each index is 0 or 1."""
    pointer = pick([f"grid[{m}]", f"*(grid + ({m}))", f"(&grid[{m}][1])", "inLocal", "text"])
    moved = f"({pointer} + ({n}))"
    forms = [f"({pointer})[{n}]", f"(*{moved})", f"(*(({n}) + {pointer}))", f"({moved} - {pointer})"]
    return pick(
        [*forms, f"({moved} {pick(['==', '>'])} {pointer})", f"((unsigned char *){moved})[0]", f"!{moved}"]
    )


def real(pick, depth):
    if not depth:
        return pick(REALS)
    a, b, n = real(pick, depth - 1), real(pick, depth - 1), integer(pick, 1)
    mixed = [
        f"({n}) {pick('+-*')} {a}",
        f"({a} < ({n}) ? {b} : ({n}))",
        f"(int)element / {pick(REALS)}",
        f"weights[({n}) & 3]",
    ]
    return pick([f"{a} {pick('+-*')} {b}", f"-({a})", f"(float)({n})", f"({a}) / {pick(REALS)}", *mixed])


def promotions(operands):
    forms = "{} - 100", "{} > -1", "-{}", "~{}", "{} / -2", "{} << 1", "{} + 1u", "{} + 1L"
    return [form.format(operand) for operand in operands for form in forms]


def compiled(declarations, expressions):
    source = PROGRAM % (declarations, "".join(f"show({text});\n" for text in expressions))
    flags = ["-w", "-std=c++20", "-fwrapv", "-fsigned-char", "-ffp-contract=off"]
    subprocess.run(
        ["c++", *flags, "-xc++", "-", "-o", SCRATCH / "oracle"], input=source, text=True, check=True
    )
    return [line.split() for line in subprocess.check_output([SCRATCH / "oracle"], text=True).splitlines()]


class AgainstTheCompiler(unittest.TestCase):
    def test_three_thousand_random_expressions(self):
        pick = random.Random(int(os.environ.get("WARPSIGHT_SEED", "4"))).choice
        texts = [make(pick, depth) for make in (integer, integer, integer, real) for depth in (1, 2, 3) * 250]
        self.compare(dump("storage"), "cuda block 1 thread 37", DECLARATIONS, texts)

    def test_bit_fields_are_promoted_by_their_width(self):
        declarations = """struct { unsigned low : 3; int negative : 5; bool flag : 1;
            unsigned long long wide : 40; } bits = {5, -5, true, (1ULL << 36) + 5};"""
        texts = promotions(f"bits.{name}" for name in ("low", "negative", "flag"))
        texts += ["bits.wide - 100", "bits.wide > -1"]  # GCC negates it in 40 bits, against the standard
        self.compare(dump("kinds"), "cuda thread 5", declarations, texts)

    def test_enums_are_promoted_by_their_range(self):
        unit = Unit()
        large = unit.parent(("enum", "Large", 4), ("enumerator", "High", 2**31))
        unit.begin_kernel(large=large, small=unit.parent(("enum", "Small", 4), ("enumerator", "Low", 7)))
        declarations = "enum Large { High = 1u << 31 } large = Large(7); enum Small { Low = 7 } small = Low;"
        self.compare(written(unit.dump()), "frame 0", declarations, promotions(["High", "large", "small"]))

    def compare(self, file, focus, declarations, texts):
        asked = [f"print {form}" for text in texts for form in (text, f"sizeof({text})")]
        (SCRATCH / "asked").write_text("\n".join([focus, *asked]))
        done = warpsight("--batch", "--json", "-x", SCRATCH / "asked", file, timeout=300)
        ours = [json.loads(line).get("value") for line in done.stdout.splitlines()[1:]]
        for text, (size, value), got, got_size in zip(
            texts, compiled(declarations, texts), ours[::2], ours[1::2], strict=True
        ):
            self.assertEqual(got_size, size, text)
            if "x" in value:
                exact = Real(float.fromhex(value), 24 if size == "4" else 53)
                self.assertTrue(exact.matches(got), (text, got, value))
            else:
                self.assertEqual({"true": "1", "false": "0"}.get(got, got.split()[0]), value, text)
