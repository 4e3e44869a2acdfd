"""The host's side of a live program."""

from harness import batch, line_of, program

from gpu.common import GpuTest


class Calls(GpuTest):
    def test_ignored_failures_are_logged_and_expected_results_are_not(self):
        _, log = batch(program("calls"), "run", "info api-errors")
        self.assertEqual(
            [(error["call"], error["name"], error["line"], error["times"]) for error in log["errors"]],
            [
                ("cudaMalloc", "cudaErrorMemoryAllocation", line_of("calls", "@huge"), 3),
                ("cudaSetDevice", "cudaErrorInvalidDevice", line_of("calls", "@device"), 1),
                ("cudaLaunchKernel", "cudaErrorInvalidValue", line_of("calls", "@launch"), 1),
            ],
        )
        details = [error["detail"] for error in log["errors"]]
        self.assertEqual(
            [("99" in detail, "4096" in detail) for detail in details],
            [(False, False), (True, False), (False, True)],
        )

    def test_no_image_for_this_gpu(self):
        other = program("calls", "-g -arch=compute_75 -code=sm_75")
        _, log = batch([other, "stray"], "run", "info api-errors")
        found = [(error["name"], error["line"]) for error in log["errors"]]
        self.assertIn(("cudaErrorNoKernelImageForDevice", line_of("calls", "@launch")), found)

    def test_catch_and_launch_site(self):
        *_, caught, _, _, stop, stack = batch(
            program("calls"),
            "catch api-error",
            "run",
            "catch api-error off",
            "break fill",
            "continue",
            "backtrace",
        )
        self.assertEqual((caught["reason"], caught["line"]), ("api-error", line_of("calls", "@huge")))
        self.assertEqual(stop["reason"], "breakpoint")
        self.assertEqual(
            [frame["line"] for frame in stack["launched_from"]],
            [line_of("calls", "@launch"), line_of("calls", "@good")],
        )

    def test_catch_launch(self):
        *_, first, second, end = batch(program("calls"), "catch launch", "run", "continue", "continue")
        self.assertEqual((first["function"], second["function"], end["reason"]), ("linger", "fill", "exited"))
