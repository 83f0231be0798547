"""The round trip's shaders, compiled for the PowerVR USC and simulated, must give what they give
on Vulkan: from their SPIR-V, and from each of RADV's builds of them."""

import functools
from argparse import Namespace
from pathlib import Path

from conformance import roundtrip, usc
from conformance.driver import Case
from conformance.references import References
from conformance.worker import Failed, Skipped, Worker
from glsl_job.program import Program
from glsl_job.radv import Gpu

#: By a part of relane's refusal, what the hardware lacks.
HARDWARE_LIMITS = {
    "a USC workgroup has 1 to 128": "workgroups of over 128 invocations",
    "Float64": "64-bit floats",
    "no transform feedback": "transform feedback",
    "the primitive id": "primitive id",
}

add_arguments = roundtrip.add_arguments


def targets_for(name: str, program: Program) -> dict[str, Gpu]:
    """None for a program with geometry or tessellation stages, which the hardware lacks."""
    if not set(program.modules) <= {"compute", "vertex", "pixel"}:
        return {}
    targets = roundtrip.targets_for(name, program)
    # Culling in the shader is a route through several passes, for a Vulkan host alone.
    return {target: gpu for target, gpu in targets.items() if not gpu.ngg_culling}


def prepare(options: Namespace, folder: Path) -> None:
    roundtrip.prepare(options, folder, targets_for)


def lacks_stages(_: Worker) -> None:
    raise Skipped("the hardware has no geometry or tessellation stages")


def run_case(shader: Path, route: usc.Route, references: References, worker: Worker) -> None:
    if route.from_amd and (fault := roundtrip.MISCOMPILED.get((shader.name, route.gpu))):
        raise Skipped(f"RADV builds it wrongly: {fault}")
    try:
        usc.run_case(shader, route, references, worker)
    except Failed as failure:
        if route.from_amd:
            # The source says best whether the shader fits the hardware.
            run_case(shader, usc.Route("spirv", route.gpu), references, worker)
        for refusal, lacking in HARDWARE_LIMITS.items():
            if refusal in failure.cause:
                raise Skipped(f"the hardware has no {lacking}") from failure
        raise


def cases(options: Namespace, folder: Path) -> list[Case]:
    references = References()
    found = []
    for shader in sorted(folder.iterdir()):
        if not roundtrip.is_chosen(options, shader.name):
            continue
        gpus = sorted(path.name for path in shader.glob("gfx*"))
        if not gpus:
            found.append(Case(f"{shader.name}/spirv", lacks_stages, "spirv"))
            continue
        routes = [
            usc.Route("spirv", gpus[0]),
            usc.Route("spirv-preamble", gpus[0], flags=("--preamble",)),
            *(usc.Route(gpu, gpu, from_amd=True) for gpu in gpus),
        ]
        found += (
            Case(
                f"{shader.name}/{route.name}",
                functools.partial(run_case, shader, route, references),
                route.name,
            )
            for route in routes
        )
    return found
