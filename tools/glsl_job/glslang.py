"""Turns GLSL into SPIR-V with glslang, and finds the comments that its preprocessor keeps."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

#: Comments come first, so that an #include within one is left alone.
COMMENT_OR_INCLUDE = re.compile(
    r'/\*.*?\*/|//[^\n]*|^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE | re.DOTALL
)


@dataclass(frozen=True)
class Options:
    #: Each is NAME or NAME=VALUE.
    defines: tuple[str, ...] = ()
    #: Searched after the folder of the file that includes.
    include_folders: tuple[Path, ...] = ()
    target: str = "vulkan1.1"


def expand_includes(
    path: Path, folders: tuple[Path, ...] = (), within: tuple[Path, ...] = ()
) -> str:
    """Conditions are left to glslang, so a missing file is an error only where it is needed."""
    within = (*within, path.resolve())

    def expand(match: re.Match[str]) -> str:
        if not (name := match[1]):
            return match[0]
        found = next((f / name for f in (path.parent, *folders) if (f / name).is_file()), None)
        if not found:
            return f"#error no include folder has {name}"
        # A file that includes itself, by whatever way, is stopped by its guard.
        return "" if found.resolve() in within else expand_includes(found, folders, within)

    return COMMENT_OR_INCLUDE.sub(expand, path.read_text(encoding="utf-8-sig", errors="replace"))


def run_glslang(text: str, stage: str, options: Options, *flags: str | Path) -> str:
    command = ["glslangValidator", "--stdin", "-S", stage]
    command += (f"-D{define}" for define in options.defines)
    done = subprocess.run(
        [*command, *flags], input=text, capture_output=True, text=True, check=False
    )
    if done.returncode:
        complaint = done.stderr + ("" if "-E" in flags else done.stdout)
        raise ValueError(f"glslang refused the {stage} shader:\n{complaint.strip()}")
    return done.stdout


def compile_glsl(text: str, stage: str, options: Options) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "shader.spv"
        run_glslang(text, stage, options, "--target-env", options.target, "-o", output)
        return output.read_bytes()


def live_annotations(text: str, stage: str, options: Options) -> str:
    """The `//!` comments, one to a line, but for those that an #if leaves out."""
    comments = re.findall(r"//!.*", text)
    if comments and re.search(r"^[ \t]*#[ \t]*if", text, re.MULTILINE):
        numbers = iter(range(len(comments)))
        marked = re.sub(r"//!.*", lambda _: f"\nrelane_annotation_{next(numbers)}", text)
        # glslang takes no target when it only preprocesses, and so would not define this.
        preprocessed = run_glslang(marked, stage, options, "-E", "-DVULKAN=100")
        kept = re.findall(r"relane_annotation_(\d+)", preprocessed)
        comments = [comments[int(number)] for number in kept]
    return "\n".join(comments)
