"""Compiles GLSL with glslang, and lists the interface of the SPIR-V that results."""

import re
import struct
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

# Opcodes, decorations and storage classes, by the SPIR-V specification's numbers.
NAME, EXECUTION_MODE, DECORATE, MEMBER_DECORATE, VARIABLE, CONSTANT = 5, 16, 71, 72, 59, 43
INT, VECTOR, IMAGE, SAMPLER, SAMPLED_IMAGE, ARRAY, POINTER = 21, 23, 25, 26, 27, 28, 32
NON_WRITABLE, LOCATION, INDEX, BINDING, SET = 24, 30, 32, 33, 34
INPUT, UNIFORM, OUTPUT, PUSH_CONSTANT, STORAGE_BUFFER = 1, 2, 3, 9, 12
BUILT_IN, XFB_OFFSET, XFB_BUFFER = 11, 35, 36
NUM_WORKGROUPS = 24
POINT_MODE, LOCAL_SIZE, ISOLINES, OUTPUT_VERTICES = 10, 17, 25, 26
INPUT_PRIMITIVES = {
    19: "points", 20: "lines", 21: "lines_adjacency", 22: "triangles", 23: "triangles_adjacency"
}  # fmt: skip
DIMENSIONS = {0: "1d", 1: "2d", 2: "3d", 3: "cube"}


@dataclass(frozen=True)
class Resource:
    name: str
    set: int
    binding: int
    #: A VkDescriptorType, without its prefix.
    kind: str
    written: bool
    #: For an image: "2d", "2d_array", "cube" and so on.
    shape: str = ""
    #: The elements of an array of buffers share its data out equally.
    count: int = 1


@dataclass(frozen=True)
class Varying:
    name: str
    location: int
    integer: bool


@dataclass
class Module:
    spirv: bytes
    resources: list[Resource] = field(default_factory=list)
    inputs: list[Varying] = field(default_factory=list)
    outputs: list[Varying] = field(default_factory=list)
    push_block: str | None = None
    workgroup_size: tuple[int, ...] = ()
    reads_group_count: bool = False
    #: A geometry shader's.
    input_primitive: str | None = None
    #: A hull shader's control points, or the most that a geometry shader emits.
    output_vertices: int = 0
    #: What a tessellation shader says that patches are cut into, if not triangles.
    tessellates_to: set[str] = field(default_factory=set)
    #: The bindings that transform feedback writes.
    stream_buffers: set[int] = field(default_factory=set)


def expand_includes(path: Path) -> str:
    return re.sub(
        r'^#include "(.+)"$',
        lambda match: expand_includes(path.parent / match[1]),
        path.read_text(encoding="utf-8-sig"),
        flags=re.MULTILINE,
    )


