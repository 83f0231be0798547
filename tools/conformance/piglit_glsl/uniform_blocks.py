"""Moves loose uniforms, which Vulkan lacks, into blocks."""

import re
import zlib
from collections.abc import Iterator

from conformance.piglit_glsl.shader_test import NotConverted
from conformance.piglit_glsl.statements import head, without_layout


def block_of(members: list[str]) -> Iterator[str]:
    """Stages that declare the same members get the same name, and so share a buffer."""
    if members:
        body = " ".join(" ".join(members).split())
        yield f"layout(std140) uniform Loose{zlib.crc32(body.encode()):08x} {{ {body} }};"
        members.clear()


def gather_uniforms(statements: list[str], assigned: set[str]) -> Iterator[str]:
    """Each run of them becomes a block in its place, so what they depend on is still declared.
    `assigned` names the uniforms that the script sets."""
    members: list[str] = []
    for number, statement in enumerate(statements):
        words = head(statement)
        if "atomic_uint" in words or "subroutine" in words:
            raise NotConverted("atomic counters and subroutines")
        opaque = any(re.match(r"[iu]?(sampler|image)(\dD|Cube|Buffer)", word) for word in words)
        is_block = "{" in statement.partition("=")[0] and "struct" not in words
        if "uniform" not in words or opaque or is_block or words == ["uniform"]:
            yield from block_of(members)
            if "uniform" in words:
                statement = re.sub(r"\b(shared|packed)\b(?=[^{]*\))", "std140", statement)
            yield statement
            continue
        member = re.sub(r"\buniform\b", "", without_layout(statement), count=1)
        if definition := re.match(r"\s*struct\s*(\w*)\s*(\{.*?\})(?=[^{}=]*[=;])", member, re.S):
            name = definition[1] or f"Anonymous{number}"
            yield f"struct {name} {definition[2]};"
            member = name + " " + member[definition.end() :]
        if "=" not in member:
            members.append(member)
        elif assigned.isdisjoint(head(member)):
            yield from block_of(members)
            yield member
        else:
            raise NotConverted("a uniform that has an initialiser and is also set")
    yield from block_of(members)
