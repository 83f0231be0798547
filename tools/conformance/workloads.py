"""Times round trips that fill a GPU beside their source GLSL, and checks their results too."""

import filecmp
import json
import os
import shutil
import statistics
import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conformance import roundtrip
from conformance.driver import ROOT, Case
from conformance.worker import Failed, Worker
from glsl_job.compare import first_difference
from glsl_job.program import Program
from glsl_job.radv import Gpu

#: The end of each result, which is as much as Python can compare in a moment.
CHECKED = slice(-(1 << 18), None)


@dataclass
class Timing:
    workload: str
    target: str
    #: For a pipeline with more than a plain vertex stage, its route. Otherwise, the lowering.
    method: str
    ours: dict[str, Any]
    source: dict[str, Any]

    @property
    def ratio(self) -> float:
        return float(self.ours["run_seconds"] / self.source["run_seconds"])


timings: list[Timing] = []
route_timings: list[Timing] = []


def add_arguments(parser: ArgumentParser) -> None:
    roundtrip.add_arguments(parser)
    parser.add_argument("--runs", type=int, default=20, help="take the fastest of at least so many")
    parser.add_argument(
        "--seconds", type=float, default=0.3, help="and of enough to keep the GPU busy for so long"
    )
    parser.add_argument("--rounds", type=int, default=2, help="time each side so many times")
    parser.set_defaults(shaders=ROOT / "bench/workloads", jobs=1, validation=False)


def targets_for(name: str, program: Program) -> dict[str, Gpu]:
    """A pair that culls faces is there to time NGG culling, and any other is not."""
    targets = roundtrip.targets_for(name, program)
    del targets["gfx1030-llvm"]
    if len(program.modules) > 2:
        return targets
    culls = program.draw.cull != "none"
    return {target: gpu for target, gpu in targets.items() if gpu.ngg_culling == culls}


def prepare(options: Namespace, folder: Path) -> None:
    roundtrip.prepare(options, folder, targets_for)
    for workload in folder.iterdir():
        keep_one_copy(workload)


def keep_one_copy(workload: Path) -> None:
    """Meshes are large, and the prepared folder is carried to other machines."""
    first, *others = sorted(workload.glob("gfx*"))
    (workload / "shared").mkdir(exist_ok=True)
    for file in list(first.glob("*.bin")):
        twins = [other / file.name for other in others]
        if all(twin.exists() and filecmp.cmp(file, twin, shallow=False) for twin in twins):
            file.rename(workload / "shared" / file.name)
            for twin in twins:
                twin.unlink()


def time_job(worker: Worker, name: str, runs: int, *without: str) -> Any:
    report = worker.folder / "report.json"
    flags = [*worker.options.relane_flag, *without, "--time", str(runs), "--reflect", report]
    worker.relane("run", worker.folder / name, *flags)
    return json.loads(report.read_text())


def count_runs(worker: Worker, trial: Any) -> int:
    return max(int(worker.options.runs), int(worker.options.seconds / trial["run_seconds"]))


def run_case(case: Path, flags: list[str], worker: Worker) -> None:
    for inputs in (case.with_name("shared"), case):
        shutil.copytree(inputs, worker.folder, dirs_exist_ok=True)
    first = time_job(worker, "source.json", 3)
    runs = count_runs(worker, first)
    has_routes = len(roundtrip.hosts_for(case)) > 1
    # Another route may be many times slower than the source.
    our_runs = count_runs(worker, time_job(worker, "job.json", 1, *flags)) if has_routes else runs
    ours = time_job(worker, "job.json", our_runs, *flags)
    source = first
    # A GPU's clock drifts, so the two take turns.
    for turn in range(1, 2 * worker.options.rounds):
        side, job = (source, ("source.json", runs)) if turn % 2 else (ours, ("job.json", our_runs))
        again = time_job(worker, *job, *(flags if side is ours else []))
        side["run_seconds"] = min(side["run_seconds"], again["run_seconds"])
    method = ours["route"] if has_routes else ours["shaders"][-1]["lowering"]
    timing = Timing(case.parent.name, case.name, method, ours, source)
    (route_timings if has_routes else timings).append(timing)
    # The table comes last, and a GPU may not be ours for so long.
    print(f"{timing.workload} {timing.target} {method}: {timing.ratio:.2f}x", file=sys.stderr)
    # Geometry may lie anywhere in the picture.
    if found := first_difference(worker.folder, slice(None) if has_routes else CHECKED):
        raise Failed("the results differ", found)


def cases(options: Namespace, folder: Path) -> list[Case]:
    # A driver's cache would hide the time that it takes to compile a pipeline.
    os.environ.update(__GL_SHADER_DISK_CACHE="0", MESA_SHADER_CACHE_DISABLE="true")
    return roundtrip.cases(options, folder, run_case)


def summarise() -> None:
    if timings:
        print_table("Lowering", timings)
    if route_timings:
        print_table("Route", route_timings)
        for route in sorted({each.method for each in route_timings}):
            print_mean(f"{route} route", [e.ratio for e in route_timings if e.method == route])


def print_mean(title: str, ratios: list[float]) -> None:
    mean = statistics.geometric_mean(ratios)
    print(f"{title}: {len(ratios)} workloads, geometric mean {mean:.2f}x, worst {max(ratios):.2f}x")


def print_table(method: str, timings: list[Timing]) -> None:
    # A driver may remember a module within one process, so only the source's first compile counts.
    first_compile = {each.workload: each.source["pipeline_seconds"] for each in reversed(timings)}
    print(
        f"| Workload | Target | {method} | ms | GLSL ms | Ratio | Pipeline ms | GLSL pipeline ms |"
    )
    print("|---|---|---|--:|--:|--:|--:|--:|")
    groups = defaultdict(list)
    for each in timings:
        print(
            f"| {each.workload} | {each.target} | {each.method} "
            f"| {each.ours['run_seconds'] * 1e3:.3f} | {each.source['run_seconds'] * 1e3:.3f} "
            f"| {each.ratio:.2f} | {each.ours['pipeline_seconds'] * 1e3:.1f} "
            f"| {first_compile[each.workload] * 1e3:.1f} |"
        )
        groups[each.method, each.target].append(each.ratio)
    slower = [each.ours["pipeline_seconds"] / first_compile[each.workload] for each in timings]
    print_mean("pipeline creation", slower)
    for group, ratios in sorted(groups.items()):
        print_mean(", ".join(group), ratios)
    for target in sorted({each.target for each in timings}):
        print_mean(target, [each.ratio for each in timings if each.target == target])
