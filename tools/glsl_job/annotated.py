"""Makes a Program from shader files, whose annotations say what it runs on."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

from .annotations import read_annotations
from .bindings import fill_bindings
from .formats import Format
from .glslang import Options
from .inputs import Attribute, Generators, Target
from .meshes import Mesh
from .program import Draw, Program, VertexBuffer, last_vertex_module, required_primitive
from .reflect import Module, Varying, reflect
from .shader_files import PARTNERS, stage_files
from .spirv import with_constants

T = TypeVar("T")
#: The annotations that name nothing in the shader.
DISPATCH_SETTINGS = {"groups"}
DRAW_SETTINGS = {
    "base_vertex", "clear", "cull", "depth", "instances", "mesh", "patch_size",
    "samples", "size", "topology", "vertices", "viewports", *PARTNERS,
}  # fmt: skip


def read_program(
    paths: list[Path], options: Options = Options(), annotations: Sequence[str] = ()
) -> Program:
    """Each of `annotations` is `name = value`, and comes after those in the files."""
    return AnnotatedFiles(paths, options, annotations).program()


class AnnotatedFiles:
    def __init__(self, paths: list[Path], options: Options, annotations: Sequence[str]) -> None:
        files = stage_files(paths, options)
        comments = [file.comments for file in files.values()] + [f"//! {a}" for a in annotations]
        self.folder = paths[-1].parent
        self.annotations = read_annotations("\n".join(comments), self.folder)
        self.modules = {stage: self.specialise(file.spirv()) for stage, file in files.items()}
        self.check_annotation_names()
        self.mesh = self.get("mesh", Mesh())

    def specialise(self, spirv: bytes) -> Module:
        module, values = reflect(spirv), {}
        for number in sorted(module.constants):
            if (value := self.annotations.get(f"constant{number}")) is not None:
                if not isinstance(value, int | float):
                    raise ValueError(f"constant{number} must be a number, True or False")
                values[number] = str(value).lower()
        return reflect(with_constants(spirv, values)) if values else module

    def program(self) -> Program:
        modules = self.modules.values()
        resources = [resource for module in modules for resource in module.resources]
        block = next((module.push_block for module in modules if module.push_block), None)
        words = 32 if max(module.push_bytes for module in modules) <= 128 else 64
        pushed = self.get(block, self.generators("push").floats(words)).block if block else b""
        return Program(
            self.modules,
            fill_bindings(resources, self.annotations, self.folder),
            pushed,
            self.get("groups", (1,)),
            self.draw() if "pixel" in self.modules else Draw(),
        )

    def draw(self) -> Draw:
        hull = self.modules.get("hull")
        unwritten = self.generators("streams").zero_floats(16384)
        return Draw(
            vertices=self.vertex_count,
            indices=self.mesh.indices,
            instances=self.get("instances", 1),
            base_vertex=self.get("base_vertex", 0),
            vertex_buffers=self.vertex_buffers(self.modules["vertex"].inputs),
            topology=self.get("topology", required_primitive(self.modules) or "triangles"),
            patch_size=self.get("patch_size", hull.output_vertices if hull else 0),
            stream_buffers={at: self.get(name, unwritten) for name, at in self.streams().items()},
            cull=self.get("cull", "none"),
            viewports=self.get("viewports", ()),
            size=self.get("size", (64, 64)),
            samples=self.get("samples", 1),
            targets=self.targets(self.modules["pixel"].outputs),
            clear=self.get("clear", (0, 0, 0, 0)),
            depth=bool(self.get("depth", bool(self.mesh.indices))),
        )

    def streams(self) -> dict[str, int]:
        """The annotation for each of transform feedback's bindings."""
        bindings = sorted(last_vertex_module(self.modules).stream_buffers)
        return {f"xfb_buffer{binding}": binding for binding in bindings}

    def check_annotation_names(self) -> None:
        """One that is misspelt would leave its subject with a default, and so test less."""
        known = {r.name for module in self.modules.values() for r in module.resources}
        known |= {module.push_block for module in self.modules.values() if module.push_block}
        known |= {f"constant{n}" for module in self.modules.values() for n in module.constants}
        if "compute" in self.modules:
            known |= DISPATCH_SETTINGS
        else:
            varyings = self.modules["vertex"].inputs + self.modules["pixel"].outputs
            known |= DRAW_SETTINGS | {varying.name for varying in varyings} | set(self.streams())
        for name in self.annotations:
            if name not in known:
                hint = "".join(f"; did you mean {x}?" for x in get_close_matches(name, known, 1))
                raise ValueError(f"the annotation {name} names nothing in this program{hint}")

    def generators(self, seed: str) -> Generators:
        return Generators(seed, self.folder)

    def get(self, name: str, default: T) -> T:
        value = self.annotations.get(name, default)
        if not isinstance(value, type(default)):
            raise ValueError(f"{name} must be annotated with a {type(default).__name__.lower()}")
        return value

    def vertex_buffers(self, inputs: list[Varying]) -> list[VertexBuffer]:
        attributes = {}
        for varying in inputs:
            in_mesh = varying.name in self.mesh.streams
            make = self.generators(varying.name)
            noise = make.uints(1024, 4) if varying.integer else make.floats(1024, -1, 1)
            element = Format.named("rgba32ui" if varying.integer else "rgba32f")
            default = Attribute(element, varying.name if in_mesh else noise)
            attributes[varying.location] = self.get(varying.name, default)
        buffers = []
        for instanced in (False, True):
            chosen = {at: a for at, a in attributes.items() if a.instanced == instanced}
            if chosen:
                buffers.append(self.interleave(chosen, instanced))
        return buffers

    def interleave(self, attributes: dict[int, Attribute], instanced: bool) -> VertexBuffer:
        buffer = VertexBuffer(instanced)
        count = self.get("instances", 1) if instanced else self.vertex_count
        elements = [b""] * count
        for location, attribute in sorted(attributes.items()):
            element, source = attribute.format, attribute.source
            if isinstance(source, str):
                if source not in self.mesh.streams:
                    raise ValueError(f"the mesh has no stream named {source}")
                values, step = tuple(self.mesh.streams[source]), 4
            else:
                values, step = source.format.decode(source.block), element.channels
            if len(values) < count * step:
                raise ValueError(f"the attribute at location {location} has too few values")
            buffer.attributes.append((location, element, buffer.stride))
            buffer.stride += (element.size + 3) // 4 * 4
            for index in range(count):
                encoded = element.encode(values[index * step : index * step + element.channels])
                elements[index] = (elements[index] + encoded).ljust(buffer.stride, b"\0")
        buffer.data = b"".join(elements)
        return buffer

    def targets(self, outputs: list[Varying]) -> dict[str, Target]:
        targets = {}
        for index, varying in enumerate(sorted(outputs, key=lambda output: output.location)):
            if varying.location != index:
                raise ValueError("colour outputs must be numbered from 0, without gaps")
            default = Target(Format.named("rgba32ui" if varying.integer else "rgba8"))
            targets[varying.name] = self.get(varying.name, default)
        return targets

    @property
    def vertex_count(self) -> int:
        return self.get("vertices", self.mesh.vertex_count or 3)
