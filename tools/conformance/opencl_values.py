"""OpenCL's scalar and vector types, as bytes, and how close two such values are."""

import math
import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass

STRUCT_CODES = dict(
    char="b", uchar="B", short="h", ushort="H", int="i", uint="I", long="q", ulong="Q",
    half="e", float="f", double="d",
)  # fmt: skip


@dataclass(frozen=True)
class Tolerance:
    amount: float = 0
    in_ulps: bool = False


@dataclass(frozen=True)
class ValueType:
    code: str
    components: int

    @staticmethod
    def named(name: str) -> "ValueType":
        match = re.fullmatch(r"([a-z]+)(\d*)", name)
        assert match, name
        return ValueType(STRUCT_CODES[match[1]], int(match[2] or 1))

    @property
    def is_float(self) -> bool:
        return self.code in "efd"

    @property
    def scalar_bytes(self) -> int:
        return struct.calcsize("<" + self.code)

    @property
    def slots(self) -> int:
        """A vector of three takes the room of four."""
        return 4 if self.components == 3 else self.components

    @property
    def size(self) -> int:
        return self.scalar_bytes * self.slots

    def pack(self, texts: Sequence[str]) -> bytes:
        """Whole vectors, from their components as C would write them."""
        scalars = [self._pack_scalar(text) for text in texts]
        vectors = (
            b"".join(scalars[first : first + self.components])
            for first in range(0, len(scalars), self.components)
        )
        return b"".join(vector.ljust(self.size, b"\0") for vector in vectors)

    def _pack_scalar(self, text: str) -> bytes:
        if not self.is_float:
            return (int(text, 0) % (1 << 64)).to_bytes(8, "little")[: self.scalar_bytes]
        value = float.fromhex(text) if "x" in text.lower() else float(text)
        try:
            return struct.pack("<" + self.code, value)
        except OverflowError:
            return struct.pack("<" + self.code, math.copysign(math.inf, value))

    def first_mismatch(self, expected: bytes, actual: bytes, tolerance: Tolerance) -> str | None:
        layout = "<" + self.code
        pairs = zip(
            struct.iter_unpack(layout, expected), struct.iter_unpack(layout, actual), strict=True
        )
        for index, ((wanted,), (got,)) in enumerate(pairs):
            if index % self.slots < self.components and not self._close(wanted, got, tolerance):
                return f"element {index} is {got!r}, not {wanted!r}"
        return None

    def _close(self, wanted: float, got: float, tolerance: Tolerance) -> bool:
        if math.isnan(wanted) or math.isnan(got):
            return math.isnan(wanted) and math.isnan(got)
        if math.isinf(wanted) or math.isinf(got):
            return wanted == got
        if tolerance.in_ulps and self.is_float:
            return abs(self._rank(wanted) - self._rank(got)) <= tolerance.amount
        return abs(wanted - got) <= tolerance.amount

    def _rank(self, value: float) -> int:
        """Neighbouring floats have neighbouring ranks."""
        magnitude = int.from_bytes(struct.pack("<" + self.code, abs(value)), "little")
        return -magnitude if value < 0 else magnitude
