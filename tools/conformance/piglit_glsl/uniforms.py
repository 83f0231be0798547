"""The contents of a program's uniform buffers, as a script's `uniform` commands change them."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from conformance.piglit_glsl import spirv
from conformance.piglit_glsl.script import Uniform
from conformance.piglit_glsl.shader_test import NotConverted, encode, integer, real
from conformance.piglit_glsl.spirv import Declarations, Type

#: The largest alignment that a device may ask of a uniform buffer.
BLOCK_ALIGNMENT = 256


@dataclass(frozen=True)
class Place:
    block: str
    module: Declarations
    type: Type
    offset: int = 0
    #: The structure and member that hold it, where a matrix's layout is recorded.
    owner: tuple[int, int] = (0, 0)

    def member(self, index: int) -> "Place":
        owner = self.type.id, index
        offset = self.offset + self.module.value(owner, spirv.OFFSET)
        return Place(self.block, self.module, self.type.parts[index], offset, owner)

    def element(self, index: int) -> "Place":
        offset = self.offset + index * self.module.value(self.type.id, spirv.ARRAY_STRIDE)
        return replace(self, type=self.type.parts[0], offset=offset)

    def members(self) -> dict[str, int]:
        return {self.module.names[self.type.id, at]: at for at in range(len(self.type.parts))}

    def follow(self, path: list[str]) -> "Place | None":
        """An array's name alone means its first element."""
        if self.type.opcode == spirv.ARRAY:
            index = path[0] if path else "0"
            inside = index.isdigit() and int(index) < self.type.count
            return self.element(int(index)).follow(path[1:]) if inside else None
        if self.type.opcode == spirv.STRUCT:
            member = self.members().get(path[0]) if path else None
            return None if member is None else self.member(member).follow(path[1:])
        return None if path else self

    def scalar_offsets(self) -> list[int]:
        """Column by column."""
        kind, size = self.type, self.type.scalar.count // 8
        if kind.opcode != spirv.MATRIX:
            count = kind.count if kind.opcode == spirv.VECTOR else 1
            return [self.offset + at * size for at in range(count)]
        across, down = self.module.value(self.owner, spirv.MATRIX_STRIDE), size
        if spirv.ROW_MAJOR in self.module.marks[self.owner]:
            across, down = down, across
        columns, rows = range(kind.count), range(kind.parts[0].count)
        return [self.offset + column * across + row * down for column in columns for row in rows]

    def end(self) -> int:
        if self.type.opcode == spirv.ARRAY:
            return self.element(self.type.count).offset
        if self.type.opcode == spirv.STRUCT:
            return max(self.member(at).end() for at in range(len(self.type.parts)))
        return max(self.scalar_offsets()) + self.type.scalar.count // 8


class Uniforms:
    def __init__(self, modules: list[Declarations]) -> None:
        #: By the block's name. The elements of an array of blocks follow one another.
        self.buffers: dict[str, bytearray] = {}
        #: By the sampler's name.
        self.texture_units: dict[str, int] = {}
        self._strides: dict[str, int] = {}
        #: The blocks in which a uniform's name may start with each word.
        self._blocks: dict[str, list[Place]] = defaultdict(list)
        for module in modules:
            for variable in module.variables:
                if variable.storage == spirv.UNIFORM:
                    if variable.name not in self.buffers:
                        self._add_block(module, variable)
                elif spirv.BINDING in module.marks[variable.id]:
                    self.texture_units[variable.name] = 0

    def _add_block(self, module: Declarations, variable: spirv.Variable) -> None:
        block = Place(variable.name, module, variable.type.without_arrays)
        arrayed = variable.type.opcode == spirv.ARRAY
        if arrayed and variable.type.parts[0] is not block.type:
            raise NotConverted("an array of arrays of blocks")
        alignment = BLOCK_ALIGNMENT if arrayed else 16
        stride = self._strides[block.block] = -(-block.end() // alignment) * alignment
        self.buffers[block.block] = bytearray(stride * (variable.type.count if arrayed else 1))
        for word in (block.block, *block.members()):
            self._blocks[word].append(block)

    def assign(self, uniform: Uniform) -> None:
        if uniform.name in self.texture_units:
            self.texture_units[uniform.name] = integer(uniform.values[0])
            return
        path = re.findall(r"\w+", uniform.name)
        found = [b.follow(path[path[0] == b.block :]) for b in self._blocks[path[0]]]
        if not any(found) and not uniform.name.startswith("state_"):
            raise NotConverted("a `uniform` command that names nothing in a block")
        for place in filter(None, found):
            self._write(place, uniform)

    def _write(self, place: Place, uniform: Uniform) -> None:
        scalar, buffer = place.type.scalar, self.buffers[place.block]
        stride, floating = self._strides[place.block], scalar.opcode == spirv.FLOAT
        start = uniform.block_index * stride % len(buffer)
        for offset, word in zip(place.scalar_offsets(), uniform.values):
            if not floating and uniform.type.startswith(("float", "vec")):
                # Only a Boolean may be set from a float, and it is stored as an integer.
                word = str(int(real(word) != 0))
            data = encode(word, floating, scalar.count // 8)
            buffer[start + offset : start + offset + len(data)] = data
