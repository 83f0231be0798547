"""What a compile from bytes to SPIR-V costs, for a host with 32 lanes."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean

from bench import inputs
from bench.inputs import Input
from conformance.driver import ROOT

TABLES = {
    "gfx700": lambda: inputs.corpus("gfx700"),
    "gfx1030": lambda: inputs.corpus("gfx1030"),
    "real": inputs.real_kernels,
    "scaling": inputs.scaling,
}
HEADING = """\
| Shader | Lowering | Guest instructions | Host instructions each | µs | SPIR-V words each \
| Peak KiB | shadPS4's cost over ours |
|---|---|--:|--:|--:|--:|--:|--:|"""


def count_host_instructions(command: list[str], function: str, profile: Path) -> int:
    valgrind = ["valgrind", "--tool=callgrind", f"--toggle-collect={function}"]
    valgrind.append(f"--callgrind-out-file={profile}")
    subprocess.run([*valgrind, *command], capture_output=True, check=True)
    return int(re.findall(r"^totals: (\d+)", profile.read_text(), re.MULTILINE)[0])


DRAWS: dict[str, list[str]] = {
    "8 textures and 6 buffers, all at new addresses": [],
    "Every buffer off the host's alignment, and a null texture": ["loose"],
    "One texture from an unchanged table of 1,024": ["table"],
    "Every texture and buffer of a new size too": ["changing"],
    "The first, without `GuestMemory::version`": ["untracked"],
    "The table, without it": ["table", "untracked"],
}


def print_table(title: str, rows: Iterable[Input], options: argparse.Namespace) -> bool:
    print(f"\n{title}\n\n{HEADING}")
    costs, sizes, leads, complete = [], [], [], True
    for row in rows:
        if not re.search(options.filter, row.name):
            continue
        command = [str(options.program), str(row.file), row.arch, row.kernel, options.host]
        done = subprocess.run([*command, "0.2"], capture_output=True, text=True)
        if done.returncode != 0:
            print(f"| {row.name} | failed: {done.stderr} |")
            complete = False
            continue
        figures = json.loads(done.stdout)
        count = figures["instructions"]
        profile = options.profiles / f"{title}.{row.name.replace(' ', '_')}.callgrind"
        costs.append(count_host_instructions([*command, "0"], "counted_compile", profile) / count)
        sizes.append(figures["words"] / count)
        lead = ""
        if row.peer_cost:
            leads.append(row.peer_cost / (costs[-1] * count))
            lead = f"{leads[-1]:.1f}"
        print(
            f"| {row.name} | {figures['lowering']} | {count:,} | {costs[-1]:,.0f} "
            f"| {figures['seconds'] * 1e6:,.0f} | {sizes[-1]:.1f} "
            f"| {figures['peak_bytes'] / 1024:,.0f} | {lead} |",
            flush=True,
        )
    if costs:
        cost, size = geometric_mean(costs), geometric_mean(sizes)
        lead = f"{geometric_mean(leads):.1f}" if leads else ""
        print(f"| geometric mean | | | {cost:,.0f} | | {size:.1f} | | {lead} |")
    return complete


def print_resolve(options: argparse.Namespace) -> None:
    command = [str(options.program.with_name("bench_resolve"))]
    cost = count_host_instructions(
        command, "counted_resolve", options.profiles / "resolve.callgrind"
    )
    nanoseconds = json.loads(subprocess.check_output(command))["seconds"] * 1e9
    print(f"\nresolve, with 16 descriptors: {cost:,} host instructions, {nanoseconds:.0f} ns")


def print_draws(options: argparse.Namespace) -> None:
    print("\n| A warm draw through the front | Host instructions |\n|---|--:|")
    for name, words in DRAWS.items():
        command = [str(options.program.with_name("bench_draw")), *words]
        cost = count_host_instructions(command, "counted_draw", options.profiles / "draw.callgrind")
        print(f"| {name} | {cost:,} |")


def main() -> int:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("--table", action="append", choices=list(TABLES))
    parser.add_argument(
        "--host",
        choices=["described", "default"],
        default="described",
        help="a desktop GPU with its features set, or Host{}",
    )
    parser.add_argument("--filter", default="", metavar="REGEX", help="only these shaders")
    parser.add_argument("--profiles", type=Path, metavar="DIR", help="keep callgrind's files")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/bench_compile")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.profiles = options.profiles or Path(scratch)
        options.profiles.mkdir(parents=True, exist_ok=True)
        complete = [print_table(name, TABLES[name](), options) for name in options.table or TABLES]
        if not options.table:
            print_resolve(options)
            print_draws(options)
    return 0 if all(complete) else 1


sys.exit(main())
