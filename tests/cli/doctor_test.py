"""`warpsight doctor`, with a mock of the driver and programs that nvcc builds here."""

import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from dumps.capped import cap, written
from harness import ROOT, SCRATCH, dump, warpsight
from jobs.common import MOCK, folder, mock_variables
from recordings.chunks import frame

KERNEL = "__global__ void fill(int *out)\n{\n    out[threadIdx.x] = 1;\n}\n"


def environment(**changes):
    inherited = {name: value for name, value in os.environ.items() if name != "CUDA_VISIBLE_DEVICES"}
    return {
        **inherited,
        **mock_variables(),
        "TERM": "xterm-256color",
        "LC_ALL": "C.UTF-8",
        **changes,
    }


def doctor(*arguments, **changes):
    done = warpsight("doctor", "--json", *arguments, env=environment(**changes))
    report = json.loads(done.stdout)
    verdicts = [check["verdict"] for check in report["checks"]]
    assert done.returncode == (not report["ok"]) == ("failure" in verdicts), done
    assert all(bool(check.get("fix")) == (check["verdict"] != "ok") for check in report["checks"]), report
    return report


def about(report, topic):
    """One line for each check of the topic."""
    return "\n".join(
        f"{check['verdict']} {check['text']} -> {check.get('fix')}"
        for check in report["checks"]
        if check["topic"] == topic
    )


def build(flags, name="fill.fatbin"):
    folder = Path(tempfile.mkdtemp(dir=SCRATCH))
    (folder / "fill.cu").write_text(KERNEL)
    subprocess.run(["nvcc", *flags.split(), "fill.cu", "-o", name], cwd=folder, check=True)
    return folder / name


def only(*targets):
    return " ".join(f"-gencode=arch=compute_{target},code=sm_{target}" for target in targets)


class Machine(unittest.TestCase):
    def test_a_sound_one(self):
        report = doctor()
        self.assertRegex(about(report, "driver"), r"ok .*libcuda.so.1, CUDA 13.0, debugger API revision 163")
        self.assertRegex(about(report, "gpu"), r"ok GPU 0, Mock A \(sm_86\).*\nok GPU 1, Mock B")
        self.assertRegex(about(report, "nvdisasm"), r"ok /.*nvdisasm, release 1\d")
        self.assertRegex(about(report, "terminal"), "ok xterm-256color, 256 colours")

    def test_each_trouble_of_the_driver_has_its_fix(self):
        for trouble, topic, expected in [
            (
                "old",
                "driver",
                r"\nfailure .*too old \(CUDA 12.2, .*revision 135\) -> install driver 580.*$",
            ),
            ("displays", "driver", "failure .*drives a display"),
            ("crashes", "driver", "failure the driver crashed in cuInit"),
            ("blocks", "driver", "failure the driver did not return from .*initialize in 1 s"),
            ("mps", "gpu", "ok GPU 0.*\nfailure GPU 1.*MPS.* -> .*nvidia-cuda-mps-control"),
            ("display", "gpu", "ok GPU 0.*\nwarning GPU 1.*drives a display.* -> .*CUDA_VISIBLE_DEVICES"),
        ]:
            with self.subTest(trouble):
                seconds = "1" if trouble == "blocks" else "30"
                self.assertRegex(about(doctor("--timeout", seconds, MOCK_DRIVER=trouble), topic), expected)

    def test_a_run_refuses_an_old_driver_by_name_too(self):
        done = warpsight("--batch", "-ex", "run", "/bin/true", env=environment(MOCK_DRIVER="old"))
        self.assertEqual(done.returncode, 1)
        self.assertIn("too old (CUDA 12.2", done.stdout + done.stderr)

    def test_hidden_gpus(self):
        self.assertRegex(
            about(doctor(CUDA_VISIBLE_DEVICES=""), "gpu"), "failure CUDA_VISIBLE_DEVICES= leaves no"
        )

    def test_another_debugger(self):
        with subprocess.Popen(["cuda-gdb"], executable="cat", stdin=subprocess.PIPE) as other:
            self.assertRegex(about(doctor(), "debuggers"), rf"warning .*cuda-gdb \(process {other.pid}\)")

    def test_a_poor_terminal_and_no_temporary_folder(self):
        self.assertRegex(about(doctor(TERM="dumb"), "terminal"), "warning .*`dumb` -> set TERM")
        report = doctor(TERM="vt100", LC_ALL="C", TMPDIR="/nowhere")
        self.assertRegex(about(report, "terminal"), "warning vt100 has 0 colours.*\nwarning .*not UTF-8")
        self.assertRegex(about(report, "files"), "failure .*/nowhere.* -> set TMPDIR")

    def test_wrong_usage(self):
        for arguments in (["--timeout", "0"], ["--timeout"], ["--cure"]):
            self.assertEqual(warpsight("doctor", *arguments).returncode, 2)
        self.assertIn("no option -json", warpsight("doctor", "-d", ".", "-json").stderr)


