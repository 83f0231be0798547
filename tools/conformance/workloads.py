"""Times round trips that fill a GPU beside their source GLSL, and checks their results too."""

import json
import os
import shutil
import statistics
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conformance import roundtrip
from conformance.driver import ROOT, Case
from conformance.worker import Failed, Worker
from glsl_job.compare import first_difference

#: The end of each result, which is as much as Python can compare in a moment.
CHECKED = slice(-(1 << 18), None)


@dataclass
class Timing:
    workload: str
    target: str
    lowering: str
    ours: dict[str, Any]
    source: dict[str, Any]

    @property
    def ratio(self) -> float:
        return float(self.ours["run_seconds"] / self.source["run_seconds"])


timings: list[Timing] = []


def add_arguments(parser: ArgumentParser) -> None:
    roundtrip.add_arguments(parser)
    parser.add_argument("--runs", type=int, default=20, help="take the fastest of at least so many")
    parser.add_argument(
        "--seconds", type=float, default=0.3, help="and of enough to keep the GPU busy for so long"
    )
    parser.set_defaults(shaders=ROOT / "bench/workloads", jobs=1, validation=False)


prepare = roundtrip.prepare


def time_job(worker: Worker, name: str, runs: int) -> Any:
    report = worker.folder / "report.json"
    flags = [*worker.options.relane_flag, "--time", str(runs), "--reflect", report]
    worker.relane("run", worker.folder / name, *flags)
    return json.loads(report.read_text())


def run_case(case: Path, worker: Worker) -> None:
    shutil.copytree(case, worker.folder, dirs_exist_ok=True)
    first = time_job(worker, "source.json", 3)
    runs = max(worker.options.runs, int(worker.options.seconds / first["run_seconds"]))
    ours = time_job(worker, "job.json", runs)
    source = first | {"run_seconds": time_job(worker, "source.json", runs)["run_seconds"]}
    timings.append(
        Timing(case.parent.name, case.name, ours["shaders"][-1]["lowering"], ours, source)
    )
    if found := first_difference(worker.folder, CHECKED):
        raise Failed("the results differ", found)


def cases(options: Namespace, folder: Path) -> list[Case]:
    # A driver's cache would hide the time that it takes to compile a pipeline.
    os.environ.update(__GL_SHADER_DISK_CACHE="0", MESA_SHADER_CACHE_DISABLE="true")
    return roundtrip.cases(options, folder, run_case)


def summarise() -> None:
    # A driver may remember a module within one process, so only the source's first compile counts.
    first_compile = {each.workload: each.source["pipeline_seconds"] for each in reversed(timings)}
    print(
        "| Workload | Target | Lowering | ms | GLSL ms | Ratio | Pipeline ms | GLSL pipeline ms |"
    )
    print("|---|---|---|--:|--:|--:|--:|--:|")
    groups = defaultdict(list)
    for each in timings:
        print(
            f"| {each.workload} | {each.target} | {each.lowering} "
            f"| {each.ours['run_seconds'] * 1e3:.3f} | {each.source['run_seconds'] * 1e3:.3f} "
            f"| {each.ratio:.2f} | {each.ours['pipeline_seconds'] * 1e3:.1f} "
            f"| {first_compile[each.workload] * 1e3:.1f} |"
        )
        groups[each.lowering, each.target].append(each.ratio)
    slower = [each.ours["pipeline_seconds"] / first_compile[each.workload] for each in timings]
    print(f"pipeline creation: median {statistics.median(slower):.2f}x, worst {max(slower):.2f}x")
    for (lowering, target), ratios in sorted(groups.items()):
        mean = statistics.geometric_mean(ratios)
        print(
            f"{lowering}, {target}: {len(ratios)} workloads, geometric mean {mean:.2f}x, "
            f"worst {max(ratios):.2f}x"
        )
