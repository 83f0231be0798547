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
        match = re.fullmatch(r"(r|rg|rgb|rgba)(8|16|32)(|_snorm|_srgb|ui|i|f)", name)
        if not match:
            raise ValueError(f"{name} is not a format such as rgba8, rg16f or r32ui")
        return Format(len(match[1]), int(match[2]), NUMBERS[match[3]])

    @staticmethod
    def from_amd_name(name: str) -> "Format":
        *widths, number = name.split("_")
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
