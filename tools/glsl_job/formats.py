"""The element formats that annotations may name, spelled as GLSL spells image formats."""

import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass

NUMBERS = {"": "unorm", "_snorm": "snorm", "_srgb": "srgb", "ui": "uint", "i": "sint", "f": "float"}


@dataclass(frozen=True)
class Format:
    channels: int
    bits: int
    number: str

    @staticmethod
    def named(name: str) -> "Format":
        if name in PACKED:
            return PACKED[name]
        match = re.fullmatch(r"(r|rg|rgb|rgba)(8|16|32)(|_snorm|_srgb|ui|i|f)", name)
        if not match:
            raise ValueError(f"{name} is not a format such as rgba8, rg16f or r32ui")
        return Format(len(match[1]), int(match[2]), NUMBERS[match[3]])

    @staticmethod
    def from_amd_name(name: str) -> "Format":
        *widths, number = name.split("_")
        if len(set(widths)) > 1:
            return next(packed for packed in PACKED.values() if packed.amd_name == name)
        return Format(len(widths), int(widths[0]), number)

    @property
    def size(self) -> int:
        return self.channels * self.bits // 8

    @property
    def amd_name(self) -> str:
        return f"{self.bits}_" * self.channels + self.number

    @property
    def vulkan_name(self) -> str:
        channels = "".join(f"{channel}{self.bits}" for channel in "RGBA"[: self.channels])
        return f"FORMAT_{channels}_{self.number.upper().replace('FLOAT', 'SFLOAT')}"

    @property
    def code(self) -> str:
        """One channel, for the `struct` module."""
        if self.number == "float":
            return {16: "e", 32: "f"}[self.bits]
        code = {8: "b", 16: "h", 32: "i"}[self.bits]
        return code if self.number in ("snorm", "sint") else code.upper()

    @property
    def scale(self) -> int:
        """The stored value that means 1."""
        if self.number in ("unorm", "srgb", "snorm"):
            return (1 << (self.bits - (self.number == "snorm"))) - 1
        return 1

    def encode(self, values: Iterable[float]) -> bytes:
        stored = list(values) if self.number == "float" else [round(v * self.scale) for v in values]
        return struct.pack(f"<{len(stored)}{self.code}", *stored)

    def decode(self, data: bytes) -> tuple[float, ...]:
        """The stored value of every channel."""
        return struct.unpack(f"<{len(data) * 8 // self.bits}{self.code}", data)


@dataclass(frozen=True)
class PackedFormat(Format):
    """Channels of several widths in one dword. `bits` is the width that sets the precision."""

    #: From the lowest bits up.
    widths: tuple[int, ...]
    vulkan_channels: str

    @property
    def size(self) -> int:
        return 4

    @property
    def amd_name(self) -> str:
        return "_".join([*map(str, reversed(self.widths)), self.number])

    @property
    def vulkan_name(self) -> str:
        return f"FORMAT_{self.vulkan_channels}_{self.number.upper().replace('F', 'UF')}_PACK32"

    def encode(self, values: Iterable[float]) -> bytes:
        words = []
        for texel in zip(*[iter(values)] * self.channels, strict=True):
            word = 0
            for value, width in reversed(list(zip(texel, self.widths))):
                if self.number == "float":
                    # These floats are halves with no sign and a shorter fraction.
                    field = struct.unpack("<H", struct.pack("<e", value))[0] >> 15 - width
                else:
                    field = round(value * ((1 << width) - 1 if self.number == "unorm" else 1))
                if value < 0 or field >> width:
                    raise ValueError(f"{value} does not fit in {self.amd_name}")
                word = word << width | field
            words.append(word)
        return struct.pack(f"<{len(words)}I", *words)

    def decode(self, data: bytes) -> tuple[float, ...]:
        values = []
        for (word,) in struct.iter_unpack("<I", data):
            for width in self.widths:
                word, field = divmod(word, 1 << width)
                if self.number == "float":
                    (field,) = struct.unpack("<e", struct.pack("<H", field << 15 - width))
                elif self.number == "unorm":
                    # On the colours' scale, or any alpha would be within the tolerance of another.
                    field *= self.scale // ((1 << width) - 1)
                values.append(field)
        return tuple(values)


PACKED = {
    "r11f_g11f_b10f": PackedFormat(3, 10, "float", (11, 11, 10), "B10G11R11"),
    "rgb10_a2": PackedFormat(4, 10, "unorm", (10, 10, 10, 2), "A2B10G10R10"),
    "rgb10_a2ui": PackedFormat(4, 10, "uint", (10, 10, 10, 2), "A2B10G10R10"),
}
