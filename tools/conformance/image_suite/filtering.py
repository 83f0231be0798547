"""Sampling in plain arithmetic, as the Vulkan specification's "Image Operations" chapter has it."""

import itertools
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from conformance.descriptors import Sampler
from conformance.image_suite.texels import Texel, Texture, is_integer

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "never": lambda a, b: False,
    "less": operator.lt,
    "equal": operator.eq,
    "lequal": operator.le,
    "greater": operator.gt,
    "notequal": operator.ne,
    "gequal": operator.ge,
    "always": lambda a, b: True,
}
BORDERS: dict[str, Texel] = {
    "transparent": [0, 0, 0, 0],
    "black": [0, 0, 0, 1],
    "white": [1, 1, 1, 1],
}
# For each face, the signed axes (1 is x) that its s, its t and its normal run along.
FACES = ((-3, -2, 1), (3, -2, -1), (1, 3, 2), (1, -3, -2), (1, -2, 3), (-1, -2, -3))


def direction(face: int, u: float, v: float) -> list[float]:
    result = [0.0] * 3
    for axis, value in zip(FACES[face], (2 * u - 1, 2 * v - 1, 1), strict=True):
        result[abs(axis) - 1] = value if axis > 0 else -value
    return result


def project(ray: Sequence[float]) -> tuple[int, float, float]:
    """The face that a direction hits, and where."""
    seen = [[ray[abs(a) - 1] * (1 if a > 0 else -1) for a in axes] for axes in FACES]
    face = max(range(6), key=lambda each: seen[each][2])
    s, t, major = seen[face]
    return face, (s / major + 1) / 2, (t / major + 1) / 2


def wrap(index: int, size: int, mode: str) -> int | None:
    if mode == "wrap":
        return index % size
    if mode == "mirror":
        return min(index % (2 * size), ~index % (2 * size))
    if mode.endswith("border"):
        index = max(index, ~index) if mode.startswith("mirror_once") else index
        return index if 0 <= index < size else None
    return min(max(index, ~index if mode == "mirror_once" else 0), size - 1)


@dataclass
class Lookup:
    """One lane's sample. A cube's layer counts faces."""

    texture: Texture
    sampler: Sampler
    position: Sequence[float]
    layer: int = 0
    #: With the shader's bias, but not the sampler's.
    lod: float = 0
    least_lod: float = 0
    offset: Sequence[int] = (0, 0, 0)
    reference: float | None = None
    #: The instruction's own bit.
    unnormalized: bool = False

    def clamped_lod(self) -> float:
        sampler = self.sampler
        lod = max(self.lod + sampler.lod_bias, sampler.min_lod, self.least_lod)
        return min(lod, sampler.max_lod, self.texture.image.levels - 1)

    def nearest_level(self) -> int:
        return 0 if self.sampler.mip == "none" else math.ceil(self.clamped_lod() + 0.5) - 1

    def in_texels(self, level: int) -> list[float]:
        size = self.texture.size(level)
        at = [value * size[i] + self.offset[i] for i, value in enumerate(self.position)]
        # OpenGL's CLAMP and EXT_texture_mirror_clamp's MIRROR_CLAMP stop the coordinate itself.
        for i, mode in enumerate(self.sampler.address[: len(at)]):
            if mode.endswith("half_border"):
                at[i] = min(max(at[i], 0 if mode == "half_border" else -size[i]), size[i])
        return at

    def address_modes(self) -> Sequence[str]:
        if self.texture.gfx10 and (self.unnormalized or self.sampler.unnormalized):
            once = {"wrap": "clamp", "mirror": "mirror_once"}
            return [once.get(mode, mode) for mode in self.sampler.address]
        return self.sampler.address

    def border(self) -> Texel:
        """gfx10 deals the colour out by BC_SWIZZLE, and gfx7 as a store would."""
        image, colour = self.texture.image, BORDERS[self.sampler.border]
        if self.texture.gfx10:
            values = [colour["xyzw".index(channel)] for channel in image.border_swizzle]
        else:
            values = [colour[max(image.swizzle.find(component), 0)] for component in "xyzw"]
        return (values[: len(self.texture.widths)] * 4)[:4]

    def texel(self, index: Sequence[int], level: int) -> Texel:
        texture, sampler = self.texture, self.sampler
        size = texture.size(level)
        place: list[int | None] = [0, 0, self.layer]
        if texture.image.type == "cube" and sampler.seamless:
            u, v = ((each + 0.5) / size[0] for each in index)
            face, u, v = project(direction(self.layer % 6, u, v))
            place = [int(u * size[0]), int(v * size[0]), self.layer // 6 * 6 + face]
        else:
            place[: len(index)] = map(wrap, index, size, self.address_modes())
        x, y, z = place
        if x is None or y is None or z is None:
            values = self.border()
        else:
            values = texture.components(texture.bits(x, y, z, level), sampler.force_srgb)
        if self.reference is not None:
            values[0] = float(COMPARISONS[sampler.compare](self.reference, values[0]))
        return texture.swizzled(values)

    def taps(self, level: int) -> list[tuple[float, Texel]]:
        at = self.in_texels(level)
        blends = [self.sampler.linear] * len(at)
        if len(at) == 3 and self.sampler.z_filter != "none":
            blends[2] = self.sampler.z_filter == "linear"
        if not any(blends) or is_integer(self.texture.image):
            return [(1, self.texel([math.floor(each) for each in at], level))]
        at = [a if linear else math.floor(a) + 0.5 for a, linear in zip(at, blends, strict=True)]
        corners = itertools.product(*[(math.floor(a - 0.5), math.floor(a + 0.5)) for a in at])
        return [
            (
                math.prod(1 - abs(a - 0.5 - i) for a, i in zip(at, index, strict=True)),
                self.texel(index, level),
            )
            for index in corners
        ]

    def sample(self) -> Texel:
        levels = [(1.0, self.nearest_level())]
        if self.sampler.mip == "linear":
            fraction, whole = math.modf(self.clamped_lod())
            levels = [(1 - fraction, int(whole)), (fraction, int(whole) + 1)]
        taps = [(share * w, t) for share, level in levels if share for w, t in self.taps(level)]
        return [sum(weight * texel[i] for weight, texel in taps) for i in range(4)]

    def gather(self, component: int, level: int) -> Texel:
        first = [math.floor(each - 0.5) for each in self.in_texels(level)]
        corners = ((0, 1), (1, 1), (1, 0), (0, 0))
        return [self.texel(list(map(operator.add, first, c)), level)[component] for c in corners]
