"""What `relane compile` costs on each shape, at its usual size and at ten times that."""

import argparse
import importlib
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.inputs import bare_code
from bench.shapes.shape import SHAPES, Shape
from conformance.driver import ROOT

MOST_SECONDS = 3
MOST_BYTES = 1 << 30
MOST_GROWTH = 2
#: A compile is repeated until it takes about this long, so that starting the command is lost in it.
SHORTEST_RUN = 0.05
#: A first compile also pays for fresh pages of memory, so both sizes are timed on later ones.
LONGEST_REPEATED = 0.5
HEADING = """\
| Shape | Guest instructions | CPU seconds | Peak MiB | SPIR-V MB | Cost each, large over usual | |
|---|--:|--:|--:|--:|--:|---|"""


@dataclass
class Cost:
    instructions: int
    seconds: float = 0
    peak_bytes: int = 0
    module_bytes: int = 0
    error: str = ""
    meets_limit: bool = False


def write_job(shape: Shape, source: str, folder: Path) -> Path:
    tool = ["llvm-mc-19", "-triple=amdgcn", f"-mcpu={shape.arch}", "-mattr=+wavefrontsize64"]
    (folder / "code.bin").write_bytes(bare_code(tool, source.encode()).read_bytes())
    job = {"version": 1, "arch": shape.arch, "wave": 64, "user_sgpr_count": 16}
    path = folder / "job.json"
    path.write_text(json.dumps({**job, **shape.job, "code": "code.bin"}))
    return path


def run(command: list[str], most_seconds: int) -> tuple[resource.struct_rusage, str]:
    """What the command used, and its error if it failed."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (most_seconds, most_seconds))
        resource.setrlimit(resource.RLIMIT_AS, (4 * MOST_BYTES, 4 * MOST_BYTES))

    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, preexec_fn=limit
    ) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    return usage, "" if status == 0 else output.strip().partition("\n")[0] or "killed"


def measure(shape: Shape, size: int, options: argparse.Namespace, folder: Path) -> Cost:
    source = shape.source(size)
    written = sum(1 for line in source.split("\n") if line and not line.endswith(":"))
    cost = Cost(shape.inlined(size) if shape.inlined else written)
    job, module = write_job(shape, source, folder), folder / "module.spv"
    command = [str(options.relane), "compile", str(job), "-o", str(module), *shape.flags]
    usage, cost.error = run(command, options.kill_after)
    cost.seconds, cost.peak_bytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss << 10
    if cost.error:
        cost.meets_limit = bool(re.search(r"limit|more than|too (large|many|deep)", cost.error))
        return cost
    cost.module_bytes = module.stat().st_size
    once, spent, more = cost.seconds, 0.0, 0
    while spent < SHORTEST_RUN and once < LONGEST_REPEATED:
        more = 8 * more or 1
        usage, _ = run([*command, "--repeat", str(more + 1)], options.kill_after)
        spent = usage.ru_utime + usage.ru_stime - once
        cost.seconds = spent / more
    if options.validate:
        check = ["spirv-val", "--target-env", "vulkan1.2", str(module)]
        cost.error = subprocess.run(check, capture_output=True, text=True).stderr.partition("\n")[0]
    return cost


def print_row(shape: Shape, usual: Cost, large: Cost) -> bool:
    both = (usual, large)
    faults = [cost.error for cost in both if cost.error and not cost.meets_limit]
    if any(cost.seconds > MOST_SECONDS or cost.peak_bytes > MOST_BYTES for cost in both):
        faults.append("too dear")
    growth = ""
    if not usual.error and not large.error:
        ratio = large.seconds / large.instructions / (usual.seconds / usual.instructions)
        growth = f"{ratio:.1f}"
        faults += ["grows too fast"] if ratio > MOST_GROWTH else []
    verdict = f"FAIL: {faults[0]}" if faults else usual.error or large.error
    print(
        f"| {shape.name} | {usual.instructions:,}; {large.instructions:,} "
        f"| {usual.seconds:.3f}; {large.seconds:.3f} | {large.peak_bytes >> 20:,} "
        f"| {usual.module_bytes / 1e6:.2f}; {large.module_bytes / 1e6:.2f} "
        f"| {growth} | {verdict} |",
        flush=True,
    )
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser("scripts/bench --shapes", description=__doc__)
    parser.add_argument("--filter", default="", metavar="REGEX", help="only these shapes")
    parser.add_argument("--relane", type=Path, default=ROOT / "build/bin/relane")
    parser.add_argument("--validate", action="store_true", help="give each module to spirv-val")
    parser.add_argument("--kill-after", type=int, default=10, metavar="SECONDS", help="of CPU time")
    options = parser.parse_args()
    for family in ("branches", "jumps", "memory", "registers"):
        importlib.import_module(f"bench.shapes.{family}")
    print(HEADING)
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        for shape in SHAPES:
            if re.search(options.filter, shape.name):
                costs = [measure(shape, size, options, Path(folder)) for size in shape.sizes]
                passed &= print_row(shape, *costs)
    return 0 if passed else 1


sys.exit(main())
