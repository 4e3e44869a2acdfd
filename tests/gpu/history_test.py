"""History and recording on a live GPU."""

from harness import SCRATCH, at, batch, line_of, program, warpsight

from gpu.common import Conversation, GpuTest, census, lines


def record(name, *options, arguments=()):
    path = SCRATCH / f"{name}.rec"
    done = warpsight("record", "-o", path, *options, program(name), *arguments)
    assert done.returncode == 0 and "source code" in done.stderr, done.stderr
    return path


def walk(target, opening, command, looks):
    """Steps one thread until it exits: its line and the chosen locals at each stop."""
    with Conversation(*target) as talk:
        for line in opening:
            answer = talk.ask(line)
        seen = []
        while not answer.get("thread_exited"):
            variables = talk.ask("info locals")["variables"]
            shown = {v["name"]: v.get("value") for v in variables if v["name"] in looks}
            seen.append((answer["function"], answer["line"], shown))
            answer = talk.ask(command)
    return seen


class History(GpuTest):
    def test_back_and_forward_again(self):
        looks = ["info divergence", "info locals", "print out[i]"]
        commands = [
            "start",
            "cuda thread 2",
            "next 3",
            "next",
            "next",
            "next",
            "reverse-next 2",
            *looks,
            "cuda block 1 thread 0",
            "print threadIdx.x",
        ]
        answers = batch(
            program("divergence"),
            *commands,
            "cuda block 0 thread 3",
            "print x",
            "continue",
            "continue",
            "reverse-next",
            "print x",
            "history next",
        )
        self.assertEqual((answers[6]["line"], answers[6]["past"]), (14, True))
        self.assertEqual(census(answers[7])[6], 96)
        self.assertEqual([v["value"] for v in answers[8]["variables"]], ["2", "3", "10"])
        self.assertEqual(answers[9]["value"], "0")
        self.assertEqual(answers[13]["unavailable"], "not kept at this stop")
        self.assertEqual((answers[14]["line"], answers[14]["past"]), (17, False))
        self.assertEqual(answers[15]["reason"], "exited")
        self.assertEqual((answers[16]["line"], answers[17]["value"]), (17, "3"))
        self.assertEqual([entry.get("value") for entry in answers[18]["values"]][3:5], [None, "10"])

    def test_the_past_leaves_the_present_alone(self):
        path = SCRATCH / "from-the-past.rec"
        commands = ["break 12", "run", "next", "next", "reverse-continue", "info breakpoints", f"save {path}"]
        answers = batch(program("reduction"), *commands)
        self.assertEqual((answers[4]["line"], answers[5]["breakpoints"][0]["hits"]), (12, 1))
        answers = batch(path, "timeline end", "cuda thread 99", "print t")
        self.assertEqual(answers[2]["value"], "99")

    def test_saving_a_history(self):
        path = SCRATCH / "saved.rec"
        batch(program("reduction"), "start", "next 3", f"save {path}")
        answers = batch(
            path, "next 3", "cuda thread 99", "print t", "print partial[t]", "print in[t]", "reverse-next"
        )
        self.assertEqual([answer["value"] for answer in answers[2:5]], ["99", "100", "100"])
        self.assertEqual(lines([answers[0], answers[5]]), [10, 9])


class Recording(GpuTest):
    def test_a_recording_replays_the_live_run(self):
        for name, kernel, thread, command, looks in [
            ("reduction", "reduce", 3, "next", {"t", "stride"}),
            ("frames", "nested", 37, "step", {"t", "mine", "below", "result", "extra", "doubled", "area"}),
            ("frames", "hidden", 8, "next", {"x", "k"}),
        ]:
            with self.subTest(kernel):
                opening = [f"tbreak {kernel}", "run", f"cuda thread {thread}"]
                replayed = walk([record(name, "--kernel", kernel)], opening, command, looks)
                self.assertGreater(len(replayed), 10)
                self.assertEqual(replayed, walk([program(name)], opening, command, looks))

    def test_every_kind_of_memory(self):
        looks = [
            "*inLocal",
            "*inShared",
            "*inConstant",
            "text[1]",
            "box.data[0]",
            "origin.x",
            "config::depth",
            "spare[t]",
            "big",
        ]
        answers = batch(
            record("values"),
            f"break {at('values', '@stop')}",
            "continue",
            "cuda block 1 thread 3",
            *[f"print {look}" for look in looks],
        )
        self.assertEqual(
            [answer.get("value") for answer in answers[3:]],
            ["-43", "129", "1", "101 'e'", "64.5", "1.5", "12", "21.5", str(1 << 40)],
        )

    def test_a_block_that_starts_late(self):
        path = record("shapes", "--blocks", "(1000,2,0)", arguments=["huge"])
        answers = batch(path, "next", "print b", "cuda block 0", "continue", check=False)
        self.assertEqual(answers[1]["value"], "5000")
        self.assertIn("not kept", answers[2]["error"])
        self.assertEqual(answers[3]["status"], 0)

    def test_a_fault_ends_the_recording(self):
        answers = batch(record("shapes", arguments=["fault"]), "continue")
        self.assertEqual((answers[0]["reason"], answers[0]["line"]), ("fault", line_of("shapes", "@fault")))

    def test_an_endless_kernel_and_an_unknown_one(self):
        done = warpsight("record", "-o", SCRATCH / "endless.rec", "--stops", "5", program("waits"), "forever")
        self.assertIn("ends early", done.stderr)
        self.assertIn("ends here", batch(SCRATCH / "endless.rec", "continue")[0]["notes"][0])
        done = warpsight("record", "-o", SCRATCH / "none.rec", "--kernel", "triangel", program("loop"))
        self.assertEqual((done.returncode, (SCRATCH / "none.rec").exists()), (1, False))
        self.assertIn("did you mean triangle", done.stderr)
