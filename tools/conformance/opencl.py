"""Builds OpenCL C into AMD code objects with LLVM."""

import functools
import subprocess
from collections.abc import Sequence
from pathlib import Path

from conformance.cache import cached

CLANG = "clang-19"
DEVICE_LIBRARIES = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"
TARGETS = {
    "gfx700": ["-mcpu=gfx700"],
    "gfx1030-wave32": ["-mcpu=gfx1030", "-mno-wavefrontsize64"],
    "gfx1030-wave64": ["-mcpu=gfx1030", "-mwavefrontsize64"],
    "gfx1013": ["-mcpu=gfx1013"],
}


class BuildError(Exception):
    """LLVM refused the source."""


@functools.cache
def clang_version() -> str:
    return subprocess.check_output([CLANG, "--version"], text=True).splitlines()[0]


def build_kernels(source: bytes, target: str, options: Sequence[str] = ()) -> Path:
    """A code object, from the cache. The source must not include files of its own."""
    command = [CLANG, "-x", "cl", "-cl-std=CL1.2", "-target", "amdgcn-amd-amdhsa", "-O2", "-w"]
    command += ["-mcode-object-version=5", f"--rocm-device-lib-path={DEVICE_LIBRARIES}"]
    command += [*TARGETS[target], *options]

    def compile_to(output: Path) -> None:
        done = subprocess.run([*command, "-", "-o", output], input=source, capture_output=True)
        if done.returncode != 0:
            raise BuildError(done.stderr.decode().split("error: ", 1)[-1].partition("\n")[0])

    return cached("kernels", ".co", [clang_version(), *command, source], compile_to)
