"""`warpsight explain`, against the toolkit's headers."""

import json
import re
import subprocess
import unittest

from harness import SCRATCH, warpsight


def declared():
    """The code of each name, as the compiler sees them."""
    source = SCRATCH / "codes.cu"
    source.write_text("#include <cuda.h>\n")
    text = subprocess.run(["nvcc", "-E", source], capture_output=True, text=True, check=True).stdout
    return {name: int(code) for name, code in re.findall(r"\b((?:cudaError|CUDA_ERROR_)\w+) *= *(\d+)", text)}


class Explain(unittest.TestCase):
    def test_names_and_codes_agree_with_the_headers(self):
        """A later toolkit may have added a few."""
        names = declared()
        known = 0
        for name, code in names.items():
            done = warpsight("explain", "--json", name)
            if not done.returncode:
                answer = json.loads(done.stdout)
                self.assertEqual(answer["code"], code, name)
                self.assertIn(name, (answer.get("name"), answer.get("driver_name")))
                known += 1
        self.assertGreater(known, max(0.95 * len(names), 200))

    def test_as_people_type_it(self):
        for typed in ["700"], ["illegal", "address"], ["CUDAERRORILLEGALADDRESS"], ["IllegalAddress"]:
            text = warpsight("explain", *typed).stdout
            self.assertIn("700: cudaErrorIllegalAddress, CUDA_ERROR_ILLEGAL_ADDRESS", text)
            self.assertIn("sticky", text)
        self.assertNotIn("sticky", warpsight("explain", "2").stdout)

    def test_a_pasted_message(self):
        """The texts are the runtime's own, which it gives with no GPU."""
        codes = [1, 2, 3, 4, 9, 13, 35, 46, 98, 100, 101, 209, 214, 222, 400]
        codes += [700, 701, 702, 710, 715, 716, 719, 900, 999]
        source = SCRATCH / "texts.cu"
        calls = "".join(f"puts(cudaGetErrorString((cudaError_t){code}));" for code in codes)
        source.write_text(f"#include <stdio.h>\nint main() {{ {calls} }}\n")
        subprocess.run(["nvcc", source, "-o", SCRATCH / "texts"], check=True)
        texts = subprocess.check_output([SCRATCH / "texts"], text=True).splitlines()
        cases = [(code, f"RuntimeError: CUDA error: {text}") for code, text in zip(codes, texts, strict=True)]
        for code, message in *cases, (98, "a.cu:7: cudaErrorInvalidDeviceFunction (98)"):
            self.assertRegex(warpsight("explain", message).stdout, f"^{code}: ", message)

    def test_what_is_unknown(self):
        cases = [
            ("12345", "no CUDA error"),
            ("9" * 30, "no CUDA error"),
            ("IlegalAdress", "did you mean cudaE"),
        ]
        for typed, complaint in cases:
            done = warpsight("explain", typed)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn(complaint, done.stderr)
        self.assertEqual(warpsight("explain").returncode, 2)
