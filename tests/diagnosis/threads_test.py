"""Divergence and hangs in dumps of hangs.cu and the demos."""

import unittest

from harness import Screen, batch, dump, line_of

from diagnosis.corpus import fixture


def at(mark):
    return line_of("hangs", mark)


def hang(name):
    groups = batch(fixture(f"{name}.core"), "info hang")[0]["groups"]
    return [(each["state"], each["line"], each["threads"], each.get("description")) for each in groups]


def lanes(answer):
    return [(part["state"], part["lanes"]) for part in answer["warp"]]


class Hangs(unittest.TestCase):
    def test_a_warp_that_never_comes(self):
        for build in "G", "O3":
            self.assertEqual(
                hang(f"late_flag-{build}"),
                [
                    ("barrier", at("@barrier"), 128, "threadIdx.x < 64"),
                    ("spinning", at("@poll"), 64, "threadIdx.x >= 64"),
                ],
            )

    def test_a_lane_that_keeps_its_warp_back(self):
        for build in "G", "O3":
            self.assertEqual(
                hang(f"one_lane-{build}"),
                [
                    ("barrier", at("@rest"), 59, "threadIdx.x != 5"),
                    ("spinning", at("@lane"), 1, "threadIdx.x == 5"),
                ],
            )

    def test_a_warp_sync(self):
        self.assertEqual(
            hang("warp_sync-G"),
            [("spinning", at("@odd"), 16, "odd lanes"), ("warp-sync", at("@even"), 16, "even lanes")],
        )

    def test_two_barriers(self):
        self.assertEqual(
            hang("two_barriers-G"),
            [
                ("barrier", at("@first"), 32, "threadIdx.x < 32"),
                ("barrier", at("@second"), 32, "threadIdx.x >= 32"),
            ],
        )

    def test_a_lock_whose_holder_has_exited(self):
        self.assertEqual(hang("kept_lock-G"), [("spinning", at("@lock"), 63, "all threads")])

    def test_a_dump_opens_on_who_waits(self):
        with Screen(fixture("late_flag-G.core")) as screen:
            screen.expect("128 at a barrier, 64 not come", "not come yet, spinning at hangs.cu")


class Divergence(unittest.TestCase):
    def test_every_rule_picks_out_just_its_group(self):
        paths = [fixture(f"{name}-G.core") for name in ("thirds", "one_lane", "warp_sync", "two_callers")]
        for path in *paths, dump("divergence"), dump("reassigned"), dump("cube"):
            groups = batch(path, "info divergence stack")[0]["groups"]
            self.assertEqual(groups, sorted(groups, key=lambda group: -group["threads"]))
            ruled = [group for group in groups if "rule" in group]
            self.assertTrue(ruled, path)
            for group, found in zip(
                ruled, batch(path, *(f"which {group['rule']}" for group in ruled)), strict=True
            ):
                self.assertEqual(
                    (len(found["threads"]), found["threads"][0]), (group["threads"], group["first"])
                )

    def test_by_stack_tells_callers_apart(self):
        by_line, by_stack = batch(fixture("two_callers-G.core"), "info divergence", "info divergence stack")
        self.assertEqual(
            [(group["line"], group["threads"]) for group in by_line["groups"]], [(at("@await"), 64)]
        )
        self.assertEqual(
            [(group["frames"][1]["line"], group["rule"]) for group in by_stack["groups"]],
            [(at("@upper"), "threadIdx.y < 3"), (at("@lower"), "threadIdx.y == 3")],
        )

    def test_the_lanes_of_a_split_warp(self):
        first, _, second = batch(
            fixture("thirds-G.core"), "info divergence", "cuda warp 1", "info divergence"
        )
        self.assertEqual(
            lanes(first),
            [("running", list(range(1, 32, 3))), ("other-branch", [n for n in range(32) if n % 3 != 1])],
        )
        self.assertEqual(lanes(second)[-1], ("exited", list(range(56 - 32, 32))))

    def test_jumping_among_split_warps(self):
        answers = batch(fixture("thirds-G.core"), "split next", "split next", "split previous")
        self.assertEqual([(each["block"][0], each["warp"]) for each in answers], [(1, 0), (0, 0), (1, 0)])
        (answer,) = batch(fixture("late_flag-G.core"), "split next", check=False)
        self.assertIn("no warp of this grid is split", answer["error"])

    def test_the_pane_moves_the_focus(self):
        with Screen(fixture("two_callers-G.core")) as screen:
            screen.command("info divergence stack")
            screen.expect(r"▸ *48 threads at hangs.cu")
            screen.type("j")
            screen.expect(r"\A.*thread \(0,3,0\)")
