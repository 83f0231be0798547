"""Runs a prepared test: its clears, draws and probes, in order."""

import json
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from conformance.piglit_glsl.build import FRAME, PLAN
from conformance.piglit_glsl.probes import Probe, pixel_of
from conformance.worker import Failed, Refused, Skipped, Worker

DRIVER_FAULTS = ("the process died", "Vulkan failed to compile the pipeline")


class ProbeFailed(Failed):
    def __init__(self, detail: str) -> None:
        super().__init__("a probe fails", detail)


def unpack(archive: Path, worker: Worker) -> Any:
    with zipfile.ZipFile(archive) as contents:
        plan = json.loads(contents.read(PLAN))
        if "left_out" in plan:
            raise Skipped(plan["left_out"], plan["detail"])
        contents.extractall(worker.folder)
    return plan


def replay(plan: Any, folder: Path, draw: Callable[[Path], object]) -> None:
    """`draw` runs the job in the folder that it is given."""
    pixels = plan["window"][0] * plan["window"][1]
    frame, drawn = bytes(4 * pixels), 0
    for step in plan["steps"]:
        if "clear" in step:
            frame = pixel_of(step["clear"]["colour"]) * pixels
        elif "draw" in step:
            job = folder / step["draw"]
            for name, contents in step["files"].items():
                (job / name).write_bytes(bytes.fromhex(contents))
            (job / FRAME).write_bytes(frame)
            draw(job)
            result = job / f"{FRAME}.out"
            frame, drawn = result.read_bytes(), drawn + 1
            result.unlink()
        elif mismatch := Probe(**step["probe"]).first_mismatch(frame, plan["window"]):
            raise ProbeFailed(f"after draw {drawn}, {mismatch}")


def run_recompiled(plan: Any, worker: Worker) -> None:
    seen: set[Path] = set()

    def draw(job: Path) -> None:
        worker.run(job / "job.json", repeat=job in seen)
        seen.add(job)

    replay(plan, worker.folder, draw)


def run_glsl(plan: Any, worker: Worker) -> None:
    """Leaves the test out if the driver cannot pass it. If the runner is at fault, it fails."""
    try:
        replay(plan, worker.folder, lambda job: worker.relane("run", job / "source.json"))
    except ProbeFailed as failure:
        raise Skipped("its GLSL fails a probe when run directly", failure.detail) from None
    except Failed as failure:
        if isinstance(failure, Refused) or failure.cause.startswith(DRIVER_FAULTS):
            raise Skipped(f"its GLSL cannot run directly: {failure.cause}") from None
        raise
