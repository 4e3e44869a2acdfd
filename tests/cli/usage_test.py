"""Options, exit statuses and the shape of a batch's output."""

import json
import subprocess
import unittest

from harness import FIND_SOURCES, SCRATCH, WARPSIGHT, batch, dump, source, warpsight


def script(data):
    path = SCRATCH / "commands"
    path.write_bytes(data)
    return path


def printed(done):
    return [json.loads(line).get("value") for line in done.stdout.splitlines()]


class Options(unittest.TestCase):
    def test_wrong_usage_is_status_2(self):
        core = dump("vecadd")
        for arguments, message in [
            ([], "name a CUDA program"),
            (["--batch"], "name a CUDA program"),
            (["--frobnicate", core], "no option --frobnicate"),
            (["-ex"], "-ex needs an argument"),
            (["--json", core], "--json goes with --batch"),
            (["--batch", core, "-ex", "bt"], "options go before"),
            ([core], "--batch"),
        ]:
            with self.subTest(arguments):
                done = warpsight(*arguments, start_new_session=True)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(message, done.stderr)

    def test_help_and_version(self):
        usage, version = warpsight("--help"), warpsight("--version")
        self.assertEqual((usage.returncode, version.returncode), (0, 0))
        for option in "-ex", "-x", "-d", "--batch", "--json":
            self.assertIn(f"  {option} ", usage.stdout)
        self.assertRegex(version.stdout, r"^warpsight \d+\.\d+")

    def test_a_dump_is_told_by_its_content_and_may_follow_two_dashes(self):
        (SCRATCH / "-x y.cu").symlink_to(dump("vecadd"))
        done = warpsight("--batch", "--json", "-ex", "print n", "--", "-x y.cu", cwd=SCRATCH)
        self.assertEqual(printed(done), ["250"])

    def test_what_follows_a_program_is_the_programs(self):
        done = warpsight("--batch", "-ex", "info breakpoints", "/bin/sh", "--json", "--frobnicate")
        self.assertEqual(done.returncode, 0)
        self.assertRegex(done.stdout, "^no breakpoints")

    def test_sources_are_found_in_a_named_folder_or_beside_the_dump(self):
        folder = SCRATCH / "moved"
        folder.mkdir()
        (folder / "vecadd.cu").write_text(source("vecadd").read_text().replace("sum;", "sum; // moved"))
        (folder / "core").symlink_to(dump("vecadd"))
        for arguments in (
            ["-d", folder, dump("vecadd")],
            ["-ex", f"directory {folder}", dump("vecadd")],
            [folder / "core"],
        ):
            done = warpsight("--batch", *arguments[:-1], "-ex", "list", arguments[-1])
            self.assertRegex(done.stdout, r"(?m)^9\s+c\[i\] = sum; // moved$")


