"""Turns the commands of a [test] section into clears, draws and probes."""

import math
import re
from array import array
from dataclasses import dataclass, field, replace

from conformance.piglit_glsl import textures
from conformance.piglit_glsl.probes import Clear, Probe
from conformance.piglit_glsl.shader_test import NotConverted, integer, real
from glsl_job.inputs import Image

#: Uniforms that stand in for OpenGL's state.
PROJECTION, OUTER_LEVELS, INNER_LEVELS = "state_Projection", "state_Outer", "state_Inner"
#: Commands that change nothing here. Vulkan clips by every distance that a shader writes.
IGNORED = r"link success|enable GL_CLIP_(PLANE|DISTANCE)\d|shade model (smooth|flat)"
SMALLEST_WINDOW = 8


@dataclass(frozen=True)
class Uniform:
    type: str
    name: str
    values: tuple[str, ...]
    #: Which element, if it lies in an array of blocks.
    block_index: int = 0


@dataclass
class Draw:
    #: OpenGL's name for the primitive.
    mode: str = ""
    first: int = 0
    count: int = 4
    instances: int = 1
    patch_size: int = 3
    #: For `draw rect`: x, y, width and height; then the same for texture coordinates, if given.
    rectangle: tuple[float, ...] = ()
    #: Whether the rectangle is in pixels, whatever the projection is.
    in_pixels: bool = False
    colour: tuple[float, ...] = (1, 1, 1, 1)
    #: By texture unit.
    textures: dict[int, Image] = field(default_factory=dict)
    #: Those set since the draw before.
    uniforms: list[Uniform] = field(default_factory=list)


Step = Clear | Draw | Probe


def projection(kind: str, box: list[float]) -> Uniform:
    left, right, bottom, top, near, far = (*box, -1, 1)[:6]
    width, height, depth = right - left, top - bottom, far - near
    x, y, z = (right + left) / width, (top + bottom) / height, (far + near) / depth
    if kind == "ortho":
        columns = [2 / width, 0, 0, 0, 0, 2 / height, 0, 0, 0, 0, -2 / depth, 0, -x, -y, -z, 1]
    else:
        columns = [2 * near / width, 0, 0, 0, 0, 2 * near / height, 0, 0, x, y, -z, -1]
        columns += [0, 0, -2 * far * near / depth, 0]
    return Uniform("mat4", PROJECTION, tuple(map(str, columns)))


def scaled(fraction: float, extent: int) -> int:
    """In single precision, which decides the pixel that a probe on a boundary reads."""
    return int(array("f", [array("f", [fraction])[0] * extent])[0])


