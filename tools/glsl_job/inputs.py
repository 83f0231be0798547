"""What an annotation may call: deterministic generators of buffers, images and vertex data."""

import math
import random
import struct
from dataclasses import dataclass, replace
from pathlib import Path

from . import meshes
from .bvh import Instance, Point, Scene
from .formats import Format

FLOAT, UINT = Format.named("r32f"), Format.named("r32ui")


@dataclass(frozen=True)
class Data:
    """A buffer's contents: `block`, `repeats` times. The format says how results compare."""

    block: bytes
    format: Format
    repeats: int = 1

    @property
    def size(self) -> int:
        return len(self.block) * self.repeats


@dataclass(frozen=True)
class Sampler:
    filter: str = "linear"
    wrap: str = "repeat"
    #: Compares by "less or equal".
    shadow: bool = False


@dataclass(frozen=True)
class Image:
    data: Data
    #: Width, height, and depth or layers (six for each cube).
    size: tuple[int, int, int]
    levels: int
    sampler: Sampler
    #: Each sample of a layer is a plane of its own.
    samples: int = 1
    #: In place of its binding's, where one array is declared with several shapes.
    shape: str = ""


#: What one descriptor describes.
Element = Data | Image | Sampler | Scene
#: What a binding holds. The elements of an array of buffers may also share one Data out equally.
Contents = Element | tuple[Element, ...]


@dataclass(frozen=True)
class Attribute:
    format: Format
    #: The name of one of the mesh's streams, or the values themselves.
    source: str | Data
    instanced: bool = False


@dataclass(frozen=True)
class Target:
    format: Format
    blend: str = "none"


