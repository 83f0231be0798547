"""A draw's vertex buffer, and the order in which its vertices make primitives."""

import re
from array import array

from conformance.piglit_glsl import spirv
from conformance.piglit_glsl.script import Draw
from conformance.piglit_glsl.shader_test import NotConverted, encode, integer
from glsl_job.formats import Format
from glsl_job.program import TOPOLOGIES, VertexBuffer

#: By name and by location within the attribute: for each vertex, up to four 32-bit words.
Columns = dict[tuple[str, int], list[bytes]]

POSITIONS = ("piglit_vertex", "state_Vertex")
NARROW_BITS = {"byte": 8, "short": 16}


def floats(*values: float) -> bytes:
    return array("f", values).tobytes()


def table_word(word: str, kind: str) -> bytes:
    if kind in NARROW_BITS:
        half = 1 << NARROW_BITS[kind] - 1
        word = str((integer(word) + half) % (2 * half) - half)
    elif kind not in ("float", "int", "uint", "ubyte", "ushort"):
        raise NotConverted(f"vertex attributes of type {kind}")
    return encode(word, kind == "float", 4)


def read_table(table: list[list[str]], inputs: list[spirv.Variable]) -> Columns:
    """A heading is name[element]/type/GLSL type/matrix column, or else name/type/count."""
    types = {variable.name: variable.type for variable in inputs}
    columns: Columns = {}
    start = 0
    for heading in table[0] if table else []:
        match = re.fullmatch(r"(\w+)(?:\[(\d+)\])?/(\w+)/\w*?(\d?)(?:/(\d))?", heading)
        if not match:
            raise NotConverted("a malformed heading of [vertex data]")
        name, element, kind, count, column = match.groups()
        end = start + int(count or 1)
        each = types[name].without_arrays.locations if name in types else 0
        columns[name, int(element or 0) * each + int(column or 0)] = [
            b"".join(table_word(word, kind) for word in row[start:end]) for row in table[1:]
        ]
        start = end
    return columns


def corners(x: float, y: float, width: float, height: float) -> list[bytes]:
    return [floats(x + width * right, y + height * upper) for upper in (0, 1) for right in (0, 1)]


def rectangle_columns(draw: Draw, window: tuple[int, int], inputs: list[spirv.Variable]) -> Columns:
    box = list(draw.rectangle[:4])
    if draw.in_pixels:
        box = [2 * box[at] / window[at % 2] - (at < 2) for at in range(4)]
    names = [variable.name for variable in inputs]
    # Attribute 0 is the position, whatever it is called.
    positions = [name for name in names if name in POSITIONS] or names[:1]
    columns = {(name, 0): corners(*box) for name in positions}
    if draw.rectangle[4:]:
        columns["piglit_texcoord", 0] = corners(*draw.rectangle[4:])
    return columns


def vertex_buffers(
    draw: Draw, table: Columns, window: tuple[int, int], shader: spirv.Declarations
) -> list[VertexBuffer]:
    """Every attribute has four channels. Those that the test does not give are 0, 0, 0, 1."""
    inputs, end = shader.located(spirv.INPUT), draw.first + draw.count
    columns = rectangle_columns(draw, window, inputs) if draw.rectangle else table
    columns = {("state_Color", 0): [floats(*draw.colour)] * end} | columns
    buffer, streams = VertexBuffer(instanced=False), []
    for variable in inputs:
        scalar = variable.type.scalar
        if scalar.count == 64:
            raise NotConverted("vertex attributes of type double")
        number = "float" if scalar.opcode == spirv.FLOAT else "sint" if scalar.signed else "uint"
        element = Format(4, 32, number)
        default = element.encode((0, 0, 0, 1))
        for index in range(variable.type.locations):
            location = shader.value(variable.id, spirv.LOCATION) + index
            buffer.attributes.append((location, element, buffer.stride))
            buffer.stride += element.size
            given = columns.get((variable.name, index), [])[:end]
            given += [b""] * (end - len(given))
            streams.append([value + default[len(value) :] for value in given])
    buffer.data = b"".join(b"".join(vertex) for vertex in zip(*streams))
    return [buffer] if inputs else []


def assemble(draw: Draw, provoking_first: bool) -> tuple[str, list[int]]:
    """The topology and vertices that give OpenGL's primitives. Vulkan starts the triangles of
    strips and fans at other corners, so those are listed. `provoking_first` turns each triangle so
    that its last vertex, which gives OpenGL's flat values, comes first."""
    order = list(range(draw.first, draw.first + draw.count))
    topology = draw.mode.removeprefix("GL_").lower()
    if topology == "triangles":
        triangles = list(zip(order[::3], order[1::3], order[2::3]))
    elif topology == "triangle_fan":
        triangles = [(order[0], at, at + 1) for at in order[1:-1]]
    elif topology == "triangle_strip":
        triangles = [(at + n % 2, at + 1 - n % 2, at + 2) for n, at in enumerate(order[:-2])]
    elif topology == "line_loop":
        return "line_strip", order + order[:1]
    elif topology in TOPOLOGIES:
        return topology, order
    else:
        raise NotConverted(f"the primitive {draw.mode}")
    turned = [(c, a, b) if provoking_first else (a, b, c) for a, b, c in triangles]
    return "triangles", [vertex for triangle in turned for vertex in triangle]
