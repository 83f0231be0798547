"""Checks who may include whom, who may name a generation, and that tests/ mirrors the source.

    python3 -m layering [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

#: What each folder may include, beside itself, `relane` and `support`.
LIBRARY = {
    "support": "",
    "isa": "",
    "ir": "isa",
    "analysis": "ir",
    "inspect": "isa",
    "lift": "isa ir analysis inspect",
    "passes": "isa ir analysis",
    "resources": "isa ir analysis",
    "routes": "isa ir analysis lift",
    "spirv": "ir",
    "spirv_reader": "ir usc",
    "usc": "ir",
    "pipeline": "isa ir analysis inspect lift passes resources routes spirv spirv_reader usc",
    "embedding": "isa pipeline resources",
    "front": "isa lift pipeline resources embedding",
}
#: Likewise. The interpreter is a reference only while it shares no more than `isa`.
TOOLS = {
    "interp": "isa",
    "container": "isa embedding",
    "simulator": "isa usc interp",
    "runner": "isa inspect embedding usc container interp simulator",
    "cli": "isa embedding container runner",
    "radv_host": "isa interp",
}
EVERYWHERE = {"relane", "support"}

#: Folders of tests/ that mirror nothing: inputs, shared code, and tests of the whole product.
UNMIRRORED = {"cases", "end_to_end", "fuzz", "harness", "roundtrip"}

#: The tables, the decoder and its inverses, and the containers, whose files name their GPU.
MAY_NAME_A_GENERATION = (
    "src/isa/traits.hpp",
    "src/isa/fields/",
    "src/isa/opcodes.",
    "src/isa/decode/",
    "src/isa/text/",
    "tools/container/",
    "tools/runner/opcode_samples.cpp",
)
NAMES_A_GENERATION = re.compile(
    r"\bGeneration::|\bOpcodeSet::|\b(is_)?gfx(\d|1\d)_?\b"
    r"|([=!<>]=|[<>]|case) Arch::|Arch::\w+ [=!]="
)
COMMENT_OR_STRING = re.compile(r'//.*|"(\\.|[^"\\])*"')
INCLUDE = re.compile(r'#include "(\w+)/')


def check_file(root: Path, path: Path, may_include: set[str]) -> Iterator[str]:
    name = path.relative_to(root).as_posix()
    for number, line in enumerate(path.read_text().splitlines(), 1):
        included = INCLUDE.match(line)
        if included and included[1] not in may_include:
            yield f"{name}:{number}: may not include {included[1]}/"
        code = COMMENT_OR_STRING.sub("", line)
        if NAMES_A_GENERATION.search(code) and not name.startswith(MAY_NAME_A_GENERATION):
            yield f"{name}:{number}: asks which generation it is; ask for a trait or a field"


def check_includes(root: Path, top: str, rules: dict[str, str]) -> Iterator[str]:
    for path in sorted((root / top).rglob("*.[ch]pp")):
        folder = path.relative_to(root / top).parts[0]
        if folder not in rules:
            yield f"{top}/{folder}: has no row in tools/layering.py"
            continue
        yield from check_file(root, path, {folder, *EVERYWHERE, *rules[folder].split()})


def check_mirror(root: Path) -> Iterator[str]:
    def folders(path: Path) -> set[str]:
        return {each.name for each in path.glob("[a-z]*") if each.is_dir()}

    for name in sorted(folders(root / "tests") - {*LIBRARY, *UNMIRRORED, "tools"}):
        yield f"tests/{name}: mirrors no folder of src/"
    for name in sorted(folders(root / "tests/tools") - set(TOOLS)):
        yield f"tests/tools/{name}: mirrors no folder of tools/"


def check(root: Path) -> list[str]:
    return [
        *check_includes(root, "src", LIBRARY),
        *check_includes(root, "tools", TOOLS),
        *check_mirror(root),
    ]


if __name__ == "__main__":
    findings = check(Path(sys.argv[1] if len(sys.argv) > 1 else "."))
    sys.exit("\n".join(findings) or None)
