"""Finds the files of a program's stages, and reads each, whether GLSL or SPIR-V."""

from pathlib import Path

from .annotations import find_annotations
from .glslang import Options, compile_glsl, expand_includes, live_annotations
from .program import STAGES, check_stages
from .spirv import read_spirv

#: The annotations by which a pixel shader names the other stages' files, and their extensions.
PARTNERS = {
    "vertex": ".vert", "tess_control": ".tesc", "tess_evaluation": ".tese", "geometry": ".geom"
}  # fmt: skip


class ShaderFile:
    def __init__(self, path: Path, options: Options) -> None:
        self.path, self.options = path, options
        #: GLSL with its includes, and the annotations in it.
        self.text = self.comments = ""
        self._spirv = b""
        if path.suffix == ".spv":
            self.suffix, self._spirv = read_spirv(path)
            return
        self.suffix = Path(path.name.removesuffix(".glsl")).suffix
        if self.suffix not in STAGES:
            raise ValueError(f"{path} does not end in one of {', '.join(STAGES)}, .spv")
        self.text = expand_includes(path, options.include_folders)
        self.comments = live_annotations(self.text, self.suffix[1:], options)

    def spirv(self) -> bytes:
        return self._spirv or compile_glsl(self.text, self.suffix[1:], self.options)


def stage_files(paths: list[Path], options: Options = Options()) -> dict[str, ShaderFile]:
    """In pipeline order. The pixel shader's annotations name any partner that is not given."""
    files: dict[str, ShaderFile] = {}
    for path in paths:
        file = ShaderFile(path, options)
        if files.setdefault(STAGES[file.suffix], file).path != path:
            raise ValueError(f"there are two {file.suffix} files")
    if pixel := files.get("pixel"):
        for name, source in find_annotations(pixel.comments).items():
            if name in PARTNERS:
                partner = pixel.path.parent / source.strip("\"'")
                if partner.suffix != PARTNERS[name]:
                    raise ValueError(f"{name} must name a {PARTNERS[name]} file")
                if STAGES[partner.suffix] not in files:
                    files[STAGES[partner.suffix]] = ShaderFile(partner, options)
    check_stages(set(files))
    return {stage: files[stage] for stage in STAGES.values() if stage in files}


def program_texts(shader: Path) -> list[str]:
    """All the GLSL that the program is made from."""
    return [file.text for file in stage_files([shader]).values()]
