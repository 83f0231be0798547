"""piglit's GLSL tests, built by RADV and judged by piglit's own probes."""

import json
import re
import shutil
import zlib
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from conformance.driver import Case
from conformance.piglit_glsl import preparation, replay, selection
from conformance.piglit_glsl.build import gpu_for
from conformance.piglit_glsl.radv_faults import fault_in
from conformance.worker import Failed, Skipped, Worker

INDEX = "index.json"
SAMPLE_ONE_IN = 120
#: Only the whole suite has these. Under NGG, lavapipe takes minutes to compile their outputs.
TOO_SLOW_FOR_THE_SAMPLE = "gs-output-array-"


def is_in_sample(test: str) -> bool:
    drawn = zlib.crc32(test.encode()) // 9 % SAMPLE_ONE_IN == 0
    return drawn and TOO_SLOW_FOR_THE_SAMPLE not in test


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--all", action="store_true", help="every vertex and pixel test, not a spread of them")
    add("--sample", action="store_true", help="only the fixed sample that CI runs")
    add("--glsl", action="store_true", help="run the GLSL directly, in place of the AMD code")


def target_of(test: str) -> str:
    gpu = gpu_for(test)
    return gpu.arch if gpu.arch == "gfx700" else f"{gpu.arch}-w{gpu.wave}"


def case_name(test: str, family: str) -> str:
    return f"{family.split()[0]}/{target_of(test)}/{test}"


def prepare(options: Namespace, folder: Path) -> None:
    families = selection.installed()
    if not options.all:
        families = selection.spread(families)
    tests = [
        test
        for test, family in families.items()
        if re.search(options.filter or "", case_name(test, family))
        and (not options.sample or is_in_sample(test))
    ]
    if not options.only_failed:
        # Thinned here, so that the rest are never built.
        tests, options.every = tests[:: options.every], 1
    preparation.build_missing(tests, options.jobs)
    shutil.rmtree(folder)
    folder.mkdir()
    for number, test in enumerate(tests):
        shutil.copyfile(preparation.archive_of(test), folder / f"{number}.zip")
    index = [(case_name(t, families[t]), f"{families[t]}, {target_of(t)}") for t in tests]
    (folder / INDEX).write_text(json.dumps(index))


def run_test(name: str, archive: Path, worker: Worker) -> None:
    plan = replay.unpack(archive, worker)
    worker.tallies += [("Stages", plan["stages"]), ("Pipelines", plan["kind"])]
    if worker.options.glsl:
        replay.run_glsl(plan, worker)
        return
    try:
        replay.run_recompiled(plan, worker)
    except Failed as failure:
        try:
            replay.run_glsl(plan, worker)
        except Failed:
            pass  # The direct run shows nothing, so the first failure stands.
        if isinstance(failure, replay.ProbeFailed) and (fault := fault_in(name)):
            raise Skipped(f"RADV builds it wrongly: {fault}") from None
        raise


def cases(options: Namespace, folder: Path) -> list[Case]:
    return [
        Case(name, partial(run_test, name, folder / f"{number}.zip"), group)
        for number, (name, group) in enumerate(json.loads((folder / INDEX).read_text()))
    ]
