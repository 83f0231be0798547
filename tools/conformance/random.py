"""Random programs: the interpreter against Vulkan, on each lowering that a program can take.

`build/bin/relane_differ show SEED --shrink` cuts a failing one down to a case file.
"""

import shutil
import subprocess
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from conformance.driver import ROOT, Case
from conformance.programs import point_tests_at
from conformance.worker import Worker

SEEDS_IN_STEP = 100


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--count", type=int, default=10_000, metavar="N")
    parser.set_defaults(relane=ROOT / "build/bin/relane_differ")


def prepare(options: Namespace, folder: Path) -> None:
    grammar = Path("end_to_end/differ/programs.grammar")
    (folder / grammar.parent).mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "tests" / grammar, folder / grammar)
    point_tests_at(folder, options)
    end = options.first + options.count

    def assemble(first: int) -> None:
        seeds = [f"--first={first}", f"--count={min(SEEDS_IN_STEP, end - first)}"]
        subprocess.run([options.relane, "random", "--prepare-only", *seeds], check=True)

    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(assemble, range(options.first, end, SEEDS_IN_STEP)))


def run_seed(seed: int, worker: Worker) -> None:
    worker.tallies.append(("Unforced lowerings", worker.relane("seed", str(seed))))


def cases(options: Namespace, folder: Path) -> list[Case]:
    point_tests_at(folder, options)
    seeds = range(options.first, options.first + options.count)
    return [Case(str(seed), partial(run_seed, seed)) for seed in seeds]
