"""The commands that touch the window itself, which holds RGBA8 rows from the bottom one up."""

from collections.abc import Sequence
from dataclasses import dataclass


def pixel_of(colour: Sequence[float]) -> bytes:
    return bytes(round(min(max(channel, 0), 1) * 255) for channel in colour)


@dataclass
class Clear:
    colour: Sequence[float]


@dataclass
class Probe:
    #: x, y, width and height. Empty for the whole window.
    box: tuple[int, ...]
    #: Three channels leave alpha unchecked.
    colour: Sequence[float]
    tolerance: Sequence[float]

    def accepts(self, pixel: bytes) -> bool:
        channels = zip(pixel, self.colour, self.tolerance)
        return all(abs(got / 255 - wanted) <= margin for got, wanted, margin in channels)

    def first_mismatch(self, frame: bytes, window: Sequence[int]) -> str | None:
        left, bottom, width, height = self.box or (0, 0, *window)
        if min(left, bottom) < 0 or left + width > window[0] or bottom + height > window[1]:
            return "a probe lies outside the window"
        pixels = memoryview(frame).cast("I")
        accepted_row = None
        for y in range(bottom, bottom + height):
            row = pixels[y * window[0] + left :][:width]
            if row.tobytes() == accepted_row:
                continue
            for word in dict.fromkeys(row):
                if not self.accepts(pixel := word.to_bytes(4, "little")):
                    x = left + row.tolist().index(word)
                    got = " ".join(f"{channel / 255:.3g}" for channel in pixel)
                    wanted = " ".join(f"{channel:.3g}" for channel in self.colour)
                    return f"({x}, {y}) is {got}, not {wanted}"
            accepted_row = row.tobytes()
        return None