def compile_glsl(text: str, stage: str) -> Module:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "shader.spv"
        command = ["glslangValidator", "--stdin", "-S", stage, "--target-env", "vulkan1.1"]
        done = subprocess.run(
            [*command, "-o", output], input=text, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise ValueError(f"glslang refused the {stage} shader:\n{done.stdout.strip()}")
        return reflect(output.read_bytes())


def reflect(spirv: bytes) -> Module:
    return Reflector(spirv).module


class Reflector:
    def __init__(self, spirv: bytes) -> None:
        self.module = Module(spirv)
        self.names: dict[int, str] = {}
        self.constants: dict[int, int] = {}
        self.types: dict[int, tuple[int, ...]] = {}
        self.decorations: dict[int, dict[int, int]] = defaultdict(dict)
        words = struct.unpack(f"<{len(spirv) // 4}I", spirv)
        at = 5
        while at < len(words):
            length = words[at] >> 16
            self.read(words[at] & 0xFFFF, words[at + 1 : at + length])
            at += length

    def read(self, opcode: int, operands: tuple[int, ...]) -> None:
        if opcode == NAME:
            text = struct.pack(f"<{len(operands) - 1}I", *operands[1:])
            self.names[operands[0]] = text.rstrip(b"\0").decode()
        elif opcode == DECORATE:
            self.decorations[operands[0]][operands[1]] = operands[-1]
        elif opcode == MEMBER_DECORATE and operands[2] in (NON_WRITABLE, XFB_OFFSET):
            self.decorations[operands[0]][operands[2]] = 1
        elif opcode == EXECUTION_MODE and operands[1] == LOCAL_SIZE:
            self.module.workgroup_size = operands[2:]
        elif opcode == EXECUTION_MODE and operands[1] == OUTPUT_VERTICES:
            self.module.output_vertices = operands[2]
        elif opcode == EXECUTION_MODE and operands[1] in INPUT_PRIMITIVES:
            self.module.input_primitive = INPUT_PRIMITIVES[operands[1]]
        elif opcode == EXECUTION_MODE and operands[1] in (POINT_MODE, ISOLINES):
            self.module.tessellates_to.add("points" if operands[1] == POINT_MODE else "lines")
        elif INT <= opcode <= POINTER:
            self.types[operands[0]] = (opcode, *operands[1:])
        elif opcode == CONSTANT:
            self.constants[operands[1]] = operands[2]
        elif opcode == VARIABLE:
            self.add_variable(operands[1], self.types[operands[0]][2], operands[2])

    def add_variable(self, variable: int, pointee: int, storage: int) -> None:
        count, kind = 1, self.types.get(pointee, (0,))
        if kind[0] == ARRAY and storage in (UNIFORM, STORAGE_BUFFER):
            pointee, count = kind[1], self.constants[kind[2]]
        # A block goes by its type's name, since its instance often has none.
        name = self.names.get(pointee, self.names.get(variable, ""))
        marks = self.decorations[pointee] | self.decorations[variable]
        self.module.reads_group_count |= marks.get(BUILT_IN) == NUM_WORKGROUPS
        if storage == OUTPUT and XFB_BUFFER in marks and XFB_OFFSET in marks:
            self.module.stream_buffers.add(marks[XFB_BUFFER])
        if storage == PUSH_CONSTANT:
            self.module.push_block = name
        elif storage in (INPUT, OUTPUT) and LOCATION in marks and not marks.get(INDEX):
            scalar = self.types[kind[1]] if kind[0] == VECTOR else kind
            varyings = self.module.inputs if storage == INPUT else self.module.outputs
            varyings.append(Varying(name, marks[LOCATION], scalar[0] == INT))
        elif BINDING in marks:
            kind_name, shape = self.describe(name, self.types[pointee], storage)
            written = kind_name.startswith("STORAGE") and NON_WRITABLE not in marks
            self.module.resources.append(
                Resource(name, marks.get(SET, 0), marks[BINDING], kind_name, written, shape, count)
            )

    def describe(self, name: str, kind: tuple[int, ...], storage: int) -> tuple[str, str]:
        if kind[0] == ARRAY:
            raise ValueError(
                f"{name} is an array of images or samplers, which this tool cannot fill"
            )
        if kind[0] == SAMPLER:
            return "SAMPLER", ""
        if kind[0] not in (IMAGE, SAMPLED_IMAGE):
            return "UNIFORM_BUFFER" if storage == UNIFORM else "STORAGE_BUFFER", ""
        image = self.types[kind[1]] if kind[0] == SAMPLED_IMAGE else kind
        _, _, dimension, _, arrayed, multisampled, sampled, *_ = image
        if multisampled or dimension not in DIMENSIONS:
            raise ValueError(f"{name} is a kind of image that this tool cannot fill")
        shape = DIMENSIONS[dimension] + "_array" * arrayed
        if kind[0] == SAMPLED_IMAGE:
            return "COMBINED_IMAGE_SAMPLER", shape
        return "STORAGE_IMAGE" if sampled == 2 else "SAMPLED_IMAGE", shape
