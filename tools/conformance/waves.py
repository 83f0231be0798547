"""The case files and the opcode tests, at each of lavapipe's subgroup sizes.

On a real GPU, give --device-only: the size is then the device's own, as it is with --driver.
"""

import os
import subprocess
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from conformance.driver import Case
from conformance.programs import copy_case_files, list_tests, point_tests_at, run_test
from conformance.worker import Worker

PROGRAMS = ["test_cases", "test_alu", "test_buffers"]
LAVAPIPE_LANES = [4, 8, 16]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--device-only", action="store_true", help="run once, not at each size")


def prepare(options: Namespace, folder: Path) -> None:
    copy_case_files(folder)
    point_tests_at(folder, options)
    os.environ["RELANE_EVERY_CASE"] = "1"
    if options.prepare_only:
        # Running the tests is what fills the cache of assembled code.
        for name in PROGRAMS:
            subprocess.run([options.relane.with_name(name), "--gtest_brief=1"], check=False)


def run_at_size(program: Path, test: str, lanes: int | None, worker: Worker) -> None:
    width = {"LP_NATIVE_VECTOR_WIDTH": str(32 * lanes)} if lanes else {}
    run_test(program, test, worker.options, **width)


def cases(options: Namespace, folder: Path) -> list[Case]:
    point_tests_at(folder, options)
    os.environ["RELANE_EVERY_CASE"] = "1"
    programs = [options.relane.with_name(name) for name in PROGRAMS]
    tests = [(each, test) for each in programs for test in list_tests(each)]
    sizes = {f"{lanes} lanes": lanes for lanes in LAVAPIPE_LANES}
    return [
        Case(f"{group}/{test}", partial(run_at_size, program, test, sizes.get(group)), group)
        for group in (["device"] if options.device_only or options.driver else sizes)
        for program, test in tests
    ]
