"""Reads the [config] and [test] sections of piglit's OpenCL program tests."""

import itertools
import re
from dataclasses import dataclass, field

from conformance.opencl_values import Tolerance, ValueType


@dataclass
class Section:
    settings: dict[str, str] = field(default_factory=dict)
    #: The text after each `arg_in:` and `arg_out:`.
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)


@dataclass
class Argument:
    index: int
    #: "value", "buffer", "local", "image" or "sampler".
    kind: str
    type: ValueType = ValueType("B", 1)
    data: bytes = b""
    tolerance: Tolerance = Tolerance()
    #: An image's or a sampler's, such as image_width.
    properties: dict[str, str] = field(default_factory=dict)


def description_of(source: str) -> str:
    """An OpenCL file has it in a special comment; a .program_test is nothing else."""
    comment = re.search(r"/\*!(.*?)!\*/", source, re.DOTALL)
    return comment[1] if comment else source


def parse_sections(description: str) -> tuple[Section, list[Section]]:
    """The configuration, and the tests, which inherit its settings."""
    uncommented = re.sub(r"#.*", "", description)
    config = current = Section()
    tests = []
    for line in re.sub(r"\\[ \t]*\n", " ", uncommented).splitlines():
        key, colon, value = (part.strip() for part in line.partition(":"))
        if key == "[test]":
            current = Section(config.settings | {"name": ""})
            tests.append(current)
        elif key == "arg_in":
            current.inputs.append(value)
        elif key == "arg_out":
            current.outputs.append(value)
        elif colon:
            current.settings[key] = value
    return config, tests


def parse_argument(text: str) -> Argument:
    number, kind, *words = text.split()
    index = int(number)
    if kind == "sampler":
        return Argument(index, kind, properties=pairs_of(words))
    if kind not in ("buffer", "image"):
        value_type = ValueType.named(kind)
        return Argument(index, "value", value_type, value_type.pack(words))

    type_name, _, length = words.pop(0).rstrip("]").partition("[")
    value_type = ValueType.named(type_name)
    argument = Argument(index, kind, value_type)
    if "tolerance" in words:
        start = words.index("tolerance")
        argument.tolerance = Tolerance(float(words[start + 1]), words[-1] == "ulp")
        words = words[:start]
    if kind == "image":
        start = words.index("image_type")
        words, argument.properties = words[:start], pairs_of(words[start:])
    elif words == ["NULL"]:
        return Argument(index, "local", value_type, bytes(int(length) * value_type.size))
    elif words[0] == "repeat":
        count = int(length) * value_type.components
        words = list(itertools.islice(itertools.cycle(words[1:]), count))
    else:
        assert len(words) == int(length) * value_type.components, text
    argument.data = value_type.pack(words)
    return argument


def pairs_of(words: list[str]) -> dict[str, str]:
    return dict(zip(words[::2], words[1::2], strict=True))
