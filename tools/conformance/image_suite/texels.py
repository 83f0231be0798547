"""Images as plain numbers: what each format's bits mean, and where a texel lies."""

import functools
import itertools
import math
import random
import struct

from conformance.descriptors import Image

Texel = list[float]


def widths(image: Image) -> list[int]:
    """Of each component, x first. A format's name lists them from the high bits down."""
    return [int(width) for width in reversed(image.data_format.split("_"))]


def is_integer(image: Image) -> bool:
    return image.number_format in ("uint", "sint")


def signed(bits: int, width: int) -> int:
    return bits - (bits >> width - 1 << width)


def decode(bits: int, width: int, number: str) -> float:
    if number == "float":
        if width == 32:
            return float(struct.unpack("<f", struct.pack("<I", bits))[0])
        return float(struct.unpack("<e", struct.pack("<H", bits << max(15 - width, 0)))[0])
    if number in ("unorm", "srgb"):
        return float(bits / (2**width - 1))
    if number == "snorm":
        return float(max(signed(bits, width) / (2 ** (width - 1) - 1), -1))
    return signed(bits, width) if number in ("sint", "sscaled") else bits


def encode(value: float, width: int, number: str) -> int:
    """A float must be one that the format holds exactly. Other numbers saturate."""
    if number == "float":
        if width == 32:
            return int.from_bytes(struct.pack("<f", value), "little")
        return int.from_bytes(struct.pack("<e", value), "little") >> max(15 - width, 0)
    negative = number in ("snorm", "sint", "sscaled")
    top = (1 << width - negative) - 1
    if number in ("unorm", "srgb", "snorm"):
        value = max(value, -1) * top
    return min(max(round(value), -top - 1 if negative else 0), top) & (1 << width) - 1


def from_srgb(value: float) -> float:
    return value / 12.92 if value <= 0.04045 else math.pow((value + 0.055) / 1.055, 2.4)


@functools.cache
def small_floats(width: int) -> list[int]:
    """The bits of the thirty-seconds from 0 to 1, which every float format holds."""
    return [encode(step / 32, width, "float") for step in range(33)]


def random_bits(rng: random.Random, width: int, number: str) -> int:
    return rng.choice(small_floats(width)) if number == "float" else rng.getrandbits(width)


class Texture:
    """A T# and the memory behind it, filled at random."""

    def __init__(self, image: Image, rng: random.Random, gfx10: bool) -> None:
        self.image = image
        self.gfx10 = gfx10
        self.axes = {"1": 1, "3": 3}.get(image.type[0], 2)
        self.widths = widths(image)
        self._shifts = [0, *itertools.accumulate(self.widths[:-1])]
        self.texel_bytes = sum(self.widths) // 8
        planes = (image.base_layer + image.layers) * image.samples
        levels = range(-image.base_level, image.levels)
        counts = [math.prod(self.size(level)) * planes for level in levels]
        self._first_texels = list(itertools.accumulate(counts, initial=0))
        self.data = bytearray(self._random_texels(rng, sum(counts)))

    def _random_texels(self, rng: random.Random, count: int) -> bytes:
        if self.image.number_format != "float":
            return rng.randbytes(count * self.texel_bytes)
        if self.image.data_format == "5_9_9_9":
            texels = [rng.getrandbits(27) | rng.randrange(12, 16) << 27 for _ in range(count)]
        else:
            columns = [
                rng.choices([bits << shift for bits in small_floats(width)], k=count)
                for width, shift in zip(self.widths, self._shifts, strict=True)
            ]
            texels = list(map(sum, zip(*columns, strict=True)))
        return b"".join(texel.to_bytes(self.texel_bytes, "little") for texel in texels)

    def size(self, level: int) -> list[int]:
        """Width, height and depth of a level of the view."""
        image = self.image
        shift = image.base_level + level
        return [max(side >> shift, 1) for side in (image.width, image.height, image.depth)]

    def _place(self, x: int, y: int, z: int, level: int, sample: int) -> slice | None:
        image = self.image
        if level >= image.levels or sample >= image.samples:
            return None
        width, height, depth = self.size(level)
        if not (0 <= x < width and 0 <= y < height and 0 <= z < depth * image.layers):
            return None
        plane = (image.base_layer + z) * image.samples + sample
        index = self._first_texels[image.base_level + level] + (plane * height + y) * width + x
        return slice(index * self.texel_bytes, (index + 1) * self.texel_bytes)

    def bits(self, x: int, y: int = 0, z: int = 0, level: int = 0, sample: int = 0) -> int:
        place = self._place(x, y, z, level, sample)
        return int.from_bytes(self.data[place], "little") if place else 0

    def set_bits(self, bits: int, x: int, y: int, z: int, level: int, sample: int) -> None:
        if place := self._place(x, y, z, level, sample):
            self.data[place] = (bits % 256**self.texel_bytes).to_bytes(self.texel_bytes, "little")

    def components(self, bits: int, srgb: bool = False) -> Texel:
        """Before the swizzle. They repeat to make four."""
        fields = [bits >> self._shifts[i] & (1 << w) - 1 for i, w in enumerate(self.widths)]
        if self.image.data_format == "5_9_9_9":
            return [math.ldexp(field, fields[3] - 24) for field in fields[:3]] + [1]
        number = self.image.number_format
        values = [decode(f, w, number) for f, w in zip(fields, self.widths, strict=True)]
        if srgb or number == "srgb":
            values[:3] = map(from_srgb, values[:3])
        return (values * 4)[:4]

    def swizzled(self, components: Texel) -> Texel:
        return [[0, 1, *components]["01xyzw".index(select)] for select in self.image.swizzle]

    def packed(self, values: Texel) -> int:
        """The bits that storing `values` leaves: each goes where a load would have got it from."""
        swizzle, number = self.image.swizzle, self.image.number_format
        stored = [values[swizzle.index(c)] if c in swizzle else 0 for c in "xyzw"]
        if self.gfx10 and swizzle == "xyzw" and len(self.widths) == 2:
            stored[1] = values[3]
        return sum(
            encode(stored[i], w, number) << self._shifts[i] for i, w in enumerate(self.widths)
        )
