"""What a shader's own GLSL gives on Vulkan."""

import threading
from collections import defaultdict
from pathlib import Path

from conformance.worker import Refused, Worker


def run_source(worker: Worker) -> None:
    # With the same flag as for the job, the two share one open device.
    flags = ["--validate"] if worker.options.validation else []
    arguments: list[str | Path] = ["run", worker.folder / "source.json", *flags]
    try:
        worker.relane(*arguments)
    except Refused:
        # Recompiled code may do without what its source needs, such as 64-bit integers.
        if not worker.options.driver:
            raise
        worker.relane(*arguments, system_driver=True)


class References:
    """Runs each source once, for all the cases that compare with it."""

    def __init__(self) -> None:
        self._saved: dict[Path, dict[str, bytes]] = {}
        self._locks: dict[Path, threading.Lock] = defaultdict(threading.Lock)

    def write(self, shader: Path, worker: Worker) -> None:
        """Puts the results beside the worker's source.json."""
        with self._locks[shader]:
            if shader not in self._saved:
                run_source(worker)
                results = worker.folder.glob("source.*.out")
                self._saved[shader] = {path.name: path.read_bytes() for path in results}
        for name, contents in self._saved[shader].items():
            (worker.folder / name).write_bytes(contents)
