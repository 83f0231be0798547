"""Counts ACO's instructions for each recompiled shader, over those that it made from the GLSL.

1.0 is a perfect round trip. The figure needs no GPU, and has no noise.
"""

import os
import re
import shutil
import statistics
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path

from conformance import roundtrip
from conformance.driver import Case
from conformance.worker import Skipped, Worker
from glsl_job.program import Program
from glsl_job.radv import Gpu

#: A line of `relane disasm`. What LLVM can't assemble is given as words, with its text after them.
INSTRUCTION = re.compile(r"^  (?:([a-z]\w*)|\.long .*[0-9a-f]{8}  ([a-z]\w*))", re.MULTILINE)
#: These only time or pad the others.
UNCOUNTED = ("s_waitcnt", "s_nop", "s_clause", "s_code_end")


@dataclass
class Count:
    shader: str
    stage: str
    guest: int
    ours: int

    @property
    def ratio(self) -> float:
        return self.ours / self.guest


counts: list[Count] = []


def add_arguments(parser: ArgumentParser) -> None:
    roundtrip.add_arguments(parser)
    parser.add_argument("--listings", type=Path, metavar="DIR", help="keep both sides' code")
    parser.set_defaults(jobs=1, validation=False, driver="radv-navi21")


def targets_for(name: str, program: Program) -> dict[str, Gpu]:
    """Any other draw has passes that its GLSL lacks."""
    is_plain = len(program.modules) <= 2 and not program.draw.stream_buffers
    return {"gfx1030-w64": Gpu("gfx1030", 64)} if is_plain else {}


def prepare(options: Namespace, folder: Path) -> None:
    roundtrip.prepare(options, folder, targets_for)


def count_instructions(listing: str) -> int:
    names = (plain or as_words for plain, as_words in INSTRUCTION.findall(listing))
    return sum(not name.startswith(UNCOUNTED) for name in names)


def run_case(case: Path, flags: list[str], worker: Worker) -> None:
    shutil.copytree(case, worker.folder, dirs_exist_ok=True)
    job = worker.folder / "job.json"
    name = case.parent.name
    # The driver's process inherits these when the first case starts it.
    os.environ["RELANE_RADV_CODE_FOLDER"] = str(worker.folder)
    # The guest's vertex stage is classic, and NGG's fixed cost would count against ours.
    os.environ["RADV_DEBUG"] = "nongg"
    profile, module = worker.folder / "host.json", worker.folder / "ours.spv"
    worker.relane("host", "-o", profile)
    worker.relane("compile", job, "--host", profile, "-o", module)
    if module.with_suffix(".geometry.spv").exists():
        raise Skipped("without barycentrics it takes a geometry stage, which its GLSL lacks")
    worker.relane("run", job, *worker.options.relane_flag, *flags)
    for code in sorted(worker.folder.glob("*.aco")):
        stage = [] if code.stem == "compute" else ["--stage", code.stem]
        guest = worker.relane("disasm", job, *stage)
        ours = worker.relane("disasm", code, "--arch", "gfx1030", "--wave", "64")
        counts.append(Count(name, code.stem, count_instructions(guest), count_instructions(ours)))
        if kept := worker.options.listings:
            kept.mkdir(parents=True, exist_ok=True)
            (kept / f"{name}.{code.stem}.guest.s").write_text(guest)
            (kept / f"{name}.{code.stem}.ours.s").write_text(ours)


def cases(options: Namespace, folder: Path) -> list[Case]:
    if options.jobs != 1 or options.driver != "radv-navi21":
        sys.exit("This suite runs with --jobs 1 and --driver radv-navi21.")
    return roundtrip.cases(options, folder, run_case)


def summarise() -> None:
    print("| Shader | Stage | From GLSL | Recompiled | Ratio |\n|---|---|--:|--:|--:|")
    for each in sorted(counts, key=lambda count: (count.stage, -count.ratio)):
        print(f"| {each.shader} | {each.stage} | {each.guest} | {each.ours} | {each.ratio:.2f} |")
    for stage in sorted({each.stage for each in counts}):
        ratios = [each.ratio for each in counts if each.stage == stage]
        mean = statistics.geometric_mean(ratios)
        print(f"{stage}: {len(ratios)} shaders, geometric mean {mean:.2f}, worst {max(ratios):.2f}")