class Script:
    def __init__(self, commands: list[str], window: tuple[int, int]) -> None:
        self.window = window
        self.steps: list[Step] = []
        self.flat_colours = "shade model flat" in commands
        self.shader_sizes_points = False
        self._clear_colour: tuple[float, ...] = (0, 0, 0, 0)
        self._tolerance: tuple[float, ...] = (0.01,) * 4
        self._block_index = 0
        self._next = Draw()
        self._next.uniforms = [
            projection("ortho", [-1, 1, -1, 1, 1, -1]),
            Uniform("vec4", OUTER_LEVELS, ("1",) * 4),
            Uniform("vec2", INNER_LEVELS, ("1",) * 2),
        ]
        for command in commands:
            self._follow(command)
        if not self.draws or not any(isinstance(step, Probe) for step in self.steps):
            raise NotConverted("a test that does not both draw and probe")

    @property
    def draws(self) -> list[Draw]:
        return [step for step in self.steps if isinstance(step, Draw)]

    def _follow(self, command: str) -> None:
        words = re.sub("[(),;]", " ", command).split()
        draw = self._next
        match words:
            case ["uniform", kind, name, *values]:
                draw.uniforms.append(Uniform(kind, name, tuple(values), self._block_index))
            case ["ubo", "array", "index", index]:
                self._block_index = integer(index)
            case ["clear", "color", *colour]:
                self._clear_colour = tuple(map(real, colour))
            case ["clear"]:
                self.steps.append(Clear(self._clear_colour))
            case ["color", *colour]:
                draw.colour = tuple(map(real, colour))
            case ["tolerance", *amounts] if len(amounts) == 4:
                self._tolerance = tuple(map(real, amounts))
            case ["ortho" | "frustum" as kind, *box]:
                whole: list[float] = [0, self.window[0], 0, self.window[1]]
                draw.uniforms.append(projection(kind, list(map(real, box)) or whole))
            case ["patch", "parameter", "vertices", count]:
                draw.patch_size = integer(count)
            case ["patch", "parameter", "default", "level", which, *levels]:
                name = OUTER_LEVELS if which == "outer" else INNER_LEVELS
                draw.uniforms.append(Uniform(f"vec{len(levels)}", name, tuple(levels)))
            case ["enable", "GL_PROGRAM_POINT_SIZE" | "GL_VERTEX_PROGRAM_POINT_SIZE"]:
                self.shader_sizes_points = True
            case ["texture" | "texparameter", *_]:
                draw.textures = textures.follow(words, draw.textures)
            case ["draw", *rest]:
                self.steps.append(self._draw(rest))
                self._next = replace(draw, uniforms=[])
            case ["probe", *rest]:
                self.steps.append(self._probe(rest, relative=False))
            case ["relative", "probe", *rest]:
                self.steps.append(self._probe(rest, relative=True))
            case _ if not re.fullmatch(IGNORED, " ".join(words)):
                named = words[: 2 if words[0] in ("enable", "disable") else 1]
                raise NotConverted(f"the command `{' '.join(named)}`")

    def _draw(self, words: list[str]) -> Draw:
        instances = 1
        match words:
            case ["arrays", "instanced", mode, first, count, number]:
                words, instances = ["arrays", mode, first, count], integer(number)
            case ["instanced", "rect", *rest]:
                instances = integer(rest.pop(-5))
                words = ["rect", *rest]
        draw = replace(self._next, instances=instances)
        match words:
            case ["arrays", mode, first, count]:
                return replace(draw, mode=mode, first=integer(first), count=integer(count))
            case ["rect", *rest]:
                numbers = [real(word) for word in rest if word not in ("ortho", "patch", "tex")]
                draw.rectangle = tuple(numbers[: 8 if "tex" in rest else 4])
                draw.in_pixels = "ortho" in rest
                if "patch" in rest:
                    return replace(draw, mode="GL_PATCHES", patch_size=4)
                return replace(draw, mode="GL_TRIANGLE_STRIP")
        raise NotConverted(f"the command `draw {words[0]}`")

    def _probe(self, words: list[str], relative: bool) -> Probe:
        shape = words.pop(0) if words[0] in ("all", "rect") else "pixel"
        if words[0] not in ("rgb", "rgba"):
            raise NotConverted(f"the command `probe {words[0]}`")
        numbers = [real(word) for word in words[1:]]
        count = {"all": 0, "pixel": 2, "rect": 4}[shape]
        colour = tuple(numbers[count:][: len(words[0])])
        if len(colour) != len(words[0]):
            raise NotConverted("a probe with too few numbers")
        place = zip(numbers[:count], self.window * 2)
        box = [scaled(value, extent) if relative else int(value) for value, extent in place]
        if shape == "pixel":
            box = [min(at, extent - relative) for at, extent in zip(box, self.window)] + [1, 1]
        return Probe(tuple(box), colour, self._tolerance)


def smallest_window(commands: list[str], window: tuple[int, int]) -> tuple[int, int]:
    """One that holds every pixel that the commands name. The caller must know that the colour of a
    draw does not depend on where the pixel is."""
    if any(command.startswith(("relative", "ortho", "frustum")) for command in commands):
        return window
    script = Script([each for each in commands if each.startswith(("draw", "probe"))], window)
    boxes: list[tuple[float, ...]] = [(0, 0, SMALLEST_WINDOW, SMALLEST_WINDOW)]
    for step in script.steps:
        if isinstance(step, Probe) and step.box:
            boxes.append(step.box)
        elif isinstance(step, Draw) and step.in_pixels:
            boxes.append(step.rectangle)
        elif isinstance(step, Draw) and step.rectangle not in ((), (-1, -1, 2, 2)):
            return window
    width, height = (math.ceil(max(box[at] + box[at + 2] for box in boxes)) for at in (0, 1))
    return min(width, window[0]), min(height, window[1])
