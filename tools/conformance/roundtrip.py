"""GLSL, compiled by RADV and recompiled by relane, must give what the GLSL itself gives."""

import functools
import json
import shutil
import struct
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from conformance.cache import digest
from conformance.driver import ROOT, Case
from conformance.references import References
from conformance.worker import Failed, Refused, Skipped, Worker
from glsl_job.annotated import read_program
from glsl_job.compare import first_difference
from glsl_job.job import write_job
from glsl_job.program import Program
from glsl_job.radv import Compiled, Gpu, compile_program
from glsl_job.shader_files import program_texts

references = References()
Targets = Callable[[str, Program], dict[str, Gpu]]


#: The features to do without, so that a draw takes each form of the exact route.
NO_STAGES = ("geometry-shaders", "tessellation-shaders")
NO_STAGES_OR_MESH = (*NO_STAGES, "mesh-shaders")
#: The SPIR-V instruction that declares it.
FLOAT16_CAPABILITY = struct.pack("<HHI", 17, 2, 9)
#: A bit of VGT_SHADER_STAGES_EN.
PRIMGEN_EN = 1 << 13
#: By shader and target, those that RADV builds wrongly.
MISCOMPILED = {
    ("material_waterfall", "gfx1030-llvm"): "LLVM moves a ballot out of its loop",
    ("object_picking", "gfx1030-culling"): "culled primitives race to store their ids",
}
#: Those whose lanes may exchange LDS in a divergent loop, and so keep their waves.
NOT_PER_LANE = {("ocean_fft", "gfx1030-w32")}
OWN_SHADERS = ROOT / "tests/roundtrip"
#: The modules that choose targets or write jobs, beside those of glsl_job.
MAKERS = ("aco", "descriptors", "roundtrip", "workloads")
#: Under NGG it leaves out the export of a domain shader's primitive id.
CLASSIC_UNDER_LLVM = {"pn_triangles"}


def targets_for(name: str, program: Program) -> dict[str, Gpu]:
    """gfx7 has no NGG or f16. On gfx10.3 a pair is NGG in one wave size and classic in the other,
    and which is which changes from shader to shader. A longer pipeline is both in both."""
    is_pair = set(program.modules) == {"vertex", "pixel"}
    wave, other_wave = (32, 64) if len(name) % 2 == 0 else (64, 32)
    has_halves = any(FLOAT16_CAPABILITY in module.spirv for module in program.modules.values())
    targets = {} if has_halves else {"gfx700": Gpu("gfx700", 64)}
    for size in (32, 64):
        targets[f"gfx1030-w{size}"] = Gpu("gfx1030", size, ngg=is_pair and size == wave)
        if "pixel" in program.modules and not is_pair:
            targets[f"gfx1030-w{size}-ngg"] = Gpu("gfx1030", size, ngg=True)
    if "pixel" in program.modules:
        targets["gfx1030-culling"] = Gpu("gfx1030", other_wave, ngg=True, ngg_culling=True)
    llvm_ngg = len(name) % 4 < 2 and name not in CLASSIC_UNDER_LLVM
    targets["gfx1030-llvm"] = Gpu("gfx1030", wave, ngg=llvm_ngg, llvm=True)
    return targets


def repeats_another(target: str, compiled: Compiled) -> bool:
    """RADV makes no NGG shader that streams out, and culls only in some."""
    if target.endswith("-culling"):
        return not any(binary.culls for binary in compiled.stages.values())
    return target.endswith("-ngg") and not any(binary.ngg for binary in compiled.stages.values())


def shaders_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in (".comp", ".frag"))


