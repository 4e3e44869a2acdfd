"""Breakpoints, faults, and the program as a process, on a live GPU."""

import os

from harness import SCRATCH, at, batch, line_of, program

from gpu.common import ENGINE, Conversation, GpuTest, lines, processes, wait_for_no_process


class Breakpoints(GpuTest):
    def test_names(self):
        names = [
            "math::scale<int, 2>",
            "_ZN4math5scaleIjLi3EEEvPT_",
            "meet",
            "neverLaunched",
            "nestd",
            at("frames", "@host"),
            "twice",
        ]
        commands = [f"tbreak {name}" for name in names]
        answers = batch(program("frames"), *commands, "run", "info breakpoints", *["continue"] * 4)
        stops = [answers[7], *answers[9:12]]
        self.assertEqual(
            [stop["function"] for stop in stops],
            ["twice", "math::scale<int, 2>", "math::scale<unsigned int, 3>", "meet"],
        )
        reasons = [breakpoint["why"] for breakpoint in answers[8]["breakpoints"]]
        self.assertIn("has not been launched", reasons[0])
        self.assertEqual(answers[12]["never_bound"], [4, 5, 6])
        for note, cause in zip(
            answers[12]["notes"], ("not been launched", "did you mean nested", "no device code"), strict=True
        ):
            self.assertIn(cause, note)

    def test_a_kernel_stops_once_a_launch_and_again_after_a_rerun(self):
        answers = batch(
            [program("shapes"), "repeat"],
            "break huge",
            "run",
            "next",
            "continue",
            "continue",
            "continue",
            "run",
            "disable",
            "continue",
        )
        self.assertEqual(
            [answer.get("reason") for answer in answers[1:]],
            ["breakpoint", "step", "breakpoint", "breakpoint", "exited", "breakpoint", None, "exited"],
        )
        self.assertEqual([answers[i]["grid"] - answers[1]["grid"] for i in (3, 4)], [1, 2])

    def test_each_pass_of_a_loop_stops_once(self):
        with Conversation(program("reference")) as talk:
            talk.ask("start")
            self.assertTrue(talk.ask("break reference.cu:8")["bound"])
            self.assertEqual(talk.ask("continue")["thread"], [10, 0, 0])
            self.assertEqual(talk.ask("print balance")["value"], "100")
        with Conversation(program("reduction")) as talk:
            talk.ask("break reduction.cu:12 if t == 0")
            answer, strides = talk.ask("run"), []
            while answer["reason"] == "breakpoint":
                strides.append(talk.ask("print stride")["value"])
                if len(strides) % 2:
                    talk.ask("next")
                answer = talk.ask("continue")
        self.assertEqual(strides, ["64", "32", "16", "8", "4", "2", "1"])

    def test_a_step_in_another_warp_neither_repeats_nor_loses_a_hit(self):
        again = ["print k", "cuda thread 4", "stepi", "continue"]
        answers = batch(program("loop"), "break loop.cu:9 if threadIdx.x == 34", "run", *again * 3, "print k")
        self.assertEqual([answer["value"] for answer in answers if "value" in answer], ["1", "2", "3", "4"])

    def test_a_breakpoint_on_the_current_line_stops_on_the_next_pass(self):
        answers = batch(
            program("loop"),
            "start",
            "cuda thread 4",
            "next 3",
            "break if threadIdx.x == 4",
            "print k",
            "continue",
            "print k",
        )
        self.assertEqual([answers[4]["value"], answers[5]["line"], answers[6]["value"]], ["1", 9, "2"])

    def test_concurrent_kernels(self):
        answers = batch(
            [program("shapes"), "pair"],
            f"tbreak {at('shapes', '@second')}",
            "run",
            "info cuda kernels",
            "cuda kernel 0",
            "print gridDim.x",
            "continue",
        )
        self.assertEqual([kernel["name"] for kernel in answers[2]["kernels"]], ["first", "second"])
        self.assertEqual(lines([answers[3]]), [line_of("shapes", "@first")])
        self.assertEqual((answers[4]["value"], answers[5]["status"]), ("2", 0))

    def test_a_fault(self):
        answers = batch([program("shapes"), "fault"], "run", "next", "continue", check=False)
        self.assertEqual((answers[0]["reason"], answers[0]["line"]), ("fault", line_of("shapes", "@fault")))
        self.assertIn("cannot step after a fault", answers[1]["error"])
        self.assertEqual(answers[2]["reason"], "exited")
        self.assertIn("cannot go on after a fault", answers[2]["notes"][0])
        self.assertNotIn("cudaSuccess", answers.output)


class Process(GpuTest):
    def test_arguments_environment_input_and_status(self):
        (SCRATCH / "input").write_text("20\n")
        environment = {**os.environ, "GREETING": "hello"}
        answers = batch(
            [program("io"), "-ex", "two words"],
            "run",
            f"run 'a b' < {SCRATCH}/input",
            stdin="10\n",
            env=environment,
        )
        self.assertEqual([answer["status"] for answer in answers], [7, 7])
        for text in ("[-ex]", "[two words]", "[hello], terminal 1", "says 11", "[a b]", "says 21", "^[[2J"):
            self.assertIn(text, answers.output)

    def test_programs_with_nothing_to_show_say_why(self):
        self.assertIn("never started CUDA", batch("true", "start")[0]["notes"][0])
        self.assertIn("rebuild with nvcc -G", batch(program("vecadd", "-O3"), "start")[0]["notes"][0])
        self.assertRegex(batch([program("shapes"), "nothing"], "start")[0]["notes"][0], "no kernel")
        answers = batch(program("vecadd", "-O3"), "break vecAddKernel", "run", "next", "stepi", check=False)
        self.assertEqual(answers[1]["reason"], "breakpoint")
        self.assertIn("rebuild with nvcc -G", answers[2]["error"])
        self.assertEqual(answers[3]["offset"], 16)

    def test_a_script_that_runs_two_programs(self):
        answers = batch(
            ["sh", "-c", f"{program('loop')}; {program('vecadd')}"],
            "break triangle",
            "break vecAddKernel",
            "run",
            "continue",
            "continue",
        )
        self.assertEqual(
            [answer.get("function") for answer in answers[2:]], ["triangle", "vecAddKernel", None]
        )

    def test_the_program_or_the_engine_is_killed(self):
        for victim in (program("vecadd"), ENGINE):
            with self.subTest(victim), Conversation(program("vecadd")) as talk:
                talk.ask("start")
                os.kill(processes(victim)[0], 9)
                talk.send("next")
                answer = talk.receive()
                self.assertTrue(answer.get("signal") == 9 or "engine" in answer["error"], answer)
                self.assertEqual(talk.ask("start")["line"], 6)
        wait_for_no_process("vecadd")
