"""Which of the installed tests are run."""

import json
import os
import re
from collections import defaultdict
from pathlib import Path

from conformance.cache import cached
from conformance.piglit import PIGLIT

SUFFIX = ".shader_test"
GEOMETRY, VERTEX = "geometry and tessellation", "vertex and pixel"
#: Three generated folders hold most vertex and pixel tests, so the spread is even by folder.
MOST_FROM_A_FOLDER = 60


def path_of(name: str) -> Path:
    return PIGLIT / (name + SUFFIX)


def family_of(text: bytes) -> str | None:
    """None for a test that probes nothing, or that is of compute shaders or assembly programs."""
    if b"\n[fragment shader]" not in text or b"\n[compute shader" in text:
        return None
    if not re.search(rb"\n[ \t]*(relative )?probe ", text.partition(b"\n[test]")[2]):
        return None
    return GEOMETRY if b"\n[geometry shader" in text or b"\n[tessellation " in text else VERTEX


def installed() -> dict[str, str]:
    """Each test's family, by name. That takes reading two gigabytes, so it is kept."""
    names = sorted(
        f"{folder}/{file}".removeprefix(f"{PIGLIT}/").removesuffix(SUFFIX)
        for folder, _, files in os.walk(PIGLIT)
        for file in files
        if file.endswith(SUFFIX)
    )

    def survey(output: Path) -> None:
        families = {name: family_of(path_of(name).read_bytes()) for name in names}
        output.write_text(json.dumps({name: kind for name, kind in families.items() if kind}))

    made_from = ["\n".join(names), Path(__file__).read_text()]
    return dict(json.loads(cached("piglit-glsl", ".json", made_from, survey).read_text()))


def spread(families: dict[str, str]) -> dict[str, str]:
    """Every geometry and tessellation test, and evenly spaced others from each folder."""
    folders = defaultdict(list)
    for name, family in families.items():
        if family == VERTEX:
            folders[name.rpartition("/")[0]].append(name)
    chosen = {
        names[at * len(names) // MOST_FROM_A_FOLDER]
        for names in folders.values()
        for at in range(MOST_FROM_A_FOLDER)
    }
    return {name: kind for name, kind in families.items() if kind == GEOMETRY or name in chosen}
