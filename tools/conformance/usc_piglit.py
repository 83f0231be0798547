"""piglit's vertex and fragment tests, compiled from SPIR-V for the PowerVR USC, simulated, and
judged by piglit's own probes."""

import json
import re
import shutil
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from conformance import usc
from conformance.driver import Case
from conformance.piglit_glsl import preparation, replay, selection
from conformance.worker import Failed, Skipped, Worker

INDEX = "index.json"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="every test, not a spread of them")
    parser.add_argument("--amd", action="store_true", help="from RADV's code, not from SPIR-V")


def prepare(options: Namespace, folder: Path) -> None:
    families = selection.installed()
    tests = [
        test
        for test, family in (families if options.all else selection.spread(families)).items()
        if family == selection.VERTEX and re.search(options.filter or "", test)
    ]
    if not options.only_failed:
        # Thinned here, so that the rest are never built.
        tests, options.every = tests[:: options.every], 1
    preparation.build_missing(tests, options.jobs)
    shutil.rmtree(folder)
    folder.mkdir()
    for number, test in enumerate(tests):
        shutil.copyfile(preparation.archive_of(test), folder / f"{number}.zip")
    (folder / INDEX).write_text(json.dumps(tests))


def run_test(archive: Path, worker: Worker) -> None:
    plan = replay.unpack(archive, worker)
    name = "job.json" if worker.options.amd else "source.json"
    try:
        replay.replay(plan, worker.folder, lambda job: usc.simulate(job / name, worker))
    except Failed as failure:
        if "Float64" in failure.cause or "64-bit floats" in failure.cause:
            raise Skipped("the hardware has no 64-bit floats") from failure
        if "which the hardware lacks" in failure.cause:
            raise Skipped(failure.cause) from failure
        if "needs the passes" in failure.cause:
            raise Skipped("the hardware has no stage that culls in a shader") from failure
        replay.run_glsl(plan, worker)  # It leaves out a test that Vulkan fails too.
        raise


def cases(options: Namespace, folder: Path) -> list[Case]:
    tests = json.loads((folder / INDEX).read_text())
    return [Case(test, partial(run_test, folder / f"{at}.zip")) for at, test in enumerate(tests)]
