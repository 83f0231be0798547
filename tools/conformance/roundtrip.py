"""GLSL, compiled by RADV and recompiled by relane, must give what the GLSL itself gives."""

import functools
import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from conformance.cache import digest
from conformance.driver import ROOT, Case
from conformance.references import References
from conformance.worker import Failed, Worker
from glsl_job.annotated import read_program, stage_files
from glsl_job.compare import first_difference
from glsl_job.job import write_job
from glsl_job.radv import Gpu, compile_program
from glsl_job.reflect import expand_includes

references = References()


def targets_for(shader: Path) -> dict[str, Gpu]:
    """gfx7 has only classic vertex shaders. On gfx10.3 each draw has both kinds, one in each wave
    size, and which is which changes from shader to shader."""
    ngg_in_wave32 = len(shader.stem) % 2 == 0
    return {
        "gfx700": Gpu("gfx700", 64),
        "gfx1030-w32": Gpu("gfx1030", 32, ngg_in_wave32),
        "gfx1030-w64": Gpu("gfx1030", 64, not ngg_in_wave32),
    }


def shaders_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in (".comp", ".frag"))


def write_jobs(shaders: Iterable[Path], folder: Path) -> None:
    """Writes folder/SHADER/TARGET, unless it was made from the same text by the same tool."""
    tool = [
        *sorted((ROOT / "tools/glsl_job").glob("*.py")),
        Path(__file__).with_name("descriptors.py"),
    ]
    for shader in shaders:
        texts = [expand_includes(path) for path in stage_files([shader]).values()]
        made_from = digest([*texts, *(path.read_text() for path in tool)])
        stamp = folder / shader.stem / "stamp"
        if stamp.exists() and stamp.read_text() == made_from:
            continue
        shutil.rmtree(stamp.parent, ignore_errors=True)
        program = read_program([shader])
        for name, gpu in targets_for(shader).items():
            write_job(program, compile_program(program, gpu), gpu, stamp.parent / name)
        stamp.write_text(made_from)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--shaders", type=Path, default=ROOT / "tests/roundtrip", metavar="DIR")
    parser.add_argument(
        "--shader", action="append", metavar="NAME", help="prepare and run only this one"
    )


def is_chosen(options: Namespace, name: str) -> bool:
    return not options.shader or name in options.shader


def prepare(options: Namespace, folder: Path) -> None:
    shaders = shaders_in(options.shaders)
    for stale in {path.name for path in folder.iterdir()} - {shader.stem for shader in shaders}:
        shutil.rmtree(folder / stale)
    write_jobs((shader for shader in shaders if is_chosen(options, shader.stem)), folder)


def run_case(case: Path, worker: Worker) -> None:
    shutil.copytree(case, worker.folder, dirs_exist_ok=True)
    worker.run(worker.folder / "job.json")
    references.write(case.parent, worker)
    if found := first_difference(worker.folder):
        raise Failed("the results differ", found)


def cases(
    options: Namespace, folder: Path, run: Callable[[Path, Worker], None] = run_case
) -> list[Case]:
    return [
        Case(f"{case.parent.name}/{case.name}", functools.partial(run, case), case.name)
        for case in sorted(folder.glob("*/gfx*"))
        if is_chosen(options, case.parent.name)
    ]
