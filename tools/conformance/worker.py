"""What a case runs with: a scratch folder, and a relane process that outlives the case."""

import json
import select
import shutil
import subprocess
import tempfile
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from conformance import hosts


class Failed(Exception):
    """Ends a case. Failures are grouped by `cause`; `detail` is what differs between them."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.detail = detail


class Refused(Failed):
    """relane says that the device lacks what the case needs."""


class Skipped(Exception):
    """Ends a case that cannot apply. Skips are grouped by `cause`, as failures are."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause)
        self.detail = detail


@dataclass
class Reply:
    status: int
    output: str
    errors: str
    lacks_feature: bool = False
    #: How a draw's vertex stages ran.
    route: str = ""


class Batch:
    """`relane batch`, which keeps its device open, and is started again if it dies or hangs."""

    def __init__(self, options: Namespace, log: IO[str], driver: str | None) -> None:
        self._executable = options.relane
        self._timeout = options.timeout
        self._driver = driver
        self._process: subprocess.Popen[str] | None = None
        #: What the driver prints, which is all that explains a crash.
        self._log = log

    def _last_words(self) -> str:
        self._log.seek(0)
        return self._log.read().strip().rpartition("\n")[2]

    def call(self, arguments: list[str]) -> Reply:
        if self._process is None:
            self._process = subprocess.Popen(
                [self._executable, "batch"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                text=True,
                env=hosts.environment(self._driver, self._executable),
            )
        process = self._process
        assert process.stdin and process.stdout
        self._log.seek(0)
        self._log.truncate()
        print(json.dumps(arguments), file=process.stdin, flush=True)
        if not select.select([process.stdout], [], [], self._timeout)[0]:
            self.close()
            raise Failed(f"no answer in {self._timeout:.0f} s")
        line = process.stdout.readline()
        if not line:
            status = process.wait()
            self.close()
            raise Failed(f"the process died with status {status}", self._last_words())
        reply = Reply(**json.loads(line))
        if "the device was lost" in reply.errors:
            self.close()
            raise Failed("the device was lost", self._last_words())
        return reply

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.communicate()
            self._process = None


class Worker:
    def __init__(self, options: Namespace) -> None:
        self.options = options
        #: Emptied before each case.
        self.folder = Path(tempfile.mkdtemp(prefix="relane-"))
        #: (table, row) pairs that the case wants counted in the summary.
        self.tallies: list[tuple[str, str]] = []
        self._log = tempfile.TemporaryFile("a+", errors="replace")
        self._batch = Batch(options, self._log, options.driver)
        self._system_batch = Batch(options, self._log, None) if options.driver else self._batch

    def begin_case(self) -> None:
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        self.tallies = []

    def relane(self, *arguments: str | Path, system_driver: bool = False) -> str:
        """Runs a command and gives its output. If it fails, so does the case."""
        batch = self._system_batch if system_driver else self._batch
        reply = batch.call([str(argument) for argument in arguments])
        if reply.status != 0:
            message = reply.errors.partition("error: ")[2] or reply.errors or reply.output
            # Failures are grouped by their cause, so it must not name this worker's folder.
            message = message.replace(f"{self.folder}/", "")
            cause, _, place = message.strip().partition(" (at offset ")
            raise (Refused if reply.lacks_feature else Failed)(cause, place.removesuffix(")"))
        return reply.output

    def run(self, *arguments: str | Path, repeat: bool = False) -> None:
        """`relane run` as the suite's flags ask, with each module checked and counted. A `repeat`
        runs the code of an earlier run on other data, so only the layers check it."""
        if self.options.on == "interpreter":
            self.relane("run", *arguments, "--on", "interpreter")
            return
        if repeat:
            self.relane("run", *arguments, *self._flags, *["--validate"] * self.options.validation)
            return
        checks = ["--validate", f"--save-spirv={self.folder}/module"]
        self._translate("run", *arguments, *(checks if self.options.validation else []))

    def compile(self, *arguments: str | Path) -> None:
        """`relane compile`, likewise."""
        self._translate("compile", *arguments, "-o", self.folder / "module.only.spv")

    @property
    def _flags(self) -> list[str]:
        without = [f"--without={feature}" for feature in self.options.without]
        return [*without, *self.options.relane_flag]

    def _translate(self, *arguments: str | Path) -> None:
        report = self.folder / "reflection.json"
        self.relane(*arguments, *self._flags, "--reflect", report)
        if self.options.validation:
            for module in self.folder.glob("module.*.spv"):
                validate_spirv(module)
        reflection = json.loads(report.read_text())
        if "route" in reflection:
            cause = reflection["route_cause"]
            reason = f": {cause['message']}" if cause else ""
            self.tallies.append(("Routes", reflection["route"] + reason))
        for shader in reflection.get("shaders", [reflection]):
            cause = shader["lowering_cause"]
            reason = f": {cause['message']}" if cause else ""
            self.tallies.append(("Lowerings", shader["lowering"] + reason))

    def close(self) -> None:
        self._batch.close()
        self._system_batch.close()
        self._log.close()
        shutil.rmtree(self.folder)


def validate_spirv(module: Path) -> None:
    command: list[str | Path] = ["spirv-val", "--target-env", "vulkan1.2", module]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise Failed("spirv-val refuses the module", done.stderr.strip())