class Generators:
    """Every public method is a function of the annotation language."""

    def __init__(self, seed: str, folder: Path) -> None:
        self._random = random.Random(seed)
        self._folder = folder

    def floats(self, count: int, low: float = 0, high: float = 1) -> Data:
        return Data(FLOAT.encode(self._random.uniform(low, high) for _ in range(count)), FLOAT)

    def uints(self, count: int, limit: int = 2**32) -> Data:
        return Data(UINT.encode(self._random.randrange(limit) for _ in range(count)), UINT)

    def values(self, *numbers: float) -> Data:
        return Data(FLOAT.encode(numbers), FLOAT)

    def zero_floats(self, count: int) -> Data:
        return Data(bytes(4), FLOAT, count)

    def zero_uints(self, count: int) -> Data:
        return Data(bytes(4), UINT, count)

    def tiled(self, data: Data, times: int) -> Data:
        return replace(data, repeats=data.repeats * times)

    def file(self, name: str, element: str = "r32ui") -> Data:
        return Data((self._folder / name).read_bytes(), Format.named(element))

    def pack(self, *parts: float | Data) -> Data:
        """Integers, floats and other data, end to end."""
        blocks = (
            part.block * part.repeats
            if isinstance(part, Data)
            else struct.pack("<f", part)
            if isinstance(part, float)
            else struct.pack("<I", part % 2**32)
            for part in parts
        )
        return Data(b"".join(blocks), UINT)

    def camera(self, x: float, y: float, z: float, aspect: float = 1, zoom: float = 2) -> Data:
        """The view-projection matrix of an eye that looks at the origin."""
        back = meshes.unit([x, y, z])
        right = meshes.unit(meshes.cross([0, 1, 0], back))
        near, far = 0.5, 20
        w = [-c for c in back] + [math.hypot(x, y, z)]
        rows = [
            [c * zoom / aspect for c in right] + [0],
            [-c * zoom for c in meshes.cross(back, right)] + [0],
            [(c - near * (i == 3)) * far / (far - near) for i, c in enumerate(w)],
            w,
        ]
        return Data(FLOAT.encode(row[column] for column in range(4) for row in rows), FLOAT)

    def poses(self, count: int, spread: float = 0.2) -> Data:
        """Matrices that each turn about the y axis and move a little."""
        values: list[float] = []
        for _ in range(count):
            angle, *move = (self._random.uniform(-spread, spread) for _ in range(4))
            cos, sin = math.cos(angle), math.sin(angle)
            values += [cos, 0, -sin, 0, 0, 1, 0, 0, sin, 0, cos, 0, *move, 1]
        return Data(FLOAT.encode(values), FLOAT)

    def sampler(self, filter: str = "linear", wrap: str = "repeat", shadow: int = 0) -> Sampler:
        check_choice(filter, "linear", "nearest")
        check_choice(wrap, "repeat", "mirror", "clamp")
        return Sampler(filter, wrap, bool(shadow))

    def texture(
        self,
        format: str,
        width: int,
        height: int,
        layers: int = 1,
        levels: int = 1,
        low: float = 0,
        high: float = 1,
        sampler: Sampler | None = None,
        samples: int = 1,
    ) -> Image:
        """Smooth, seamless waves: each channel and plane its own, each level a little darker."""
        element, planes = Format.named(format), layers * samples
        phases = [self._random.uniform(0, math.tau) for _ in range(2 * element.channels * planes)]
        values: list[float] = []
        for level in range(levels):
            columns, rows = max(width >> level, 1), max(height >> level, 1)
            for layer in range(planes):
                own = phases[2 * element.channels * layer :][: 2 * element.channels]
                plane = waves(columns, rows, own)
                values += (low + (high - low) * value * 0.95**level for value in plane)
        data = Data(element.encode(values), element)
        return Image(data, (width, height, layers), levels, sampler or Sampler(), samples)

    def image(
        self,
        format: str,
        width: int,
        height: int,
        layers: int = 1,
        data: Data | None = None,
        sampler: Sampler | None = None,
        samples: int = 1,
    ) -> Image:
        """One level of zeroes, or of `data` repeated to fill it."""
        element = Format.named(format)
        block = data.block if data else bytes(element.size)
        repeats = width * height * layers * samples * element.size // len(block)
        return Image(
            Data(block, element, repeats), (width, height, layers), 1, sampler or Sampler(), samples
        )

    def enlarged(self, image: Image, across: int, down: int) -> Image:
        """A plain two-dimensional image, repeated so often each way."""
        (width, height, _), block = image.size, image.data.block
        pitch = len(block) // height
        rows = b"".join(block[at : at + pitch] * across for at in range(0, len(block), pitch))
        data = Data(rows, image.data.format, down)
        return replace(image, data=data, size=(width * across, height * down, 1))

    def triangles(self, count: int, size: float = 0.2) -> Scene:
        """An acceleration structure of opaque triangles, strewn from -1 to 1 along each axis."""

        def near(centre: Point, reach: float) -> Point:
            return tuple(c + self._random.uniform(-reach, reach) for c in centre)

        centres = (near((0, 0, 0), 1) for _ in range(count))
        strewn = tuple(tuple(near(centre, size) for _ in range(3)) for centre in centres)
        return Scene((Instance(strewn),))

    def attribute(self, format: str, source: str | Data, instanced: int = 0) -> Attribute:
        return Attribute(Format.named(format), source, bool(instanced))

    def target(self, format: str, blend: str = "none") -> Target:
        check_choice(blend, "none", "add", "alpha", "dual")
        return Target(Format.named(format), blend)

    quads = staticmethod(meshes.quads)
    with_adjacency = staticmethod(meshes.with_adjacency)
    torus = staticmethod(meshes.torus)
    plane = staticmethod(meshes.plane)
    torus_on_plane = staticmethod(meshes.torus_on_plane)


def check_choice(given: str, *choices: str) -> None:
    if given not in choices:
        raise ValueError(f"{given} is not one of {', '.join(choices)}")


def waves(columns: int, rows: int, phases: list[float]) -> list[float]:
    """Values from 0 to 1, a channel for each two phases."""
    return [
        0.5
        + 0.3 * math.sin(math.tau * (x + 0.5) / columns + first)
        + 0.2 * math.sin(math.tau * ((y + 0.5) / rows + (x + 0.5) / columns) + second)
        for y in range(rows)
        for x in range(columns)
        for first, second in zip(phases[::2], phases[1::2], strict=True)
    ]
