"""The case files: what each expects, and the interpreter against Vulkan on each lowering."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from conformance.driver import ROOT, Case
from conformance.programs import copy_case_files, point_tests_at
from conformance.worker import Worker


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(relane=ROOT / "build/bin/relane_differ")


def prepare(options: Namespace, folder: Path) -> None:
    copy_case_files(folder)


def run_file(path: Path, worker: Worker) -> None:
    worker.relane("case", path)


def cases(options: Namespace, folder: Path) -> list[Case]:
    point_tests_at(folder, options)
    return [
        Case(f"{path.parent.name}/{path.stem}", partial(run_file, path))
        for path in sorted((folder / "cases").rglob("*.s"))
    ]
