"""Builds an acceleration structure in the layout that RADV 22.3's shaders walk.

Box and triangle nodes are the hardware's. The header, the instance nodes and the links from each
node to its parent are RADV's own. A node's id is its offset from the root over 8, plus its type.
"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass

Point = tuple[float, ...]
#: Three rows of four.
Matrix = tuple[Point, ...]

TRIANGLE, BOX16, BOX32, INSTANCE = 0, 4, 5, 6
NO_NODE = 0xFFFFFFFF
HEADER_BYTES, NODE_ALIGNMENT = 128, 64
#: Among a triangle's geometry flags.
OPAQUE = 1 << 28
#: Which of the instruction's barycentrics are I and J.
TRIANGLE_ID = 9
IDENTITY = ((1.0, 0.0, 0.0, 0.0), (0.0, 1.0, 0.0, 0.0), (0.0, 0.0, 1.0, 0.0))


@dataclass(frozen=True)
class Instance:
    triangles: tuple[tuple[Point, ...], ...]
    to_world: Matrix = IDENTITY
    #: The inverse of that.
    to_object: Matrix = IDENTITY
    mask: int = 0xFF
    opaque: bool = True


@dataclass(frozen=True)
class Scene:
    instances: tuple[Instance, ...]
    #: Gives every other level of boxes f16 bounds. RADV's software intersection can't read those.
    half_boxes: bool = False


@dataclass(frozen=True)
class Leaf:
    type: int
    node: bytes
    #: The lowest and the highest corner.
    box: tuple[Point, Point]


def box_around(points: Sequence[Point]) -> tuple[Point, Point]:
    axes = list(zip(*points))
    return tuple(map(min, axes)), tuple(map(max, axes))


def box_of(leaves: Sequence[Leaf]) -> tuple[Point, Point]:
    return box_around([corner for leaf in leaves for corner in leaf.box])


def pack_box(box: tuple[Point, Point], code: str) -> bytes:
    """Widened by more than rounding to f16 ("e") or f32 ("f") can take away."""
    step = {"e": 2**-10, "f": 2**-22}[code]
    low = [c - step * max(abs(c), 2**-13) for c in box[0]]
    high = [c + step * max(abs(c), 2**-13) for c in box[1]]
    return struct.pack(f"<6{code}", *low, *high)


def halve(leaves: Sequence[Leaf]) -> list[Sequence[Leaf]]:
    """At the median, along the longest side."""
    if len(leaves) < 2:
        return [leaves]
    low, high = box_of(leaves)
    axis = max(range(3), key=lambda each: high[each] - low[each])
    ordered = sorted(leaves, key=lambda leaf: leaf.box[0][axis] + leaf.box[1][axis])
    return [ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :]]


class Level:
    """A top or a bottom level: a tree with up to four children to a box."""

    def __init__(self, leaves: Sequence[Leaf], half_boxes: bool) -> None:
        if not leaves:
            raise ValueError("an acceleration structure needs at least one triangle")
        self.half_boxes = half_boxes
        self.box = box_of(leaves)
        self.nodes = bytearray()
        self.parents: dict[int, int] = {}
        self.add_box(leaves, NO_NODE, 0)

    def add(self, kind: int, node: bytes, parent: int) -> int:
        offset = len(self.nodes)
        self.nodes += node
        self.parents[offset // NODE_ALIGNMENT] = parent
        return offset // 8 + kind

    def add_box(self, leaves: Sequence[Leaf], parent: int, depth: int) -> int:
        half = self.half_boxes and depth % 2 == 1
        kind, code, size = (BOX16, "e", 64) if half else (BOX32, "f", 128)
        offset = len(self.nodes)
        own = self.add(kind, bytes(size), parent)
        groups = [quarter for part in halve(leaves) for quarter in halve(part)]
        children = [
            self.add_box(group, own, depth + 1)
            if len(group) > 1
            else self.add(group[0].type, group[0].node, own)
            for group in groups
        ]
        unused = 4 - len(groups)
        node = struct.pack("<4I", *children, *[NO_NODE] * unused)
        node += b"".join(pack_box(box_of(group), code) for group in groups)
        # No ray meets a box of NaNs.
        node += struct.pack(f"<{code}", float("nan")) * 6 * unused
        self.nodes[offset : offset + len(node)] = node
        return own

    @property
    def root_offset(self) -> int:
        link_bytes = 4 * len(self.nodes) // NODE_ALIGNMENT
        return HEADER_BYTES + link_bytes + -link_bytes % NODE_ALIGNMENT

    def to_bytes(self) -> bytes:
        """The links run backwards from the root, one for each 64 bytes of nodes."""
        header = struct.pack("<2I", self.root_offset, 0) + pack_box(self.box, "f")
        slots = range((self.root_offset - HEADER_BYTES) // 4)
        links = [self.parents.get(slot, NO_NODE) for slot in reversed(slots)]
        packed = struct.pack(f"<{len(links)}I", *links)
        return header.ljust(HEADER_BYTES, b"\0") + packed + self.nodes


def triangle_leaf(corners: tuple[Point, ...], number: int, opaque: bool) -> Leaf:
    coordinates = [c for corner in corners for c in corner]
    node = struct.pack("<9f12x4I", *coordinates, number, OPAQUE * opaque, 0, TRIANGLE_ID)
    return Leaf(TRIANGLE, node, box_around(corners))


def instance_leaf(instance: Instance, number: int, bottom: Level, address: int) -> Leaf:
    def pack_matrix(rows: Matrix) -> bytes:
        return struct.pack("<12f", *(value for row in rows for value in row))

    root = address + bottom.root_offset
    node = struct.pack("<QI4x", root, instance.mask << 24 | number)
    node += pack_matrix(instance.to_object) + struct.pack("<2I8x", number, bottom.root_offset)
    node += pack_matrix(instance.to_world)
    xs, ys, zs = zip(*bottom.box)
    corners = [
        tuple(a * x + b * y + c * z + d for a, b, c, d in instance.to_world)
        for x in xs
        for y in ys
        for z in zs
    ]
    return Leaf(INSTANCE, node, box_around(corners))


def build_scene(scene: Scene, address: int) -> tuple[bytes, int]:
    """The bytes that belong at `address`, and the offset of the top level among them."""
    built, leaves = b"", []
    for number, instance in enumerate(scene.instances):
        triangles = [triangle_leaf(t, n, instance.opaque) for n, t in enumerate(instance.triangles)]
        bottom = Level(triangles, scene.half_boxes)
        leaves.append(instance_leaf(instance, number, bottom, address + len(built)))
        built += bottom.to_bytes()
    return built + Level(leaves, scene.half_boxes).to_bytes(), len(built)