def write_jobs(shaders: Iterable[Path], folder: Path, targets: Targets) -> None:
    """Writes folder/SHADER/TARGET, unless it was made from the same text by the same tool."""
    tool = sorted((ROOT / "tools/glsl_job").glob("*.py"))
    tool += (Path(__file__).with_stem(name) for name in MAKERS)
    for shader in shaders:
        made_from = digest([*program_texts(shader), *(path.read_text() for path in tool)])
        stamp = folder / shader.stem / "stamp"
        if stamp.exists() and stamp.read_text() == made_from:
            continue
        shutil.rmtree(stamp.parent, ignore_errors=True)
        program = read_program([shader])
        for name, gpu in targets(shader.stem, program).items():
            compiled = compile_program(program, gpu)
            if not repeats_another(name, compiled):
                write_job(program, compiled, gpu, stamp.parent / name)
        stamp.parent.mkdir(exist_ok=True)
        stamp.write_text(made_from)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--shaders", type=Path, default=OWN_SHADERS, metavar="DIR")
    parser.add_argument(
        "--shader", action="append", metavar="NAME", help="prepare and run only this one"
    )


def is_chosen(options: Namespace, name: str) -> bool:
    return not options.shader or name in options.shader


def prepare(options: Namespace, folder: Path, targets: Targets = targets_for) -> None:
    shaders = shaders_in(options.shaders)
    for stale in {path.name for path in folder.iterdir()} - {shader.stem for shader in shaders}:
        shutil.rmtree(folder / stale)
    write_jobs((shader for shader in shaders if is_chosen(options, shader.stem)), folder, targets)


def hosts_for(case: Path) -> dict[str, tuple[str, ...]]:
    """By the ending of each case's name, the features that it does without."""
    job = json.loads((case / "job.json").read_text())
    hosts: dict[str, tuple[str, ...]] = {"": ()}
    if job["stage"] != "draw":
        return hosts
    has_stages = "hull" in job or "geometry" in job
    # Only NGG code can be a mesh shader.
    if has_stages and int(job["registers"]["VGT_SHADER_STAGES_EN"], 16) & PRIMGEN_EN:
        hosts["/no-stages"] = NO_STAGES
    if has_stages or case.name.endswith("-culling"):
        hosts["/no-stages-or-mesh"] = NO_STAGES_OR_MESH
    return hosts


def check_lowering(case: Path, worker: Worker) -> None:
    """The project's own shaders must run per lane, unless they speak of subgroups."""
    options, name = worker.options, case.parent.name
    if options.on != "vulkan" or options.relane_flag or options.shaders != OWN_SHADERS:
        return
    # Prepared cases may run where their sources are not.
    sources = "".join(path.read_text() for path in OWN_SHADERS.glob(f"{name}.*"))
    if (name, case.name) in NOT_PER_LANE or not sources or "subgroup" in sources:
        return
    reflection = json.loads((worker.folder / "reflection.json").read_text())
    cause = reflection.get("shaders", [reflection])[-1]["lowering_cause"]
    # In a compute shader RADV's LLVM samples with an implicit LOD, which does read other lanes.
    if cause and not (case.name.endswith("-llvm") and cause["instruction"].startswith("image_")):
        raise Failed("it does not run per lane", cause["message"])


def run_case(case: Path, flags: list[str], worker: Worker) -> None:
    if fault := MISCOMPILED.get((case.parent.name, case.name)):
        raise Skipped(f"RADV builds it wrongly: {fault}")
    shutil.copytree(case, worker.folder, dirs_exist_ok=True)
    worker.run(worker.folder / "job.json", *flags)
    check_lowering(case, worker)
    try:
        references.write(case.parent, worker)
    except Refused as refusal:
        raise Skipped(f"it ran, but there is nothing to compare with: {refusal}") from refusal
    if found := first_difference(worker.folder):
        raise Failed("the results differ", found)


def cases(
    options: Namespace, folder: Path, run: Callable[[Path, list[str], Worker], None] = run_case
) -> list[Case]:
    return [
        Case(
            f"{case.parent.name}/{case.name}{ending}",
            functools.partial(run, case, [f"--without={feature}" for feature in without]),
            case.name,
        )
        for case in sorted(folder.glob("*/gfx*"))
        if is_chosen(options, case.parent.name)
        for ending, without in hosts_for(case).items()
        if options.on == "vulkan" or not without
    ]
