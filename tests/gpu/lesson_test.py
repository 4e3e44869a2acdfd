"""The full screen on a live GPU."""

import os
import signal

from harness import DOWN, END, RIGHT, Screen, line_of, program

from gpu.common import GpuTest, wait_for_no_process

BACK_TAB = "\x1b[Z"


class Lesson(GpuTest):
    def test_the_first_lesson_at_the_prompt(self):
        with Screen(program("vecadd")) as screen:
            screen.expect(r"live.*kernel start.*vecAddKernel<<<4,64>>>", r"A +256 ▸ *6 ")
            screen.command("break vecAddKernel")
            screen.expect("bound at vecadd.cu:6")
            screen.command("run")
            screen.expect(r"live.*breakpoint 1.*block \(0,0,0\) thread \(0,0,0\)")
            screen.command("next")
            screen.expect(r"B +32 ▸ *7 ", r"A +224●")
            screen.command("print i")
            screen.expect("i = 0")
            screen.command("cuda block 0 thread 5")
            screen.expect(r"thread \(5,0,0\) +warp 0 lane 5", r"│ +i +\*?5 ")
            screen.command("print threadIdx.x")
            screen.expect(r"threadIdx\.x = 5")
            screen.type("N")
            screen.expect("the past, 1 stop back", r"A +256●▸ *6 ")
            screen.type("n")
            screen.expect(r"live", r"B +32 ▸ *7 ")
            screen.command("continue")
            screen.expect("exited with status 0", r"c\[5\] = 15, c\[249\] = 747")
            screen.type("q")
            self.assertEqual(screen.wait(), 0)
            self.assertTrue(screen.restored)

    def test_a_divergent_kernel_by_keys(self):
        inputs = [i * (i + 1) // 2 % 100 for i in range(128)]
        with Screen(program("divergence")) as screen:
            screen.expect("kernel start")
            screen.type("w")
            screen.expect("step: block")
            screen.type("nnn")
            even = sum(x % 2 == 0 for x in inputs[:64])
            screen.expect(rf"B +{even} ▸ *10 ", rf"C +{64 - even} +13 ")
            x, y = screen.find(r"w1 ")
            row = screen.rows()[y][x + 4 : x + 36]
            self.assertEqual(row.upper(), "".join("C" if value % 2 else "B" for value in inputs[32:64]))
            self.assertIn(set(row), ({"B", "c"}, {"b", "C"}))
            screen.type(RIGHT)
            screen.expect(r"thread \(1,0,0\)", r"▸ *13 ", r"│ +x +1 ")
            screen.click(x + 4 + 3, y)
            screen.expect(r"thread \(35,0,0\)", rf"│ +x +{inputs[35]} ")
            screen.type(BACK_TAB * 2 + DOWN * 6 + "b")
            screen.expect(r"● +16 ")
            screen.type("c")
            screen.expect("breakpoint 1", r"▸ *16 ")
            screen.type("b")
            screen.type("c")
            screen.expect(r"out\[2\] = 3010, out\[3\] = 6003")

    def test_millions_of_blocks(self):
        with Screen(program("shapes"), "huge") as screen:
            screen.expect(r"3000000 blocks, \d+ a cell", "not started")
            screen.type(BACK_TAB + END)
            screen.expect("has not started")
            screen.type("+" * 12)
            screen.expect(r"grid: 3000000 blocks ─")
            screen.type("c")
            screen.expect("cudaSuccess 3000")

    def test_keys_work_while_a_kernel_spins_and_ctrl_c_stops_it(self):
        with Screen(program("waits"), "forever") as screen:
            screen.expect("kernel start", "launched")
            for key, doing in (("n", "stepping"), ("c", "running")):
                screen.type(key)
                screen.expect(doing)
                screen.type("?")
                screen.expect("The map")
                screen.type(" \x03")
                screen.expect(r"live.*interrupted", rf"▸ *{line_of('waits', '@forever')} ")
            screen.type("c")
            screen.expect("running")
            screen.type("q")
            self.assertEqual(screen.wait(), 0)
        wait_for_no_process("waits")

    def test_input_and_output(self):
        with Screen(program("io")) as screen:
            screen.expect("terminal 1")
            screen.command("input 40")
            screen.expect("kernel start")
            screen.type("n")
            screen.expect("device says 40", "device says 41")
            screen.type("c")
            screen.expect("exited with status 7", r"\^\[\[2Jto standard error")

    def test_however_it_ends_nothing_is_left(self):
        for ending in (signal.SIGTERM, signal.SIGKILL, None):
            with self.subTest(ending), Screen("sh", "-c", f"{program('waits')} forever; true") as screen:
                screen.expect("kernel start")
                screen.type("c")
                screen.expect("running")
                if ending:
                    os.kill(screen.pid, ending)
                    self.assertEqual(screen.wait(), 128 + ending)
                    self.assertTrue(screen.restored or ending == signal.SIGKILL)
            wait_for_no_process("waits")
