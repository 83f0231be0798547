"""Image instructions: llc makes the guest code, and plain arithmetic gives the expected texels."""

import base64
import json
import re
import struct
import subprocess
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from conformance import cache
from conformance.driver import Case
from conformance.image_suite import kernel
from conformance.image_suite.descriptor_choice import descriptor_cases
from conformance.image_suite.probe import Probe
from conformance.image_suite.sampling import sampling_cases
from conformance.image_suite.texel_access import texel_cases
from conformance.worker import Failed, Skipped, Worker

TABLE, INPUTS, OUTPUTS, TARGET = 0x1_0000, 0x2_0000, 0x3_0000, 0x4_0000
Record = dict[str, Any]


def probes(target: kernel.Target) -> Iterator[Probe]:
    """gfx1013 differs from gfx1030 only in its wave size here, so it takes a share."""
    everything = target.arch != "gfx1013"
    yield from sampling_cases(target, everything)
    yield from descriptor_cases(target)
    if everything:
        yield from texel_cases(target)


def as_text(data: bytes | bytearray) -> str:
    return base64.b64encode(data).decode()


def as_bytes(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def make_record(probe: Probe, code: bytes, vertex_code: bytes) -> Record:
    table = b"".join(as_bytes(entry).ljust(kernel.ENTRY_BYTES, b"\0") for entry in probe.entries)
    inputs = b"".join(map(as_bytes, probe.kernel.columns))
    outputs = as_bytes([kernel.UNTOUCHED] * 4 * kernel.LANES)
    memory = {TABLE: table, INPUTS: inputs, OUTPUTS: outputs}
    memory |= {texture.image.address: before for texture, before in probe.textures}
    raw = kernel.RAW_BUFFER_WORD[probe.target.gfx10]
    return {
        "name": probe.name,
        "arch": probe.target.arch,
        "wave": probe.target.wave,
        "code": as_text(code),
        "vertex_code": as_text(vertex_code * probe.kernel.pixel),
        # LLVM packs these without aligning them.
        "user_data": [TABLE, 0, INPUTS, 0, len(inputs), raw, OUTPUTS, 0, len(outputs), raw],
        "memory": {address: as_text(data) for address, data in memory.items()},
        "images_after": {
            texture.image.address: as_text(texture.data)
            for texture, before in probe.textures
            if texture.data != before
        },
        "expected": probe.expected,
        "floats": probe.gives_floats,
        "tolerance": probe.tolerance,
        "mnemonic": probe.mnemonic,
        "without": probe.without,
        "needs": probe.needs,
    }


def write_records(path: Path) -> None:
    records = []
    for target in (kernel.GFX7, *kernel.GFX10):
        made = list(probes(target))
        kernels = [kernel.HalfScreenVertex([]), *(probe.kernel for probe in made)]
        (vertex_code, _), *compiled = kernel.compile_kernels(kernels, target)
        for probe, (code, mnemonics) in zip(made, compiled, strict=True):
            if probe.mnemonic not in mnemonics:
                raise ValueError(f"{probe.name}: llc made {mnemonics}, not {probe.mnemonic}")
            records.append(make_record(probe, code, vertex_code))
    path.write_text(json.dumps(records))


def check_every_opcode_has_a_case(relane: Path, records: list[Record]) -> None:
    translated = set()
    for target in (kernel.GFX7, *kernel.GFX10):
        listing = subprocess.check_output([relane, "opcodes", "--arch", target.arch], text=True)
        # Ray intersection has a suite of its own.
        translated |= set(re.findall(r"^(image_(?!bvh)\w+) +translated$", listing, re.MULTILINE))
    if missing := translated - {record["mnemonic"] for record in records}:
        raise ValueError(f"no case executes {', '.join(sorted(missing))}")


def prepare(options: Namespace, folder: Path) -> None:
    here = Path(__file__)
    sources = [
        here,
        here.with_name("descriptors.py"),
        *sorted(here.parent.glob("image_suite/*.py")),
    ]
    made = cache.cached("images", ".json", map(Path.read_bytes, sources), write_records)
    (folder / "cases.json").write_bytes(made.read_bytes())
    check_every_opcode_has_a_case(options.relane, json.loads(made.read_text()))


def write_job(record: Record, folder: Path) -> Path:
    (folder / "code.bin").write_bytes(base64.b64decode(record["code"]))
    memory = []
    for address, data in record["memory"].items():
        (folder / f"{address}.in").write_bytes(base64.b64decode(data))
        memory.append({"address": int(address), "file": f"{address}.in", "save": f"{address}.out"})
    job: Record = {"version": 1, "arch": record["arch"], "memory": memory}
    shader = {"code": "code.bin", "wave": record["wave"], "user_data": record["user_data"]}
    if record["vertex_code"]:
        (folder / "vertex.bin").write_bytes(base64.b64decode(record["vertex_code"]))
        memory.append({"address": TARGET, "size": 16 * kernel.LANES})
        job |= {
            "stage": "draw",
            "vertex": {"code": "vertex.bin", "wave": record["wave"]},
            "pixel": shader,
            "registers": {f"SPI_PS_INPUT_{name}": kernel.PIXEL_INPUTS for name in ("ADDR", "ENA")},
            "count": 3,
            # No edge may cross the lanes' quads: Debian's lavapipe loads zeroes in helper lanes.
            "size": [kernel.LANES, 4],
            "targets": [{"address": TARGET, "format": "8_8_8_8_unorm"}],
        }
    else:
        job |= shader | {"workgroup_size": [kernel.LANES]}
    (folder / "job.json").write_text(json.dumps(job))
    return folder / "job.json"


def check_lanes(record: Record, outputs: bytes) -> None:
    for lane in range(kernel.LANES):
        wanted = record["expected"].get(str(lane), [])
        words = struct.unpack_from("<4I", outputs, 16 * lane)
        if any(word != kernel.UNTOUCHED for word in words[len(wanted) :]):
            raise Failed("an output that should be untouched was written", f"lane {lane}")
        if record["floats"]:
            got = struct.unpack_from(f"<{len(wanted)}f", outputs, 16 * lane)
            right = all(abs(a - b) <= record["tolerance"] for a, b in zip(got, wanted, strict=True))
        else:
            got = words[: len(wanted)]
            right = got == tuple(int(value) % 2**32 for value in wanted)
        if not right:
            raise Failed("wrong result", f"lane {lane} gave {list(got)}, not {wanted}")


def check_images(record: Record, folder: Path) -> None:
    for address, before in record["memory"].items():
        wanted = base64.b64decode(record["images_after"].get(address, before))
        got = (folder / f"{address}.out").read_bytes()
        if int(address) != OUTPUTS and got != wanted:
            at = next(i for i, byte in enumerate(got) if byte != wanted[i]) // 4 * 4
            detail = f"byte {at} is {got[at : at + 4].hex()}, not {wanted[at : at + 4].hex()}"
            raise Failed("wrong texels in memory", detail)


def run_record(record: Record, worker: Worker) -> None:
    try:
        worker.run(write_job(record, worker.folder), *(f"--without={f}" for f in record["without"]))
    except Failed as failure:
        if record["needs"] and failure.cause.endswith(f"needs the host feature {record['needs']}"):
            raise Skipped(f"the device lacks {record['needs']}") from None
        raise
    check_lanes(record, (worker.folder / f"{OUTPUTS}.out").read_bytes())
    check_images(record, worker.folder)


def cases(options: Namespace, folder: Path) -> list[Case]:
    records = json.loads((folder / "cases.json").read_text())
    return [
        Case(each["name"], partial(run_record, each), each["name"].split("/")[0])
        for each in records
    ]
