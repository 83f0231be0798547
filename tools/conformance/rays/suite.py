"""A ray query that RADV built walks our BVH, and must find the hits that plain arithmetic finds."""

import functools
import shutil
import struct
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from conformance.driver import Case
from conformance.worker import Failed, Worker
from glsl_job.annotated import read_program
from glsl_job.compare import TOLERANCE
from glsl_job.inputs import UINT, Contents, Data
from glsl_job.job import write_job
from glsl_job.radv import Gpu, compile_program

SCENES = ("strewn", "instances", "half_boxes")
TARGETS = {
    "gfx1030-w32": Gpu("gfx1030", 32),
    "gfx1030-w64": Gpu("gfx1030", 64),
    "gfx1030-w32-software": Gpu("gfx1030", 32, software_rays=True),
    "gfx1030-w64-software": Gpu("gfx1030", 64, software_rays=True),
    "gfx700-software": Gpu("gfx700", 64, software_rays=True),
}
RAYS, RAYS_IN_GROUP = 1024, 64
#: The instance, the primitive, whether it faces the ray, t and two barycentrics.
HIT = struct.Struct("<3i3f")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scene", action="append", choices=SCENES, help="prepare and run only this one"
    )


def prepare(options: Namespace, folder: Path) -> None:
    # Imported here, so that prepared cases run without numpy.
    from conformance.rays.scenes import make_rays, make_scene

    shader = read_program([Path(__file__).with_name("closest_hit.comp")])
    compiled = {target: compile_program(shader, gpu) for target, gpu in TARGETS.items()}
    for name in options.scene or SCENES:
        scene = make_scene(name)
        rays, hits = make_rays(scene, RAYS)
        # No answer looks like this, so a hit that is never written is wrong.
        unwritten = Data(b"\xa5" * HIT.size, UINT, RAYS)
        given: dict[str, Contents] = {"scene": scene, "Rays": Data(rays, UINT), "Hits": unwritten}
        resources = {resource: given[resource.name] for resource in shader.resources}
        program = replace(shader, resources=resources, groups=(RAYS // RAYS_IN_GROUP,))
        shutil.rmtree(folder / name, ignore_errors=True)
        for target, gpu in TARGETS.items():
            if not (scene.half_boxes and gpu.software_rays):
                write_job(program, compiled[target], gpu, folder / name / target)
        (folder / name / "expected.bin").write_bytes(b"".join(HIT.pack(*hit) for hit in hits))


def agree(expected: tuple[float, ...], actual: tuple[float, ...]) -> bool:
    close = (abs(e - a) <= TOLERANCE * max(1, e) for e, a in zip(expected[3:], actual[3:]))
    return expected[:3] == actual[:3] and all(close)


def run_case(case: Path, worker: Worker) -> None:
    shutil.copytree(case, worker.folder, dirs_exist_ok=True)
    worker.run(worker.folder / "job.json")
    files = case.parent / "expected.bin", worker.folder / "Hits.out"
    pairs = list(zip(*(HIT.iter_unpack(file.read_bytes()) for file in files), strict=True))
    if wrong := [number for number, pair in enumerate(pairs) if not agree(*pair)]:
        expected, actual = pairs[wrong[0]]
        detail = f"{len(wrong)} rays; number {wrong[0]} gives {actual}, not {expected}"
        raise Failed("the hits differ", detail)
    worker.tallies += [("Rays", "miss" if expected[0] < 0 else "hit") for expected, _ in pairs]


def cases(options: Namespace, folder: Path) -> list[Case]:
    return [
        Case(f"{case.parent.name}/{case.name}", functools.partial(run_case, case), case.name)
        for case in sorted(folder.glob("*/gfx*"))
        if case.parent.name in (options.scene or SCENES)
    ]
