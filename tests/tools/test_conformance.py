import contextlib
import io
import tempfile
import unittest
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from types import ModuleType
from unittest import mock

from conformance import driver, piglit
from conformance.worker import Failed, Refused, Skipped, Worker

PIGLIT_TEST = """/*!
[config]
kernel_name: one
[test]
name: stores one
arg_out: 0 buffer int[1] 1
!*/
kernel void one(global int *out) { *out = undeclared; }
"""


def end_with(ending: Exception | None, worker: Worker) -> None:
    if ending:
        raise ending


class Verdicts(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_suite(self, suite: ModuleType, *flags: str) -> tuple[str, int]:
        """The last line of the report, and the exit status."""
        parser = ArgumentParser()
        driver.add_common_arguments(parser)
        getattr(suite, "add_arguments", id)(parser)
        places = [f"--folder={self.folder}", f"--relane={self.folder}/relane"]
        with contextlib.redirect_stdout(io.StringIO()) as report:
            status = driver.run_suite(suite, "suite", parser.parse_args([*places, *flags]))
        return report.getvalue().splitlines()[-1], status

    def run_endings(self, endings: list[Exception | None], *flags: str) -> tuple[str, int]:
        cases = [driver.Case(str(i), partial(end_with, each)) for i, each in enumerate(endings)]
        suite = ModuleType("suite")
        vars(suite)["cases"] = lambda options, folder: cases
        return self.run_suite(suite, *flags)

    def test_a_piglit_file_that_does_not_build_fails(self) -> None:
        (self.folder / "broken.cl").write_text(PIGLIT_TEST)
        with mock.patch.object(piglit, "FOLDERS", [self.folder]):
            verdict = self.run_suite(piglit, "--target=gfx700")
        self.assertEqual(verdict, ("0 passed, 1 failed, 0 skipped", 1))

    def test_a_run_in_which_nothing_passes_fails(self) -> None:
        self.assertEqual(self.run_endings([Skipped("why")]), ("0 passed, 0 failed, 1 skipped", 1))
        self.assertEqual(self.run_endings([Skipped("why"), None])[1], 0)

    def test_refusals_are_counted_apart_only_on_another_driver(self) -> None:
        (self.folder / "radv_host.json").touch()
        endings: list[Exception | None] = [None, Refused("no float64")]
        self.assertEqual(self.run_endings(endings), ("1 passed, 1 failed, 0 skipped", 1))
        self.assertEqual(
            self.run_endings(endings, "--driver=radv-navi21"),
            ("1 passed, 0 failed, 0 skipped, 1 refused", 0),
        )
        self.assertEqual(self.run_endings([*endings, Failed("no")], "--driver=radv-navi21")[1], 1)
