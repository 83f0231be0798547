"""GLSL, compiled for the PowerVR USC and simulated, must give what the GLSL gives on Vulkan.

Each shader takes several routes to the USC: from glslang's SPIR-V, from the AMD code that RADV
makes of it, and from relane's own SPIR-V for that code.
"""

import functools
import json
import shutil
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path

from conformance.cache import digest
from conformance.driver import ROOT, Case
from conformance.references import References
from conformance.worker import Failed, Worker
from glsl_job.annotated import read_program
from glsl_job.compare import first_difference
from glsl_job.job import write_job
from glsl_job.radv import Gpu, compile_program
from glsl_job.shader_files import program_texts

GPUS = {"gfx700": Gpu("gfx700", 64), "gfx1030": Gpu("gfx1030", 32)}

#: What CI runs: a few of each kind.
QUICK = {
    "bit_fields",
    "centroid_inputs",
    "descriptor_arrays",
    "discard_and_stores",
    "float_modifiers",
    "nested_loops",
    "pack_normalised",
    "shared_memory",
    "switches",
    "texture_levels",
    "vertex_attributes",
}

#: Shaders that take only the routes from their own SPIR-V. RADV's code for them gives another
#: answer on every host, for this reason.
UNFAITHFUL_BUILDS = {
    "chosen_positions": "it reads sample positions from a table that only its driver fills",
    "derivatives_after_discard": "it stops a lane at once",
    "sample_coverage": "it runs for each sample",
    "texture_layers": "it leaves a cube array's layer unclamped",
    "wide_conversions": "it loses the high word of a float's unsigned value",
}


@dataclass(frozen=True)
class Route:
    name: str
    gpu: str
    from_amd: bool = False
    flags: tuple[str, ...] = ()


def routes_for(case: Path) -> list[Route]:
    draws = (case / "gfx700/pixel.spv").exists()
    variant = ("fitr", "--iterators=fitr") if draws else ("robust", "--robust-buffers")
    routes = [
        Route("spirv", "gfx700"),
        Route(f"spirv-{variant[0]}", "gfx700", flags=variant[1:]),
        Route("spirv-16-temporaries", "gfx700", flags=("--temporaries=16",)),
        Route("spirv-preamble", "gfx700", flags=("--preamble",)),
        *(Route(gpu, gpu, from_amd=True) for gpu in GPUS),
        Route("gfx700-16-temporaries-preamble", "gfx700", True, ("--temporaries=16", "--preamble")),
        Route("gfx1030-through-spirv", "gfx1030", True, ("--through-spirv",)),
    ]
    return [route for route in routes if not (route.from_amd and case.name in UNFAITHFUL_BUILDS)]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--shaders", type=Path, default=ROOT / "tests/usc/shaders", metavar="DIR")
    parser.add_argument("--quick", action="store_true", help="only a few shaders of each kind")


def is_chosen(options: Namespace, name: str) -> bool:
    return not options.quick or name in QUICK


def prepare(options: Namespace, folder: Path) -> None:
    shaders = sorted(p for p in options.shaders.iterdir() if p.suffix in (".comp", ".frag"))
    for stale in {path.name for path in folder.iterdir()} - {shader.stem for shader in shaders}:
        shutil.rmtree(folder / stale)
    tool = [path.read_text() for path in sorted((ROOT / "tools/glsl_job").glob("*.py"))]
    for shader in shaders:
        made_from = digest([*program_texts(shader), *tool])
        stamp = folder / shader.stem / "stamp"
        if not is_chosen(options, shader.stem) or stamp.exists() and stamp.read_text() == made_from:
            continue
        shutil.rmtree(stamp.parent, ignore_errors=True)
        program = read_program([shader])
        for name, gpu in GPUS.items():
            write_job(program, compile_program(program, gpu), gpu, stamp.parent / name)
        stamp.write_text(made_from)


def simulate(job: Path, worker: Worker, *flags: str) -> None:
    """The suite's own flags replace a route's of the same name."""
    given = worker.options.relane_flag
    names = {flag.partition("=")[0] for flag in given}
    kept = [flag for flag in flags if flag.partition("=")[0] not in names]
    worker.relane("run", job, "--on", "usc-simulator", *kept, *given)


def run_case(shader: Path, route: Route, references: References, worker: Worker) -> None:
    shutil.copytree(shader / route.gpu, worker.folder, dirs_exist_ok=True)
    job = worker.folder / "job.json"
    if not route.from_amd:
        source = json.loads((worker.folder / "source.json").read_text())
        job.write_text(json.dumps(source | {"memory": json.loads(job.read_text())["memory"]}))
    simulate(job, worker, *route.flags)
    references.write(shader, worker)
    if found := first_difference(worker.folder):
        raise Failed("the results differ", found)


def cases(options: Namespace, folder: Path) -> list[Case]:
    references = References()
    return [
        Case(
            f"{shader.name}/{route.name}",
            functools.partial(run_case, shader, route, references),
            route.name,
        )
        for shader in sorted(folder.iterdir())
        if is_chosen(options, shader.name)
        for route in routes_for(shader)
    ]
