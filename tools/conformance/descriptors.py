"""Encodes T#s, S#s and typed V#s, for suites and for anyone who writes a job file with images.

The bit positions are those of AMD's manuals and of Mesa's register database. Nothing here is
shared with src/isa, so that each checks the other.
"""

from dataclasses import dataclass

TYPES = ("1d", "2d", "3d", "cube", "1darray", "2darray", "2dmsaa", "2darraymsaa")
ADDRESS_MODES = {
    "wrap": 0,
    "mirror": 1,
    "clamp": 2,
    "mirror_once": 3,
    "half_border": 4,
    "mirror_once_half_border": 5,
    "border": 6,
    "mirror_once_border": 7,
}
COMPARES = ("never", "less", "equal", "lequal", "greater", "notequal", "gequal", "always")
BORDERS = ("transparent", "black", "white")
BORDER_SWIZZLES = ("xyzw", "xwyz", "wzyx", "wxyz", "zyxw", "yxwz")
NUMBER_FORMATS = {
    "unorm": 0, "snorm": 1, "uscaled": 2, "sscaled": 3, "uint": 4, "sint": 5, "float": 7, "srgb": 9,
}  # fmt: skip

_FIXED = ("unorm", "snorm", "uscaled", "sscaled", "uint", "sint")
_ALL = (*_FIXED, "float")
_WIDE = ("uint", "sint", "float")
# gfx7's number for each layout, then the first of gfx10's run of numbers and what the run holds.
DATA_FORMATS: dict[str, tuple[int, int, tuple[str, ...]]] = {
    "8": (1, 1, _FIXED),
    "16": (2, 7, _ALL),
    "8_8": (3, 14, _FIXED),
    "32": (4, 20, _WIDE),
    "16_16": (5, 23, _ALL),
    "10_11_11": (6, 30, _ALL),
    "11_11_10": (7, 37, _ALL),
    "10_10_10_2": (8, 44, _FIXED),
    "2_10_10_10": (9, 50, _FIXED),
    "8_8_8_8": (10, 56, _FIXED),
    "32_32": (11, 62, _WIDE),
    "16_16_16_16": (12, 65, _ALL),
    "32_32_32_32": (14, 75, _WIDE),
    "5_6_5": (16, 133, ("unorm",)),
    "1_5_5_5": (17, 134, ("unorm",)),
    "5_5_5_1": (18, 135, ("unorm",)),
    "4_4_4_4": (19, 136, ("unorm",)),
    "5_9_9_9": (34, 132, ("float",)),
}
_GFX10_SRGB = {"8": 128, "8_8": 129, "8_8_8_8": 130}


def _selects(swizzle: str) -> int:
    return sum("01..xyzw".index(c) << 3 * i for i, c in enumerate(swizzle))


def _gfx10_format(name: str) -> int:
    data, _, number = name.rpartition("_")
    _, first, run = DATA_FORMATS[data]
    if number in run:
        return first + run.index(number)
    return {f"{k}_srgb": v for k, v in _GFX10_SRGB.items()}[name]


@dataclass(frozen=True)
class TexelBuffer:
    address: int
    texels: int
    stride: int
    format: str
    swizzle: str = "xyzw"

    def words(self, gfx10: bool) -> list[int]:
        """The four dwords of the V#."""
        data, _, number = self.format.rpartition("_")
        if gfx10:
            last = _gfx10_format(self.format) << 12 | 1 << 24
        else:
            last = NUMBER_FORMATS[number] << 12 | DATA_FORMATS[data][0] << 15
        second = self.address >> 32 | self.stride << 16
        return [self.address & 0xFFFFFFFF, second, self.texels, last | _selects(self.swizzle)]


@dataclass(frozen=True)
class Image:
    """A view of linear texels at `address`. A cube has six layers."""

    address: int
    width: int
    height: int = 1
    depth: int = 1
    type: str = "2d"
    format: str = "8_8_8_8_unorm"
    swizzle: str = "xyzw"
    base_level: int = 0
    levels: int = 1
    base_layer: int = 0
    layers: int = 1
    samples: int = 1
    #: gfx10's BC_SWIZZLE.
    border_swizzle: str = "xyzw"

    @property
    def data_format(self) -> str:
        return self.format.rpartition("_")[0]

    @property
    def number_format(self) -> str:
        return self.format.rpartition("_")[2]

    def words(self, gfx10: bool) -> list[int]:
        """The eight dwords of the T#."""
        last_layer = self.base_layer + self.layers - 1
        last_level = self.base_level + self.levels - 1
        if "msaa" in self.type:
            last_level = self.samples.bit_length() - 1
        words = [self.address >> 8 & 0xFFFFFFFF, self.address >> 40, self.height - 1 << 14]
        words.append(_selects(self.swizzle) | self.base_level << 12 | last_level << 16)
        words[3] |= 8 + TYPES.index(self.type) << 28

        width = self.width - 1
        if gfx10:
            words[1] |= _gfx10_format(self.format) << 20 | (width & 3) << 30
            words[2] |= width >> 2 | 1 << 31
            words[3] |= BORDER_SWIZZLES.index(self.border_swizzle) << 25
            depth = self.depth - 1 if self.type == "3d" else last_layer | self.base_layer << 16
            return [*words, depth, last_level << 4, 0, 0]

        data = DATA_FORMATS[self.data_format][0]
        words[1] |= data << 20 | NUMBER_FORMATS[self.number_format] << 26
        words[2] |= width
        depth = {"3d": self.depth - 1, "cube": last_layer // 6}.get(self.type, last_layer)
        # Mesa's gfx7 shaders AND the last dword into the sampler's first.
        return [*words, depth | width << 13, self.base_layer | last_layer << 13, 0, 0xFFFFFFFF]


@dataclass(frozen=True)
class Sampler:
    linear: bool = False
    mip: str = "none"
    address: tuple[str, str, str] = ("clamp", "clamp", "clamp")
    compare: str = "never"
    border: str = "transparent"
    min_lod: float = 0
    max_lod: float = 15
    lod_bias: float = 0
    anisotropy: int = 1
    unnormalized: bool = False
    force_srgb: bool = False
    truncates: bool = True
    seamless: bool = True
    z_filter: str = "none"

    def words(self) -> list[int]:
        """The four dwords of the S#, which both generations share."""
        first = sum(ADDRESS_MODES[mode] << 3 * i for i, mode in enumerate(self.address))
        first |= self.anisotropy.bit_length() - 1 << 9 | COMPARES.index(self.compare) << 12
        first |= self.unnormalized << 15 | self.force_srgb << 20 | (not self.seamless) << 28
        first |= self.truncates << 27
        xy_filter = self.linear | (self.anisotropy > 1) << 1
        filters = xy_filter << 20 | xy_filter << 22
        filters |= ("none", "point", "linear").index(self.z_filter) << 24
        filters |= ("none", "point", "linear").index(self.mip) << 26
        return [
            first,
            round(self.min_lod * 256) | round(self.max_lod * 256) << 12,
            round(self.lod_bias * 256) & 0x3FFF | filters,
            BORDERS.index(self.border) << 30,
        ]
