"""The commands that read many threads, memory and registers, in a batch."""

import csv
import re
import struct
import subprocess
import unittest

from harness import SCRATCH, batch, dump


def last(name, *commands):
    return batch(dump(name), *commands)[-1]


def refusal(name, *commands):
    return batch(dump(name), *commands, check=False)[-1]["error"]


def cells(answer):
    return [row.get("value") for row in answer["values"]]


class Across(unittest.TestCase):
    def test_each_span_lists_its_live_threads_in_order(self):
        warp, block, grid = batch(
            dump("vecadd"), "cuda block 3 thread 40", "across warp i", "across block i", "across grid i"
        )[1:]
        self.assertEqual(cells(warp), [str(i) for i in range(224, 250)])
        self.assertEqual(cells(block), [str(i) for i in range(192, 250)])
        expected = [{"block": [i // 64, 0, 0], "thread": [i % 64, 0, 0], "value": str(i)} for i in range(250)]
        self.assertEqual(grid["values"], expected)

    def test_coordinates_in_three_dimensions(self):
        for row in last("cube", "across grid 100 * b + t")["values"]:
            (bx, by, bz), (tx, ty, tz) = row["block"], row["thread"]
            self.assertEqual(int(row["value"]), 100 * (6 * bz + 3 * by + bx) + 15 * tz + 5 * ty + tx)

    def test_shared_memory_is_each_blocks_own(self):
        self.assertEqual(cells(last("storage", "across grid table[1]")), ["3"] * 40 + ["123"] * 40)

    def test_the_selected_frame_is_used_in_every_thread(self):
        self.assertEqual(
            cells(last("frames", "frame 4", "across block mine")), [str(201 + t) for t in range(64)]
        )

    def test_an_absent_value_has_a_reason(self):
        rows = last("kinds", "across warp 12 / (t - 2)")["values"]
        self.assertEqual(
            rows[2], {"block": [0, 0, 0], "thread": [2, 0, 0], "unavailable": "division by zero"}
        )
        self.assertEqual(rows[5]["value"], "4")

    def test_mistakes(self):
        self.assertIn("did you mean `sum`", refusal("vecadd", "across grid summ"))
        self.assertIn("`warp`, `block` or `grid`", refusal("vecadd", "across i"))
        self.assertIn("no table yet", refusal("vecadd", "table export " + str(SCRATCH / "none.csv")))
        self.assertIn("no such column", refusal("vecadd", "across warp i", "table sort 2"))
        self.assertIn("cannot write", refusal("vecadd", "across warp i", f"table export {SCRATCH}"))

    def test_spreads(self):
        for name, expression, expected in [
            ("kinds", "tint.w", "same in all"),
            ("kinds", "7 - 2 * t", "7-2*tx"),
            ("kinds", "half", "0.5+tx"),
            ("kinds", "position.y", "≈0.1*tx"),
            ("kinds", "ticks", "18446744073709551615-tx"),
            ("kinds", "vast", f"{2**127}…{2**127 + 31}"),
            ("kinds", "out + t", "base+4*tx B"),
            ("kinds", "t % 7", "7 values"),
            ("kinds", "t * t", "0…961"),
            ("kinds", "t == 20 ? 0 : t", "0…31"),
            ("kinds", "odd", "tx, 1 NaN 1 Inf"),
            ("kinds", "0 / t", "rest same, 1 absent"),
            ("kinds", "shape", "many values"),
            ("transpose", "tile[threadIdx.y][threadIdx.x]", "tx+100*ty"),
            ("cube", "t", "tx+5*ty+15*tz"),
        ]:
            focus = "cuda block 0 thread 0"
            self.assertEqual(last(name, focus, f"across block {expression}")["spread"], expected, expression)


class Tables(unittest.TestCase):
    def test_sorting_is_by_number_with_absent_values_last(self):
        rising, falling = batch(
            dump("kinds"), "across warp t, 100 / (t - 3)", "table sort 2", "table sort 2"
        )[1:]
        numbers = sorted(int(100 / (t - 3)) for t in range(32) if t != 3)
        for answer, order in (rising, numbers), (falling, numbers[::-1]):
            self.assertEqual(
                [row["columns"][1].get("value") for row in answer["values"]], [*map(str, order), None]
            )

    def test_export(self):
        path = SCRATCH / "table.csv"
        commands = "across warp -t, row, t", "table remove t", "table add +1 / t", "table add -odd"
        self.assertEqual(last("kinds", *commands, f"table export {path}")["rows"], 32)
        rows = list(csv.reader(path.read_text().splitlines()))
        self.assertEqual(rows[0][5:], ["thread_z", "'-t", "row", "'+1 / t", "'-odd"])
        self.assertEqual(rows[1][6:9], ["0", "{cells = {0, 0, 3}}", ""])
        self.assertEqual(rows[5], [*"000400", "-4", "{cells = {4, -4, 3}}", "0", "'-inf"])


class Which(unittest.TestCase):
    def test_finds_threads_over_the_grid(self):
        answer = last("vecadd", "which i % 100 == 7")
        expected = [{"block": [i // 64, 0, 0], "thread": [i % 64, 0, 0]} for i in (7, 107, 207)]
        self.assertEqual((answer["threads"], answer["unknown"]), (expected, 0))

    def test_counts_those_that_cannot_say(self):
        answer = last("kinds", "which 10 / (t % 8) == 10")
        self.assertEqual(
            ([row["thread"][0] for row in answer["threads"]], answer["unknown"]), ([1, 9, 17, 25], 4)
        )

    def test_jumps_go_round(self):
        jumps = ["match next"] * 3 + ["match previous"] * 2
        answers = batch(dump("vecadd"), "cuda block 1 thread 0", "which i % 100 == 7", *jumps)[2:]
        self.assertEqual([64 * a["block"][0] + a["thread"][0] for a in answers], [107, 207, 7, 207, 107])
        self.assertIn("no live thread is marked", refusal("vecadd", "which i == 7", "which", "match next"))


class Displays(unittest.TestCase):
    def test_follow_the_focus_until_removed(self):
        commands = "display t", "display/x offset", "display later", "undisplay 1", "cuda thread 9", "display"
        offset, later = last("kinds", *commands)["displays"]
        self.assertEqual(offset, {"number": 2, "expression": "offset", "value": "0x6d"})
        self.assertIn("no variable `later`", later["unavailable"])


class Memory(unittest.TestCase):
    def test_x(self):
        bits = struct.unpack("<I", struct.pack("<f", 1.5))[0]
        for command, expected in [
            ("x/3fw in", ["0", "1.5", "3"]),
            ("x in + 1", [f"0x{bits:08x}"]),
            ("x/2dw grid[1]", ["-77", "-78"]),
            ("x/2uh &table[1]", ["123", "0"]),
            ("x/2c text", ["104 'h'", "101 'e'"]),
            ("x/s text", ['"hello"']),
            ("x/2f (unsigned long)weights", ["0.25", "0.5"]),
            ("x/4 8", [None]),
        ]:
            self.assertEqual(cells(last("storage", "cuda block 1 thread 37", command)), expected, command)
        self.assertIn("not an address", refusal("storage", "x element"))
        self.assertIn("as in `x/8fw p`", refusal("storage", "x/3q in"))

    def test_shapes(self):
        for command, expected in [
            ("memory grid", [[77, 78, 79], [-77, -78, -79]]),
            ("memory grid, 4", [[77, 78, 79, -77], [-78, -79]]),
            ("memory inShared[0]@2", [[231], [234]]),
        ]:
            rows = last("storage", "cuda block 1 thread 37", command)["rows"]
            self.assertEqual([[int(cell["value"]) for cell in row] for row in rows], expected)
        self.assertIn("not a pointer or an array", refusal("storage", "memory i"))

    def test_bank_conflicts(self):
        for expression, ways, wavefronts in [
            ("square[t][0]", 32, 32),
            ("padded[t][0]", 1, 1),
            ("square[0][t]", 1, 1),
            ("square[3][5]", 1, 1),
            ("square[0][2 * t]", 2, 2),
            ("square[t % 4][t / 4]", 4, 4),
            ("((char *)square)[t]", 1, 1),
            ("((double *)square)[t]", 1, 2),
            ("((double *)square)[2 * t]", 2, 4),
        ]:
            answer = last("accesses", f"access {expression}")
            self.assertEqual((answer["conflict_ways"], answer["wavefronts"]), (ways, wavefronts), expression)
        banks = [lane["bank"] for lane in last("accesses", "access padded[t][0]")["lanes"]]
        self.assertEqual([(bank - banks[0]) % 32 for bank in banks], list(range(32)))

    def test_sectors(self):
        for index, sectors, least in (
            ("t", 4, 4),
            ("t + 1", 5, 4),
            ("2 * t", 8, 4),
            ("8 * t", 32, 4),
            ("0", 1, 1),
        ):
            answer = last("accesses", f"access in[{index}]")
            self.assertEqual((answer["sectors"], answer["least_sectors"]), (sectors, least), index)

    def test_only_lanes_that_go_together_count(self):
        lanes = last("divergence", "cuda block 0 thread 0", "access in[i]")["lanes"]
        self.assertEqual(
            [lane["lane"] for lane in lanes], [i for i in range(32) if i * (i + 1) // 2 % 2 == 0]
        )
        self.assertIn("not in memory", refusal("divergence", "access i"))


class Registers(unittest.TestCase):
    def test_against_cuda_gdb(self):
        names = ["pc", *(f"R{number}" for number in range(24))]
        script = [f"target cudacore {dump('kinds')}", "cuda thread 5", *(f"p/x ${name}" for name in names)]
        command = ["cuda-gdb", "-q", "-batch", "-nx", *(word for line in script for word in ("-ex", line))]
        expected = re.findall(
            r"^\$\d+ = (\w+)", subprocess.run(command, capture_output=True, text=True).stdout, re.M
        )
        listed, *printed = batch(
            dump("kinds"), "cuda thread 5", "info registers", *(f"p/x ${n}" for n in names)
        )[1:]
        self.assertEqual([row["value"] for row in listed["registers"][: len(names)]], expected)
        self.assertEqual([answer["value"] for answer in printed], expected)
        self.assertEqual(
            [row["value"] for row in listed["registers"] if row.get("holds") == "offset"], [hex(105)]
        )

    def test_by_name(self):
        self.assertEqual(
            [row["name"] for row in last("kinds", "info registers $r4 P0")["registers"]], ["R4", "P0"]
        )
        self.assertIn("no register `R999`", refusal("kinds", "info registers R999"))


class Changes(unittest.TestCase):
    def test_a_dump_declines(self):
        self.assertIn("cannot be changed", refusal("kinds", "set var t = 1"))
        self.assertIn("cannot run or step", refusal("kinds", "watch t"))
        self.assertIn("has started already", refusal("kinds", "await block"))
        self.assertIn("NAME = VALUE", refusal("kinds", "set var t == 1"))
