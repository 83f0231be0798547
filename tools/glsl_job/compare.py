"""Compares what a job saved with what its source saved."""

import json
import math
from pathlib import Path

from .formats import Format

#: Integers and infinities are exact. Any other value may be off by this much of
#: max(1, |expected|), and by one step of the format that stores it.
TOLERANCE = 2**-10


def allowance(element: Format, expected: float) -> float:
    """In stored units."""
    if element.number in ("uint", "sint") or not math.isfinite(expected):
        return 0
    if element.number != "float":
        return TOLERANCE * element.scale + 1
    step = math.ldexp(1, math.frexp(expected)[1] - {10: 6, 16: 11, 32: 24}[element.bits])
    return TOLERANCE * max(1, abs(expected)) + step


def difference(element: Format, expected: bytes, actual: bytes) -> str | None:
    if expected == actual:
        return None
    pairs = enumerate(zip(element.decode(expected), element.decode(actual), strict=True))
    wrong = [
        (index, wanted, got)
        for index, (wanted, got) in pairs
        if wanted != got
        and not abs(wanted - got) <= allowance(element, wanted)
        and not (math.isnan(wanted) and math.isnan(got))
    ]
    if not wrong:
        return None
    index, wanted, got = max(wrong, key=lambda each: abs(each[1] - each[2]))
    return f"{len(wrong)} values differ; number {index} is {got}, not {wanted}"


def changed_anything(folder: Path) -> bool:
    """Whether the source left any range other than it found it."""
    for entry in json.loads((folder / "source.json").read_text())["memory"]:
        if "save" not in entry:
            continue
        before = (folder / entry["file"]).read_bytes() if "file" in entry else b"\0"
        after = (folder / entry["save"]).read_bytes()
        if after != before * (len(after) // len(before)):
            return True
    return False


def first_difference(folder: Path, part: slice = slice(None)) -> str | None:
    """After job.json and source.json have both been run. `part` picks bytes of each result."""
    if not changed_anything(folder):
        return "the source changed nothing, which proves nothing"
    for name, amd_name in json.loads((folder / "results.json").read_text()).items():
        element = Format.from_amd_name(amd_name)
        expected, actual = ((folder / file).read_bytes()[part] for file in ("source." + name, name))
        if not any(expected):
            return f"{name}: the source left it all zeroes, which proves nothing"
        if all(map(math.isnan, element.decode(expected))):
            return f"{name}: the source left it all NaN, which proves nothing"
        if found := difference(element, expected, actual):
            return f"{name}: {found}"
    return None
