"""The case files and the opcode tests, at each of lavapipe's subgroup sizes.

On a real GPU, give --device-only: the size is then the device's own.
"""

import json
import os
import shutil
import subprocess
import tempfile
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from conformance.driver import ROOT, Case
from conformance.random import point_tests_at
from conformance.worker import Failed, Skipped, Worker

PROGRAMS = ["test_cases", "test_alu", "test_memory"]
LAVAPIPE_LANES = [4, 8, 16]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--device-only", action="store_true", help="run once, not at each size")


def run_program(program: Path, flags: list[str], lanes: int | None, timeout: float | None) -> str:
    width = {"LP_NATIVE_VECTOR_WIDTH": str(32 * lanes)} if lanes else {}
    done = subprocess.run(
        [program, *flags], env=os.environ | width, capture_output=True, text=True, timeout=timeout
    )
    if done.returncode != 0:
        lines = (done.stdout + done.stderr).partition("Failure\n")[2].splitlines()
        raise Failed(f"{program.name} exits with {done.returncode}", " ".join(lines[:4])[:300])
    return done.stdout


def prepare(options: Namespace, folder: Path) -> None:
    shutil.rmtree(folder / "cases", ignore_errors=True)
    shutil.copytree(ROOT / "tests/cases", folder / "cases", ignore=shutil.ignore_patterns("*.cpp"))
    point_tests_at(folder, options)
    os.environ["RELANE_EVERY_CASE"] = "1"
    if options.prepare_only:
        # Running the tests is what fills the cache of assembled code.
        for name in PROGRAMS:
            subprocess.run([options.relane.with_name(name), "--gtest_brief=1"], check=False)


def list_tests(program: Path, scratch: Path) -> list[str]:
    listing = scratch / "tests.json"
    run_program(program, ["--gtest_list_tests", f"--gtest_output=json:{listing}"], None, None)
    suites = json.loads(listing.read_text())["testsuites"]
    return [f"{suite['name']}.{test['name']}" for suite in suites for test in suite["testsuite"]]


def run_test(program: Path, test: str, lanes: int | None, worker: Worker) -> None:
    timeout = worker.options.timeout
    try:
        output = run_program(program, [f"--gtest_filter={test}"], lanes, timeout)
    except subprocess.TimeoutExpired:
        raise Failed(f"no answer in {timeout:.0f} s") from None
    if "[  SKIPPED ]" in output:
        raise Skipped(output.partition("Skipped\n")[2].partition("\n")[0])


def cases(options: Namespace, folder: Path) -> list[Case]:
    point_tests_at(folder, options)
    os.environ["RELANE_EVERY_CASE"] = "1"
    programs = [options.relane.with_name(name) for name in PROGRAMS]
    with tempfile.TemporaryDirectory() as scratch:
        tests = [(each, test) for each in programs for test in list_tests(each, Path(scratch))]
    sizes = {f"{lanes} lanes": lanes for lanes in LAVAPIPE_LANES}
    return [
        Case(f"{group}/{test}", partial(run_test, program, test, sizes.get(group)), group)
        for group in (["device"] if options.device_only else sizes)
        for program, test in tests
    ]
