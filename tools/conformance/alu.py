"""Every arithmetic opcode in every form and setting, and answers from outside: test_alu in full."""

import os
import subprocess
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from conformance.driver import ROOT, Case
from conformance.random import point_tests_at
from conformance.worker import Failed, Worker


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(relane=ROOT / "build/bin/test_alu", timeout=1200)


def run_program(options: Namespace, *flags: str, **more: str) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "RELANE_THOROUGH": "1", **more}
    command = [options.relane, "--gtest_brief=1", *flags]
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=options.timeout
    )


def prepare(options: Namespace, folder: Path) -> None:
    point_tests_at(folder, options)
    run_program(options, RELANE_PREPARE_ONLY="1").check_returncode()


def run_test(name: str, worker: Worker) -> None:
    done = run_program(worker.options, f"--gtest_filter={name}")
    if done.returncode != 0:
        raise Failed("the test fails", "\n" + done.stdout + done.stderr)


def cases(options: Namespace, folder: Path) -> list[Case]:
    point_tests_at(folder, options)
    names = []
    suite = ""
    for line in run_program(options, "--gtest_list_tests").stdout.splitlines():
        if line.startswith(" "):
            names.append(suite + line.split()[0])
        else:
            suite = line
    return [Case(name, partial(run_test, name)) for name in names]
