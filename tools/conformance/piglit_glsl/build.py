"""Makes a test into jobs, and a plan that says in what order to run them and probe the window."""

import json
import re
import zlib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from conformance.piglit_glsl import glsl, shader_test, vertices
from conformance.piglit_glsl.linking import link
from conformance.piglit_glsl.probes import Clear
from conformance.piglit_glsl.script import Draw, Script, smallest_window
from conformance.piglit_glsl.shader_test import LeftOut, NotConverted
from conformance.piglit_glsl.spirv import INPUT
from conformance.piglit_glsl.uniforms import Uniforms
from glsl_job import program
from glsl_job.formats import Format
from glsl_job.inputs import UINT, Contents, Data, Target
from glsl_job.job import write_job
from glsl_job.radv import Compiled, Gpu, compile_program
from glsl_job.reflect import Resource, reflect

PLAN, FRAME = "plan.json", "frame"
#: These tests paint each draw one colour, to say whether a computation came out right.
ONE_COLOUR = re.compile(r"generated_tests/.*/(built-in-functions|conversion|arb_shader_precision)/")


@dataclass
class Converted:
    script: Script
    vertex_data: list[list[str]]
    #: Vulkan GLSL, by stage.
    shaders: dict[str, str]


def convert(name: str, text: str) -> Converted:
    test = shader_test.parse(text)
    shrinks = ONE_COLOUR.match(name) and "gl_FragCoord" not in text
    window = smallest_window(test.commands, test.window) if shrinks else test.window
    script = Script(test.commands, window)
    return Converted(script, test.vertex_data, glsl.convert(test.shaders, script))


def gpu_for(name: str) -> Gpu:
    """A third of the tests for each target, and on gfx1030 a third of those for each pipeline."""
    pipeline, target = divmod(zlib.crc32(name.encode()) % 9, 3)
    if target == 0:
        return Gpu("gfx700", 64)
    return Gpu("gfx1030", 32 * target, ngg=pipeline > 0, ngg_culling=pipeline == 2)


def pipeline_kind(compiled: Compiled) -> str:
    binaries = compiled.stages.values()
    if any(binary.culls for binary in binaries):
        return "NGG with culling"
    return "NGG" if any(binary.ngg for binary in binaries) else "classic"


def keep_frame(job_file: Path) -> None:
    """Makes a job draw over what the window holds."""
    job = json.loads(job_file.read_text())
    (target,) = job["targets"]
    del target["clear"]
    next(range_ for range_ in job["memory"] if range_["address"] == target["address"]).update(
        file=FRAME, save=FRAME + ".out"
    )
    job_file.write_text(json.dumps(job))


class Builder:
    """Draws that differ only in their uniforms and vertex data share a job."""

    def __init__(self, test: Converted, spirv: dict[str, bytes], gpu: Gpu, folder: Path) -> None:
        self.test, self.gpu, self.folder = test, gpu, folder
        self.linked = link(spirv, test.shaders)
        self.uniforms = Uniforms(list(self.linked.values()))
        self.table = vertices.read_table(test.vertex_data, self.linked["vert"].located(INPUT))
        try:
            self.modules = {
                program.STAGES[f".{stage}"]: reflect(module.words.tobytes())
                for stage, module in self.linked.items()
            }
        except ValueError:
            raise NotConverted("a resource other than a uniform block or a 2D texture") from None
        self.jobs: list[program.Program] = []
        self.pipelines: dict[tuple[str, int], Compiled] = {}

    def contents(self, resource: Resource, draw: Draw) -> Contents:
        if resource.kind == "UNIFORM_BUFFER":
            # Anything but zeroes gets a file, which each draw then replaces.
            return Data(b"\xff" * len(self.uniforms.buffers[resource.name]), UINT)
        plain = resource.shape == "2d" and resource.count == 1 and not resource.multisampled
        if resource.kind != "COMBINED_IMAGE_SAMPLER" or not plain:
            raise NotConverted("a resource other than a uniform block or a 2D texture")
        if texture := draw.textures.get(self.uniforms.texture_units[resource.name]):
            return texture
        raise NotConverted("a sampler with no texture")

    def program_for(self, draw: Draw, buffers: list[program.VertexBuffer]) -> program.Program:
        flat = len(self.modules) == 2 and re.search(r"\bflat\b", self.test.shaders["frag"])
        topology, order = vertices.assemble(draw, provoking_first=bool(flat))
        state = program.Draw(
            vertices=len(order),
            indices=[] if order == list(range(len(order))) else order,
            instances=draw.instances,
            vertex_buffers=[replace(each, data=bytes(len(each.data))) for each in buffers],
            topology=topology,
            patch_size=draw.patch_size if topology == "patches" else 0,
            size=self.test.script.window,
            targets={"window": Target(Format.named("rgba8"))},
        )
        used = [resource for module in self.modules.values() for resource in module.resources]
        resources = {resource: self.contents(resource, draw) for resource in used}
        try:
            return program.Program(self.modules, resources, draw=state)
        except ValueError as error:
            raise NotConverted(str(error)) from None

    def write(self, job: program.Program) -> None:
        key = job.draw.topology, job.draw.patch_size
        if key not in self.pipelines:
            try:
                self.pipelines[key] = compile_program(job, self.gpu)
            except RuntimeError as error:
                raise LeftOut(f"RADV cannot build it: {error}") from None
        folder = self.folder / str(len(self.jobs))
        write_job(job, self.pipelines[key], self.gpu, folder)
        for name in ("job.json", "source.json"):
            keep_frame(folder / name)
        self.jobs.append(job)

    def draw_step(self, draw: Draw) -> dict[str, Any]:
        for uniform in draw.uniforms:
            self.uniforms.assign(uniform)
        window = self.test.script.window
        buffers = vertices.vertex_buffers(draw, self.table, window, self.linked["vert"])
        job = self.program_for(draw, buffers)
        if job not in self.jobs:
            self.write(job)
        files = {f"{name}.bin": data.hex() for name, data in self.uniforms.buffers.items()}
        files |= {f"vertices{at}.bin": buffer.data.hex() for at, buffer in enumerate(buffers)}
        return {"draw": str(self.jobs.index(job)), "files": files}

    def plan(self) -> dict[str, Any]:
        steps = [
            self.draw_step(step)
            if isinstance(step, Draw)
            else {"clear" if isinstance(step, Clear) else "probe": asdict(step)}
            for step in self.test.script.steps
        ]
        kind = pipeline_kind(next(iter(self.pipelines.values())))
        stages = " ".join(self.test.shaders)
        return {"window": self.test.script.window, "stages": stages, "kind": kind, "steps": steps}


def build(test: Converted, results: dict[str, bytes | str], gpu: Gpu, folder: Path) -> Any:
    """Writes the jobs under `folder`, and gives the plan. `results` are glslc's, by stage."""
    spirv = {}
    for stage, result in results.items():
        if isinstance(result, str):
            raise LeftOut("its GLSL does not compile for Vulkan", f"{stage}: {result}")
        spirv[stage] = result
    return Builder(test, spirv, gpu, folder).plan()
