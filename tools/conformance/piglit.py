"""piglit's OpenCL program tests, built by LLVM and judged by piglit's values and tolerances."""

import math
import re
import shutil
import zlib
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from conformance import opencl
from conformance.driver import Case
from conformance.piglit_errata import Erratum, errata_for
from conformance.piglit_files import (
    Argument,
    Section,
    description_of,
    parse_argument,
    parse_sections,
)
from conformance.worker import Failed, Skipped, Worker

PIGLIT = Path("/usr/lib/x86_64-linux-gnu/piglit")
FOLDERS = [PIGLIT / "tests/cl/program/execute", PIGLIT / "generated_tests/cl"]
DEFAULT_TARGETS = ["gfx700", "gfx1030-wave32", "gfx1030-wave64"]
SAMPLE_ONE_FILE_IN = 24
MAX_WORKGROUP_THREADS = 1024
#: Outputs start as this, so that a kernel that writes nothing cannot pass.
POISON = b"\xa5"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--target", action="append", choices=list(opencl.TARGETS))
    parser.add_argument("--sample", action="store_true", help="only the fixed sample that CI runs")
    parser.add_argument("--no-errata", action="store_true", help="take piglit as it is")
    parser.add_argument(
        "--page-table", action="store_true", help="translate pointers, rather than run --direct"
    )


def name_within(folder: Path, path: Path) -> str:
    return str(path.relative_to(folder).with_suffix(""))


def selected_tests(options: Namespace, target: str, file: str, text: str) -> dict[str, Section]:
    """By the name of the case. The sample is the last test of a fixed share of the files."""
    if options.sample and zlib.crc32(file.encode()) % SAMPLE_ONE_FILE_IN != 0:
        return {}
    tests = [
        (f"{target}/{file}#{number} {test.settings['name']}".strip(), test)
        for number, test in enumerate(parse_sections(text)[1], 1)
    ]
    if options.sample:
        tests = tests[-1:]
    return {name: test for name, test in tests if re.search(options.filter or "", name)}


def build(source: bytes, target: str, flags: list[str], errata: list[Erratum]) -> Path:
    for erratum in errata:
        flags = [*flags, *erratum.build_flags]
        if erratum.edit:
            source = source.replace(erratum.edit[0].encode(), erratum.edit[1].encode())
    return opencl.build_kernels(source, target, flags)


def prepare_file(options: Namespace, folder: Path, source: Path, file: str) -> None:
    description = description_of(source.read_text(errors="replace"))
    settings = parse_sections(description)[0].settings
    flags = settings.get("build_options", "").split()
    if settings.get("clc_version_min") == "20":
        flags.append("-cl-std=CL2.0")
    program = source.with_name(settings.get("program_source_file", source.name)).read_bytes()

    for target in options.target or DEFAULT_TARGETS:
        if not selected_tests(options, target, file, description):
            continue
        stem = folder / target / file
        stem.parent.mkdir(parents=True, exist_ok=True)
        Path(f"{stem}.txt").write_text(description)
        errata = [] if options.no_errata else errata_for(f"{target}/{file}#")
        try:
            shutil.copyfile(build(program, target, flags, errata), f"{stem}.co")
        except opencl.BuildError as error:
            Path(f"{stem}.error").write_text(str(error))


def prepare(options: Namespace, folder: Path) -> None:
    shutil.rmtree(folder)
    with ThreadPoolExecutor(options.jobs) as pool:
        started = [
            pool.submit(prepare_file, options, folder, path, name_within(root, path))
            for root in FOLDERS
            for path in root.rglob("*")
            if path.suffix in (".cl", ".program_test")
        ]
    for work in started:
        work.result()


def cases(options: Namespace, folder: Path) -> Iterator[Case]:
    for target in options.target or DEFAULT_TARGETS:
        for path in sorted((folder / target).rglob("*.txt")):
            file = name_within(folder / target, path)
            for name, test in selected_tests(options, target, file, path.read_text()).items():
                errata = [] if options.no_errata else errata_for(name)
                yield Case(name, partial(run_test, path.with_suffix(".co"), test, errata), target)


def size_flags(test: Section) -> list[str]:
    settings = {"dimensions": "1", "global_size": "1"} | test.settings
    flags = []
    for key, flag in (
        ("global_size", "--global"),
        ("local_size", "--local"),
        ("global_offset", "--global-offset"),
    ):
        axes = settings.get(key, "NULL").split()[: int(settings["dimensions"])]
        if axes == ["NULL"]:
            continue
        if key == "local_size" and math.prod(map(int, axes)) > MAX_WORKGROUP_THREADS:
            raise Skipped("piglit itself skips it: no device has a workgroup of that size")
        flags += [flag, ",".join(axes)]
    return flags


def sampler_spec(properties: dict[str, str]) -> str:
    address = {"NONE": "edge", "CLAMP_TO_EDGE": "edge"}[properties["addressing_mode"]]
    units = ",unnormalized" * (properties["normalized_coords"] == "0")
    return f"sampler:{properties['filter_mode'].lower()},{address}{units}"


def image_spec(properties: dict[str, str]) -> str:
    formats = {
        ("RGBA", "FLOAT"): "32_32_32_32_float",
        ("RGBA", "SIGNED_INT8"): "8_8_8_8_sint",
        ("RGBA", "UNSIGNED_INT8"): "8_8_8_8_uint",
    }
    format_ = formats[properties["image_channel_order"], properties["image_channel_data_type"]]
    return f"image:{properties['image_width']}x{properties['image_height']}:{format_}"


def argument_spec(given: Argument | None, expected: Argument | None, stem: Path) -> str:
    """For --arg. A buffer goes in through STEM.in, and comes out through STEM.out."""
    argument = given or expected
    assert argument
    if argument.kind == "value":
        return f"bytes:{argument.data.hex()}"
    if argument.kind == "local":
        return f"local:{len(argument.data)}"
    if argument.kind == "sampler":
        return sampler_spec(argument.properties)
    Path(f"{stem}.in").write_bytes(given.data if given else POISON * len(argument.data))
    buffer = f"inout:{stem}.in:{stem}.out" if expected else f"in:{stem}.in"
    return f"{image_spec(argument.properties)}:{buffer}" if argument.kind == "image" else buffer


def run_test(code_object: Path, test: Section, errata: list[Erratum], worker: Worker) -> None:
    if not code_object.exists():
        raise Failed("LLVM cannot build it", code_object.with_suffix(".error").read_text())
    inputs = {argument.index: argument for argument in map(parse_argument, test.inputs)}
    outputs = {argument.index: argument for argument in map(parse_argument, test.outputs)}
    for erratum in errata:
        if erratum.answer:
            erratum.correct(outputs[0], int(test.settings["global_size"].split()[0]))
        worker.tallies.append(("Passed with an erratum", erratum.reason))

    flags = ["--kernel", test.settings["kernel_name"], *size_flags(test)]
    for index in sorted(inputs | outputs):
        stem = worker.folder / str(index)
        flags += ["--arg", argument_spec(inputs.get(index), outputs.get(index), stem)]
    if not worker.options.page_table:
        flags.append("--direct")
    worker.run(code_object, *flags)

    for index, expected in outputs.items():
        actual = (worker.folder / f"{index}.out").read_bytes()
        if mismatch := expected.type.first_mismatch(expected.data, actual, expected.tolerance):
            raise Failed("wrong result", f"argument {index}, {mismatch}")
