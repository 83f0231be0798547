"""One case while it is being made: its kernel, its descriptors and what it must give."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from conformance.descriptors import Image, Sampler
from conformance.image_suite.kernel import LANES, Kernel, Target
from conformance.image_suite.texels import Texture

#: Integers, and floats that need no conversion.
EXACT = 0.0
#: A normalised or half-precision number, converted but not filtered: one step of a half below 1.
CONVERTED = 2**-11
#: Filtered or sRGB. Vulkan lets a device weigh texels in as few as 8 bits, and hold them in as few.
FILTERED = 2**-6

FIRST_IMAGE = 0x10_0000
# Width, height, depth, layers and samples. No two sides are alike, so swapped axes show.
SHAPES = {
    "1d": (32, 1, 1, 1, 1),
    "1darray": (32, 1, 1, 3, 1),
    "2d": (16, 8, 1, 1, 1),
    "2darray": (16, 8, 1, 3, 1),
    "3d": (16, 8, 4, 1, 1),
    "cube": (16, 16, 1, 6, 1),
    "cubearray": (16, 16, 1, 18, 1),
    "2dmsaa": (16, 8, 1, 1, 4),
    "2darraymsaa": (8, 4, 1, 3, 4),
}


def shaped(shape: str, format_: str, **fields: Any) -> Image:
    width, height, depth, layers, samples = SHAPES[shape]
    type_ = "cube" if shape == "cubearray" else shape
    # As drivers set it.
    count = min(format_.count("_"), 3 if format_.startswith("5_9") else 4)
    swizzle = "xyzw"[:count] + "0001"[count:]
    image = Image(0, width, height, depth, type_, format_, swizzle, layers=layers, samples=samples)
    return replace(image, **fields)


class Probe:
    def __init__(
        self, name: str, target: Target, whole_quads: bool = False, pixel: bool = False
    ) -> None:
        self.name = f"{target}/{name}"
        self.target = target
        self.rng = random.Random(self.name)
        # Every case runs under a partial EXEC.
        unit = 4 if whole_quads else 1
        self.kernel = Kernel([lane // unit % 7 != 3 for lane in range(LANES)], pixel)
        #: The table of descriptors: twelve dwords each.
        self.entries: list[list[int]] = []
        #: With the memory as it was at the start; the case may go on to change the texture.
        self.textures: list[tuple[Texture, bytes]] = []
        #: For each enabled lane, its first few dwords.
        self.expected: dict[int, Sequence[float]] = {}
        self.gives_floats = False
        self.tolerance = EXACT
        #: The image instruction that the code must hold.
        self.mnemonic = ""
        #: Host features to compile without, and one that the device must have.
        self.without: list[str] = []
        self.needs = ""

    @property
    def lanes(self) -> list[int]:
        return [lane for lane in range(LANES) if self.kernel.enabled[lane]]

    def add(self, image: Image, sampler: Sampler | None = None) -> Texture:
        """Fills an image at an address of its own, and gives it the next entry of the table."""
        address = FIRST_IMAGE + 0x1_0000 * len(self.textures)
        texture = Texture(replace(image, address=address), self.rng, self.target.gfx10)
        self.textures.append((texture, bytes(texture.data)))
        self.add_entry(texture.image, sampler)
        return texture

    def add_entry(self, image: Image | None, sampler: Sampler | None = None) -> None:
        words = image.words(self.target.gfx10) if image else [0] * 8
        self.entries.append(words + (sampler or Sampler()).words())


def masked(values: Sequence[float], dmask: int) -> list[float]:
    return [value for i, value in enumerate(values) if dmask >> i & 1]
