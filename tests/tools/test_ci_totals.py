import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TESTS = """
add_test(good true)
add_test(also_good true)
add_test(bad false)
add_test(unbuilt /no/such/program)
"""


class CiTotals(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "CTestTestfile.cmake").write_text(TESTS)

    def step(self, name: str, status: int) -> None:
        (self.folder / f"{name}.status").write_text(f"{status}\n")

    def ctest(self, name: str, regex: str) -> None:
        command = ["ctest", "--tests-regex", regex, "--output-junit", f"{name}.xml"]
        self.step(name, subprocess.run(command, cwd=self.folder, capture_output=True).returncode)

    def totals(self) -> tuple[str, int]:
        command = [sys.executable, "-m", "ci_totals", str(self.folder)]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.stdout, done.returncode

    def test_counts_passes(self) -> None:
        self.step("lint", 0)
        self.ctest("some", "good")
        self.assertEqual(self.totals(), ("3 passed, 0 failed\n", 0))

    def test_counts_and_names_failures(self) -> None:
        self.ctest("all", ".")
        named = "FAILED: all/bad\nFAILED: all/unbuilt\n"
        self.assertEqual(self.totals(), (named + "2 passed, 2 failed\n", 1))

    def test_a_step_that_dies_before_its_tests_is_a_failure(self) -> None:
        self.ctest("some", "good")
        self.step("build", 2)
        self.assertEqual(self.totals(), ("FAILED: build\n2 passed, 1 failed\n", 1))

    def test_no_steps_are_no_success(self) -> None:
        self.assertEqual(self.totals(), ("0 passed, 0 failed\n", 1))
