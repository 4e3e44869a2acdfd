"""Spreads, colours, marks and panels on the screen."""

import csv
import unittest

from harness import DOWN, END, RIGHT, SCRATCH, UP, Screen, dump

ESCAPE = "\x1b"


def opened(name, *commands, **options):
    return Screen(*(word for command in commands for word in ("-ex", command)), dump(name), **options)


def select(screen, name):
    screen.click(*screen.find(rf"(?<=│  ){name} "))


class Spreads(unittest.TestCase):
    def test_each_kind(self):
        with opened("kinds", "display t * t", size=(132, 50)) as screen:
            screen.expect(
                r"out +0x\w+ +same in all│",
                r"offset +100 +100\+tx│",
                r"plain +North +2 values│",
                r"odd +0 +tx 1 NaN 1 Inf│",
                r"t \* t +0 +▁[▁-█]{4}[▇█] 0…961│",
            )

    def test_over_the_warp_or_the_block(self):
        with opened("vecadd", "cuda block 0 thread 0", "display i / 32") as screen:
            screen.expect("in block", r"i / 32 +0 +2 values")
            screen.type("W")
            screen.expect("in warp", r"i / 32 +0 +same in all")

    def test_rows_that_scroll_into_view_get_theirs(self):
        with opened("kinds", size=(80, 24)) as screen:
            self.assertNotIn("113.5+3*tx", screen.expect("same in all"))
            screen.type("\t" + END)
            screen.expect(r"sum +113.5 +113.5\+3\*tx")

    def test_a_thread_that_has_not_set_a_variable_does_not_count(self):
        with opened("storage", "cuda block 0 thread 37") as screen:
            screen.click(*screen.find("(?<=▸ )box"))
            screen.expect(r"data +0x\w+ .*32 absent")

    def test_a_display_is_added_and_removed_by_key(self):
        with opened("kinds") as screen:
            screen.type("dt + 1000\r" + RIGHT)
            screen.expect(r"t \+ 1000 +1001 +1000\+tx")
            screen.type("Dd7 * 6\r")
            self.assertNotIn("1000+tx", screen.expect(r"7 \* 6 +42 +same"))


class Colours(unittest.TestCase):
    def test_a_key_colours_by_the_selected_variable_and_back(self):
        with opened("kinds", size=(132, 50)) as screen:
            select(screen, "odd")
            screen.expect(" float, in block ")
            screen.type("v")
            levels = "".join(str(min(8 * t // 31, 7)) for t in range(5, 32))
            screen.expect("by odd", rf"w0  █00!\+{levels}", "min 0 01234567 max 31", r"! NaN ×1  \+ Inf ×1")
            x, y = screen.find("█00!")
            self.assertEqual(len({screen.cell(x + lane, y)[1] for lane in range(1, 32)}), 9)
            screen.type("v")
            screen.expect("by line", "w0  █A{31}")

    def test_categories_and_absent_values_read_without_colour(self):
        with opened("kinds", env={"NO_COLOR": "1"}) as screen:
            screen.type("Vbrush.color\r")
            screen.expect("w0  █(120){10}1", "0 paint::Color::Red ×11", "2 paint::Color::Blue ×10")
            screen.type("V4 / (t % 4)\r")
            screen.expect(r"w0  █210(\?210){7}", r"\? absent ×8", "has none: division")

    def test_a_tile_looks_like_one_and_the_arrows_follow_it(self):
        with opened("transpose", "cuda block 0 thread 0", "colour threadIdx.x > threadIdx.y") as screen:
            screen.type("t" + DOWN + DOWN + RIGHT)
            screen.expect(r"thread \(1,2,0\) has false", "y0  0 (1 ){7}", "y2  0 ██0 (1 ){5}", "y7  (0 ){8}")
            x, y = screen.find("y7  ")
            screen.click(x + 4 + 2 * 5, y)
            screen.expect(r"threadIdx +\(5,7,0\)")


class Marks(unittest.TestCase):
    def test_which_marks_and_a_key_jumps(self):
        with opened("vecadd", "cuda block 0 thread 0") as screen:
            screen.type("/i == 3 || i == 140\r")
            screen.expect("w0  █BB◆B", r"\[◆\] +\S +◆ ", "◆ 1 of 2: i == 3")
            screen.type("mm")
            screen.expect(r"block \(2,0,0\) thread \(12,0,0\)")
            screen.type("M")
            screen.expect(r"block \(0,0,0\) thread \(3,0,0\)")


class Panels(unittest.TestCase):
    def test_the_table_sorts_follows_the_focus_and_exports(self):
        path = SCRATCH / "screen.csv"
        with opened("vecadd", "cuda block 0 thread 0") as screen:
            screen.type("ai, -i\r")
            screen.expect("across block: 64 threads", r"▸\(0,0,0\) +0 +0")
            screen.type(RIGHT + RIGHT + "\r")
            screen.expect("-i ↑", r"\(1,0,0\) +1 +-1 .*\n│▸\(0,0,0\)")
            screen.type(UP)
            screen.expect(r"threadIdx +\(1,0,0\)")
            screen.command("cuda block 1 thread 20")
            screen.expect(r"▸\(20,0,0\) +84 +-84")
            screen.type(f"e{path}\r")
            screen.expect("wrote 64 rows")
            screen.type(ESCAPE)
            screen.expect(r"\A(?![\s\S]*across block: )")
        self.assertEqual(
            [row[6] for row in csv.reader(path.read_text().splitlines())][:3], ["i", "127", "126"]
        )

    def test_memory_as_a_matrix_and_as_a_list(self):
        with opened("accesses", size=(80, 24)) as screen:
            screen.type("xsquare\r")
            screen.expect("memory square: float, shared", r"\[1\] +100 +101 +102")
            screen.type(END + RIGHT)
            screen.expect(r"\[31\] +3101 +3102")
            self.assertNotEqual(screen.cell(*screen.find("3101"))[1], screen.cell(*screen.find("2801"))[1])
            screen.type("\r")
            screen.expect(r"\[2\] 0x\w+ . 2 ")

    def test_access(self):
        with opened("accesses") as screen:
            screen.type("Asquare[t][1]\r")
            screen.expect("32-way bank conflict", "words a bank · 32 ·", r"31 0x\w+ bank 1!")
            screen.type("Ain[2 * t]\r")
            screen.expect("8 sectors of 32 bytes, where 4 would do", r"20 0x\w+ sector 5")

    def test_registers_follow_the_focus(self):
        with opened("kinds") as screen:
            screen.type("R" + RIGHT)
            screen.expect(r"R\d+ +00000065 offset")
            screen.type(RIGHT)
            screen.expect(r"R\d+ +00000066 offset")

    def test_every_panel_survives_dead_threads_and_a_small_window(self):
        with opened("cube", "colour t", "which t < 9", size=(50, 12)) as screen:
            for opening in "across grid t, b", "across warp t", "memory out, 7", "access out[t]", "registers":
                screen.command("cuda block 0 thread 0")
                screen.command(opening)
                screen.type(("\t" + END + DOWN + RIGHT + "\rtz" + UP + "z") * 8)
            screen.resize(132, 40)
            screen.command("cuda block 0 thread (1,1,1)")
            screen.expect(r"t +21 +tx\+5\*ty\+15\*tz")
