"""Times three OpenCL kernels beside the same algorithms in GLSL, and checks that they agree."""

import json
import random
import shutil
import subprocess
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from conformance import opencl
from conformance.driver import ROOT, Case
from conformance.worker import Failed, Worker

SOURCES = ROOT / "bench/kernels"
TARGETS = ["gfx700", "gfx1030-wave32", "gfx1030-wave64"]
GROUP_SIZE = 256
ITEM_BYTES = 16
#: Work-items to fill a large GPU, the kernel's `count`, and by how many ulps results may differ.
#: Only the arithmetic kernel rounds, and GLSL's fma need not fuse.
KERNELS = {
    "arithmetic": (1 << 20, 256, 256),
    "memory": (1 << 22, 1 << 21, 0),
    "divergent": (1 << 22, 1000, 0),
}
rows: list[str] = []


def add_arguments(parser: ArgumentParser) -> None:
    # A GPU needs tens of milliseconds of work to reach its full clock.
    parser.add_argument("--runs", type=int, default=3000, help="take the fastest of so many")
    parser.add_argument("--small", action="store_true", help="a size that a CPU device can run")
    parser.set_defaults(jobs=1, validation=False)


def prepare(options: Namespace, folder: Path) -> None:
    for name in KERNELS:
        glslang = ["glslangValidator", "--quiet", "--target-env", "vulkan1.2"]
        subprocess.run(
            [*glslang, SOURCES / f"{name}.comp", "-o", folder / f"{name}.spv"], check=True
        )
        for target in TARGETS:
            code_object = opencl.build_kernels((SOURCES / f"{name}.cl").read_bytes(), target)
            shutil.copyfile(code_object, folder / f"{name}.{target}.co")


def cases(options: Namespace, folder: Path) -> Iterator[Case]:
    for name in KERNELS:
        yield Case(name, partial(compare, folder.resolve(), name))


def glsl_job(folder: Path, name: str, items: int, count: int) -> str:
    size, addresses = items * ITEM_BYTES, (1 << 32, 2 << 32)
    bindings = [
        {"set": 0, "binding": index, "vk_type": 7, "address": address, "size": size}
        for index, address in enumerate(addresses)
    ]
    source = {"modules": [f"{folder}/{name}.spv"], "push_constants": [count], "bindings": bindings}
    job = {
        "version": 1,
        "arch": "gfx700",
        "code": f"{folder}/{name}.gfx700.co",
        "groups": [items // GROUP_SIZE],
        "memory": [
            {"address": addresses[0], "file": "in.bin"},
            {"address": addresses[1], "size": size, "save": "glsl.bin"},
        ],
        "source": source | {"vertex_buffers": []},
    }
    return json.dumps(job)


def milliseconds(worker: Worker, *arguments: str | Path) -> float:
    report = worker.folder / "report.json"
    flags = [*worker.options.relane_flag, f"--time={worker.options.runs}", f"--reflect={report}"]
    worker.relane("run", *arguments, *flags)
    return float(json.loads(report.read_text())["run_seconds"] * 1e3)


def check_agreement(folder: Path, ulps: int) -> None:
    # No result is negative, so the difference between their bits is in ulps.
    expected, actual = (np.fromfile(folder / name, np.int32) for name in ("glsl.bin", "ours.bin"))
    if not expected[-16:].any():
        raise Failed("the GLSL wrote nothing")
    if (wrong := np.flatnonzero(np.abs(actual - expected) > ulps)).size:
        raise Failed("the results differ", f"first at element {wrong[0]}")


def compare(folder: Path, name: str, worker: Worker) -> None:
    items, count, ulps = KERNELS[name]
    if worker.options.small:
        items, count = 1024, min(count, 256)
    scratch = worker.folder
    (scratch / "in.bin").write_bytes(random.Random(1).randbytes(items * ITEM_BYTES))
    (scratch / "glsl.json").write_text(glsl_job(folder, name, items, count))
    glsl = milliseconds(worker, scratch / "glsl.json", "--trust-paths")

    launch = [f"--global={items}", f"--local={GROUP_SIZE}", f"--arg=in:{scratch}/in.bin"]
    launch += [f"--arg=out:{scratch}/ours.bin:{items * ITEM_BYTES}", f"--arg=u32:{count}"]
    for target in TARGETS:
        cells = [name, target, f"{glsl:.3f}"]
        for addressing in (["--direct"], list[str]()):
            ours = milliseconds(worker, folder / f"{name}.{target}.co", *launch, *addressing)
            check_agreement(scratch, ulps)
            cells += [f"{ours:.3f}", f"{ours / glsl:.2f}"]
        rows.append(f"| {' | '.join(cells)} |")


def summarise() -> None:
    print("| Kernel | Target | GLSL ms | Direct ms | Ratio | Page table ms | Ratio |")
    print("|---|---|--:|--:|--:|--:|--:|", *rows, sep="\n")