class Batches(unittest.TestCase):
    def test_a_batch_goes_on_after_a_failure_and_ends_with_status_1(self):
        answers = batch(dump("vecadd"), "frobnicate", "print nothing", "print n", check=False)
        self.assertEqual(
            [(answer["command"], answer["ok"], "error" in answer) for answer in answers],
            [("frobnicate", False, True), ("print nothing", False, True), ("print n", True, False)],
        )
        self.assertEqual(answers.status, 1)

    def test_without_json_errors_go_to_standard_error(self):
        done = warpsight("--batch", *FIND_SOURCES, "-ex", "frobnicate", "-ex", "print n", dump("vecadd"))
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"\A[^\n]*= 250\n\Z")
        self.assertIn("frobnicate", done.stderr)

    def test_the_fields_of_the_contract(self):
        focus, value, variables, frames = batch(
            dump("divergence"), "cuda block 1 thread 5", "p i", "info locals", "bt"
        )
        self.assertEqual((focus["block"], focus["thread"]), ([1, 0, 0], [5, 0, 0]))
        self.assertRegex(focus["file"], "divergence.cu$")
        self.assertEqual((value["type"], value["value"]), ("int", "69"))
        unassigned = next(variable for variable in variables["variables"] if variable["name"] == "next")
        self.assertNotIn("value", unassigned)
        self.assertTrue(unassigned["unavailable"])
        self.assertLessEqual(
            {"function": "collatz", "file": focus["file"], "line": focus["line"]}.items(),
            frames["frames"][0].items(),
        )

    def test_a_subcommand_that_fails_says_so_in_json(self):
        for words, why in (
            (["explain", "--json", "cudaErrorIllegalAdress"], "did you mean"),
            (["report", "--json", "no-such.core"], "cannot open"),
            (["report", "--json", "-x", "no-such", dump("vecadd")], "could not be read"),
        ):
            done = warpsight(*words)
            answer = json.loads(done.stdout)
            self.assertEqual((done.returncode, answer["command"], answer["ok"]), (1, words[0], False))
            self.assertIn(why, answer["error"])

    def test_breakpoints_and_displays_are_listed_alike(self):
        made = [f"{word} {n}" for n in range(1, 7) for word in ("break", "display")]
        for listed in ("1,3-4 6", "1 3 - 4, 6"):
            commands = [f"delete {listed}", f"undisplay {listed}", "info breakpoints", "info display"]
            *_, breakpoints, displays = batch(dump("vecadd"), *made, *commands)
            for left in (breakpoints["breakpoints"], displays["displays"]):
                self.assertEqual([each["number"] for each in left], [2, 5])

    def test_a_range_of_lines_may_lack_its_start_but_not_run_backwards(self):
        ending, backwards = batch(dump("vecadd"), "list ,14", "list 5,2", check=False)
        self.assertEqual([each["line"] for each in ending["lines"]], list(range(5, 15)))
        self.assertIn("ends before it begins", backwards["error"])

    def test_quit_ends_the_batch(self):
        done = warpsight("--batch", "--json", "-ex", "quit", "-ex", "frobnicate", dump("vecadd"))
        self.assertEqual((done.returncode, len(done.stdout.splitlines())), (0, 1))

    def test_each_answer_is_flushed_when_its_command_ends(self):
        command = [WARPSIGHT, "--batch", "--json", "-x", "/dev/stdin", dump("vecadd")]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            print("print n", file=process.stdin, flush=True)
            self.assertEqual(json.loads(process.stdout.readline())["value"], "250")

    def test_output_that_cannot_be_written_is_a_failure(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run(
                [WARPSIGHT, "--batch", "--json", "-ex", "bt", dump("vecadd")], stdout=full, stderr=full
            )
        self.assertEqual(done.returncode, 1)

    def test_breakpoints_wait_for_a_program_that_has_not_run(self):
        commands = [
            "break add",
            "tbreak add.cu:7",
            "b other",
            "disable 1",
            "delete 3",
            "info breakpoints",
            "delete 9",
        ]
        *_, listing, unknown = batch("/bin/sh", *commands, check=False)
        self.assertEqual(
            [
                (b["number"], b["location"], b["enabled"], b["temporary"], b["bound"])
                for b in listing["breakpoints"]
            ],
            [(1, "add", False, False, False), (2, "add.cu:7", True, True, False)],
        )
        self.assertTrue(listing["breakpoints"][1]["why"])
        self.assertIn("no breakpoint 9", unknown["error"])


class CommandFiles(unittest.TestCase):
    def test_commands_run_in_the_order_given(self):
        path = script(b"print 2\nprint 3\n")
        done = warpsight("--batch", "--json", "-ex", "print 1", "-x", path, "-ex", "print 4", dump("vecadd"))
        self.assertEqual(printed(done), ["1", "2", "3", "4"])

    def test_however_an_editor_saved_them(self):
        text = "# a comment\ncuda block 1 thread 5\n\nprint i\n"
        for data in [
            text.replace("\n", "\r\n").encode(),
            text.replace("\n", "\r").encode(),
            text.encode("utf-8-sig"),
            text.replace("\n", "\r\n").encode("utf-16"),
            text.replace(" ", "\t").replace("\n", " \t\n\t").encode(),
            text.rstrip().encode(),
            text.replace(" ", "\xa0").replace("\n", "\xa0\n").encode(),
            text.replace("comment", "caf\xe9").encode("latin-1"),
            b"CUDA Block 1 THREAD 5\nPrint i\n",
        ]:
            with self.subTest(data):
                done = warpsight("--batch", "--json", "-x", script(data), dump("vecadd"))
                self.assertEqual((done.returncode, printed(done)), (0, [None, "69"]))

    def test_a_file_that_cannot_be_read_is_status_1(self):
        for path in SCRATCH / "absent", SCRATCH:
            done = warpsight("--batch", "--json", "-x", path, "-ex", "print n", dump("vecadd"))
            self.assertEqual((done.returncode, printed(done)), (1, ["250"]))
            self.assertIn(f"cannot read commands from {path}", done.stderr)
