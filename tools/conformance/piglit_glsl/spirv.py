"""The declarations of a SPIR-V module, with decorations that can be changed in place."""

from array import array
from collections import defaultdict
from dataclasses import dataclass

# Opcodes, decorations, storage classes and execution modes, by the specification's numbers.
NAME, MEMBER_NAME, EXECUTION_MODE, CONSTANT, FUNCTION, VARIABLE = 5, 6, 16, 43, 54, 59
DECORATE, MEMBER_DECORATE = 71, 72
BOOL, INT, FLOAT, VECTOR, MATRIX, ARRAY, STRUCT, POINTER = 20, 21, 22, 23, 24, 28, 30, 32
BLOCK, ROW_MAJOR, ARRAY_STRIDE, MATRIX_STRIDE, PATCH = 2, 4, 6, 7, 15
LOCATION, BINDING, OFFSET = 30, 33, 35
INPUT, UNIFORM, OUTPUT = 1, 2, 3
CLOCKWISE, ANTICLOCKWISE = 4, 5


@dataclass
class Type:
    id: int
    opcode: int
    #: Of a vector, a matrix, an array or a pointer, one; of a structure, its members.
    parts: list["Type"]
    #: Elements, or a number's bits.
    count: int = 0
    signed: bool = False

    @property
    def scalar(self) -> "Type":
        return self.parts[0].scalar if self.parts else self

    @property
    def without_arrays(self) -> "Type":
        return self.parts[0].without_arrays if self.opcode == ARRAY else self

    @property
    def locations(self) -> int:
        if self.opcode in (ARRAY, MATRIX):
            return self.count * self.parts[0].locations
        if self.opcode == STRUCT:
            return sum(member.locations for member in self.parts)
        return 2 if self.opcode == VECTOR and self.count * self.scalar.count > 128 else 1


@dataclass
class Variable:
    id: int
    #: A block goes by the name of its type.
    name: str
    type: Type
    storage: int


class Declarations:
    def __init__(self, spirv: bytes) -> None:
        self.words = array("I", spirv)
        self.variables: list[Variable] = []
        #: By an id, or by a structure's id and a member's number.
        self.names: dict[int | tuple[int, int], str] = defaultdict(str)
        #: Likewise, then by decoration: the index of the word that holds its value.
        self.marks: dict[int | tuple[int, int], dict[int, int]] = defaultdict(dict)
        self._types: dict[int, Type] = {}
        self._constants: dict[int, int] = {}
        self._winding_at = 0
        at = 5
        while (opcode := self.words[at] & 0xFFFF) != FUNCTION:
            end = at + (self.words[at] >> 16)
            self._read(opcode, self.words[at + 1 : end], end - 1)
            at = end

    def _read(self, opcode: int, operands: "array[int]", last: int) -> None:
        first = operands[0]
        if opcode == NAME:
            self.names[first] = operands[1:].tobytes().rstrip(b"\0").decode()
        elif opcode == MEMBER_NAME:
            self.names[first, operands[1]] = operands[2:].tobytes().rstrip(b"\0").decode()
        elif opcode == DECORATE:
            self.marks[first][operands[1]] = last
        elif opcode == MEMBER_DECORATE:
            self.marks[first, operands[1]][operands[2]] = last
        elif opcode == EXECUTION_MODE and operands[1] in (CLOCKWISE, ANTICLOCKWISE):
            self._winding_at = last
        elif opcode == CONSTANT:
            self._constants[operands[1]] = operands[2]
        elif opcode == VARIABLE:
            kind = self._types[first].parts[0]
            inner = kind.without_arrays.id
            name = self.names[inner if BLOCK in self.marks[inner] else operands[1]]
            self.variables.append(Variable(operands[1], name, kind, operands[2]))
        elif BOOL <= opcode <= POINTER:
            self._types[first] = self._read_type(Type(first, opcode, []), operands[1:].tolist())

    def _read_type(self, kind: Type, operands: list[int]) -> Type:
        if kind.opcode in (INT, FLOAT):
            kind.count, kind.signed = operands[0], operands[1:] == [1]
        elif kind.opcode in (VECTOR, MATRIX, ARRAY):
            kind.parts = [self._types[operands[0]]]
            kind.count = self._constants[operands[1]] if kind.opcode == ARRAY else operands[1]
        elif kind.opcode in (STRUCT, POINTER):
            kind.parts = [self._types[each] for each in operands[kind.opcode == POINTER :]]
        return kind

    def value(self, target: int | tuple[int, int], decoration: int) -> int:
        return self.words[self.marks[target][decoration]]

    def change(self, variable: Variable, decoration: int, value: int) -> None:
        self.words[self.marks[variable.id][decoration]] = value

    def located(self, storage: int) -> list[Variable]:
        """The inputs or outputs that are not built in."""
        return [v for v in self.variables if v.storage == storage and LOCATION in self.marks[v.id]]

    def reverse_winding(self) -> None:
        self.words[self._winding_at] ^= CLOCKWISE ^ ANTICLOCKWISE
