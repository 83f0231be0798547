"""Writes the control shader that OpenGL lets a program leave out, and Vulkan does not."""

import re
from collections.abc import Iterator

from conformance.piglit_glsl import statements
from conformance.piglit_glsl.script import INNER_LEVELS, OUTER_LEVELS

#: An output cannot have the name of an input. Linking ignores this ending.
COPY = "_passed_on"


def one_name_each(parts: list[str]) -> Iterator[str]:
    """Splits `in vec4 a[], b[];` in two."""
    for part in parts:
        listed = re.fullmatch(r"([\w\s]*\bin\s[\w\s]*\s)(\w+\s*\[[^{]*);", part)
        yield from [f"{listed[1]}{name};" for name in listed[2].split(",")] if listed else [part]


def default_control_shader(vertex: str, evaluation: str, patch_size: int) -> str:
    lines = [
        f"layout(vertices = {patch_size}) out;",
        f"uniform vec4 {OUTER_LEVELS};",
        f"uniform vec2 {INNER_LEVELS};",
    ]
    body = [f"gl_TessLevelOuter[{at}] = {OUTER_LEVELS}[{at}];" for at in range(4)]
    body += [f"gl_TessLevelInner[{at}] = {INNER_LEVELS}[{at}];" for at in range(2)]

    def copy(source: str, target: str, member: str = "") -> None:
        body.append(f"{target}[gl_InvocationID]{member} = {source}[gl_InvocationID]{member};")

    for member in ("gl_Position", "gl_PointSize"):
        if member in vertex:
            copy("gl_in", "gl_out", "." + member)
    for statement in one_name_each(statements.split(evaluation)):
        words = statements.head(statement)
        declared = re.search(r"(\w+)\s*(\[[^{}]*)$", statement)
        if "in" in words and declared and declared[1] != "gl_in":
            name = declared[1]
            output = statement[: declared.end(1)] + COPY + re.sub(r"\[.*?\]", "[]", declared[2], 1)
            lines += [statement, re.sub(r"\bin\b", "out", output)]
            members = re.findall(r"(\w+)\s*(?:\[[^;,]*)?[;,](?=[^{]*\})", statement)
            for member in [f".{each}" for each in members] or [""]:
                copy(name, name + COPY, member)
        elif statement.startswith("#") or words[:1] in (["struct"], ["const"]):
            lines.append(statement)
    return "\n".join([*lines, "void main() {", *body, "}"])
