"""Drives the C++ test programs."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from argparse import Namespace
from pathlib import Path

from conformance import hosts
from conformance.driver import ROOT
from conformance.worker import Failed, Refused, Skipped


def point_tests_at(folder: Path, options: Namespace) -> None:
    """Makes the test programs take their files and assembled code from `folder`."""
    os.environ["RELANE_TESTS"] = str(folder.resolve())
    os.environ["RELANE_TOOL_CACHE"] = str(folder.resolve() / "assembled")
    if not options.validation:
        os.environ["RELANE_NO_VALIDATION"] = "1"


def copy_case_files(folder: Path) -> None:
    shutil.rmtree(folder / "cases", ignore_errors=True)
    shutil.copytree(ROOT / "tests/cases", folder / "cases", ignore=shutil.ignore_patterns("*.cpp"))


def list_tests(program: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch) / "tests.json"
        flags = ["--gtest_list_tests", f"--gtest_output=json:{listing}"]
        subprocess.run([program, *flags], stdout=subprocess.DEVNULL, check=True)
        suites = json.loads(listing.read_text())["testsuites"]
    return [f"{suite['name']}.{test['name']}" for suite in suites for test in suite["testsuite"]]


def run_test(program: Path, test: str, options: Namespace, **environment: str) -> None:
    """One GoogleTest test. It counts as refused if any part was, and no part failed."""
    try:
        done = subprocess.run(
            [program, f"--gtest_filter={test}"],
            env=hosts.environment(options.driver, program) | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=options.timeout,
        )
    except subprocess.TimeoutExpired:
        raise Failed(f"no answer in {options.timeout:.0f} s") from None
    output = done.stdout.partition("[ RUN      ]")[2]
    if done.returncode != 0:
        detail = output.partition("\n")[2].partition("[  FAILED  ]")[0]
        raise Failed(f"{program.name} exits with {done.returncode}", "\n" + detail)
    if not output:
        raise Failed(f"{program.name} has no such test")
    if "[  SKIPPED ]" in output:
        raise Skipped(output.partition("Skipped\n")[2].partition("\n")[0])
    if refusals := re.findall(r"^\[ REFUSED  \] (.*)", output, re.MULTILINE):
        raise Refused(refusals[0], f"{len(refusals)} of its runs")
