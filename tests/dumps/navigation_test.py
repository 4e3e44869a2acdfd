"""Choosing threads, kernels and frames in a dump, and listing its source."""

import unittest

from harness import batch, dump, line_of, source


def where(answer):
    return answer["block"], answer["thread"]


def listed(answer):
    return [line["line"] for line in answer["lines"]]


def calls(answer):
    return [(frame["function"], frame["line"], frame["inlined"]) for frame in answer["frames"]]


def frames_line(mark):
    return line_of("frames", mark)


DESCENT = [
    ("descend", frames_line("@bottom"), False),
    *[("descend", frames_line("@recurse"), False)] * 3,
    ("nested", frames_line("@call"), False),
]


class Focus(unittest.TestCase):
    def test_a_coordinate_that_is_not_named_stays(self):
        answers = batch(
            dump("cube"), "cuda block (2,1,1) thread (3,2,1)", "cuda block 1", "cuda thread 1,1", "cuda"
        )
        self.assertEqual(
            [where(answer) for answer in answers],
            [([2, 1, 1], [3, 2, 1]), ([1, 0, 0], [3, 2, 1]), ([1, 0, 0], [1, 1, 0]), ([1, 0, 0], [1, 1, 0])],
        )

    def test_warp_and_lane(self):
        answers = batch(dump("vecadd"), "cuda block 2 thread 3", "cuda warp 1", "cuda lane 7", "print i")
        self.assertEqual([answer["thread"][0] for answer in answers[:3]], [3, 35, 39])
        self.assertEqual(answers[3]["value"], str(2 * 64 + 39))

    def test_hardware_coordinates_lead_back_to_the_thread(self):
        (there,) = batch(dump("vecadd"), "cuda block 2 thread 39")
        (again,) = batch(dump("vecadd"), f"cuda sm {there['sm']} warp {there['warp_slot']} lane 7")
        self.assertEqual(where(again), ([2, 0, 0], [39, 0, 0]))

    def test_a_refusal_says_why_and_keeps_the_focus(self):
        refusals = {
            "cuda block 3": r"no block \(3,0,0\).*\(3,2,2\)",
            "cuda thread (0,3,0)": r"no thread \(0,3,0\).*\(5,3,3\)",
            "cuda thread (4,1,0)": "has exited",
            "cuda warp 1 lane 13": "does not exist",
            "cuda warp 2": "warps 0 to 1",
            "cuda lane 32": "lanes 0 to 31",
            "cuda sm 9999": "SM 9999",
            "cuda kernel 1": "info cuda kernels",
            "cuda thread -1": "cannot read",
            "cuda block (1,": "cannot read",
            "cuda block 4294967296": "cannot read",
        }
        first, *answers, last = batch(dump("cube"), "cuda block 1 thread 2", *refusals, "cuda", check=False)
        for answer in answers:
            self.assertRegex(answer.get("error", ""), refusals[answer["command"]])
        self.assertEqual(where(last), where(first))

    def test_concurrent_kernels(self):
        kernels, start, first, size, second = batch(
            dump("pair"),
            "info cuda kernels",
            "cuda",
            "cuda kernel 0 block 1",
            "print gridDim.x",
            "cuda kernel 1",
        )
        self.assertEqual(
            [
                (kernel["name"], kernel["grid_dim"][0], kernel["block_dim"][0])
                for kernel in kernels["kernels"]
            ],
            [("first", 2, 32), ("second", 1, 64)],
        )
        self.assertEqual(
            (first["function"], first["line"], size["value"]), ("first", line_of("shapes", "@first"), "2")
        )
        for answer in start, second:
            self.assertEqual((answer["function"], answer["line"]), ("second", line_of("shapes", "@second")))

    def test_a_dump_opens_in_its_faulted_warp(self):
        (answer,) = batch(dump("fault"), "frame")
        self.assertEqual((answer["warp"], answer["line"]), (37 // 32, line_of("shapes", "@fault")))


class Frames(unittest.TestCase):
    def test_backtrace(self):
        inlined = [("square", frames_line("@square"), True), ("twice", frames_line("@twice"), True)]
        whole, part = batch(dump("frames"), "backtrace", "bt 2")
        self.assertEqual(calls(whole), inlined + DESCENT)
        self.assertEqual(calls(part), inlined)

    def test_up_and_down_stop_at_the_ends(self):
        commands = ["down", "up", "up 2", "up 99", "up", "down", "frame 7", "frame", "cuda thread 1"]
        answers = batch(dump("frames"), *commands, check=False)
        self.assertEqual([answer.get("frame") for answer in answers], [None, 1, 3, 6, None, 5, None, 5, 0])

    def test_a_name_belongs_to_its_frame(self):
        hidden, _, seen = batch(dump("frames"), "print level", "frame 4", "print level", check=False)
        self.assertRegex(hidden["error"], "level")
        self.assertEqual(seen["value"], "2")

    def test_an_optimised_build_has_frames_and_says_how_to_get_variables(self):
        backtrace, variables, index = batch(
            dump("optimised"), "bt", "info locals", "p blockDim.x", check=False
        )
        self.assertEqual(calls(backtrace), [("twice", frames_line("2 * seed"), True), *DESCENT])
        self.assertRegex(variables["error"], "nvcc -G")
        self.assertEqual(index["value"], "64")


class Listing(unittest.TestCase):
    def test_list_begins_around_the_frame_and_goes_on(self):
        _, first, second = batch(dump("frames"), "frame 6", "list", "list")
        start = frames_line("@call") - 5
        self.assertEqual(listed(first) + listed(second), list(range(start, start + 20)))
        self.assertEqual(
            [line["text"] for line in first["lines"]],
            source("frames").read_text().splitlines()[start - 1 :][:10],
        )

    def test_list_takes_locations(self):
        span, function, unloaded, beyond = batch(
            dump("frames"),
            "list frames.cu:3,5",
            "list descend",
            "list neverLaunched",
            "list 999",
            check=False,
        )
        self.assertEqual(listed(span), [3, 4, 5])
        self.assertIn(frames_line("@descend"), listed(function))
        self.assertIn(frames_line("@never"), listed(unloaded))
        self.assertRegex(beyond["error"], r"only \d+ lines")
