"""What a compile costs and which lowering it takes, on the code that ACO makes of GLSL."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from conformance import roundtrip
from conformance.cache import cache_path
from conformance.driver import ROOT

TARGETS = ("gfx700", "gfx1030-w32", "gfx1030-w64")
LOWERINGS = ("per-lane", "whole-wave", "narrow-wave")
#: Keeps a command line short.
JOBS_IN_A_RUN = 200


@dataclass
class Compile:
    job: str
    kind: str
    refusal: str = ""
    instructions: int = 0
    lowering: str = ""
    words: int = 0
    #: Host instructions for each guest instruction.
    cost: float = 0

    @property
    def target(self) -> str:
        return Path(self.job).parent.name


def find_jobs(shaders: Path) -> tuple[Path, list[Path]]:
    """A folder and the job files under it: those that `shaders` has, or else those of its GLSL."""
    if jobs := sorted(shaders.rglob("job.json")):
        return shaders, jobs
    folder = cache_path("bench-jobs", "", [str(shaders.resolve())])
    sources = roundtrip.shaders_in(shaders)
    roundtrip.write_jobs(
        sources,
        folder,
        lambda name, program: {
            target: gpu
            for target, gpu in roundtrip.targets_for(name, program).items()
            if target in TARGETS
        },
    )
    patterns = (f"{source.stem}/*/job.json" for source in sources)
    return folder, [job for pattern in patterns for job in sorted(folder.glob(pattern))]


def largest(jobs: Sequence[Path], count: int) -> list[Path]:
    """Of each folder of programs, those with the most code on each target."""
    groups: dict[tuple[Path, str], list[tuple[int, Path]]] = defaultdict(list)
    for job in jobs:
        size = max((code.stat().st_size for code in job.parent.glob("*.code")), default=0)
        groups[job.parent.parent.parent, job.parent.name].append((-size, job))
    return [job for group in groups.values() for _, job in sorted(group)[:count]]


def measure(jobs: Sequence[Path], options: argparse.Namespace, profile: Path) -> list[Compile]:
    command = [str(options.program), options.host, *map(str, jobs)]
    if not options.shares_only:
        counted = ["--toggle-collect=counted_compile", "--dump-after=counted_compile"]
        valgrind = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={profile}"]
        command = [*valgrind, *counted, *command]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    compiles = [Compile(**json.loads(line)) for line in done.stdout.splitlines()]
    if not options.shares_only:
        for number, each in enumerate((each for each in compiles if not each.refusal), 1):
            text = Path(f"{profile}.{number}").read_text()
            each.cost = int(re.findall(r"^totals: (\d+)", text, re.M)[0]) / each.instructions
    return compiles


def largest_of_each_job(compiles: Sequence[Compile]) -> list[Compile]:
    by_size = sorted(compiles, key=lambda each: each.instructions)
    kept = {each.job: each for each in by_size}
    return [each for each in compiles if each.refusal or kept[each.job] is each]


def print_each(compiles: Sequence[Compile], folder: Path) -> None:
    print("| Job | Shader | Lowering | Guest instructions | Cost each | SPIR-V words each |")
    print("|---|---|---|--:|--:|--:|")
    for each in compiles:
        cost = f"{each.cost:,.0f}" if each.cost else ""
        print(
            f"| {Path(each.job).parent.relative_to(folder)} | {each.kind} | {each.lowering} "
            f"| {each.instructions:,} | {cost} | {each.words / each.instructions:.1f} |"
        )
    print()


def summary_row(kind: str, target: str, compiles: Sequence[Compile]) -> str:
    lowerings = [each.lowering for each in compiles]
    cells = [kind, target, f"{len(compiles):,}"]
    cells += (f"{lowerings.count(lowering) / len(compiles):.0%}" for lowering in LOWERINGS)
    cells.append(f"{geometric_mean(each.instructions for each in compiles):,.0f}")
    costs = [each.cost for each in compiles if each.cost]
    cells += [f"{geometric_mean(costs):,.0f}", f"{max(costs):,.0f}"] if costs else ["", ""]
    cells.append(f"{geometric_mean(each.words / each.instructions for each in compiles):.1f}")
    return f"| {' | '.join(cells)} |"


def print_summary(compiles: Sequence[Compile]) -> None:
    print(
        "| Shaders | Target | Count | Per lane | Whole wave | Narrow wave | Guest instructions "
        "| Cost each | At worst | SPIR-V words each |\n|---|---|" + "--:|" * 8
    )
    groups: dict[tuple[str, str], list[Compile]] = defaultdict(list)
    for each in compiles:
        groups[each.kind, each.target].append(each)
    for (kind, target), group in sorted(groups.items()):
        print(summary_row(kind, target, group))
    print(summary_row("all", "", compiles))
    print("\nInstructions, costs and words are geometric means.")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/bench --cost", description=__doc__)
    add = parser.add_argument
    add(
        "--shaders",
        type=Path,
        default=ROOT / "tests/roundtrip",
        metavar="DIR",
        help="GLSL as the roundtrip suite takes it, or jobs at PROGRAM/TARGET/job.json",
    )
    add("--filter", default="", metavar="REGEX", help="only the jobs whose path has this")
    add(
        "--largest",
        type=int,
        metavar="N",
        help="only the N largest shaders of each folder of programs, on each target",
    )
    add("--each", action="store_true", help="also print a row for each shader")
    add("--shares-only", action="store_true", help="count no instructions, which is far quicker")
    add("--host", choices=["described", "default"], default="described")
    add("--profiles", type=Path, metavar="DIR", help="keep callgrind's files")
    add("--program", type=Path, default=ROOT / "build/bin/bench_jobs")
    options = parser.parse_args()
    if not options.shaders.is_dir():
        parser.error(f"{options.shaders} is not a folder")
    return options


def main() -> int:
    options = parse_arguments()
    folder, jobs = find_jobs(options.shaders)
    jobs = [job for job in jobs if re.search(options.filter, str(job.relative_to(folder)))]
    if options.largest is not None:
        jobs = largest(jobs, options.largest)
    if not jobs:
        sys.exit(f"{options.shaders} has no such shader or job")
    compiles: list[Compile] = []
    with tempfile.TemporaryDirectory() as scratch:
        profiles = options.profiles or Path(scratch)
        profiles.mkdir(parents=True, exist_ok=True)
        for first in range(0, len(jobs), JOBS_IN_A_RUN):
            some = jobs[first : first + JOBS_IN_A_RUN]
            compiles += measure(some, options, profiles / f"jobs{first}.callgrind")
    if options.largest is not None:
        compiles = largest_of_each_job(compiles)
    done = [each for each in compiles if not each.refusal]
    if options.each:
        print_each(done, folder)
    if done:
        print_summary(done)
    for each in compiles:
        if each.refusal:
            print(f"Refused: {each.job!r}, {each.kind}: {each.refusal}")
    return 0 if len(done) == len(compiles) else 1


if __name__ == "__main__":
    sys.exit(main())
