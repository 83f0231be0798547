"""Reads SPIR-V files, and prepares a module for RADV with SPIRV-Tools."""

import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

HEADER_WORDS = 5
ENTRY_POINT = 15
#: By execution model.
STAGE_SUFFIXES = (".vert", ".tesc", ".tese", ".geom", ".frag", ".comp")


def instructions(spirv: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
    """The opcode and operands of each."""
    words = struct.unpack(f"<{len(spirv) // 4}I", spirv)
    at = HEADER_WORDS
    while at < len(words):
        length = words[at] >> 16
        yield words[at] & 0xFFFF, words[at + 1 : at + length]
        at += length


def text_of(operands: tuple[int, ...]) -> bytes:
    return struct.pack(f"<{len(operands)}I", *operands).partition(b"\0")[0]


def run_tool(name: str, spirv: bytes, *flags: str) -> bytes:
    done = subprocess.run([name, *flags, "-"], input=spirv, capture_output=True, check=False)
    if done.returncode:
        raise ValueError(f"{name} refused the module: {done.stderr.decode(errors='replace')}")
    return done.stdout


def optimise(spirv: bytes, *passes: str) -> bytes:
    return run_tool("spirv-opt", spirv, "--skip-validation", *passes, "-o", "-")


def with_constants(spirv: bytes, values: dict[int, str]) -> bytes:
    """Gives specialisation constants other defaults, by their ids."""
    pairs = " ".join(f"{number}:{value}" for number, value in values.items())
    return optimise(spirv, "--set-spec-const-default-value", pairs) if values else spirv


def frozen(spirv: bytes) -> bytes:
    """With each specialisation constant, and all that follows from them, made a plain one."""
    return optimise(spirv, "--freeze-spec-const", "--fold-spec-const-op-composite")


def read_spirv(path: Path) -> tuple[str, bytes]:
    """The extension of its stage's GLSL files, and the module with its entry point named main."""
    spirv = path.read_bytes()
    if spirv[:4] != struct.pack("<I", 0x07230203):
        raise ValueError(f"{path} is not little-endian SPIR-V")
    # RADV checks nothing.
    run_tool("spirv-val", spirv, "--target-env", "vulkan1.3", "--scalar-block-layout")
    words, models = [], []
    for opcode, operands in instructions(spirv):
        if opcode == ENTRY_POINT:
            models.append(operands[0])
            interface = operands[3 + len(text_of(operands[2:])) // 4 :]
            operands = (*operands[:2], int.from_bytes(b"main", "little"), 0, *interface)
        words += [len(operands) + 1 << 16 | opcode, *operands]
    if len(models) != 1 or models[0] >= len(STAGE_SUFFIXES):
        raise ValueError(f"{path} must have one entry point, for {', '.join(STAGE_SUFFIXES)}")
    header = spirv[: 4 * HEADER_WORDS]
    return STAGE_SUFFIXES[models[0]], header + struct.pack(f"<{len(words)}I", *words)
