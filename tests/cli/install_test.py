"""Installed outside the checkout, it plays a lesson and has its manual."""

import subprocess
import unittest

from harness import Screen, warpsight
from packages import prefixes


class Packages(unittest.TestCase):
    def test_each_plays_a_lesson(self):
        for kind, prefix in prefixes().items():
            link = prefix.parent / "link"
            link.symlink_to(prefix / "bin/warpsight")
            with self.subTest(kind), Screen(command=[link, "--lesson", "Divergence"]) as screen:
                screen.expect("Press n three times")
                screen.type("nnn")
                screen.expect(r"▸10 +next = x / 2", r"line 13 +32 threads")

    def test_each_has_the_manual_and_completion(self):
        for kind, prefix in prefixes().items():
            for pattern in (
                "man/man1/warpsight.1*",
                "bash-completion/completions/warpsight",
                "zsh/*/_warpsight",
                "doc/warpsight/docs/tutorial.md",
                "warpsight/keymaps/vim",
                "warpsight/lessons/vecadd.cu",
            ):
                self.assertTrue(list((prefix / "share").glob(pattern)), f"{kind}: {pattern}")

    def test_the_tarball_brings_its_libraries(self):
        prefix = prefixes()["tarball"]
        loaded = subprocess.run(["ldd", prefix / "bin/warpsight"], capture_output=True, text=True).stdout
        for name in "libncursesw", "libtinfo", "libelf", "libzstd":
            self.assertRegex(loaded, rf"{name}\S* => {prefix}/")

    def test_a_lesson_that_is_not_named_or_known_lists_them(self):
        for arguments in ["--lesson"], ["--lesson", "nothing"]:
            done = warpsight(*arguments)
            self.assertEqual(done.returncode, 2)
            self.assertIn("barrier, bounds, divergence", done.stderr)
