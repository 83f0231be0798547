"""Lists the interface of a SPIR-V module."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from .spirv import frozen, instructions, text_of

# Opcodes, decorations and storage classes, by the SPIR-V specification's numbers.
NAME, EXECUTION_MODE, DECORATE, MEMBER_DECORATE, VARIABLE, CONSTANT = 5, 16, 71, 72, 59, 43
COMPOSITE, FUNCTION, EXECUTION_MODE_ID, ACCELERATION_STRUCTURE = 44, 54, 331, 5341
INT, FLOAT, VECTOR, MATRIX, IMAGE, SAMPLER, SAMPLED_IMAGE = range(21, 28)
ARRAY, RUNTIME_ARRAY, STRUCT, POINTER = 28, 29, 30, 32
SPEC_ID, BUFFER_BLOCK, ARRAY_STRIDE = 1, 3, 6
NON_WRITABLE, LOCATION, INDEX, BINDING, SET = 24, 30, 32, 33, 34
INPUT, UNIFORM, OUTPUT, PUSH_CONSTANT, STORAGE_BUFFER = 1, 2, 3, 9, 12
BUILT_IN, OFFSET, XFB_BUFFER = 11, 35, 36
NUM_WORKGROUPS, WORKGROUP_SIZE, LOCAL_SIZE_ID = 24, 25, 38
POINT_MODE, LOCAL_SIZE, ISOLINES, OUTPUT_VERTICES = 10, 17, 25, 26
INPUT_PRIMITIVES = {
    19: "points", 20: "lines", 21: "lines_adjacency", 22: "triangles", 23: "triangles_adjacency"
}  # fmt: skip
DIMENSIONS = {0: "1d", 1: "2d", 2: "3d", 3: "cube", 5: "buffer", 6: "subpass"}
IMAGE_FORMATS = """- rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16
    rgb10_a2 rg16 rg8 r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i
    rgba8i r32i rg32i rg16i rg8i r16i r8i rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui
    rg8ui r16ui r8ui r64ui r64i""".split()


@dataclass(frozen=True)
class Resource:
    name: str
    set: int
    binding: int
    #: A VkDescriptorType, without its prefix.
    kind: str
    written: bool
    #: For an image: "2d", "2d_array", "cube" and so on. A texel buffer's is "buffer".
    shape: str = ""
    #: The elements of an array; 0 if the shader leaves that open.
    count: int = 1
    multisampled: bool = False
    #: The format that an image is declared with, or else one that suits its type.
    format: str = ""
    #: Whether an image is declared as one to compare with.
    shadow: bool = False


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
    push_bytes: int = 0
    #: The ids of its specialisation constants.
    constants: set[int] = field(default_factory=set)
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


def reflect(spirv: bytes) -> Module:
    constants = set()
    for opcode, operands in instructions(spirv):
        if opcode == FUNCTION:
            break
        if opcode == DECORATE and operands[1] == SPEC_ID:
            constants.add(operands[2])
    # The sizes of arrays and of the workgroup may be worked out from them.
    module = Reflector(frozen(spirv) if constants else spirv).module
    module.spirv, module.constants = spirv, constants
    return module


class Reflector:
    def __init__(self, spirv: bytes) -> None:
        self.module = Module(spirv)
        self.names: dict[int, str] = {}
        self.constants: dict[int, int] = {}
        self.types: dict[int, tuple[int, ...]] = {}
        self.decorations: dict[int, dict[int, int]] = defaultdict(dict)
        #: By structure, the offset of each member.
        self.offsets: dict[int, dict[int, int]] = defaultdict(dict)
        self.size_ids: tuple[int, ...] = ()
        for opcode, operands in instructions(spirv):
            if opcode == FUNCTION:
                break
            self.read(opcode, operands)
        if self.size_ids:
            self.module.workgroup_size = tuple(self.constants[each] for each in self.size_ids)

    def read(self, opcode: int, operands: tuple[int, ...]) -> None:
        if opcode == NAME:
            # It becomes an annotation's name, and a file's.
            self.names[operands[0]] = re.sub(rb"\W", b"_", text_of(operands[1:])[:128]).decode()
        elif opcode == DECORATE:
            self.decorations[operands[0]][operands[1]] = operands[-1]
        elif opcode == MEMBER_DECORATE and operands[2] in (NON_WRITABLE, OFFSET):
            self.decorations[operands[0]][operands[2]] = 1
            if operands[2] == OFFSET:
                self.offsets[operands[0]][operands[1]] = operands[3]
        elif opcode == EXECUTION_MODE_ID and operands[1] == LOCAL_SIZE_ID:
            self.size_ids = operands[2:]
        elif opcode == COMPOSITE and self.decorations[operands[1]].get(BUILT_IN) == WORKGROUP_SIZE:
            self.size_ids = operands[2:]
        elif opcode == EXECUTION_MODE and operands[1] == LOCAL_SIZE:
            self.module.workgroup_size = operands[2:]
        elif opcode == EXECUTION_MODE and operands[1] == OUTPUT_VERTICES:
            self.module.output_vertices = operands[2]
        elif opcode == EXECUTION_MODE and operands[1] in INPUT_PRIMITIVES:
            self.module.input_primitive = INPUT_PRIMITIVES[operands[1]]
        elif opcode == EXECUTION_MODE and operands[1] in (POINT_MODE, ISOLINES):
            self.module.tessellates_to.add("points" if operands[1] == POINT_MODE else "lines")
        elif INT <= opcode <= POINTER or opcode == ACCELERATION_STRUCTURE:
            self.types[operands[0]] = (opcode, *operands[1:])
        elif opcode == CONSTANT:
            self.constants[operands[1]] = operands[2]
        elif opcode == VARIABLE:
            self.add_variable(operands[1], self.types[operands[0]][2], operands[2])

    def add_variable(self, variable: int, pointee: int, storage: int) -> None:
        count, kind = 1, self.types.get(pointee, (0,))
        if kind[0] in (ARRAY, RUNTIME_ARRAY) and BINDING in self.decorations[variable]:
            pointee, count = kind[1], self.constants[kind[2]] if kind[0] == ARRAY else 0
            kind = self.types[pointee]
        # A block goes by its type's name, since its instance often has none.
        name = self.names.get(pointee, "") if kind[0] == STRUCT else ""
        name = name or self.names.get(variable, "")
        marks = self.decorations[pointee] | self.decorations[variable]
        self.module.reads_group_count |= marks.get(BUILT_IN) == NUM_WORKGROUPS
        if storage == OUTPUT and XFB_BUFFER in marks and OFFSET in marks:
            self.module.stream_buffers.add(marks[XFB_BUFFER])
        if storage == PUSH_CONSTANT:
            self.module.push_block, self.module.push_bytes = name or "push", self.size_of(pointee)
        elif storage in (INPUT, OUTPUT) and LOCATION in marks and not marks.get(INDEX):
            name = name or f"{'in' if storage == INPUT else 'out'}{marks[LOCATION]}"
            varyings = self.module.inputs if storage == INPUT else self.module.outputs
            varyings += self.varyings(name, marks[LOCATION], kind)
        elif BINDING in marks:
            self.module.resources.append(self.resource(name, kind, storage, marks, count))

    def size_of(self, type_id: int) -> int:
        """In a block. A matrix is taken to be as large as any layout makes it."""
        opcode, *rest = self.types[type_id]
        if opcode == STRUCT:
            offsets = self.offsets[type_id].items()
            return max((at + self.size_of(rest[member]) for member, at in offsets), default=0)
        if opcode == ARRAY:
            return self.decorations[type_id][ARRAY_STRIDE] * self.constants[rest[1]]
        if opcode == MATRIX:
            _, scalar, rows = self.types[rest[0]]
            return 4 * self.size_of(scalar) * max(rows, rest[1])
        if opcode == VECTOR:
            return self.size_of(rest[0]) * rest[1]
        return 8 if opcode == POINTER else rest[0] // 8

    def varyings(self, name: str, location: int, kind: tuple[int, ...]) -> list[Varying]:
        """One for each location: the columns of a matrix `m` are m_0, m_1 and so on."""
        if kind[0] not in (ARRAY, MATRIX):
            scalar = self.types[kind[1]] if kind[0] == VECTOR else kind
            return [Varying(name, location, scalar[0] == INT)]
        found: list[Varying] = []
        for index in range(self.constants[kind[2]] if kind[0] == ARRAY else kind[2]):
            found += self.varyings(f"{name}_{index}", location + len(found), self.types[kind[1]])
        return found

    def resource(
        self, name: str, kind: tuple[int, ...], storage: int, marks: dict[int, int], count: int
    ) -> Resource:
        place = marks.get(SET, 0), marks[BINDING]
        name = name or "set{}_binding{}".format(*place)
        writable = NON_WRITABLE not in marks
        if kind[0] in (SAMPLER, ACCELERATION_STRUCTURE):
            plain = "SAMPLER" if kind[0] == SAMPLER else "ACCELERATION_STRUCTURE_KHR"
            return Resource(name, *place, plain, False, count=count)
        if kind[0] == STRUCT:
            if storage == UNIFORM and BUFFER_BLOCK not in marks:
                return Resource(name, *place, "UNIFORM_BUFFER", False, count=count)
            return Resource(name, *place, "STORAGE_BUFFER", writable, count=count)

        image = self.types[kind[1]] if kind[0] == SAMPLED_IMAGE else kind
        if image[0] != IMAGE or image[2] not in DIMENSIONS:
            raise ValueError(f"{name} is a kind of resource that Vulkan does not have")
        _, texel, dimension, depth, arrayed, multisampled, sampled, declared, *_ = image
        shape, is_storage = DIMENSIONS[dimension] + "_array" * arrayed, sampled == 2
        if shape == "subpass":
            descriptor, shape, is_storage = "INPUT_ATTACHMENT", "2d", False
        elif shape == "buffer":
            descriptor = "STORAGE_TEXEL_BUFFER" if is_storage else "UNIFORM_TEXEL_BUFFER"
        elif kind[0] == SAMPLED_IMAGE:
            descriptor = "COMBINED_IMAGE_SAMPLER"
        else:
            descriptor = "STORAGE_IMAGE" if is_storage else "SAMPLED_IMAGE"
        scalar, shadow = self.types[texel], depth == 1
        if declared:
            element = IMAGE_FORMATS[declared]
        elif scalar[0] == INT:
            element = "rgba8i" if scalar[2] else "rgba8ui"
        else:
            element = "r32f" if shadow else "rgba8"
        written = is_storage and writable
        return Resource(
            name, *place, descriptor, written, shape, count, bool(multisampled), element, shadow
        )
