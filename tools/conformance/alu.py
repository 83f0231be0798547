"""Every arithmetic opcode in every form and setting, and answers from outside: test_alu in full."""

import os
import subprocess
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from conformance.driver import ROOT, Case
from conformance.programs import list_tests, point_tests_at, run_test
from conformance.worker import Worker


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="each opcode once, as scripts/test")
    parser.set_defaults(relane=ROOT / "build/bin/test_alu", timeout=1200)


def set_environment(options: Namespace, folder: Path) -> None:
    point_tests_at(folder, options)
    if not options.quick:
        os.environ["RELANE_THOROUGH"] = "1"


def prepare(options: Namespace, folder: Path) -> None:
    if options.prepare_only:
        set_environment(options, folder)
        environment = os.environ | {"RELANE_PREPARE_ONLY": "1"}
        subprocess.run([options.relane, "--gtest_brief=1"], env=environment, check=True)


def run_one(name: str, worker: Worker) -> None:
    run_test(worker.options.relane, name, worker.options)


def cases(options: Namespace, folder: Path) -> list[Case]:
    set_environment(options, folder)
    return [Case(name, partial(run_one, name)) for name in list_tests(options.relane)]
