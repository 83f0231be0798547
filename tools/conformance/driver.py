"""Runs a suite's cases and reports on them.

A suite is a module of this package, or the `suite` module of a package within it. It has these
functions, of which only `cases` is required:

    add_arguments(parser)     flags of its own
    prepare(options, folder)  writes self-contained cases under `folder`; may need LLVM, say
    cases(options, folder)    lists them; running one needs only `folder` and our executables
    summarise()               prints what it measured, before the report
"""

import argparse
import os
import queue
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from conformance import hosts
from conformance.worker import Failed, Refused, Skipped, Worker

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Case:
    name: str
    #: Returns if the case passes, and raises Failed or Skipped if not.
    run: Callable[[Worker], object]
    #: Cases with a group, such as a target, are also totalled by it.
    group: str = ""


@dataclass
class Outcome:
    case: Case
    verdict: str = "passed"
    cause: str = ""
    detail: str = ""
    tallies: list[tuple[str, str]] = field(default_factory=list)


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--filter", metavar="REGEX", help="only the cases with a matching name")
    add("--every", type=int, default=1, metavar="N", help="only every Nth case")
    add("--only-failed", action="store_true", help="only the cases that failed when last run")
    add("--list", action="store_true", help="name the cases and stop")
    add("--on", choices=["vulkan", "interpreter"], default="vulkan")
    add("--driver", choices=hosts.DRIVERS, help="in place of the system's Vulkan driver")
    add("--without", action="append", default=[], metavar="FEATURE")
    add("--relane-flag", action="append", default=[], metavar="FLAG", help="passed to each run")
    add("--no-validation", dest="validation", action="store_false", help="no spirv-val or layers")
    add("--prepare-only", action="store_true", help="write the cases and stop")
    add("--folder", type=Path, metavar="DIR", help="write them under DIR, not build/conformance")
    add("--prepared", type=Path, metavar="DIR", help="run the cases that were written to DIR")
    add("--relane", type=Path, default=ROOT / "build/bin/relane", metavar="PATH")
    add("--timeout", type=float, default=300, metavar="SECONDS", help="for each command")
    add("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)), metavar="N")


def run_case(case: Case, worker: Worker) -> Outcome:
    worker.begin_case()
    try:
        case.run(worker)
    except Failed as failure:
        # The suites are written for the system's device, so a refusal there is a failure.
        excused = isinstance(failure, Refused) and worker.options.driver
        return Outcome(case, "refused" if excused else "failed", failure.cause, failure.detail)
    except Skipped as skip:
        return Outcome(case, "skipped", str(skip), skip.detail)
    return Outcome(case, tallies=worker.tallies)


def run_cases(cases: Sequence[Case], options: argparse.Namespace) -> list[Outcome]:
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    workers = [Worker(options) for _ in range(options.jobs)]
    for worker in workers:
        idle.put(worker)

    def run_on_idle_worker(case: Case) -> Outcome:
        worker = idle.get()
        try:
            return run_case(case, worker)
        finally:
            idle.put(worker)

    outcomes: list[Outcome] = []
    pool = ThreadPoolExecutor(options.jobs)
    try:
        for outcome in pool.map(run_on_idle_worker, cases):
            outcomes.append(outcome)
            show_progress(outcomes, len(cases))
    finally:
        pool.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()
    return outcomes


def show_progress(outcomes: Sequence[Outcome], total: int) -> None:
    terminal = sys.stderr.isatty()
    if terminal or len(outcomes) % 250 == 0:
        end = "\r" if terminal and len(outcomes) < total else "\n"
        print(f"{len(outcomes)}/{total}: {totals(outcomes)}", end=end, file=sys.stderr)


def totals(outcomes: Iterable[Outcome]) -> str:
    counts = Counter(outcome.verdict for outcome in outcomes)
    verdicts = ["passed", "failed", "skipped", *(["refused"] if counts["refused"] else [])]
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in verdicts)


def print_by_cause(outcomes: Sequence[Outcome], verdict: str) -> None:
    by_cause = defaultdict(list)
    for outcome in outcomes:
        if outcome.verdict == verdict:
            by_cause[outcome.cause].append(outcome)
    for cause, alike in sorted(by_cause.items(), key=lambda item: -len(item[1])):
        print(f"{verdict.upper()} ({len(alike)}): {cause}")
        for outcome in alike:
            print(f"    {outcome.case.name}" + (f": {outcome.detail}" if outcome.detail else ""))


def print_report(outcomes: Sequence[Outcome]) -> None:
    for verdict in ("skipped", "refused", "failed"):
        print_by_cause(outcomes, verdict)
    tables: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome in outcomes:
        for table, row in outcome.tallies:
            tables[table][row] += 1
    for table, rows in tables.items():
        print(f"{table}:")
        for row, count in rows.most_common():
            print(f"{count:8} {count / rows.total():7.2%}  {row}")
    for group in sorted({outcome.case.group for outcome in outcomes} - {""}):
        print(f"{group}: {totals(each for each in outcomes if each.case.group == group)}")
    print(totals(outcomes))


def run_suite(suite: ModuleType, name: str, options: argparse.Namespace) -> int:
    if options.driver and options.on != "vulkan":
        sys.exit("--driver needs --on vulkan.")
    home = options.folder or ROOT / "build/conformance"
    folder = options.prepared or home / name
    if not options.prepared:
        folder.mkdir(parents=True, exist_ok=True)
        if hasattr(suite, "prepare"):
            suite.prepare(options, folder)
    if options.prepare_only:
        print(f"The cases are in {folder}")
        return 0

    if options.driver:
        hosts.check_present(options.driver, options.relane)
    record = home / f"{name}.{options.driver or options.on}.failed"
    failed = set(record.read_text().splitlines()) if record.exists() else set()
    cases = [
        case
        for case in suite.cases(options, folder)
        if re.search(options.filter or "", case.name)
        and (case.name in failed or not options.only_failed)
    ][:: options.every]
    if not cases:
        sys.exit("No case is selected.")
    if options.list:
        print("\n".join(case.name for case in cases))
        return 0

    outcomes = run_cases(cases, options)
    if hasattr(suite, "summarise"):
        suite.summarise()
    print_report(outcomes)
    failing = {outcome.case.name for outcome in outcomes if outcome.verdict == "failed"}
    failed = (failed - {case.name for case in cases}) | failing
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text("".join(f"{case_name}\n" for case_name in sorted(failed)))
    return 1 if failing or all(outcome.verdict != "passed" for outcome in outcomes) else 0
