"""Small meshes. Each is a set of named vertex streams and a list of triangles."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

Vector = tuple[float, float, float]
Surface = Callable[[float, float], Vector]


def unit(vector: list[float]) -> list[float]:
    length = math.hypot(*vector) or 1
    return [component / length for component in vector]


def cross(a: list[float], b: list[float]) -> list[float]:
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


@dataclass
class Mesh:
    #: Four floats for each vertex.
    streams: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    indices: list[int] = field(default_factory=list)

    @property
    def vertex_count(self) -> int:
        return len(self.streams["position"]) // 4

    def add(self, surface: Surface, columns: int, rows: int, repeats: tuple[int, int]) -> "Mesh":
        """Adds a surface over the unit square, whose texture repeats so often each way."""
        first, step = self.vertex_count, 1e-4
        for row in range(rows + 1):
            for column in range(columns + 1):
                u, v = column / columns, row / rows
                point = surface(u, v)
                along = unit([b - a for a, b in zip(point, surface(u + step, v), strict=True)])
                across = [b - a for a, b in zip(point, surface(u, v + step), strict=True)]
                self.streams["position"] += [*point, 1]
                self.streams["normal"] += [*unit(cross(across, along)), 0]
                self.streams["tangent"] += [*along, 1]
                self.streams["uv"] += [u * repeats[0], v * repeats[1], u, v]
                if row < rows and column < columns:
                    here = first + row * (columns + 1) + column
                    below = here + columns + 1
                    self.indices += [here, below, here + 1, here + 1, below, below + 1]
        return self


def ring(u: float, v: float) -> Vector:
    radius = 0.9 + 0.38 * math.cos(math.tau * v)
    x, z = radius * math.cos(math.tau * u), radius * math.sin(math.tau * u)
    y = 0.38 * math.sin(math.tau * v)
    return x, 0.87 * y - 0.5 * z, 0.5 * y + 0.87 * z


def floor(u: float, v: float) -> Vector:
    return 6 * u - 3, -0.85, 6 * v - 3


def torus(columns: int = 12, rows: int = 6) -> Mesh:
    return Mesh().add(ring, columns, rows, (4, 2))


def plane(columns: int = 4, rows: int = 4) -> Mesh:
    return Mesh().add(floor, columns, rows, (3, 3))


def torus_on_plane(columns: int = 12, rows: int = 6) -> Mesh:
    return torus(columns, rows).add(floor, 2, 2, (4, 4))


def quads(mesh: Mesh) -> Mesh:
    """Each cell as a patch of four corners, row by row."""
    cells = range(0, len(mesh.indices), 6)
    return Mesh(mesh.streams, [mesh.indices[cell + at] for cell in cells for at in (0, 2, 1, 5)])


def with_adjacency(mesh: Mesh) -> Mesh:
    """After each corner comes the vertex beyond the next edge, or at a rim the third corner."""
    positions = mesh.streams["position"]
    # A surface that closes on itself has two vertices at each place on its seam.
    places = [
        tuple(round(value, 5) for value in positions[4 * index : 4 * index + 3])
        for index in range(mesh.vertex_count)
    ]
    edges = [
        [mesh.indices[first + (corner + step) % 3] for step in range(3)]
        for first in range(0, len(mesh.indices), 3)
        for corner in range(3)
    ]
    opposite = {(places[start], places[end]): third for start, end, third in edges}
    indices = []
    for start, end, third in edges:
        indices += [start, opposite.get((places[end], places[start]), third)]
    return Mesh(mesh.streams, indices)
