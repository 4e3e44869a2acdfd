"""`info cuda ...`, held against the shapes of the launches."""

import math
import unittest

from harness import batch, dump, line_of


def covered(answer):
    return sum(run["count"] for run in answer["threads"])


class Listings(unittest.TestCase):
    def test_every_level_counts_the_same_threads(self):
        devices, kernels, blocks, threads = batch(
            dump("cube"), *(f"info cuda {what}" for what in ("devices", "kernels", "blocks", "threads"))
        )
        live = len(batch(dump("cube"), "across grid 1")[0]["values"])
        (device,) = devices["devices"]
        self.assertEqual((device["architecture"], device["kernels"], device["threads"]), (90, 1, live))
        self.assertEqual(len(blocks["blocks"]), math.prod(kernels["kernels"][0]["grid_dim"]))
        self.assertEqual(sum(block["threads"] for block in blocks["blocks"]), live)
        self.assertEqual(covered(threads), live)
        self.assertEqual([block["current"] for block in blocks["blocks"]].count(True), 1)

    def test_threads_at_one_address_are_one_run(self):
        (run,) = batch(dump("stripped"), "info cuda threads")[0]["threads"]
        self.assertEqual(
            [run[key] for key in ("block", "thread", "to_block", "to_thread", "count")],
            [[0, 0, 0], [0, 0, 0], [3, 0, 0], [63, 0, 0], 256],
        )

    def test_lanes_of_a_split_warp(self):
        lanes, pc = batch(dump("divergence"), "info cuda lanes", "print $pc")
        active = [lane for lane in lanes["lanes"] if lane["state"] == "active"]
        self.assertEqual([lane["lane"] for lane in lanes["lanes"]], list(range(32)))
        self.assertEqual({(lane["pc"], lane["line"]) for lane in active}, {(pc["value"], 10)})
        self.assertLess(len(active), 32)

    def test_arguments_narrow_a_listing_and_leave_the_focus(self):
        answers = batch(
            dump("vecadd"),
            "info cuda threads block 2",
            "info cuda threads block 2 warp 1",
            "info cuda threads block 2 thread 39",
            "info cuda lanes block 1 warp 1",
            "info cuda warps block 1",
            "cuda",
        )
        self.assertEqual([covered(answer) for answer in answers[:3]], [64, 32, 1])
        self.assertEqual(answers[2]["threads"][0]["line"], line_of("vecadd", "c[i] ="))
        self.assertEqual(answers[3]["lanes"][7]["thread"], [39, 0, 0])
        self.assertEqual(
            [(warp["warp"], warp["current"]) for warp in answers[4]["warps"]], [(0, False), (1, False)]
        )
        self.assertEqual(answers[5]["block"], [0, 0, 0])

    def test_refusals(self):
        wrong, early = (
            batch(dump("vecadd"), "info cuda lanes block 9", check=False),
            batch("/bin/true", "info cuda blocks", check=False),
        )
        self.assertIn("no block (9,0,0)", wrong[0]["error"])
        self.assertIn("not running", early[0]["error"])