class Program(unittest.TestCase):
    def test_architectures_against_the_card(self):
        for flags, expected in {
            only("80"): "ok fill in fill.fatbin: built for sm_80, which the GPU runs",
            only("89"): "failure .*sm_89, which cannot run .* -> .*-arch=sm_86",
            "-arch=sm_75": "warning .*sm_75, PTX for compute_75, so the driver has to compile",
            only("90a", "100f"): "failure .*sm_90a, sm_100f,",
        }.items():
            with self.subTest(flags):
                self.assertRegex(about(doctor(build(f"-fatbin -G {flags}")), "code"), expected)

    def test_debug_information_in_cubins_and_in_ptx(self):
        for target in ("-arch=sm_86 -Xfatbin -compress-all -compress-mode=speed", "-arch=compute_80"):
            for flag, debug, verdict in [
                ("-G", "-G", "ok"),
                ("-lineinfo", "-lineinfo", "warning"),
                ("-g", "none", "failure"),
            ]:
                with self.subTest(f"{target} {flag}"):
                    report = doctor(build(f"-fatbin {target} {flag}"))
                    self.assertEqual([(k["name"], k["debug"]) for k in report["kernels"]], [("fill", debug)])
                    self.assertRegex(about(report, "debug info"), f"^{verdict} fill in")

    def test_sources_that_have_changed_or_moved(self):
        cubin = build("-cubin -G -arch=sm_86", "fill.cubin")
        source = cubin.with_name("fill.cu")
        self.assertRegex(about(doctor(cubin), "sources"), "^ok 1 file found")
        os.utime(source, (0, source.stat().st_mtime + 60))
        self.assertRegex(about(doctor(cubin), "sources"), "^warning .*fill.cu is newer than the build")
        source.write_text("\n" + KERNEL)
        self.assertRegex(about(doctor(cubin), "sources"), "^warning .*fill.cu has changed since the build")
        moved = Path(shutil.move(source, tempfile.mkdtemp(dir=SCRATCH)))
        self.assertRegex(about(doctor(cubin), "sources"), "^warning .*fill.cu is not found.* -> .*-d DIR")
        moved.write_bytes(KERNEL.replace("\n", "\r\n").encode())
        os.utime(moved, (0, 0))
        self.assertRegex(about(doctor("-d", moved.parent, cubin), "sources"), "^ok 1 file found")

    def test_a_linked_library_behind_a_launcher(self):
        library = build("-G -arch=sm_86 -shared -Xcompiler -fPIC", "libfill.so")
        program = library.with_name("main")
        link = ["cc", "-xc", "-", "-Wl,--no-as-needed", f"-L{library.parent}", "-lfill", "-o", program]
        subprocess.run(link, input=b"int main(){}", check=True)
        self.assertRegex(about(doctor(program), "program"), "failure the library libfill.so is not found")
        report = doctor("env", "A=1", program, LD_LIBRARY_PATH=f"{MOCK}:{library.parent}")
        self.assertEqual([(k["name"], k["file"]) for k in report["kernels"]], [("fill", str(library))])
        subprocess.run([*link[:4], "-xnone", library, "-o", program], input=b"int main(){}", check=True)
        self.assertEqual([kernel["file"] for kernel in doctor(program)["kernels"]], [str(library)])

    def test_an_audit_library_is_not_run(self):
        here = folder()
        auditor = b'#include <stdio.h>\nint la_version(int v) { fopen("%s/ran", "w"); return v; }' % bytes(
            here
        )
        subprocess.run(["cc", "-xc", "-", "-shared", "-fPIC", "-o", here / "a.so"], input=auditor, check=True)
        link = ["cc", "-xc", "-", f"-Wl,--audit={here}/a.so", "-o", here / "main"]
        subprocess.run(link, input=b"int main(){}", check=True)
        self.assertRegex(about(doctor(here / "main"), "program"), "warning .*names an audit library")
        self.assertFalse((here / "ran").exists())
        subprocess.run([here / "main"], check=True)
        self.assertTrue((here / "ran").exists())

    def test_a_damaged_file_is_said_to_be(self):
        path = build("-fatbin -G -arch=sm_86")
        whole = path.read_bytes()
        for damaged in (whole[: len(whole) // 2], whole[:200] + bytes(len(whole) - 200)):
            path.write_bytes(damaged)
            self.assertRegex(about(doctor(path), "code"), "warning .*damaged")

    def test_code_that_unpacks_to_a_terabyte_is_not_unpacked(self):
        size = 100 << 20
        packed = frame(bytes(size))
        head = struct.pack("<HHIQI8xI8xQ8xQ", 2, 0x101, 64, len(packed), len(packed), 90, 0x8000, size)
        path = written((struct.pack("<IHHQ", 0xBA55ED50, 1, 16, 64 + len(packed)) + head + packed) * 10_000)
        done = warpsight("doctor", path, env=environment(), preexec_fn=cap)
        self.assertIn("some of its device code is damaged", done.stdout)

    def test_what_has_no_kernel(self):
        for name, expected in {
            "/bin/true": "warning /bin/true holds no kernel",
            "/nowhere/app": "failure cannot open /nowhere/app",
            dump("fault"): "failure .*is a core dump",
            ROOT / "demos/vecadd.cu": "failure .*is not a program",
            ROOT / "tests/programs/python/with_numba.py": r"ok Python .*debug=True",
        }.items():
            with self.subTest(name):
                self.assertRegex(about(doctor(name), "program"), expected)

    def test_the_text_is_safe_and_names_the_fix(self):
        done = warpsight("doctor", "/nowhere/\x1b[2J", env=environment())
        self.assertRegex(
            done.stdout, r"FAILURE +program +cannot open /nowhere/\^\[\[2J.*\n +fix: give the path"
        )
