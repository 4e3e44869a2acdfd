"""Each call of the debugger API fails in turn."""

import json
import re
import unittest
from pathlib import Path

from gpu.common import ENGINE, processes
from harness import BUILD, ROOT, batch, wait_until

from jobs.common import MOCK, job, mocked

# The run cannot go on without these.
VITAL = """initialize setNotifyNewEventCallback getNextEvent acknowledgeSyncEvents suspendDevice resumeDevice
setBreakpoint getLoadedFunctionInfo getNumSMs getNumWarps getDeviceName getDeviceInfoSizes getDeviceInfo
getGridInfo""".split()


def slots():
    """The names in the header's table of functions, in order."""
    options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
    folder = next(option["value"] for option in options if option["name"] == "debugger_headers")
    header = re.sub(r"/\*.*?\*/", "", Path(folder, "cudadebugger.h").read_text(), flags=re.S)
    return re.findall(r"CUDBGResult\s*\(\*(\w+)\)", header.partition("struct CUDBGAPI_st {")[2])


class Failures(unittest.TestCase):
    def test_a_call_that_fails_is_named_and_invents_nothing(self):
        engine = "".join(path.read_text() for path in (ROOT / "core/engine").glob("*.[ch]"))
        used = {name: slot for slot, name in enumerate(slots()) if re.search(rf"\b{name}\b", engine)}
        self.assertLess(set(VITAL), set(used))
        for name, slot in used.items():
            with self.subTest(name):
                commands = ["start", "print *(int *)16", "continue"]
                answers = batch(
                    job("launch"), *commands, check=False, env=mocked(MOCK_FAILING_SLOT=str(slot))
                )
                self.assertIn(answers[1].get("value"), ("1000", None))
                if name in VITAL:
                    self.assertIn(f"{name} failed", " ".join(each.get("error", "") for each in answers))
        wait_until(lambda: not processes(str(MOCK / "job"), ENGINE), "a process is left")
