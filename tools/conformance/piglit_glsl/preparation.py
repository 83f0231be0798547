"""Builds tests into archives in the cache, in processes that RADV may bring down."""

import ctypes
import functools
import json
import multiprocessing
import multiprocessing.connection
import resource
import signal
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from conformance.cache import cache_path, cached, digest
from conformance.piglit_glsl import build, glslc
from conformance.piglit_glsl.selection import path_of
from conformance.piglit_glsl.shader_test import LeftOut

GROUP = "piglit-glsl"
TESTS_FOR_EACH_GLSLC = 200
#: A few tests make RADV take all the memory and time that there is.
MOST_BYTES, MOST_SECONDS = 3 << 30, 30
ENDINGS = -signal.SIGSEGV, -signal.SIGABRT, -signal.SIGVTALRM
#: These only choose or run tests, so a change to them spoils no archive.
NOT_INGREDIENTS = {"radv_faults.py", "replay.py", "selection.py", "suite.py"}


@functools.cache
def tool_digest() -> str:
    own, tools = Path(__file__).parent, Path(__file__).parents[2]
    files = [file for file in own.glob("*.py") if file.name not in NOT_INGREDIENTS]
    files = sorted([*files, *tools.glob("glsl_job/*.py")])
    return digest(path.read_bytes() for path in [*files, tools / "conformance/descriptors.py"])


def ingredients(name: str) -> list[str | bytes]:
    return [tool_digest(), name, path_of(name).read_bytes()]


def archive_of(name: str) -> Path:
    return cache_path(GROUP, ".zip", ingredients(name))


def store(name: str, plan: Any, jobs: Path | None = None) -> None:
    def write(path: Path) -> None:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(build.PLAN, json.dumps(plan))
            for file in jobs.glob("*/*") if jobs else ():
                archive.writestr(f"{file.parent.name}/{file.name}", file.read_bytes())

    cached(GROUP, ".zip", ingredients(name), write)


def leave_out(name: str, cause: str, detail: str = "") -> None:
    store(name, {"left_out": cause, "detail": detail})


def build_share(names: list[str], building: ctypes.c_int) -> None:
    """`building` is the index of the test that RADV may be working on, or -1."""
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    for start in range(0, len(names), TESTS_FOR_EACH_GLSLC):
        tests = {}
        for at, name in enumerate(names[start : start + TESTS_FOR_EACH_GLSLC], start):
            try:
                tests[at] = build.convert(name, path_of(name).read_text(errors="replace"))
            except LeftOut as reason:
                leave_out(name, *reason.args)
        compiled = glslc.compile_all({each for t in tests.values() for each in t.shaders.items()})
        for at, test in tests.items():
            results = {stage: compiled[stage, text] for stage, text in test.shaders.items()}
            with tempfile.TemporaryDirectory() as folder:
                try:
                    building.value = at
                    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
                    plan = build.build(test, results, build.gpu_for(names[at]), Path(folder))
                    store(names[at], plan, Path(folder))
                except LeftOut as reason:
                    leave_out(names[at], *reason.args)
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                building.value = -1


def build_missing(names: list[str], jobs: int) -> None:
    running = {}

    def start(share: list[str]) -> None:
        if share := [name for name in share if not archive_of(name).exists()]:
            building = multiprocessing.RawValue(ctypes.c_int, -1)
            process = multiprocessing.Process(target=build_share, args=(share, building))
            process.daemon = True
            process.start()
            running[process.sentinel] = process, share, building

    for first in range(jobs):
        start(names[first::jobs])
    while running:
        multiprocessing.connection.wait(running)
        for sentinel in [key for key, (each, _, _) in running.items() if not each.is_alive()]:
            process, share, building = running.pop(sentinel)
            if process.exitcode in ENDINGS and building.value >= 0:
                leave_out(share[building.value], "RADV cannot build it: it crashes or never ends")
                start(share)
            elif process.exitcode:
                at = f" at {share[building.value]}" if building.value >= 0 else ""
                raise SystemExit(f"Preparation stopped{at}, with status {process.exitcode}.")
