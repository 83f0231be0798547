"""The textures that a script may ask for by name."""

from collections.abc import Callable
from dataclasses import replace

from conformance.piglit_glsl.probes import pixel_of
from conformance.piglit_glsl.shader_test import NotConverted, integer, real
from glsl_job.formats import Format
from glsl_job.inputs import Data, Image, Sampler

RED_GREEN_BLUE_WHITE = [b"\xff\0\0\xff", b"\0\xff\0\xff", b"\0\0\xff\xff", b"\xff" * 4]
WRAPS = {"repeat": "repeat", "clamp_to_edge": "clamp"}


def quartered(width: int, height: int, colour: Callable[[bool, bool], bytes]) -> Image:
    """`colour` is told whether a texel is in the right half, and whether in the upper one."""
    columns, rows = range(width), range(height)
    texels = (colour(x >= width // 2, y >= height // 2) for y in rows for x in columns)
    data = Data(b"".join(texels), Format.named("rgba8"))
    return Image(data, (width, height, 1), 1, Sampler("nearest", "clamp"))


def follow(words: list[str], units: dict[int, Image]) -> dict[int, Image]:
    """The texture units after a command. The one that was filled last is the active one."""
    unit = next(reversed(units), 0)
    match words:
        case ["texture", "rgbw", number, width, height]:
            unit, size = integer(number), (integer(width), integer(height))
            image = quartered(*size, lambda right, upper: RED_GREEN_BLUE_WHITE[right + 2 * upper])
        case ["texture", "checkerboard", number, "0", width, height, *rest] if len(rest) == 8:
            unit, size = integer(number), (integer(width), integer(height))
            colours = pixel_of([real(word) for word in rest])
            image = quartered(*size, lambda right, upper: colours[4 * (right != upper) :][:4])
        case ["texparameter", "2D", "min" | "mag", "nearest" | "linear" as kind] if units:
            image = replace(units[unit], sampler=replace(units[unit].sampler, filter=kind))
        case ["texparameter", "2D", "wrap_s" | "wrap_t", mode] if units and mode in WRAPS:
            image = replace(units[unit], sampler=replace(units[unit].sampler, wrap=WRAPS[mode]))
        case _:
            raise NotConverted("a texture other than a plain rgbw or checkerboard one")
    return {number: other for number, other in units.items() if number != unit} | {unit: image}
