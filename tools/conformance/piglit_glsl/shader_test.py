"""Splits a .shader_test file into its parts."""

import re
import struct
from array import array
from dataclasses import dataclass, field

STAGE_SECTIONS = {
    "vertex shader": "vert",
    "tessellation control shader": "tesc",
    "tessellation evaluation shader": "tese",
    "geometry shader": "geom",
    "fragment shader": "frag",
}
PASSTHROUGH = "in vec4 piglit_vertex;\nvoid main() { gl_Position = piglit_vertex; }\n"
DEFAULT_WINDOW = (250, 250)


class LeftOut(Exception):
    """The test cannot become a job. Tests are counted by the message."""


class NotConverted(LeftOut):
    def __init__(self, what: str) -> None:
        super().__init__(f"not converted to Vulkan: {what}")


@dataclass
class ShaderTest:
    #: By glslang's name for the stage. Several shaders of one stage are joined.
    shaders: dict[str, str] = field(default_factory=dict)
    window: tuple[int, int] = DEFAULT_WINDOW
    #: The heading, then a row for each vertex.
    vertex_data: list[list[str]] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)


def lines_of(body: str) -> list[str]:
    lines = (line.partition("#")[0].strip() for line in body.splitlines())
    return [line for line in lines if line]


def parse(text: str) -> ShaderTest:
    test = ShaderTest()
    parts = re.split(r"^\[([a-z ]+)\].*$", text, flags=re.MULTILINE)
    for title, body in zip(parts[1::2], parts[2::2]):
        if title == "vertex shader passthrough":
            title, body = "vertex shader", PASSTHROUGH
        if stage := STAGE_SECTIONS.get(title):
            test.shaders[stage] = test.shaders.get(stage, "") + body
        elif title == "require":
            if size := re.search(r"^SIZE (\d+) (\d+)", body, re.MULTILINE):
                test.window = int(size[1]), int(size[2])
        elif title == "vertex data":
            test.vertex_data = [line.split() for line in lines_of(body)]
        elif title == "test":
            test.commands = lines_of(body)
        else:
            raise NotConverted(f"the section [{title}]")
    return test


def integer(word: str) -> int:
    """As C's strtol reads it."""
    match = re.match(r"[-+]?(0[xX][0-9a-fA-F]+|\d+)", word)
    if not match:
        raise NotConverted("a malformed number")
    return int(match[0], 16 if "x" in match[0].lower() else 8 if match[1][0] == "0" else 10)


def real(word: str) -> float:
    try:
        return float(word.removesuffix("f") if word[-2:] != "nf" else word)
    except ValueError:
        raise NotConverted("a malformed number") from None


def encode(word: str, floating: bool, size: int) -> bytes:
    """One number. In hexadecimal, a float is given by its bits."""
    if floating and not word.startswith("0x"):
        # Unlike `struct`, `array` rounds a value that is too large to infinity.
        return array("f", [real(word)]).tobytes() if size == 4 else struct.pack("<d", real(word))
    return (integer(word) % (1 << 8 * size)).to_bytes(size, "little")
