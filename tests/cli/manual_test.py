"""--help, the man page, the manual and the shells' completion agree with the program."""

import os
import re
import subprocess
import unittest

from harness import BUILD, ROOT, SCRATCH, Screen, dump, warpsight

USAGE = warpsight("--help").stdout
SUBCOMMANDS = re.findall(r"(?m)^  warpsight ([a-z]+)", USAGE)
OPTIONS = re.findall(r"(?m)^  (-[-\w]+)", USAGE.partition("Options of record")[0])


def completed_by_bash(*words, cwd=None):
    script = f"""source {ROOT}/packaging/warpsight.bash
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _warpsight "$1"; printf '%s\\n' "${{COMPREPLY[@]}}" """
    command = ["bash", "-c", script, "bash", BUILD / "warpsight", *words]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd).stdout.split()


class Manual(unittest.TestCase):
    def test_the_page_of_commands_is_up_to_date(self):
        page = warpsight("--generate", "markdown").stdout
        self.assertTrue(page == (ROOT / "docs/commands.md").read_text(), "run scripts/reference")

    def test_the_man_page_is_good_roff_and_has_everything(self):
        roff = warpsight("--generate", "man").stdout
        done = subprocess.run(
            ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n"],
            input=roff,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.stderr, "")
        for word in (
            *OPTIONS,
            *(f"warpsight {name}" for name in SUBCOMMANDS),
            "info locals",
            "F10",
            "tab-width",
        ):
            self.assertIn(word, done.stdout)

    def test_usage_fits_and_lists_every_way_in(self):
        self.assertLessEqual(max(map(len, USAGE.splitlines())), 80)
        for way in "--host NAME", "FILE...", "warpsight attach", "warpsight record", "warpsight doctor":
            self.assertIn(way, USAGE)

    def test_released_short_forms_of_options(self):
        for form in "--h", "-he", "-v", "--ver":
            self.assertEqual(warpsight(form).returncode, 0, form)
        done = warpsight("-b", "-j", "-q", "-r", "-e", "print n", "-a", dump("vecadd"))
        self.assertIn('"250"', done.stdout)

    def test_no_command_of_the_screen_hides_one_of_the_session(self):
        section = (
            (ROOT / "docs/commands.md")
            .read_text()
            .partition("## The screen's")[2]
            .partition("## Settings")[0]
        )
        names = set(re.findall(r"(?m)^\| `([-a-z]+)", section))
        self.assertIn("search", names)
        for name in names - {"layout"}:  # beside the session's `layout asm`
            self.assertEqual(warpsight("--batch", "-ex", f"help {name}", "/bin/sh").stdout, "", name)

    def test_links_lead_somewhere_and_the_readme_lists_every_page(self):
        pages = list((ROOT / "docs").glob("*.md"))
        for page in ROOT / "README.md", *pages:
            for link in re.findall(r"\]\((?!http)([^)#]+)", re.sub(r"`[^`]*`", "", page.read_text())):
                self.assertTrue((page.parent / link).exists(), f"{page.name}: {link}")
        for page in pages:
            self.assertIn(f"(docs/{page.name})", (ROOT / "README.md").read_text())


class Completion(unittest.TestCase):
    def setUp(self):
        self.folder = SCRATCH / "completion"
        (self.folder / "zz-sources").mkdir(parents=True, exist_ok=True)
        (self.folder / "zz.core").touch()

    def test_bash(self):
        self.assertEqual(completed_by_bash("-"), OPTIONS)
        self.assertLessEqual({*SUBCOMMANDS, "zz.core"}, {*completed_by_bash("", cwd=self.folder)})
        for words, expected in [
            (["--theme", "l"], ["light"]),
            (["--batch", "--keymap", "v"], ["vim", "vscode"]),
            (["--lesson", "re"], ["reduction", "reference"]),
            (["--set", "mo"], ["mouse="]),
            (["--set", "mouse", "=", "off", "--pres"], ["--present"]),
            (["-d", "zz"], ["zz-sources"]),
            (["-ex", "run", "zz."], ["zz.core"]),
            (["record", "--k"], ["--kernel"]),
            (["record", "-o", "zz."], ["zz.core"]),
            (["doctor", "--j"], ["--json"]),
            (["./app", "--pres"], []),
        ]:
            self.assertEqual(completed_by_bash(*words, cwd=self.folder), expected, words)

    def test_zsh(self):
        env = {"PATH": f"{BUILD}:{os.environ['PATH']}", "PS1": "ready> "}
        with Screen(command=["zsh", "-f"], env=env) as screen:
            screen.type(
                f"cd {self.folder}; fpath=({ROOT}/packaging $fpath); autoload compinit; compinit -u -D\n"
            )
            for keys, line in [
                ("--pres\t--theme l\t", "--present --theme light"),
                ("record --ker\t", "record --kernel"),
                ("-d zz\t zz.\t", "-d zz-sources zz.core"),
            ]:
                screen.type(f"\x15warpsight {keys}")
                screen.expect(f"ready> warpsight {line}")
            screen.type("\x15warpsight --j\x04")
            screen.expect("--json +-- with --batch")
