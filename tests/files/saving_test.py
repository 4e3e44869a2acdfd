"""Whatever is saved is private, and replaces the old file whole or not at all."""

import os
import resource
import signal
import subprocess
import unittest
from pathlib import Path

from harness import ROOT, SCRATCH, WARPSIGHT, Screen, batch, dump, wait_until, warpsight
from jobs.common import folder, job, mocked

LESSON = ROOT / "demos/reduction.rec"


def contents(place):
    return {path.name: path.read_bytes() for path in place.iterdir()}


def mode(path):
    return path.stat().st_mode & 0o777


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def last_answer(target, *commands, home=SCRATCH, **options):
    return batch(target, *commands, check=False, env=mocked(HOME=home, MOCK_DUMP=dump("vecadd")), **options)[
        -1
    ]


def save_recording(path, **options):
    return last_answer(LESSON, f"save {path}", **options)


def export_table(path, **options):
    return last_answer(LESSON, "across block threadIdx", f"table export {path}", **options)


def write_dump(path, **options):
    return last_answer(job("launch"), "start", f"generate-core-file {path}", **options)


# Each with a size that it does not fit in. The mock driver has a file of 1 MB of its own.
SAVERS = {save_recording: 1000, export_table: 100, write_dump: 2 << 20}


class Saving(unittest.TestCase):
    def each_saver(self):
        for save in SAVERS:
            (old := folder() / "old").write_text("earlier")
            yield save, old

    def test_a_file_is_private_whatever_the_umask_and_the_file_before(self):
        for save, old in self.each_saver():
            old.chmod(0o666)
            for path in (old, old.with_name("n" * 255)):
                self.assertTrue(save(path.name, cwd=path.parent, umask=0)["ok"], save)
                self.assertEqual(mode(path), 0o600, save)
                self.assertGreater(path.stat().st_size, SAVERS[save])
            self.assertEqual(len(contents(old.parent)), 2)

    def test_a_write_that_fails_is_an_error_and_leaves_the_old_file(self):
        for save, old in self.each_saver():
            answer = save(old, preexec_fn=limit_files_to(SAVERS[save]))
            self.assertRegex(answer["error"], f"cannot write {old}: (File too large|.*full disk)")
            self.assertEqual(contents(old.parent), {"old": b"earlier"})

    def test_a_name_may_be_quoted_or_begin_at_home(self):
        for save, old in self.each_saver():
            for typed in ("~/a", '"~/b c"', "'d e'", "f g"):
                self.assertTrue(save(typed, cwd=old.parent, home=old.parent)["ok"], save)
            self.assertEqual(sorted(contents(old.parent)), ["a", "b c", "d e", "f g", "old"])
            self.assertIn("name the file", save('""')["error"])

    def test_a_link_stays_and_its_file_is_replaced(self):
        for save, old in self.each_saver():
            link = folder() / "link"
            link.symlink_to(old)
            self.assertTrue(save(link)["ok"], save)
            self.assertTrue(link.is_symlink())
            self.assertGreater(old.stat().st_size, SAVERS[save])

    def test_what_cannot_be_written_is_named(self):
        for save, old in self.each_saver():
            os.mkfifo(pipe := old.with_name("pipe"))
            for path in (pipe, old.parent, old / "below", old.parent / "no/such"):
                self.assertIn(f"cannot write {path}: ", save(path)["error"])
            self.assertTrue(pipe.is_fifo())

    def test_a_table_can_go_to_a_stream(self):
        self.assertIn("No space left", export_table("/dev/full")["error"])
        words = ["--batch", "-ex", "across warp 7", "-ex", "table export /dev/stdout", LESSON]
        self.assertIn("0,0,0,31,0,0,7\n", warpsight(*words).stdout)
        with (log := folder() / "log").open("a") as output:
            subprocess.run([WARPSIGHT, *words], stdout=output, check=True)
        self.assertEqual(log.read_text(), warpsight(*words).stdout)

    def test_a_save_that_is_killed_leaves_the_old_file_and_no_other(self):
        os.mkfifo(slow := folder() / "slow")
        (old := folder() / "old").write_text("earlier")
        words = [WARPSIGHT, "--batch", "-ex", "start", "-ex", f"gcore {old}", *job("launch")]
        with subprocess.Popen(words, env=mocked(MOCK_DUMP=slow), stdout=subprocess.DEVNULL) as debugger:
            with slow.open("wb") as feed:
                feed.write(Path(dump("vecadd")).read_bytes()[: 1 << 20])
                feed.flush()
                debugger.send_signal(signal.SIGKILL)
                debugger.wait()
        self.assertEqual(contents(old.parent), {"old": b"earlier"})

    def test_history_and_breakpoints_are_private_and_outlast_a_full_disk(self):
        state = folder()

        def start():
            command = ["sh", "-c", 'umask 0; exec "$@"', "-", WARPSIGHT, *job("launch")]
            return Screen(command=command, env=mocked(XDG_STATE_HOME=str(state)))

        def files():
            return {path: path.read_bytes() for path in state.rglob("*") if path.is_file()}

        with start() as screen:
            screen.expect("quit")
            screen.command("break vecAddKernel")
            wait_until(files, "the breakpoint is saved")
            screen.command("quit")
            self.assertEqual((screen.wait(), len(files())), (0, 2))
        self.assertEqual({(path.is_dir(), mode(path)) for path in state.rglob("*")}, {(1, 0o700), (0, 0o600)})
        before = files()
        with start() as screen:
            screen.expect("quit")
            resource.prlimit(screen.pid, resource.RLIMIT_FSIZE, (0, 0))
            screen.command("break vecadd.cu:9")
            screen.expect("File too large")
            screen.command("quit")
            screen.wait()
        self.assertEqual(files(), before)
