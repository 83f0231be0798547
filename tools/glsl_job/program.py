"""A GLSL program with everything that it runs on, before any GPU is chosen."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from .annotations import find_annotations, read_annotations
from .formats import Format
from .inputs import Attribute, Data, Generators, Image, Sampler, Target
from .meshes import Mesh
from .reflect import Module, Resource, Varying, compile_glsl, expand_includes

T = TypeVar("T")
STAGES = {".comp": "compute", ".vert": "vertex", ".frag": "pixel"}
#: The annotations that name nothing in the shader.
DISPATCH_SETTINGS = {"groups", "needs_waves"}
DRAW_SETTINGS = {
    "base_vertex", "clear", "depth", "instances", "mesh", "needs_waves", "samples", "size",
    "vertex", "vertices",
}  # fmt: skip


@dataclass
class VertexBuffer:
    """Interleaved attributes: for each, its location, format and offset."""

    instanced: bool
    stride: int = 0
    attributes: list[tuple[int, Format, int]] = field(default_factory=list)
    data: bytes = b""


def stage_files(paths: list[Path]) -> dict[str, Path]:
    """A pixel shader given alone names its partner: `//! vertex = "mesh.vert"`."""
    files = {STAGES.get(path.suffix, ""): path for path in paths}
    if set(files) == {"pixel"}:
        partner = find_annotations(expand_includes(paths[0])).get("vertex", "").strip('"')
        files = {"vertex": paths[0].parent / partner, **files} if partner else files
    if set(files) not in ({"compute"}, {"vertex", "pixel"}):
        raise ValueError("give one .comp file, or a .vert and a .frag file")
    return dict(sorted(files.items(), reverse=True))


class Program:
    def __init__(self, paths: list[Path]) -> None:
        files = stage_files(paths)
        texts = {stage: expand_includes(path) for stage, path in files.items()}
        self.folder = paths[-1].parent
        self.annotations = read_annotations("\n".join(texts.values()), self.folder)
        self.modules: dict[str, Module] = {
            stage: compile_glsl(texts[stage], path.suffix[1:]) for stage, path in files.items()
        }
        self.check_annotation_names()
        resources = {(r.set, r.binding): r for m in self.modules.values() for r in m.resources}
        self.resources = {
            resources[key]: self.contents(resources[key]) for key in sorted(resources)
        }
        block = next((m.push_block for m in self.modules.values() if m.push_block), None)
        default = self.generators("push").floats(32)
        self.push_constants = self.get(block, default).block if block else b""
        self.mesh = self.get("mesh", Mesh())
        self.vertex_buffers: list[VertexBuffer] = []
        self.targets: dict[str, Target] = {}
        if "pixel" in self.modules:
            self.add_vertex_buffers(self.modules["vertex"].inputs)
            self.add_targets(self.modules["pixel"].outputs)

    def check_annotation_names(self) -> None:
        """One that is misspelt would leave its subject with a default, and so test less."""
        known = {r.name for module in self.modules.values() for r in module.resources}
        known |= {module.push_block for module in self.modules.values() if module.push_block}
        if "compute" in self.modules:
            known |= DISPATCH_SETTINGS
        else:
            varyings = self.modules["vertex"].inputs + self.modules["pixel"].outputs
            known |= DRAW_SETTINGS | {varying.name for varying in varyings}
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

    def contents(self, resource: Resource) -> Any:
        make = self.generators(resource.name)
        if resource.kind == "SAMPLER":
            return self.get(resource.name, Sampler())
        if isinstance(self.annotations.get(resource.name), Image if resource.shape else Data):
            return self.annotations[resource.name]
        if not resource.shape:
            return self.get(resource.name, make.floats(16384))
        height = 1 if resource.shape.startswith("1d") else 32
        layers = 1 if resource.shape in ("1d", "2d") else 6
        return self.get(resource.name, make.texture("rgba8", 32, height, layers))

    def add_vertex_buffers(self, inputs: list[Varying]) -> None:
        attributes = {}
        for varying in inputs:
            in_mesh = varying.name in self.mesh.streams
            make = self.generators(varying.name)
            noise = make.uints(1024, 4) if varying.integer else make.floats(1024, -1, 1)
            element = Format.named("rgba32ui" if varying.integer else "rgba32f")
            default = Attribute(element, varying.name if in_mesh else noise)
            attributes[varying.location] = self.get(varying.name, default)
        for instanced in (False, True):
            chosen = {at: a for at, a in attributes.items() if a.instanced == instanced}
            if chosen:
                self.vertex_buffers.append(self.interleave(chosen, instanced))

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
                encoded = element.encode(values[index * step :][: element.channels])
                elements[index] = (elements[index] + encoded).ljust(buffer.stride, b"\0")
        buffer.data = b"".join(elements)
        return buffer

    def add_targets(self, outputs: list[Varying]) -> None:
        for index, varying in enumerate(sorted(outputs, key=lambda output: output.location)):
            if varying.location != index:
                raise ValueError("colour outputs must be numbered from 0, without gaps")
            default = Target(Format.named("rgba32ui" if varying.integer else "rgba8"))
            self.targets[varying.name] = self.get(varying.name, default)

    @property
    def vertex_count(self) -> int:
        return self.get("vertices", self.mesh.vertex_count or 3)

    @property
    def size(self) -> tuple[int, int]:
        return self.get("size", (64, 64))

    @property
    def has_depth(self) -> bool:
        return bool(self.get("depth", bool(self.mesh.indices)))
